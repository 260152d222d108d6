"""webwatch beside urlwatch, changedetection.io and an empty Scrapy crawl, on the same real pages.

    python -m benchmarks.peers DATA --peers FOLDER [--pages 200 2000 20000] [--tools ...] [--runs 3]

DATA holds page histories (`labels.jsonl` and `PAGE/NN.html.gz`). FOLDER is a virtual environment with
`urlwatch html2text changedetection.io`. It runs in a network namespace that has only loopback, so it needs
root or `unshare -r`.
"""

import argparse
import math
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.copies import SCENARIOS, Copies
from benchmarks.tools import TOOLS, Failed

INSIDE = "--inside"
FIRST_VISIT = SCENARIOS[0]
PEERS = ["urlwatch", "changedetection.io"]

Speeds = dict[tuple[int, str, str], list[float]]
"""Pages a CPU second in each run, by size, scenario and tool."""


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
    rechecks = [scenario for scenario in given.scenarios if scenario != FIRST_VISIT]
    for count in given.pages:
        with Copies(given.data, count) as copies, tempfile.TemporaryDirectory() as temporary:
            trials = [
                Trial(name, copies, Path(temporary, str(n)), given.peers)
                for n, name in enumerate(given.tools)
            ]
            for scenario in [FIRST_VISIT, *rechecks * given.runs]:
                copies.show(scenario)
                for trial in trials:  # in turn, since a shared machine's speed drifts
                    speeds[count, scenario, trial.name].append(trial.run(scenario))
    print_ratios(speeds)


class Trial:
    """One tool on one set of pages. Each re-check starts from what the first visit stored."""

    def __init__(self, name: str, copies: Copies, folder: Path, peers: Path) -> None:
        self.name, self.copies = name, copies
        self.work, self.kept = folder / "work", folder / "kept"
        self.work.mkdir(parents=True)
        kind = TOOLS[name]
        self.tool = kind(self.work, copies.urls[: kind.MOST_PAGES], peers / "bin")

    def run(self, scenario: str) -> float:
        """Prints a row, and returns the pages a CPU second."""
        count, first = len(self.tool.urls), not self.kept.exists()
        if not first:
            shutil.rmtree(self.work)
            shutil.copytree(self.kept, self.work)
        try:
            cost, alerted = self.tool.check(first=first)
        except Failed as error:
            print_row(f"{count:,}", self.name, scenario, f"failed: {error}")
            return math.nan
        finally:
            if first:
                shutil.copytree(self.work, self.kept)
        disk = sum(path.stat().st_size for path in self.work.rglob("*") if _is_data(path))
        figures = (f"{n:.1f}" for n in (count / cost.cpu, count / cost.wall, cost.memory, disk / 1e6))
        changed = {page for page in self.copies.changed(scenario) if page < count}
        found = f"{len(alerted & changed)} of {len(changed)}" if changed else ""
        print_row(f"{count:,}", self.name, scenario, *figures, len(alerted - changed), found)
        return count / cost.cpu


def print_ratios(speeds: Speeds) -> None:
    print("\n| Pages | Scenario | Peer | Times its pages/CPU s, in each run |\n|---|---|---|---|")
    for (count, scenario, name), theirs in speeds.items():
        if name in PEERS and (ours := speeds.get((count, scenario, "webwatch"))):
            ratios = (f"{a / b:.2f}" for a, b in zip(ours, theirs, strict=True))
            print_row(f"{count:,}", scenario, name, ", ".join(ratios))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _is_data(path: Path) -> bool:
    """MongoDB's journal is set aside at a fixed size, whatever is stored."""
    return path.is_file() and path.parent.name != "journal"


if __name__ == "__main__":
    main()
