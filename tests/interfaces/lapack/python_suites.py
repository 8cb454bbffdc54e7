"""Runs the tests of scipy.linalg and numpy.linalg with the drop-in preloaded and its threshold at 0.

Usage: python_suites.py DROP_IN FOLDER. A test that also fails without the drop-in does not count.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROUTINES = {
    "scipy.linalg": [
        "getrf",
        "sytrf",
        "geqrf",
        "syev",
        "syevd",
        "syevr",
        "syevx",
        "sygv",
        "sygvd",
        "sygvx",
        "sytrd",
        "gesvd",
        "gesdd",
        "gelsd",
        "gelss",
        "gelsy",
        "geqp3",
        "pstrf",
        "gtsv",
        "gttrf",
        "gttrs",
        "ptsv",
        "pttrf",
        "pttrs",
        "gbsv",
        "gbtrf",
        "gbtrs",
        "pbsv",
        "pbtrf",
        "pbtrs",
    ],
    "numpy.linalg": ["gesv", "potrf", "geqrf", "syevd", "gesdd", "gelsd"],
}


def failures(package, folder, environment, *options):
    """The ids of the tests that fail."""
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-m", "not slow", "-o", f"cache_dir={folder}"]
    status = subprocess.call([*command, *options, "--pyargs", package], cwd=folder, env={**os.environ, **environment})
    if status not in (0, 1):
        sys.exit(f"pytest ended with status {status}")
    return set(json.loads((folder / "v/cache/lastfailed").read_text())) if status else set()


def check(package, drop_in, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    log = folder / "counts"
    preloaded = {
        "LD_PRELOAD": f"{drop_in} {os.environ.get('LD_PRELOAD', '')}",
        "GABBRO_LAPACK_THRESHOLD": "0",
        "GABBRO_LAPACK_LOG": str(log),
    }
    broken = failures(package, folder, preloaded)
    if broken:
        broken -= failures(package, folder, {}, "--last-failed", "--tb=no")
    if broken:
        sys.exit("These fail only with the drop-in:\n" + "\n".join(sorted(broken)))
    for routine in ROUTINES[package]:
        if not re.search(f"{routine} (host [1-9]|host 0 device [1-9])", log.read_text()):
            sys.exit(f"No call of {routine} from {package} reached Gabbro")


if __name__ == "__main__":
    for name in ROUTINES:
        check(name, sys.argv[1], Path(sys.argv[2]) / name)
    print("The drop-in breaks no test")
