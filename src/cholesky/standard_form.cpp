// From a generalized Hermitian eigenproblem to a standard one, given the Cholesky factor of its second
// matrix.
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>

namespace gabbro::detail {
namespace {

constexpr auto hermitian = Symmetry::Hermitian;
constexpr auto lower = Uplo::Lower;

/// B := op(L)^-1 B if `divides`, and otherwise op(L) B; or from the right.
template <class T>
void apply(const Exec& exec, bool divides, Side side, Op op, const Matrix<const T>& l, const Matrix<T>& b) {
  divides ? trsm(exec, side, lower, op, Diag::NonUnit, T(1), l, b)
          : trmm(exec, side, lower, op, Diag::NonUnit, T(1), l, b);
}

/// With M = sign S L21 / 2 or sign L21 S / 2: A21 += M, then the other diagonal block gets its update of rank
/// two, then A21 += M again. Splitting M like that is what makes the update Hermitian.
template <class T, class Update>
void around(const Exec& exec, T sign, Side side, const Matrix<T>& s, const Matrix<const T>& l21,
            const Matrix<T>& a21, const Update& update) {
  Workspace workspace(exec);
  const auto m = workspace.matrix_like(a21);
  symm(exec, hermitian, side, lower, sign * T(0.5), s.as_input(), l21, T(0), m);
  add(exec, T(1), whole(m), T(1), a21);
  update();
  add(exec, T(1), whole(m), T(1), a21);
}

/// A := L^-1 A L^-H if `divides`, and otherwise L^H A L, in the lower triangle.
template <class T>
void transform(const Exec& exec, bool divides, const Matrix<T>& a, const Matrix<const T>& l) {
  const Index block = Tuning::standard_block();
  if (a.rows <= block) {
    Workspace workspace(exec);
    const auto full = workspace.matrix<T>(a.rows, a.rows);
    assign(exec, whole(a), full, Band::of(lower));
    symmetrize(exec, hermitian, lower, full);
    apply(exec, divides, Side::Left, divides ? Op::NoTrans : Op::ConjTrans, l, full);
    apply(exec, divides, Side::Right, divides ? Op::ConjTrans : Op::NoTrans, l, full);
    auto result = whole(full);
    result.has_real_diagonal = true;
    return assign(exec, result, a, Band::of(lower));
  }
  const Index half = least(round_up(a.rows / 2, static_cast<int>(block / 2)), 4 * block);  // which bounds M
  const auto a11 = a.block(0, 0, half, half), a21 = a.from(half, 0).first_cols(half),
             a22 = a.from(half, half);
  const auto l11 = l.block(0, 0, half, half), l21 = l.from(half, 0).first_cols(half),
             l22 = l.from(half, half);
  transform(exec, divides, a11, l11);
  apply(exec, divides, Side::Right, divides ? Op::ConjTrans : Op::NoTrans, l11, a21);
  if (divides) {
    around(exec, T(-1), Side::Right, a11, l21, a21,
           [&] { rank_two_update(exec, hermitian, lower, T(-1), a21.as_input(), l21, T(1), a22); });
  } else {
    around(exec, T(1), Side::Left, a22, l21, a21, [&] {
      rank_two_update(exec, hermitian, lower, T(1), a21.as_input().adjoint(), l21.adjoint(), T(1), a11);
    });
  }
  apply(exec, divides, Side::Left, divides ? Op::NoTrans : Op::ConjTrans, l22, a21);
  transform(exec, divides, a22, l22);
}

}  // namespace

/// Transposing both matrices turns the upper case into the conjugate of the lower one, which is its
/// transpose.
template <class Space, class T>
void hegst(const Space& exec, int itype, Uplo uplo, Matrix<T> a, Matrix<const T> b) {
  const Workspace workspace(exec);
  if (uplo == Uplo::Upper) a = a.transposed(), b = b.transposed();
  transform(exec, itype == 1, a, b);
}

template void hegst(const Exec&, int, Uplo, Matrix<Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail
