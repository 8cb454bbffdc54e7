"""Types, errors, overwriting, streams, threads and forks."""

import os
import subprocess
import sys
import threading
import time

import gabbro.linalg as gl
import numpy as np
import pytest
from support import LIBRARIES, TYPES, cupy, jax, needs_double, to_numpy, torch

pytestmark = needs_double
each_library = pytest.mark.parametrize("make", LIBRARIES.values(), ids=LIBRARIES)
A = np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]])


@each_library
@pytest.mark.parametrize("first", ["bool", "int8", "int64", "float32", "float64", "complex64"])
@pytest.mark.parametrize("second", ["uint8", "float32", "complex128"])
def test_types_are_promoted_as_in_numpy(make, first, second):
    a, b = np.tril(A).astype(first), np.ones(3, second)
    expected = np.linalg.solve(a, b)
    if expected.dtype not in TYPES:
        with pytest.raises(TypeError, match=f"built without {expected.dtype}"):
            gl.solve(make(a), make(b))
    else:
        np.testing.assert_allclose(to_numpy(gl.solve(make(a), make(b))), expected, rtol=1e-5, atol=1e-7, strict=True)


def test_any_array_of_numpy_will_do():
    in_a_record = np.zeros((3, 3), [("flag", "u1"), ("x", "f8")])
    in_a_record["x"] = A
    frozen = A.copy()
    frozen.flags.writeable = False
    for a in (
        A.tolist(),
        A.astype(">f8"),
        in_a_record["x"],
        frozen,
        np.ma.array(A.copy()),
        np.broadcast_to(A, (2, 3, 3)),
    ):
        np.testing.assert_allclose(gl.inv(a, overwrite_a=True), np.broadcast_to(np.linalg.inv(A), np.shape(a)))
    np.testing.assert_array_equal(frozen, A)
    np.testing.assert_allclose(gl.solve(A, np.broadcast_to(1.0, (3, 2))), np.linalg.solve(A, np.ones((3, 2))))
    assert type(gl.det(A)) is np.float64 and gl.inv(A).flags.writeable


@pytest.mark.parametrize(
    "error, text, call",
    [
        (TypeError, "float16 is unsupported", lambda: gl.inv(A.astype("f2"))),
        (TypeError, "object is unsupported", lambda: gl.inv(None)),
        (ValueError, "masked", lambda: gl.inv(np.ma.array(A, mask=A == 0))),
        (ValueError, r"shape \(3,\) but must have at least two axes", lambda: gl.inv(A[0])),
        (ValueError, r"shape \(2, 3\) but its matrices must be square", lambda: gl.eigh(A[:2])),
        (ValueError, r"b has shape \(2,\) but must have 3 entries", lambda: gl.solve(A, np.ones(2))),
        (ValueError, r"b has shape \(\) but must have at least one axis", lambda: gl.solve(A, 1.0)),
        (ValueError, "do not broadcast", lambda: gl.solve(np.stack([A] * 2), np.stack([A] * 3))),
        (ValueError, "mode is 'thin'", lambda: gl.qr(A, "thin")),
        (ValueError, "subset_by_index is", lambda: gl.eigh(A, subset_by_index=(1, 3))),
        (ValueError, "needs a single matrix", lambda: gl.eigh(A[None], subset_by_value=(0, 1))),
        (ValueError, "infs or NaNs", lambda: gl.solve_triangular(A, [1, np.inf, 0])),
        (ValueError, "a row for each", lambda: gl.solve_banded((1, 2), A, A)),
        (TypeError, "must be integers", lambda: gl.lu_solve((A, A[0]), A)),
        (gl.LinAlgError, "b is not positive definite", lambda: gl.eigh(A, -A)),
        (MemoryError, None, lambda: gl.inv(np.broadcast_to(A, (1 << 50, 3, 3)))),
    ],
)
def test_bad_input_is_refused(error, text, call):
    with pytest.raises(error, match=text):
        call()


FAILURES = [
    (gl.cholesky, 0, "not positive definite"),
    (gl.inv, 0, "Singular matrix"),
    (lambda a, **options: gl.solve(a, np.ones(a.shape[-1]), **options), 0, "Singular matrix"),
    (lambda a, **options: gl.solve_triangular(a, a, **options), 0, "Singular matrix"),
    (gl.eigvalsh, np.nan, "did not converge"),
    (gl.svdvals, np.inf, "did not converge"),
    (gl.pinv, np.nan, "did not converge"),
]


@each_library
@pytest.mark.parametrize("n", [3, 40])
@pytest.mark.parametrize("function, value, text", FAILURES)
def test_a_failure_names_its_matrix(make, n, function, value, text):
    a = np.tile(np.eye(n), (2, 3, 1, 1))
    a[1, 1:, 2, 2] = value
    with pytest.raises(np.linalg.LinAlgError, match=text + r" at index \(1, 1\) of the stack"):
        function(make(a))
    with pytest.raises(np.linalg.LinAlgError, match=text + "$"):
        function(make(a[1, 1]))
    result = to_numpy(function(make(a), check=False))
    assert np.isnan(result[1, 1:]).all() and np.isfinite(result[0]).all() and np.isfinite(result[1, 0]).all()
    assert np.isnan(to_numpy(function(make(a[1, 1]), check=False))).all()


def test_determinants_overflow_only_if_they_must():
    assert gl.det(np.diag([1e300, 1e300, 1e-300, -1e-300])) == pytest.approx(-1)
    assert gl.slogdet(np.eye(400) * 1e300).logabsdet == pytest.approx(400 * np.log(1e300))
    assert gl.slogdet(np.ones((3, 3))) == (0, -np.inf) and gl.det(np.ones((3, 3))) == 0


@pytest.mark.parametrize("name", [name for name in LIBRARIES if name != "jax"])
@pytest.mark.parametrize("shape", [(3, 3), (4, 3, 3)])
def test_overwriting_saves_the_copy(name, shape):
    given = np.broadcast_to(A, shape)
    for function in gl.cholesky, gl.inv, lambda a, **options: gl.eigh(a, **options)[1]:
        a = LIBRARIES[name](given.copy())
        expected = to_numpy(function(a))
        assert function(a, overwrite_a=True) is a
        np.testing.assert_allclose(to_numpy(a), expected, atol=1e-14)
    a = LIBRARIES[name](given.copy())  # Neither may be overwritten while the other is needed.
    np.testing.assert_allclose(
        to_numpy(gl.solve(a, a, overwrite_a=True, overwrite_b=True)), np.broadcast_to(np.eye(3), shape), atol=1e-14
    )


@pytest.mark.skipif(not torch, reason="needs PyTorch")
def test_a_gradient_is_never_dropped():
    a = torch.tensor(A, requires_grad=True)
    with pytest.raises(ValueError, match="requires a gradient"):
        gl.solve(torch.tensor(A), a)
    with torch.no_grad():
        np.testing.assert_allclose(gl.inv(a, overwrite_a=True), np.linalg.inv(A))
    np.testing.assert_array_equal(a.detach(), A)


@pytest.mark.skipif(not jax, reason="needs JAX")
def test_jax_keeps_its_arrays_and_is_not_traced():
    a = LIBRARIES["jax"](A)
    gl.inv(a, overwrite_a=True)
    np.testing.assert_array_equal(a, A)
    with pytest.raises(TypeError, match="being traced"):
        jax.jit(gl.inv)(a)


@pytest.mark.parametrize("name", [name for name in ("cupy", "torch on the GPU") if name in LIBRARIES])
@pytest.mark.parametrize("shape", [(500, 500), (2000, 8, 8)])
def test_work_is_ordered_on_a_side_stream(name, shape):
    given = np.random.default_rng(1).uniform(-1, 1, shape) + 30 * np.eye(shape[-1])
    source, delay = LIBRARIES[name](given), LIBRARIES[name](np.full((4096, 4096), 1 / 4096))
    to_numpy(source), to_numpy(delay)  # This waits for them.
    stream = cupy.cuda.Stream(non_blocking=True) if name == "cupy" else torch.cuda.Stream()
    for factor in 5, 2:  # The first turn waits, as it compiles kernels and fills the pool.
        with stream if name == "cupy" else torch.cuda.stream(stream):
            for _ in range(30):
                delay = delay @ delay
            x = gl.inv(source * (delay[0, 0] * 4096 / factor), check=False) + 0
            has_waited = stream.done if name == "cupy" else stream.query()
        stream.synchronize()
    assert not has_waited
    np.testing.assert_allclose(to_numpy(x), 2 * np.linalg.inv(given), atol=1e-12)


def test_other_threads_run_during_a_call():
    a = np.random.default_rng(1).uniform(-1, 1, (700, 700))
    results, ticks = [], 0
    sys.setswitchinterval(100)  # So only a thread that releases the GIL lets another run.
    try:
        workers = [threading.Thread(target=lambda: results.append(gl.svdvals(a))) for _ in range(2)]
        for worker in workers:
            worker.start()
        while not results:
            ticks += 1
            time.sleep(0.001)
        for worker in workers:
            worker.join()
    finally:
        sys.setswitchinterval(0.005)
    assert ticks > 0
    np.testing.assert_array_equal(*results)


def run_python(program, **variables):
    start = "import os, threading, numpy as np, gabbro.linalg as gl\n"
    environment = {**os.environ, "PYTHONWARNINGS": "ignore", **variables}
    done = subprocess.run(
        [sys.executable, "-c", start + program], capture_output=True, text=True, timeout=120, env=environment
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_kokkos_ends_cleanly():
    assert run_python("kept = gl.inv(np.eye(200)); print(kept[0, 0])") == "1.0"
    busy = "def work():\n  while True: gl.inv(np.eye(300))\n"
    busy += "gl.inv(np.eye(9)); threading.Thread(target=work, daemon=True).start()"
    assert run_python(busy + "; print('done')") == "done"
    # The thread's call returns while the interpreter is ending.
    slow = "import time\nclass Slow:\n  def __del__(self, sleep=time.sleep): sleep(0.5)\nos.slow = Slow()\n"
    assert run_python(slow + busy + "; print('done')") == "done"


def test_a_wrong_variable_of_kokkos_raises():
    program = "try: gl.inv(np.eye(2))\nexcept ValueError as error: print(error)"
    assert "KOKKOS_NUM_THREADS='none'" in run_python(program, KOKKOS_NUM_THREADS="none")


@pytest.mark.parametrize("before", ["", "gl.inv(np.eye(200))"])
def test_a_forked_child_works_or_raises(before):
    program = f"""{before}
if os.fork() == 0:
    try: print(gl.inv(2 * np.eye(200))[0, 0], flush=True)
    except RuntimeError as error: print(error, flush=True)
    os._exit(0)
os.wait()"""
    said = run_python(program)
    assert said == "0.5" or (before and "cannot run in the child" in said)
