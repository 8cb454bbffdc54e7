// The inverses of a triangle and of a factored matrix, a block of columns at a time (Du Croz and
// Higham, 1992).
//
// Each block is worked out in the workspace and then copied back, unless the matrix is singular. That leaves
// such a matrix as it was, without the host having to know.
#include <dense/bounds.hpp>
#include <dense/helpers/zeros.hpp>
#include <dense/inverse/repair.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/inverse.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <kernels/batch/kernels.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

/// Does nothing if getrf could have made these pivots. Otherwise the result becomes NaN. One team.
template <class T>
struct ScreenPivots {
  Matrix<const int> pivots;
  Matrix<T> result;
  int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto is_wrong = [&](Index k) { return !is_pivot(pivots(k, 0), static_cast<int>(k), pivots.rows); };
    if (backend::team_find(member, pivots.rows, is_wrong) == pivots.rows) return;
    fill_with_nan(result, member.team_rank(), member.team_size());
    if (member.team_rank() == 0) *info = wrong_pivots;
  }
};

Index block_width(Index n) { return min(Tuning::inverse_block(n), n); }

template <class T>
Matrix<T> buffer_for_block(Workspace& workspace, const Matrix<T>& a) {
  return workspace.matrix_like(a.first_cols(block_width(a.rows)));
}

/// A block of columns, and what is done to it: trmm with a triangle of up to this order, and trsm.
template <class T>
Index inverse_workspace(Index n, Index multiplied) {
  const Index width = block_width(n);
  return matrix_bytes<T>(n, width) + max(trmm_workspace<T>(multiplied, width), trsm_workspace<T>(width, n));
}

template <class T>
Index trtri_workspace(Uplo uplo, Index n) {
  if (n == 0) return inverse_workspace<T>(0, 0);
  const Index width = block_width(n);
  return inverse_workspace<T>(n, uplo == Uplo::Lower ? n - width : (n - 1) / width * width);
}

/// Calls f(first column, width) for each block.
template <class F>
void for_blocks(Index order, Index width, bool goes_forwards, const F& f) {
  const Index count = order == 0 ? 0 : (order - 1) / width + 1;
  for (Index turn = 0; turn < count; ++turn) {
    const Index k = (goes_forwards ? turn : count - 1 - turn) * width;
    f(k, min(width, order - k));
  }
}

/// A := X, where X L = the upper triangle of A, and L is the unit lower one.
template <class T>
void divide_by_l(const Context& context, const Matrix<T>& a, const int* skip) {
  const Index n = a.rows;
  Workspace workspace(context);
  const auto buffer = buffer_for_block(workspace, a);
  for_blocks(n, buffer.cols, false, [&](Index k, Index width) {
    const auto columns = a.block(0, k, n, width), x = buffer.first_cols(width);
    assign(context, Source<T>{columns.as_input(), {-Band::far, k}}, x);
    gemm(context, T(-1), a.from(0, k + width).as_input(), columns.from(k + width, 0).as_input(), T(1), x);
    trsm(context, Side::Right, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1),
         a.block(k, k, width, width).as_input(), x);
    assign(context, whole(x), columns, Band(), skip);
  });
}

}  // namespace

/// Solves X A = I, which keeps the same residual small as LAPACK does. Where A1 is a block on the diagonal,
/// A2 the rest of its columns and X2 what has been inverted beside that, those columns become (I; -X2 A2)
/// A1^-1.
template <class Space, class T>
void trtri(const ContextFor<Space>& context, Uplo uplo, Diag diag, Matrix<T> a, int* info) {
  context.reserve(trtri_workspace<T>(uplo, a.rows));
  Workspace workspace(context);
  find_zero(context, a.first_rows(diag == Diag::Unit ? 0 : a.rows), info);
  const bool is_lower = uplo == Uplo::Lower;
  const auto buffer = buffer_for_block(workspace, a);
  for_blocks(a.rows, buffer.cols, !is_lower, [&](Index k, Index width) {
    const Index rest = is_lower ? k + width : 0, height = is_lower ? a.rows - rest : k;
    const auto a1 = a.block(k, k, width, width), a2 = a.block(rest, k, height, width);
    const auto x = buffer.first_cols(width), x1 = x.block(k, 0, width, width),
               x2 = x.block(rest, 0, height, width);
    assign(context, constant(x1, T(0), T(1)), x1);
    assign(context, whole(a2), x2);
    trmm(context, Side::Left, uplo, Op::NoTrans, diag, T(-1), a.block(rest, rest, height, height).as_input(),
         x2);
    const Index top = min(k, rest);
    const auto columns = x.block(top, 0, height + width, width);
    trsm(context, Side::Right, uplo, Op::NoTrans, diag, T(1), a1.as_input(), columns);
    repair_inverses(context, uplo, diag, Batch<const T>{a1.as_input(), 1, 0},
                    Batch<T>{x1, 1, 0}.skipping({info, 1, 1, 1, 1}));
    Band band = Band::of(uplo, diag);
    band.highest += k - top;
    assign(context, whole(columns), a.block(top, k, columns.rows, width), band, info);
  });
}

template <class Space, class T>
void trtri_diag(const ContextFor<Space>& context, Uplo uplo, Diag diag, Matrix<const T> a,
                Matrix<T> inverses) {
  if (a.empty()) return;
  const Index order = inverses.rows, whole_blocks = a.rows / order, edge = whole_blocks * order;
  assign(context, constant(inverses.first_cols(edge), T(0), T(0)), inverses.first_cols(edge));
  const Matrix<T> diagonals{inverses.data, order, whole_blocks, inverses.row_stride + inverses.col_stride,
                            order * inverses.col_stride};
  assign(context, constant(diagonals, T(1), T(1)), diagonals);
  assign(context, constant(inverses.from(0, edge), T(0), T(1)), inverses.from(0, edge));

  // X A = I is A^T X^T = I, and a Solve takes the stored triangle as a lower one.
  const bool is_lower = uplo == Uplo::Lower;
  const auto invert = [&](Index k, Index size, Index count) {
    const Batch<const T> blocks{a.block(k, k, size, size), count, order * (a.row_stride + a.col_stride)};
    const Batch<T> x{inverses.block(0, k, size, size), count, order * inverses.col_stride};
    solve(context, Solve<T>{1, {is_lower, is_lower, false, diag == Diag::Unit}},
          is_lower ? blocks : blocks.transposed(), x.transposed());
    repair_inverses(context, uplo, diag, blocks, x);
  };
  invert(0, order, whole_blocks), invert(edge, a.rows - edge, 1);
}

/// A^-1 = L^-H L^-1. Each block of its columns needs only the columns of L^-1 from there on.
template <class Space, class T>
void potri(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, int* info) {
  context.reserve(inverse_workspace<T>(a.rows, a.rows));
  if (uplo == Uplo::Upper) a = a.transposed();
  trtri(context, Uplo::Lower, Diag::NonUnit, a, info);
  Workspace workspace(context);
  const auto buffer = buffer_for_block(workspace, a);
  for_blocks(a.rows, buffer.cols, true, [&](Index k, Index width) {
    const auto columns = a.block(k, k, a.rows, width), x = buffer.block(k, 0, a.rows, width);
    assign(context, triangle(columns, Uplo::Lower), x);
    trmm(context, Side::Left, Uplo::Lower, Op::ConjTrans, Diag::NonUnit, T(1), a.from(k, k).as_input(), x);
    auto product = whole(x);
    product.has_real_diagonal = true;
    assign(context, product, columns, Band::of(Uplo::Lower), info);
  });
}

/// Solves X L = U^-1, and then A^-1 = X P^T.
template <class Space, class T>
void getri(const ContextFor<Space>& context, Matrix<T> a, Matrix<const int> pivots, int* info) {
  const Index n = a.rows;
  context.reserve(max(trtri_workspace<T>(Uplo::Upper, n), laswp_workspace(a.transposed(), n)));
  trtri(context, Uplo::Upper, Diag::NonUnit, a, info);
  divide_by_l(context, a, info);
  laswp(context, a.transposed(), 0, n, pivots, true, info);
  launch<Plain, void>("gabbro::screen_pivots", context, 1, ScreenPivots<T>{pivots.first_rows(n), a, info});
}

template void trtri(const Context&, Uplo, Diag, Matrix<Scalar>, int*);
template void trtri_diag(const Context&, Uplo, Diag, Matrix<const Scalar>, Matrix<Scalar>);
template void potri(const Context&, Uplo, Matrix<Scalar>, int*);
template void getri(const Context&, Matrix<Scalar>, Matrix<const int>, int*);

}  // namespace gabbro::detail
