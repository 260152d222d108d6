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
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.copies import SCENARIOS, Copies
from benchmarks.tools import TOOLS, Failed

INSIDE = "--inside"
PEERS = ["urlwatch", "changedetection.io"]

Speeds = dict[tuple[int, str, str], list[float]]
"""Pages a CPU second in each run, by size, tool and scenario."""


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
    speeds: Speeds = defaultdict(list)
    for count in sorted(given.pages):
        with Copies(given.data, count) as copies:
            for name in given.tools:
                if name != "changedetection.io" or count == min(given.pages):
                    for scenario, speed in measure(name, copies, given):
                        speeds[count, name, scenario].append(speed)
    print_ratios(speeds)


def measure(name: str, copies: Copies, given: argparse.Namespace) -> Iterator[tuple[str, float]]:
    """Prints each run, and yields its speed. Each re-check starts from what the first visit stored."""
    count = len(copies.urls)
    rechecks = [scenario for scenario in given.scenarios if scenario != "first visit"]
    with tempfile.TemporaryDirectory() as temporary:
        folder, kept = Path(temporary, "work"), Path(temporary, "kept")
        folder.mkdir()
        tool = TOOLS[name](folder, copies.urls, given.peers / "bin")
        for scenario in ["first visit", *rechecks * given.runs]:
            first = scenario == "first visit"
            copies.show(scenario)
            if not first:
                shutil.rmtree(folder)
                shutil.copytree(kept, folder)
            try:
                cost, alerted = tool.check(first=first)
            except Failed as error:
                print_row(f"{count:,}", name, scenario, f"failed: {error}")
                if first:
                    return
                continue
            if first:
                shutil.copytree(folder, kept)
            disk = sum(path.stat().st_size for path in folder.rglob("*") if _is_data(path))
            figures = (f"{n:.1f}" for n in (count / cost.cpu, count / cost.wall, cost.memory, disk / 1e6))
            changed = copies.changed(scenario)
            found = f"{len(alerted & changed)} of {len(changed)}" if changed else ""
            print_row(f"{count:,}", name, scenario, *figures, len(alerted - changed), found)
            yield scenario, count / cost.cpu


def print_ratios(speeds: Speeds) -> None:
    """A peer that was run only at a smaller size counts with its speed there."""
    print("\n| Pages | Scenario | Peer | Times its pages/CPU s, in each run |\n|---|---|---|---|")
    for (count, name, scenario), ours in speeds.items():
        for peer in PEERS if name == "webwatch" else []:
            sizes = [size for size, *rest in speeds if rest == [peer, scenario] and size <= count]
            if sizes and (count in sizes or peer == "changedetection.io"):
                ratios = (
                    f"{a / b:.2f}" for a, b in zip(ours, speeds[max(sizes), peer, scenario], strict=False)
                )
                print_row(f"{count:,}", scenario, peer, ", ".join(ratios))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _is_data(path: Path) -> bool:
    """MongoDB's journal is set aside at a fixed size, whatever is stored."""
    return path.is_file() and path.parent.name != "journal"


if __name__ == "__main__":
    main()
