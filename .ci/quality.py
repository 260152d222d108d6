"""Run a scorer over its labelled pages, and fail if a figure is outside its bound.

Usage: quality.py SCORER [SCORE...]. The scorer prints a JSON object for the score that it is given.
"""

import json
import subprocess
import sys

ROW_FIGURES = ("row_precision", "row_recall", "row_date", "row_url", "row_pinned")
POST_FIGURES = ("kind", "post_title", "post_date", "post_body", "file_recall", "file_precision")

AT_LEAST = {
    "versions": {"recall": 1.0},
    "boards": dict.fromkeys(ROW_FIGURES, 0.98) | dict.fromkeys(POST_FIGURES, 0.92),
    "rows": {"silent": 1.0, "exact": 0.95},
    "articles": {"f1": 0.96},
    "search": {"recall": 0.995, "recall_unspaced": 0.99, "newest_first": 1.0},
    "subjects": {"macro_f1": 0.79},
    "summaries": {"f1": 0.48},
    "day": {"found_of_8": 8},
}
AT_MOST = {
    "versions": {"false_alerts": 0.05},
    "search": {"false_hits_of_3": 0},
    "day": {"false_alerts": 0},
}


def misses(scorer: str, score: str) -> list[str]:
    done = subprocess.run([sys.executable, scorer, score], capture_output=True, text=True, check=False)
    if done.returncode:
        return [f"{score}: the scorer failed\n{done.stderr}"]
    print(done.stdout, end="", flush=True)
    figures = json.loads(done.stdout)
    bounds = [(name, low, float("inf"), f"at least {low}") for name, low in AT_LEAST[score].items()]
    bounds += [(name, 0, high, f"at most {high}") for name, high in AT_MOST.get(score, {}).items()]
    return [
        f"{score}: {name} is {figures.get(name)}, and must be {wanted}"
        for name, low, high, wanted in bounds
        if not low <= figures.get(name, -1) <= high
    ]


if __name__ == "__main__":
    found = [miss for score in sys.argv[2:] or AT_LEAST for miss in misses(sys.argv[1], score)]
    sys.exit("\n".join(found) or 0)
