#!/usr/bin/env python3
"""Times whole calls of gabbro.linalg beside PyTorch and CuPy on the GPU, and beside NumPy on a 3 x 3 matrix.

It prints a page for docs/results. The exit status is 3 if a case is below its target, and 1 if a result is wrong.
"""

import argparse
import statistics
import sys
import time
import timeit
from functools import partial
from typing import Any, Callable, Dict, List, Tuple

import gabbro.linalg as gl
import numpy

import gabbro

FUNCTIONS = ("cholesky", "solve", "inv", "qr", "eigh", "svd")
SMALL_FUNCTIONS = (*FUNCTIONS, "det", "slogdet", "eigvalsh", "svdvals", "pinv", "lstsq", "matrix_rank", "cond")
GPU_TARGET, SMALL_TARGET = 1.3, 0.5

# The peers take some routines one matrix at a time, and would need minutes for the longer stacks.
ORDERS = {4096: (1, 1), 3: (262144, 4096), 32: (16384, 1024), 128: (1024, 64)}
ONE_AT_A_TIME = ("qr", "eigh", "svd")


def operands(xp: Any, function: str, shape: Tuple[int, ...]) -> List[Any]:
    xp.random.seed(1)
    a = xp.random.uniform(-1, 1, shape)
    if function in ("cholesky", "eigh", "eigvalsh"):
        a = a + a.swapaxes(-1, -2)
    if function == "cholesky":
        a += 2 * shape[-1] * xp.eye(shape[-1])
    return [a, xp.random.uniform(-1, 1, (*shape[:-1], 1))] if function in ("solve", "lstsq") else [a]


def is_right(xp: Any, function: str, given: List[Any], result: Any) -> bool:
    """Whether the factors multiply to the input, or the solution solves it, to within 30 n eps of their sizes."""
    parts = [xp.from_dlpack(x) for x in (result if isinstance(result, tuple) else [result])]
    a, x = given[0], parts[0]
    products: Dict[str, Callable[[], Tuple[Any, Any, Any]]] = {
        "cholesky": lambda: (x, x.swapaxes(-1, -2), a),
        "solve": lambda: (a, x, given[1]),
        "inv": lambda: (x, a, xp.eye(a.shape[-1])),
        "qr": lambda: (x, parts[1], a),
        "eigh": lambda: (parts[1] * x[..., None, :], parts[1].swapaxes(-1, -2), a),
        "svd": lambda: (x * parts[1][..., None, :], parts[2], a),
    }
    left, right, expected = products[function]()
    size = partial(xp.linalg.norm, axis=(-2, -1))
    return bool((size(left @ right - expected) <= 30 * a.shape[-1] * 2.0**-53 * size(left) * size(right)).all())


def seconds_on_gpu(call: Callable[[], Any], wait: Callable[[], None]) -> Tuple[float, Any]:
    """The median of up to 15 calls in half a second, after one that warms up, and the result."""
    result = call()
    times: List[float] = []
    while len(times) < 15 and sum(times) < 0.5:
        wait()
        start = time.perf_counter()
        result = call()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def marked(ratio: float, target: float) -> str:
    return f"{ratio:.2f}" if ratio >= target else f"**{ratio:.2f}**"


def on_gpu(functions: List[str]) -> List[float]:
    """Returns each ratio's share of its target. Gabbro gets the arrays of the faster peer."""
    import cupy
    import torch

    peers = f"PyTorch {torch.__version__} and CuPy {cupy.__version__}"
    print(f"\nIn double on {torch.cuda.get_device_name()}, with {peers}. The target is {GPU_TARGET}.\n")
    row("Function", "Shape", "gabbro, ms", "torch, ms", "cupy, ms", "Speed over the faster one's")
    row(*["---"] * 6)
    shares = []
    for function in functions:
        for n, counts in ORDERS.items():
            count = counts[function in ONE_AT_A_TIME]
            shape = (n, n) if count == 1 else (count, n, n)
            given = operands(cupy, function, shape)
            arrays = {torch: [torch.from_dlpack(x) for x in given], cupy: given}
            times: Dict[Any, float] = {}
            for library in torch, cupy, gl:
                inputs = arrays[library if library is not gl else min(times, key=times.__getitem__)]
                call = getattr(getattr(library, "linalg", library), function)
                times[library], result = seconds_on_gpu(partial(call, *inputs), torch.cuda.synchronize)
                if library is gl and not is_right(cupy, function, given, result):
                    sys.exit(f"{function} is wrong at {shape}")
            ratio = min(times[torch], times[cupy]) / times[gl]
            row(
                function,
                " x ".join(map(str, shape)),
                *(f"{1e3 * times[x]:.3f}" for x in (gl, torch, cupy)),
                marked(ratio, GPU_TARGET),
            )
            shares.append(ratio / GPU_TARGET)
    return shares


def on_small_matrix() -> List[float]:
    print(f"\nOn a 3 x 3 array of NumPy {numpy.__version__}. The target is {SMALL_TARGET}.\n")
    row("Function", "gabbro, microseconds", "numpy, microseconds", "Speed over NumPy's")
    row(*["---"] * 4)
    shares = []
    for function in SMALL_FUNCTIONS:
        given = operands(numpy, function, (3, 3))
        ours, theirs = (
            min(timeit.repeat(partial(getattr(x, function), *given), number=500, repeat=9)) / 500
            for x in (gl, numpy.linalg)
        )
        row(function, f"{1e6 * ours:.1f}", f"{1e6 * theirs:.1f}", marked(theirs / ours, SMALL_TARGET))
        shares.append(theirs / ours / SMALL_TARGET)
    return shares


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--function", action="append", choices=FUNCTIONS, help="time only this one on the GPU")
    functions = parser.parse_args().function or list(FUNCTIONS)
    print("<!-- Written by perf/benchmark/python.py. -->\n# From Python\n")
    print("Whole calls, with their allocations and checks. A ratio in bold is below its target.")
    shares = (on_gpu(functions) if gabbro.has_gpu else []) + on_small_matrix()
    return 3 if min(shares) < 1 else 0


if __name__ == "__main__":
    sys.exit(main())
