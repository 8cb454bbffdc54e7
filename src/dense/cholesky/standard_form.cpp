// From a generalized Hermitian eigenproblem to a standard one, given the Cholesky factor of its second
// matrix. This is the update of LAPACK's hegst, applied recursively.
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

constexpr auto hermitian = Symmetry::Hermitian;
constexpr auto lower = Uplo::Lower;

/// B := op(L)^-1 B if `divides`, and otherwise op(L) B; or from the right.
template <class T>
void apply(const Context& context, bool divides, Side side, Op op, const Matrix<const T>& l,
           const Matrix<T>& b) {
  divides ? trsm(context, side, lower, op, Diag::NonUnit, T(1), l, b)
          : trmm(context, side, lower, op, Diag::NonUnit, T(1), l, b);
}

/// With M = sign S L21 / 2 or sign L21 S / 2: A21 += M, then the other diagonal block gets its update of rank
/// two, then A21 += M again. Splitting M like that is what makes the update Hermitian.
template <class T, class Update>
void around(const Context& context, T sign, Side side, const Matrix<T>& s, const Matrix<const T>& l21,
            const Matrix<T>& a21, const Update& update) {
  Workspace workspace(context);
  const auto m = workspace.matrix_like(a21);
  symm(context, hermitian, side, lower, sign * T(0.5), s.as_input(), l21, T(0), m);
  add(context, T(1), whole(m), T(1), a21);
  update();
  add(context, T(1), whole(m), T(1), a21);
}

/// Of A11. Its limit bounds the size of M.
Index leading_order(Index n) {
  const Index block = Tuning::standard_block();
  return min(round_up(n / 2, static_cast<int>(block / 2)), 4 * block);
}

template <class T>
Index transform_workspace(bool divides, Index n) {
  const auto to_apply = divides ? trsm_workspace<T> : trmm_workspace<T>;
  if (n <= Tuning::standard_block()) return matrix_bytes<T>(n, n) + to_apply(n, n);
  const Index n1 = leading_order(n), n2 = n - n1;
  const Index beside = max(to_apply(n1, n2), to_apply(n2, n1));
  const Index update = matrix_bytes<T>(n2, n1) + symm_workspace<T>(divides ? n1 : n2);
  return max(max(beside, update),
             max(transform_workspace<T>(divides, n1), transform_workspace<T>(divides, n2)));
}

/// A := L^-1 A L^-H if `divides`, and otherwise L^H A L, in the lower triangle.
template <class T>
void transform(const Context& context, bool divides, const Matrix<T>& a, const Matrix<const T>& l) {
  if (a.rows <= Tuning::standard_block()) {
    Workspace workspace(context);
    const auto full = workspace.matrix<T>(a.rows, a.rows);
    assign(context, whole(a), full, Band::of(lower));
    symmetrize(context, hermitian, lower, full);
    apply(context, divides, Side::Left, divides ? Op::NoTrans : Op::ConjTrans, l, full);
    apply(context, divides, Side::Right, divides ? Op::ConjTrans : Op::NoTrans, l, full);
    auto result = whole(full);
    result.has_real_diagonal = true;
    return assign(context, result, a, Band::of(lower));
  }
  const Index half = leading_order(a.rows);
  const auto a11 = a.block(0, 0, half, half), a21 = a.from(half, 0).first_cols(half),
             a22 = a.from(half, half);
  const auto l11 = l.block(0, 0, half, half), l21 = l.from(half, 0).first_cols(half),
             l22 = l.from(half, half);
  transform(context, divides, a11, l11);
  apply(context, divides, Side::Right, divides ? Op::ConjTrans : Op::NoTrans, l11, a21);
  if (divides) {
    around(context, T(-1), Side::Right, a11, l21, a21,
           [&] { rank_two_update(context, hermitian, lower, T(-1), a21.as_input(), l21, T(1), a22); });
  } else {
    around(context, T(1), Side::Left, a22, l21, a21, [&] {
      rank_two_update(context, hermitian, lower, T(1), a21.as_input().adjoint(), l21.adjoint(), T(1), a11);
    });
  }
  apply(context, divides, Side::Left, divides ? Op::NoTrans : Op::ConjTrans, l22, a21);
  transform(context, divides, a22, l22);
}

}  // namespace

template <class T>
Index GABBRO_BACKEND::hegst_workspace(int itype, Index n) {
  return transform_workspace<T>(itype == 1, n);
}

/// Transposing both matrices turns the upper case into the conjugate of the lower one, which is its
/// transpose.
template <class Space, class T>
void hegst(const ContextFor<Space>& context, int itype, Uplo uplo, Matrix<T> a, Matrix<const T> b) {
  if (uplo == Uplo::Upper) a = a.transposed(), b = b.transposed();
  context.reserve(hegst_workspace<T>(itype, a.rows));
  transform(context, itype == 1, a, b);
}

template Index GABBRO_BACKEND::hegst_workspace<Scalar>(int, Index);
template void hegst(const Context&, int, Uplo, Matrix<Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail
