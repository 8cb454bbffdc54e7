"""Each function beside NumPy's or SciPy's, over shapes, types, strides, empty stacks and array libraries."""

import gabbro.linalg as gl
import numpy as np
import pytest
import scipy.linalg as sl
from hypothesis import given
from hypothesis import strategies as st
from support import LIBRARIES, Case, batches, orders, positive_orders

pytestmark = pytest.mark.parametrize("library", LIBRARIES)
flags = st.booleans()
pairs_of_batches = st.sampled_from(
    [((), ()), ((), ()), ((4,), (4,)), ((), (3,)), ((3,), ()), ((2, 1), (3,)), ((0,), (1,))]
)


def right_side(case, batch, n):
    is_vector = batch == () and case.draw(flags)
    return case.general(n) if is_vector else case.general(*batch, n, case.draw(st.sampled_from([0, 1, 2, 9])))


def with_rubbish(a, is_lower):
    """In the triangle that must not be read."""
    return np.where(np.tri(a.shape[-1], dtype=bool) if is_lower else np.tri(a.shape[-1], dtype=bool).T, a, a + 7)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


@given(st.data(), batches, orders, flags)
def test_cholesky(library, data, batch, n, upper):
    case = Case(data, library)
    a = case.hermitian(batch, n)
    case.expect(gl.cholesky(case.give(with_rubbish(a, not upper)), upper=upper), np.linalg.cholesky(a, upper=upper), n)


@given(st.data(), pairs_of_batches, orders, flags)
def test_solve(library, data, stacks, n, check):
    case = Case(data, library)
    a, b = case.shuffled(stacks[0], n, n), right_side(case, stacks[1], n)
    case.expect(gl.solve(case.give(a), case.give(b), check=check), np.linalg.solve(a, b), n)


@given(st.data(), batches, orders)
def test_inv_and_determinants(library, data, batch, n):
    case = Case(data, library)
    a = case.shuffled(batch, n, n)
    x = case.give(a)
    case.expect(gl.inv(x), np.linalg.inv(a), n)
    case.expect(gl.det(x), np.linalg.det(a), 9 * n * n)
    result, expected = gl.slogdet(x), np.linalg.slogdet(a)
    case.expect(result.sign, expected.sign, n)
    case.expect(result.logabsdet, expected.logabsdet, n)


@given(st.data(), batches, orders, orders, st.sampled_from(["reduced", "complete", "r", "raw"]))
def test_qr(library, data, batch, m, n, mode):
    case = Case(data, library)
    a = case.tame(batch, m, n)
    result, expected = gl.qr(case.give(a), mode=mode), np.linalg.qr(a, mode=mode)
    for ours, theirs in [(result, expected)] if mode == "r" else zip(result, expected):
        case.expect(ours, theirs, m + n)
    assert mode in ("r", "raw") or result._fields == expected._fields


@given(st.data(), batches, orders, st.sampled_from("LU"))
def test_eigh(library, data, batch, n, uplo):
    case = Case(data, library)
    a = case.hermitian(batch, n)
    x = case.give(with_rubbish(a, uplo == "L"))
    result, expected = gl.eigh(x, uplo), np.linalg.eigvalsh(a)
    case.expect(result.eigenvalues, expected, n)
    case.expect(gl.eigvalsh(x, UPLO=uplo), expected, n)
    v = case.take(result.eigenvectors)
    case.expect_orthonormal(v)
    case.expect_near(v * expected[..., None, :] @ adjoint(v), a, 4 * n)


@given(
    st.data(),
    st.sampled_from([(), (), (3,)]),
    positive_orders,
    st.sampled_from([None, 1, 2, 3]),
    st.sampled_from(["all", "index", "value"]),
    flags,
)
def test_generalized_and_subsets(library, data, batch, n, kind, subset, lower):
    case = Case(data, library)
    a, b = case.hermitian(batch, n), case.hermitian((), n) if kind else None
    every = np.stack([sl.eigvalsh(x, b, type=kind or 1) for x in a.reshape(-1, n, n)]).reshape(*batch, n)
    options, kept = {}, slice(None)
    if subset == "index":
        options, kept = {"subset_by_index": (n // 3, n // 2)}, slice(n // 3, n // 2 + 1)
    elif subset == "value" and not batch and n > 1:
        gap = int(np.diff(every).argmax())
        options, kept = {"subset_by_value": (-np.inf, every[gap : gap + 2].mean())}, slice(gap + 1)
    arguments = [case.give(with_rubbish(x, lower)) for x in (a, b) if x is not None]
    w, v = gl.eigh(*arguments, type=kind or 1, lower=lower, **options)
    case.expect(w, every[..., kept], 4 * n)
    case.expect(gl.eigh(*arguments, type=kind or 1, lower=lower, eigvals_only=True, **options), every[..., kept], 4 * n)
    v, b = case.take(v), np.eye(n, dtype=a.dtype) if b is None else b
    scaled = v * every[..., None, kept]
    case.expect_near(
        a @ b @ v if kind == 2 else b @ a @ v if kind == 3 else a @ v, b @ scaled if kind == 1 else scaled, 100 * n
    )
    assert np.abs(v).max(axis=-2).min() > 0.02


@given(st.data(), batches, orders, orders, flags)
def test_svd(library, data, batch, m, n, full):
    case = Case(data, library)
    a = case.general(*batch, m, n)
    x, expected = case.give(a), np.linalg.svd(a, full)
    result = gl.svd(x, full_matrices=full)
    for s in result.S, gl.svdvals(x), gl.svd(x, compute_uv=False):
        case.expect(s, expected.S, m + n)
    u, vh, k = case.take(result.U), case.take(result.Vh), min(m, n)
    assert (u.shape, vh.shape) == (expected.U.shape, expected.Vh.shape)
    case.expect_orthonormal(u), case.expect_orthonormal(adjoint(vh))
    case.expect_near(u[..., :k] * expected.S[..., None, :] @ vh[..., :k, :], a, (m + n) * (k + 1))


def of_low_rank(case, batch, m, n):
    rank = case.draw(st.integers(0, min(m, n)))
    return case.tame(batch, m, rank) @ case.tame(batch, rank, n), rank


@given(st.data(), batches, orders, orders, flags)
def test_pinv_and_rank(library, data, batch, m, n, hermitian):
    case = Case(data, library)
    a, rank = of_low_rank(case, batch, m, n)
    a = a @ adjoint(a) if hermitian else a
    x = case.give(with_rubbish(a, True) if hermitian else a)
    tolerance = case.draw(st.sampled_from([1e-3, np.full(batch, 1e-3, case.real)]))
    ours = tolerance if isinstance(tolerance, float) else LIBRARIES[library](tolerance)
    case.expect(
        gl.pinv(x, rtol=ours, hermitian=hermitian), np.linalg.pinv(a, rtol=tolerance).astype(a.dtype), 100 * (m + n)
    )
    for options in {"rtol": ours}, {"tol": ours}:
        np.testing.assert_array_equal(
            case.take(gl.matrix_rank(x, hermitian=hermitian, **options)), np.full(batch, rank)
        )
    np.testing.assert_array_equal(
        case.take(gl.matrix_rank(case.give(case.tame(batch, m, n)))), np.full(batch, min(m, n))
    )


@given(st.data(), st.sampled_from([(), (), (3,)]), orders, orders)
def test_lstsq(library, data, batch, m, n):
    case = Case(data, library)
    a = case.tame(batch, m, n) if case.draw(flags) else of_low_rank(case, batch, m, n)[0]
    b = case.general(m) if case.draw(flags) else case.general(m, 3)
    results = [case.take(x) for x in gl.lstsq(case.give(a), case.give(b), 1e-3)]
    for index in np.ndindex(batch):
        x, residuals, rank, s = np.linalg.lstsq(a[index], b, 1e-3)
        case.expect_near(results[0][index], x, 1000 * (m + n))
        case.expect_near(results[1][index], residuals, 1e6)
        assert results[2][index] == rank
        case.expect_near(results[3][index], s, m + n)


@given(st.data(), batches, positive_orders, st.sampled_from([None, 2, -2, 1, -1, np.inf, -np.inf, "fro", "nuc"]))
def test_cond(library, data, batch, n, p):
    case = Case(data, library)
    a = case.shuffled(batch, n, n)
    case.expect(gl.cond(case.give(a), p), np.linalg.cond(a, p), 4 * n)
    assert case.take(gl.cond(case.give(np.zeros((n, n), case.dtype)), p)) == np.inf


@given(st.data(), pairs_of_batches, positive_orders, st.integers(0, 2))
def test_lu(library, data, stacks, n, trans):
    case = Case(data, library)
    a, b = case.shuffled(stacks[0], n, n), right_side(case, stacks[1], n)
    lu, piv = gl.lu_factor(case.give(a))
    for index in np.ndindex(stacks[0]):
        expected = sl.lu_factor(a[index])
        case.expect_near(case.take(lu)[index], expected[0], n)
        np.testing.assert_array_equal(case.take(piv)[index], expected[1], strict=True)
    case.expect(
        gl.lu_solve((lu, piv), case.give(b), trans), np.linalg.solve([a, a.swapaxes(-1, -2), adjoint(a)][trans], b), n
    )


@given(st.data(), pairs_of_batches, orders, flags)
def test_cho(library, data, stacks, n, lower):
    case = Case(data, library)
    a, b = case.hermitian(stacks[0], n), right_side(case, stacks[1], n)
    factored = gl.cho_factor(case.give(with_rubbish(a, lower)), lower)
    case.expect(gl.cho_solve(factored, case.give(b)), np.linalg.solve(a, b), n)


@given(st.data(), pairs_of_batches, orders, st.sampled_from("NTC"), flags, flags)
def test_solve_triangular(library, data, stacks, n, trans, lower, unit):
    case = Case(data, library)
    a, b = case.tame(stacks[0], n, n), right_side(case, stacks[1], n)
    t = (np.tril(a, -unit) if lower else np.triu(a, unit)) + unit * np.eye(n, dtype=a.dtype)
    expected = np.linalg.solve({"N": t, "T": t.swapaxes(-1, -2), "C": adjoint(t)}[trans], b)
    case.expect(gl.solve_triangular(case.give(a), case.give(b), trans, lower, unit), expected, n)


@given(st.data(), pairs_of_batches, orders, st.integers(0, 3), st.integers(0, 5))
def test_solve_banded(library, data, stacks, n, kl, ku):
    case = Case(data, library)
    a, b = np.triu(np.tril(case.tame(stacks[0], n, n), ku), -kl), right_side(case, stacks[1], n)
    ab = np.full((*stacks[0], kl + ku + 1, n), 7, a.dtype)
    for i, j in np.ndindex(n, n):
        if -ku <= i - j <= kl:
            ab[..., ku + i - j, j] = a[..., i, j]
    case.expect(gl.solve_banded((kl, ku), case.give(ab), case.give(b)), np.linalg.solve(a, b), n)
