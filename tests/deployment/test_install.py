"""webwatch installed away from the checkout. Its dependencies are borrowed, so nothing is downloaded."""

import ast
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.scrapyd import ROOT, copy_checkout


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, **options)
    assert not done.returncode and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def install(source, folder):
    """Install it without its extras, and return the command."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for extra in ("playwright", "scrapy_playwright", "scrapyd"):
        (packages / f"{extra}.py").write_text(f"raise ModuleNotFoundError(name={extra!r})")
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "install", *options, source)
    return folder / "bin" / "webwatch"


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


def test_the_wheel_holds_all_package_data_and_runs_the_demo(checkout, project, tmp_path):
    sources = {
        file.relative_to(checkout).as_posix() for file in checkout.glob("webwatch/**/*") if file.is_file()
    }
    run(sys.executable, "-m", "build", "--no-isolation", "--skip-dependency-check", cwd=checkout)
    (wheel,) = checkout.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == sources

    untouched = (project.path / "webwatch.toml").read_text()
    env = project.env | {"MONGO_URI": "not-an-address"}
    shown = run(install(wheel, tmp_path / "venv"), "demo", cwd=project.path, env=env)
    changes, muted, found = shown.split("$ webwatch ")[3:]
    assert (changes.count("▌ NEW"), changes.count("▌ EDITED")) == (3, 1)
    for part in ("[-15개사-]{+25개사+}", "공고문.hwpx", "summary", "keywords", "· 채용", "· 지원사업"):
        assert part in changes
    assert "MUTED" in muted
    assert "인공지능 반도체 실증" in found
    assert (project.path / "webwatch.toml").read_text() == untouched
    assert not (project.path / "webwatch.db").exists()


def test_an_install_from_git_crawls_in_any_folder(checkout, project, server, tmp_path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *words, cwd=checkout)
    program = install(f"git+{checkout.as_uri()}", tmp_path / "venv")
    project.configure(sites={"page": {"url": server.serve("/", "<p>접수 기간 안내</p>")}})
    run(program, "crawl", "-O", "out.jsonl", cwd=project.path, env=project.env)
    assert "접수 기간 안내" in (project.path / "out.jsonl").read_text("utf-8")


def test_every_imported_library_comes_with_the_declared_ones():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    lines = [line.partition("#")[0] for line in (ROOT / "requirements.txt").read_text().splitlines()]
    waiting, declared = [Requirement(line) for line in lines + extras["render"] if line.strip()], set()
    while waiting:
        wanted = waiting.pop()
        if (name := canonicalize_name(wanted.name)) not in declared:
            declared.add(name)
            for need in map(Requirement, metadata.requires(name) or []):
                if not need.marker or any(need.marker.evaluate({"extra": e}) for e in ["", *wanted.extras]):
                    waiting.append(need)

    imported = set()
    for file in ROOT.glob("webwatch/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = metadata.packages_distributions()
    libraries = imported - set(sys.stdlib_module_names) - {"webwatch"}
    assert [name for name in libraries if not declared & set(map(canonicalize_name, providers[name]))] == []
