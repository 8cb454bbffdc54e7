"""gabbro.sparse, on SciPy's matrices and on CuPy's."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg
from support import LIBRARIES, TYPES, cupy, needs_double, to_numpy

import gabbro
import gabbro.sparse as gs

pytestmark = [needs_double, pytest.mark.skipif(not gabbro._core.has_sparse, reason="gabbro::sparse is not built")]

PLACES = {"scipy": (lambda A: A, np.array)}
if cupy:
    import cupyx.scipy.sparse

    PLACES["cupy"] = (cupyx.scipy.sparse.csr_matrix, LIBRARIES["cupy"])
each_place = pytest.mark.parametrize("sparse, dense", PLACES.values(), ids=PLACES)


def laplacian(side, dtype=np.float64):
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.csr_array(sp.kronsum(line, line), dtype=dtype)


def residual(A, x, b):
    return np.linalg.norm(A @ to_numpy(x) - b) / np.linalg.norm(b)


@each_place
@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("method", [gs.cg, gs.minres, gs.bicgstab, gs.gmres, gs.idr, gs.tfqmr, gs.lsqr])
def test_every_method_converges(sparse, dense, dtype, method):
    A = laplacian(7, dtype)
    for shape in (49,), (49, 3):
        b = np.random.default_rng(1).uniform(-1, 1, shape).astype(dtype)
        x, info = method(sparse(A), dense(b), rtol=1e-4)
        assert info == 0 and info.iterations > 0 and info.residual > 0
        assert type(x) is type(dense(b)) and (x.shape, x.dtype) == (shape, dtype)
        assert residual(A, x, b) < 1e-2 if method is gs.lsqr else residual(A, x, b) < 1.1e-4
        assert method(sparse(A), dense(b), x, rtol=1e-2)[1].iterations == 0


@each_place
@pytest.mark.parametrize("make", [gs.jacobi, lambda A: gs.block_jacobi(A, 8), gs.ilu, lambda A: gs.ic(A, 1), gs.amg])
def test_every_preconditioner_helps_and_follows_its_matrix(sparse, dense, make):
    weights = sp.diags_array(np.linspace(1, 30, 1600))
    A, b = sp.csr_array(weights @ laplacian(40) @ weights), np.ones(1600)
    M = make(sparse(A))
    x, info = gs.cg(sparse(A), dense(b), M=M, rtol=1e-8)
    assert info == 0 and residual(A, x, b) < 1e-8
    assert info.iterations < gs.cg(sparse(A), dense(b), rtol=1e-8)[1].iterations / 2
    before = to_numpy(M(dense(b)))
    M.update(sparse(2 * A))
    np.testing.assert_allclose(2 * to_numpy(M(dense(b))), before, rtol=1e-4)


@pytest.mark.parametrize("make", [gs.jacobi, lambda A: gs.block_jacobi(A, 8), gs.ilu, gs.ic, gs.amg])
def test_a_preconditioner_outlives_its_matrix(make):
    A, b = laplacian(60), np.ones(3600)
    M = make(A)
    before = M(b)
    A.data[:], A.indices[:], A.indptr[:] = np.nan, 0, 0
    np.testing.assert_array_equal(M(b), before)


@pytest.mark.skipif(np.complex128 not in TYPES, reason="complex double is not built")
def test_a_preconditioner_of_another_type_is_refused():
    A = laplacian(3)
    with pytest.raises(ValueError, match="made in float64 but the other arguments need complex128"):
        gs.cg(A, np.full(9, 1j), M=gs.jacobi(A))


def test_scipy_takes_a_preconditioner():
    A, b = laplacian(40), np.ones(1600)
    x, info = scipy.sparse.linalg.cg(A, b, M=gs.amg(A, np.ones(1600), smoother="jacobi"), maxiter=30)
    assert info == 0 and residual(A, x, b) < 1e-4


def test_any_format_index_and_type_will_do():
    A, b = laplacian(5), np.arange(25)
    wide = sp.csr_array((A.data, A.indices.astype("i8"), A.indptr.astype("i8")))
    for matrix in A.tocoo(), sp.csc_matrix(A), A.astype(int), wide:
        assert residual(A, gs.refine(matrix, b.tolist(), M=gs.ilu(matrix, 5))[0], b) < 1e-10


@each_place
def test_lobpcg(sparse, dense):
    A, B = laplacian(9), sp.csr_array(sp.diags_array(np.linspace(1, 2, 81)))
    w, v = gs.lobpcg(sparse(A), 3, sparse(B), gs.ic(sparse(A)), largest=False, rtol=1e-8)
    np.testing.assert_allclose(to_numpy(w), scipy.linalg.eigvalsh(A.toarray(), B.toarray())[:3], rtol=1e-8)
    np.testing.assert_allclose(A @ to_numpy(v), B @ to_numpy(v) * to_numpy(w), atol=1e-6)
    guess = dense(np.random.default_rng(1).uniform(-1, 1, (81, 1)))
    assert to_numpy(gs.lobpcg(sparse(A), guess).eigenvalues) == pytest.approx(scipy.linalg.eigvalsh(A.toarray())[-1])
    with pytest.warns(UserWarning, match="has not converged in 2 steps"):
        gs.lobpcg(sparse(A), guess, maxiter=2)


def test_failures_are_reported():
    A, b = laplacian(9), np.ones(81)
    assert gs.cg(A, b, maxiter=3)[1] == 3
    info = gs.cg(A, b * np.nan)[1]
    assert info == -1 and info.cause
    with pytest.raises(np.linalg.LinAlgError, match="row 0"):
        gs.ic(-A)
    with pytest.raises(ValueError, match="A has 81 rows"):
        gs.cg(A, b[1:])
    with pytest.raises(TypeError, match="must be a sparse matrix"):
        gs.cg(A.toarray(), b)
    with pytest.raises(ValueError):
        gs.cg(A, b, M=gs.jacobi(laplacian(3)))
    A.indices[5] = 81
    with pytest.raises(ValueError):
        gs.cg(A, b)
