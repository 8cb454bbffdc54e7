#!/usr/bin/env python3
"""Runs the speed cases beside their peers, writes them as JSON, and lists those that are below their target.

The exit status is 0 if all is well, 1 if a result was wrong or a case could not run, 2 for a wrong command line,
and 3 if the only fault is speed.
"""

import argparse
import json
import math
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Tuple

from cases import GROUPS, PEERS, Case, Group

Row = Dict[str, Any]


def run_tester(command: List[str], lines: List[str]) -> Tuple[List[List[Row]], Optional[str]]:
    """Returns the rows of each line, and why the tester stopped if it did."""
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as script:
        script.writelines(f"{line} --label {number}\n" for number, line in enumerate(lines))
        script.flush()
        done = subprocess.run([*command, "--json", "--script", script.name], capture_output=True, text=True)
    rows: List[List[Row]] = [[] for _ in lines]
    for row in (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")):
        rows[int(row.pop("label"))].append(row)
    has_wrong_row = any(row["status"] == "failed" for some in rows for row in some)
    if done.returncode == 0 or (done.returncode == 1 and has_wrong_row and not done.stderr):
        return rows, None
    return (rows, done.stderr.strip() or f"the tester ended with status {done.returncode}")


def run_cases(command: List[str], cases: List[Case]) -> Tuple[Dict[Case, List[Row]], Optional[str]]:
    """The same by case. Where a case has several kinds of matrix, each row names its own."""
    runs = [(case, matrix) for case in cases for matrix in case.kinds()]
    rows, error = run_tester(command, [case.command(matrix) for case, matrix in runs])
    by_case: Dict[Case, List[Row]] = {}
    for (case, matrix), some in zip(runs, rows):
        by_case.setdefault(case, []).extend({**row, "matrix": matrix} if matrix else row for row in some)
    return by_case, error


def order_of(row: Row) -> int:
    return next(row[extent] for extent in ("m", "n", "order") if extent in row)


def size_of(row: Row) -> str:
    rows = order_of(row)
    return str(rows) if row.get("n", rows) == rows else f"{rows} x {row['n']}"


def fastest_peer(row: Row) -> Optional[str]:
    timed = [peer for peer in ("vendor", "magma") if row.get(f"{peer}_ratio") is not None]
    return min(timed, key=lambda peer: row[f"{peer}_ratio"], default=None)


def ratio_of(case: Case, row: Row, group_rows: List[Row]) -> Optional[float]:
    if case.peer == "fastest" and row.get("magma_ratio") is None:
        return None  # The vendor lacks some sizes, but a run without MAGMA would be an easier case.
    if case.peer in ("fastest", "any"):
        return row.get(f"{fastest_peer(row)}_ratio")
    if case.peer == "half_second":
        return 500 / row["time_ms"]
    if case.peer != "best":
        return row.get(f"{case.peer}_ratio")
    return row["gflops"] / max(
        other["gflops"]
        for other in group_rows
        if other["routine"] == row["routine"] and abs(order_of(other) - order_of(row)) <= 0.15 * order_of(row)
    )


def representative(repeats: List[Tuple[Optional[float], Row]]) -> Tuple[Optional[float], Row]:
    """The row with the median ratio, on the kind of matrix for which that is lowest."""
    by_matrix: Dict[str, List[Tuple[Optional[float], Row]]] = {}
    for ratio, row in sorted(repeats, key=lambda repeat: repeat[0] or 0):
        by_matrix.setdefault(row.get("matrix", ""), []).append((ratio, row))
    return min((some[len(some) // 2] for some in by_matrix.values()), key=lambda median: median[0] or 0)


def results_of(name: str, group: Group, rows: Dict[Case, List[Row]], gemm_rates: Dict[str, float]) -> List[Row]:
    """One for each size of each case."""
    group_rows = [row for some in rows.values() for row in some]
    results = []
    for case, some in rows.items():
        for size in dict.fromkeys(map(size_of, some)):
            repeats = [(ratio_of(case, row, group_rows), row) for row in some if size_of(row) == size]
            ratio, row = representative(repeats)
            of_gemm = row["gflops"] / (gemm_rates[case.precision] * group.ranks)
            ratio = of_gemm if case.peer == "gemm" else ratio
            results.append(
                {
                    "group": name,
                    "case": case.name,
                    "size": size,
                    "order": order_of(row),
                    "command": case.command(row.get("matrix", "")),
                    "peer": case.peer,
                    "fastest_peer": fastest_peer(row),
                    "ratio": ratio,
                    "target": case.target,
                    "is_as_fast_as_a_copy": (row.get("copy_ratio") or 0) >= (case.enough_of_copy or math.inf),
                    "is_headline": case.is_headline,
                    "share_of_roofline": max(of_gemm, row.get("copy_ratio") or 0),
                    "is_right": all(repeat["status"] == "ok" for _, repeat in repeats),
                    "row": row,
                    "rows": [repeat for _, repeat in repeats],
                }
            )
    return results


def is_below(result: Row) -> bool:
    if result["target"] is None or result["ratio"] is None or result["is_as_fast_as_a_copy"]:
        return False
    return result["ratio"] < result["target"]


def faults_of(results: List[Row]) -> List[str]:
    """The wrong results, and the targets that could not be checked."""
    return [
        f"{r['group']}: {r['case']} at {r['size']} " + ("has no peer here" if r["is_right"] else "gave a wrong result")
        for r in results
        if not r["is_right"] or (r["target"] is not None and r["ratio"] is None)
    ]


def match_vector_width(build: str) -> None:
    """OpenBLAS takes narrower kernels on a processor that it does not know, and wider ones than a portable build of
    Gabbro has. From AVX2 on, this gives it Gabbro's width."""
    width = re.search(r"(256|512)-bit SIMD", build)
    if width and platform.machine() == "x86_64":
        os.environ["OPENBLAS_CORETYPE"] = {"256": "Haswell", "512": "SkylakeX"}[width[1]]


def measure(
    tester: str, names: List[str], mpiexec: List[str], only_headlines: bool = False
) -> Iterator[Dict[str, Any]]:
    """Gives the run so far after each group."""
    start = time.monotonic()
    build = subprocess.run([tester, "--version"], capture_output=True, text=True, check=True).stdout
    has_gpu = re.search(r"^Backend: (Cuda|HIP)", build, re.MULTILINE) is not None
    if not has_gpu:
        match_vector_width(build)
    precisions = re.findall(r"^Precisions: (\w+)", build, re.MULTILINE)[0]
    names = names or [name for name, group in GROUPS.items() if group.on_gpu == has_gpu and not group.on_request]

    wanted = {name: [case for case in GROUPS[name].cases if case.is_headline or not only_headlines] for name in names}

    used = sorted({case.precision for cases in wanted.values() for case in cases} & set(precisions))
    order = 8192 if has_gpu else 2000
    products, error = run_tester([tester], [f"gemm -n {order} --precision {x} --niter 3" for x in used])
    if error:
        raise RuntimeError(f"the rate of GEMM could not be measured: {error}")
    gemm_rates = {x: max(row["gflops"] for row in rows) for x, rows in zip(used, products)}

    results: List[Row] = []
    faults = []
    for name in names:
        print(f"{name} ...", file=sys.stderr, flush=True)
        group = GROUPS[name]
        cases = [case for case in wanted[name] if case.precision in precisions]
        if len(cases) < len(wanted[name]):
            faults.append(f"{name}: {len(wanted[name]) - len(cases)} cases need a precision that was not built")
        launcher = [*mpiexec, "-n", str(group.ranks)] if group.ranks > 1 else []
        try:
            rows, error = run_cases([*launcher, tester], cases)
        except OSError as failure:
            rows, error = {}, str(failure)
        if error:
            faults.append(f"{name}: {error}")
        results += results_of(name, group, rows, gemm_rates)
        yield {
            "build": build,
            "seconds": round(time.monotonic() - start),
            "gemm_gflops": gemm_rates,
            "results": results,
            "faults": faults + faults_of(results),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default those for the backend")
    parser.add_argument("--tester", default="build/bin/gabbro-tester")
    parser.add_argument("--output", type=Path, default=Path("build/results.json"))
    parser.add_argument("--mpiexec", default="mpiexec", help="starts the groups that have several ranks")
    options = parser.parse_args()
    for name in set(options.groups) - set(GROUPS):
        parser.error(f"there is no group '{name}'; --help lists them")
    try:
        options.output.open("a").close()  # A run takes minutes, which a wrong path should not waste.
        for run in measure(options.tester, options.groups, shlex.split(options.mpiexec)):
            options.output.write_text(json.dumps(run, indent=1) + "\n")
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        return 1

    below = sorted(filter(is_below, run["results"]), key=lambda r: r["ratio"] / r["target"])
    print(f"{len(run['results'])} results in {run['seconds']} s, of which {len(below)} are below their target")
    for r in below:
        print(
            f"  {r['group']}: {r['case']} at {r['size']}: {r['ratio']:.2f} of {PEERS[r['peer']]}; target {r['target']}"
        )
    for fault in run["faults"]:
        print(f"fault: {fault}")
    return 1 if run["faults"] else 3 if below else 0


if __name__ == "__main__":
    sys.exit(main())
