#!/usr/bin/env python3
"""Runs the gate and the headline benchmarks of a build, and writes one JSON file to send to Gabbro's developers.

The file is written after each stage, so a job that is cut short still leaves what it has found. The exit status is 1 if
a test failed, a result was wrong or something could not run. Speed does not count.
"""

import argparse
import json
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict, Iterator
from xml.etree import ElementTree

from cases import GROUPS
from run import measure

Report = Dict[str, Any]


def run_gate(build: Path) -> Dict[str, Dict[str, Any]]:
    """Each test by its name, with CTest's word for its status, and the output of one that has not passed."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "gate.xml")
        subprocess.run(["ctest", "-L", "gate", "--timeout", "900", "--output-junit", str(results)], cwd=build)
        tests = ElementTree.parse(results).findall("testcase") if results.exists() else []
    return {
        test.attrib["name"]: {
            "status": test.get("status"),
            "seconds": float(test.attrib["time"]),
            **({} if test.get("status") == "run" else {"output": test.findtext("system-out")}),
        }
        for test in tests
    }


def stages(build: Path) -> Iterator[Report]:
    """Gives the report so far after the gate, and after each group of benchmarks."""
    gate = run_gate(build)
    faults = [f"gate: {name} failed" for name, test in gate.items() if test["status"] == "fail"]
    if not gate:
        faults.append(f"gate: {build} has no tests; it needs GABBRO_BUILD_TESTS=ON")
    start = {"system": platform.platform(), "gate": gate}
    report: Report = {**start, "faults": faults}
    yield report

    names = [name for name, group in GROUPS.items() if any(case.is_headline for case in group.cases)]
    try:
        for run in measure(str(build / "bin/gabbro-tester"), names, [], only_headlines=True):
            report = {**start, **run, "faults": faults + run["faults"]}
            yield report
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        yield {**report, "faults": [*report["faults"], f"benchmarks: {error}"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--output", type=Path, default=Path("gabbro-report.json"))
    options = parser.parse_args()
    try:
        options.output.open("a").close()  # A run takes minutes, which a wrong path should not waste.
        for report in stages(options.build):
            options.output.write_text(json.dumps(report, indent=1) + "\n")
    except OSError as error:
        print(f"report.py: {error}", file=sys.stderr)
        return 1
    for fault in report["faults"]:
        print(f"fault: {fault}")
    print(f"The report is in {options.output}.")
    return 1 if report["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
