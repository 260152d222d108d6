"""webwatch beside urlwatch, changedetection.io and an empty Scrapy crawl, on the same real pages.

    python -m benchmarks.peers DATA --peers FOLDER [--pages 200 2000 20000] [--tools ...] [--runs 3]

DATA holds page histories (`labels.jsonl` and `PAGE/NN.html.gz`). FOLDER is a virtual environment with
`urlwatch html2text changedetection.io`. It runs in a network namespace that has only loopback, so it needs
root or `unshare -r`.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.copies import SCENARIOS, Copies
from benchmarks.tools import TOOLS

INSIDE = "--inside"


def main() -> None:
    if INSIDE not in sys.argv:
        script = 'ip link set lo up && exec "$@"'
        again = [sys.executable, "-m", "benchmarks.peers", *sys.argv[1:], INSIDE]
        sys.exit(subprocess.run(["unshare", "--net", "sh", "-c", script, "sh", *again]).returncode)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, required=True)
    parser.add_argument("--pages", type=int, nargs="+", default=[200, 2000, 20000])
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    parser.add_argument("--runs", type=int, default=1, help="of each re-check")
    parser.add_argument(INSIDE, action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    print("| Pages | Tool | Scenario | Pages/CPU s | Pages/s | Peak MB | Disk MB | False alerts | Found |")
    print("|---|---|---|---|---|---|---|---|---|")
    for count in given.pages:
        with Copies(given.data, count) as copies:
            for name in given.tools:
                if name != "changedetection.io" or count == min(given.pages):
                    measure(name, copies, given)


def measure(name: str, copies: Copies, given: argparse.Namespace) -> None:
    """Each re-check starts from what the first visit stored."""
    with tempfile.TemporaryDirectory() as temporary:
        folder, kept = Path(temporary, "work"), Path(temporary, "kept")
        folder.mkdir()
        tool = TOOLS[name](folder, copies.urls, given.peers / "bin")
        for scenario in ["first visit", *(s for s in given.scenarios if s != "first visit")]:
            for _ in range(1 if scenario == "first visit" else given.runs):
                copies.show(scenario)
                if kept.exists():
                    shutil.rmtree(folder)
                    shutil.copytree(kept, folder)
                cost, alerted = tool.check(first=not kept.exists())
                if not kept.exists():
                    shutil.copytree(folder, kept)
                disk = sum(path.stat().st_size for path in folder.rglob("*") if _is_data(path))
                count, changed = len(copies.urls), copies.changed(scenario)
                cells = [
                    *(f"{count:,}", name, scenario),
                    *(
                        f"{figure:.0f}"
                        for figure in (count / cost.cpu, count / cost.wall, cost.memory, disk / 1e6)
                    ),
                    len(alerted - changed),
                    f"{len(alerted & changed)} of {len(changed)}" if changed else "",
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


def _is_data(path: Path) -> bool:
    """MongoDB's journal is set aside at a fixed size, whatever is stored."""
    return path.is_file() and path.parent.name != "journal"


if __name__ == "__main__":
    main()
