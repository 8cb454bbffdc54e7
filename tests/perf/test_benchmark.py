"""The benchmark's commands. The real tester reads every case; a stand-in gives figures that are known."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "perf/benchmark"
sys.path.insert(0, str(FOLDER))

import cases  # noqa: E402
import run  # noqa: E402

# It runs at 100 Gflop/s in gemm and otherwise at 40, or 10 on an upper triangle. Its ratio to each peer is 1.2,
# or 1.1 on the kind of matrix that SLOW_ON names.
STAND_IN = """#!{python}
import json, os, sys
if "--version" in sys.argv:
    sys.exit(print("Precisions: sdcz\\nBackend: Cuda (architecture: none)"))
for words in map(str.split, open(sys.argv[-1])):
    if words[0] == os.environ.get("KILLS_AT"):
        os.kill(os.getppid(), 9)
    if words[0] == os.environ.get("STOPS_AT"):
        sys.exit("gabbro-tester: it needs more memory")
    for size in (words[k + 1] for k, word in enumerate(words) if word == "-n"):
        row = {{"routine": words[0], "label": words[-1], "n": int(size.replace(",", ":").split(":")[0])}}
        row["gflops"] = 100 if words[0] == "gemm" else 10 if "-U" in words else 40
        row["time_ms"] = 250
        row["status"] = "failed" if words[0] == os.environ.get("WRONG_AT") else "ok"
        ratio = 1.1 if os.environ.get("SLOW_ON") in words else 1.2
        row.update({{peer + "_ratio": ratio for peer in {peers} if peer != "copy" or "--batch" in words}})
        row.update({{"batch": 1}} if "--batch" in words else {{}})
        print(json.dumps(row))
"""
needs_matplotlib = unittest.skipUnless(importlib.util.find_spec("matplotlib"), "matplotlib is missing")


class Commands(unittest.TestCase):
    def setUp(self):
        self.work = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.work)
        self.tester, self.results = self.work / "tester", self.work / "results.json"
        self.tester.write_text(STAND_IN.format(python=sys.executable, peers=list(cases.PEERS)))
        self.tester.chmod(0o755)
        (self.work / "docs").mkdir()
        self.manual = Path(shutil.copy(ROOT / "docs/performance.md", self.work / "docs"))
        self.readme = Path(shutil.copy(ROOT / "README.md", self.work))

    def call(self, script, *arguments, **environment):
        command = [sys.executable, FOLDER / script, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})

    def measure(self, *groups, **environment):
        return self.call("run.py", "--tester", self.tester, "--output", self.results, *groups, **environment)

    def publish(self):
        return self.call("publish.py", self.results, "--root", self.work)

    def test_lists_what_is_below_its_target(self):
        done = self.measure("potrf", "variants")
        self.assertEqual(done.returncode, 3)
        self.assertIn("potrf: potrf at 512: 1.20 of the fastest peer; target 1.35", done.stdout)
        self.assertIn("variants: potrf -U at 4096: 0.25 of its best case; target 0.75", done.stdout)
        self.assertNotIn("at 32768", done.stdout)
        self.assertEqual(json.loads(self.results.read_text())["results"][0]["share_of_roofline"], 0.4)
        self.assertEqual(self.measure("one_rank").returncode, 0)

    def test_reports_the_gate_and_the_headlines_in_one_file(self):
        (self.work / "bin").mkdir()
        shutil.copy(self.tester, self.work / "bin/gabbro-tester")
        (self.work / "CTestTestfile.cmake").write_text(
            "add_test(Lu true)\nadd_test(Qr sh -c [[echo a wrong tau; exit 1]])\nadd_test(Large false)\n"
            "set_tests_properties(Lu Qr PROPERTIES LABELS gate)\n"
        )
        done = self.call("report.py", "--build", self.work, "--output", self.results, WRONG_AT="getrf")
        self.assertEqual(done.returncode, 1)
        report = json.loads(self.results.read_text())
        self.assertEqual({name: test["status"] for name, test in report["gate"].items()}, {"Lu": "run", "Qr": "fail"})
        self.assertIn("a wrong tau", report["gate"]["Qr"]["output"])
        self.assertIn("Backend: Cuda", report["build"])
        self.assertTrue(all(result["is_headline"] for result in report["results"]))
        self.assertLessEqual({"potrf", "batched getrf"}, {result["case"] for result in report["results"]})
        self.assertEqual(report["faults"][:2], ["gate: Qr failed", "solvers: getrf at 1024 gave a wrong result"])

    def test_reports_a_build_that_cannot_run(self):
        done = self.call("report.py", "--build", self.work, "--output", self.results)
        self.assertEqual(done.returncode, 1)
        no_tests, no_tester = json.loads(self.results.read_text())["faults"]
        self.assertIn("has no tests", no_tests)
        self.assertIn("gabbro-tester", no_tester)

    def test_takes_the_worse_kind_of_matrix(self):
        for matrix in ("rands", "poev_cluster1"):
            done = self.measure("eig_largest", SLOW_ON=matrix)
            self.assertIn("eig_largest: heevd at 32768: 1.10 of the vendor; target 2", done.stdout)
            worst, _ = json.loads(self.results.read_text())["results"]
            self.assertTrue(worst["command"].endswith(f"--matrix {matrix}"))
            self.assertEqual([row["matrix"] for row in worst["rows"]], ["rands", "poev_cluster1"])

    def test_takes_the_faster_of_two_peers(self):
        case = cases.Case("gesvd", "gesvd_batched", "fastest")
        self.assertIn("--vendor --magma", case.command())
        for vendor, magma, ratio in ((2, 3, 2), (3, 2, 2), (None, 3, 3), (2, None, None)):
            self.assertEqual(run.ratio_of(case, {"vendor_ratio": vendor, "magma_ratio": magma}, []), ratio)

    def test_a_headline_takes_whichever_peers_were_timed(self):
        case = cases.headline("getrf", "getrf")
        for vendor, magma, ratio, peer in (
            (2, 3, 2, "vendor"),
            (3, 2, 2, "magma"),
            (2, None, 2, "vendor"),
            (None, None, None, None),
        ):
            row = {"vendor_ratio": vendor, "magma_ratio": magma}
            self.assertEqual((run.ratio_of(case, row, []), run.fastest_peer(row)), (ratio, peer))

    def test_a_batch_as_fast_as_a_copy_meets_its_target(self):
        for enough, is_below in ((0.85, False), (0.95, True), (None, True)):
            case = cases.Case("getrf", "getrf_batched", "magma", 1.2, enough_of_copy=enough)
            row = {"n": 8, "gflops": 1, "status": "ok", "magma_ratio": 1.1, "copy_ratio": 0.9}
            (result,) = run.results_of("batched_magma", cases.GROUPS["batched_magma"], {case: [row]}, {"d": 1})
            self.assertEqual(run.is_below(result), is_below)

    def test_reports_what_went_wrong_and_goes_on(self):
        done = self.measure("solvers", "helpers", "one_rank", STOPS_AT="trtri", WRONG_AT="getrf")
        self.assertEqual(done.returncode, 1)
        self.assertIn("fault: solvers: gabbro-tester: it needs more memory", done.stdout)
        self.assertIn("fault: solvers: getrf at 1024 gave a wrong result", done.stdout)
        self.assertIn("fault: helpers: lacpy at 16384 has no peer here", done.stdout)
        self.assertEqual(json.loads(self.results.read_text())["results"][-1]["group"], "one_rank")
        self.assertIn("there is no group 'portf'", self.measure("portf").stderr)

    def test_keeps_the_finished_groups_when_killed(self):
        self.assertEqual(self.measure("potrf", "trsm", KILLS_AT="trsm", TMPDIR=str(self.work)).returncode, -9)
        self.assertEqual({r["group"] for r in json.loads(self.results.read_text())["results"]}, {"potrf"})

    @needs_matplotlib
    def test_publishes_only_the_groups_that_were_measured(self):
        before = self.manual.read_text(), self.readme.read_text()
        self.measure("potrf")
        self.assertEqual(self.publish().returncode, 0)
        self.assertEqual([path.name for path in (self.work / "docs/results").iterdir()], ["potrf.md"])
        page = (self.work / "docs/results/potrf.md").read_text()
        self.assertIn("| potrf | the fastest peer | 1.35 | **1.20** (40%) |  |  |", page)
        self.assertIn("| potrf | the fastest peer | 1.15 |  |  | 1.20 (40%) |", page)
        self.assertEqual((self.manual.read_text(), self.readme.read_text()), before)
        self.assertIn("<svg", (self.work / "docs/plots/potrf.svg").read_text())

    @needs_matplotlib
    def test_the_manual_links_the_page_of_every_group(self):
        self.measure("--mpiexec", "sh -c 'shift; exec \"$@\"'", *cases.GROUPS)
        self.assertEqual({r["group"] for r in json.loads(self.results.read_text())["results"]}, set(cases.GROUPS))
        self.assertEqual(self.publish().stderr, "")
        self.assertIn("| batched getrf | 8 to 64 | 1.20 to 1.20 | the vendor |", self.readme.read_text())
        self.assertTrue((self.work / "docs/plots/headlines.svg").exists())
        for name in cases.GROUPS:
            self.assertIn(f"(results/{name}.md)", self.manual.read_text())
            self.assertTrue((self.work / f"docs/results/{name}.md").exists())

    @needs_matplotlib
    def test_publishes_nothing_of_a_bad_run(self):
        before = self.manual.read_text()
        self.measure("potrf", "trsm", WRONG_AT="trsm")
        self.assertIn("wrong result", self.publish().stderr)
        self.results.write_text("[]")
        self.assertIn("is not what run.py writes", self.publish().stderr)
        self.assertEqual(self.manual.read_text(), before)
        self.assertFalse((self.work / "docs/results").exists())


class Tester(unittest.TestCase):
    """CTest names the tester only in a build that has every routine and precision."""

    @unittest.skipUnless(os.environ.get("GABBRO_TESTER"), "GABBRO_TESTER is not set")
    def test_takes_every_case(self):
        lines = [c.command(matrix) for group in cases.GROUPS.values() for c in group.cases for matrix in c.kinds()]
        # It reads its whole script before it runs any of it.
        _, error = run.run_tester([os.environ["GABBRO_TESTER"]], [*lines, "nothing"])
        self.assertIn(f":{len(lines) + 1}: there is no routine 'nothing'", error)

    @unittest.skipUnless(os.environ.get("GABBRO_TESTER"), "GABBRO_TESTER is not set")
    def test_gives_rows_that_become_results(self):
        routines = {case.arguments.split()[0] for group in cases.GROUPS.values() for case in group.cases}
        small = [cases.Case(routine, f"{routine} -n 6 --no-warmup", "copy") for routine in sorted(routines)]
        rows, error = run.run_tester([os.environ["GABBRO_TESTER"]], [case.command() for case in small])
        self.assertIsNone(error)
        results = run.results_of("all", cases.Group("", "", small), dict(zip(small, rows)), {"d": 1})
        self.assertEqual([(r["case"], r["order"]) for r in results], [(case.name, 6) for case in small])


if __name__ == "__main__":
    unittest.main()
