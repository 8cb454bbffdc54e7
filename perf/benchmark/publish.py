#!/usr/bin/env python3
"""Turns the JSON of run.py into a page of docs/results for each group that was measured.

If the run has every headline case, it also replaces what stands between <!-- results: headlines --> and <!-- end -->
in the README and in docs/performance.md.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Dict, Iterable, List

from cases import GROUPS, PEERS
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, ScalarFormatter
from run import Row, is_below


def split(results: Iterable[Row], key: str) -> Dict[str, List[Row]]:
    parts: Dict[str, List[Row]] = {}
    for result in results:
        parts.setdefault(result[key], []).append(result)
    return parts


def is_sweep(results: List[Row]) -> bool:
    """Whether there are too many sizes for a table."""
    return len(split(results, "size")) > 16


def markdown(heading: List[str], rows: List[List[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heading, ["---"] * len(heading), *rows])


def cell(result: Row) -> str:
    """Bold is for a case that is below its target, or slower than another implementation."""
    if result["ratio"] is None:
        return ""
    is_loss = result["ratio"] < 1 and result["peer"] not in ("copy", "best", "gemm")
    mark = "**" if is_below(result) or is_loss else ""
    share = result["share_of_roofline"]
    digits = 3 if result["peer"] == "gemm" else 2
    return f"{mark}{result['ratio']:.{digits}f}{mark}" + (f" ({share:.0%})" if share >= 0.005 else "")


def table(results: List[Row]) -> str:
    sizes = list(split(sorted(results, key=lambda r: r["order"]), "size"))
    rows = []
    for name, of_case in split(results, "case").items():
        for some in split(of_case, "target").values():
            cells = {result["size"]: cell(result) for result in some}
            target = f"{some[0]['target']:g}" if some[0]["target"] else ""
            rows.append([name, PEERS[some[0]["peer"]], target, *(cells.get(size, "") for size in sizes)])
    return markdown(["Case", "Against", "Target", *sizes], rows)


def draw(axes: Axes, results: List[Row]) -> None:
    for name, some in split(results, "case").items():
        points = sorted((r["order"], r["ratio"]) for r in some if r["ratio"] is not None)
        axes.plot([x for x, _ in points], [y for _, y in points], marker=".", label=name)
    peer = PEERS[results[0]["peer"]] if len(split(results, "peer")) == 1 else "its peer"
    axes.axhline(1, color="black", linewidth=0.8)
    if not is_sweep(results):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlabel="n", ylabel=f"speed over that of {peer}")
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False, fontsize="small")


def plot(path: Path, panels: List[List[Row]]) -> None:
    figure = Figure(figsize=(2 + 4.5 * len(panels), 3.6), constrained_layout=True)
    for axes, results in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels):
        draw(axes, results)
    path.parent.mkdir(parents=True, exist_ok=True)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "gabbro"}):  # The same results give the same file.
        figure.savefig(path, metadata={"Date": None, "Creator": None, "Format": None, "Type": None})


def winners(results: List[Row]) -> str:
    """The peer that is most often the fastest, and the orders at which the other is."""
    usual, *others = sorted(split(results, "fastest_peer").items(), key=lambda part: -len(part[1]))
    exceptions = [f"{PEERS[peer]} at {', '.join(r['size'] for r in some)}" for peer, some in others]
    return "; ".join([PEERS[usual[0]], *exceptions])


def headline_table(results: List[Row]) -> str:
    rows = []
    for name, some in split(results, "case").items():
        orders, ratios = [r["order"] for r in some], [r["ratio"] for r in some]
        rows.append([name, f"{min(orders)} to {max(orders)}", f"{min(ratios):.2f} to {max(ratios):.2f}", winners(some)])
    return markdown(["Routine", "n", "Speed over the fastest peer's", "That peer"], rows)


def replaced(page: str, name: str, text: str) -> str:
    before, start, rest = page.partition(f"<!-- results: {name} -->\n")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        raise ValueError(f"the manual has no place from <!-- results: {name} --> to <!-- end -->")
    return f"{before}{start}\n{text}\n{end}{after}"


def page_of(name: str, results: List[Row]) -> str:
    group = GROUPS[name]
    parts = [
        f"<!-- Written by perf/benchmark/publish.py. -->\n# {group.title}\n",
        f"{group.about} [Performance](../performance.md#method) explains the cells.\n",
        "" if is_sweep(results) else table(results),
        f"![The ratios against n](../plots/{name}.svg)\n" if group.has_plot else "",
    ]
    return "\n".join(filter(None, parts))


def publish(results: List[Row], root: Path) -> None:
    if not all(result["is_right"] for result in results):
        raise ValueError("the run has a wrong result, whose speed means nothing")
    groups = split(results, "group")
    pages = {root / f"docs/results/{name}.md": page_of(name, some) for name, some in groups.items()}
    plots = {name: [some] for name, some in groups.items() if GROUPS[name].has_plot}

    headlines = [r for r in results if r["is_headline"] and r["ratio"] is not None]
    wanted = {case.name for group in GROUPS.values() for case in group.cases if case.is_headline}
    if set(split(headlines, "case")) == wanted:
        plots["headlines"] = [[r for r in headlines if ("batch" in r["row"]) == batched] for batched in (False, True)]
        picture = "![Gabbro's speed over the fastest peer's](docs/plots/headlines.svg)\n\n"
        for path, start in ((root / "README.md", picture), (root / "docs/performance.md", "")):
            pages[path] = replaced(path.read_text(), "headlines", start + headline_table(headlines))

    for name, panels in plots.items():
        plot(root / f"docs/plots/{name}.svg", panels)
    for path, text in pages.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", default=Path("build/results.json"))
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[2], help="the checkout")
    options = parser.parse_args()
    try:
        publish(json.loads(options.results.read_text())["results"], options.root)
    except (KeyError, TypeError, json.JSONDecodeError):
        print(f"publish.py: {options.results} is not what run.py writes", file=sys.stderr)
        return 1
    except (OSError, ValueError) as error:
        print(f"publish.py: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
