// The inverses of a triangle and of a factored matrix, a block of columns at a time.
//
// Each block is worked out in the workspace and then copied back, unless the matrix is singular. That leaves
// such a matrix as it was, without the host having to know.
#include <batched/algorithms.hpp>
#include <core/workspace.hpp>
#include <gabbro/detail/entries.hpp>
#include <inverse/repair.hpp>
#include <inverse/zeros.hpp>
#include <tile/team.hpp>

namespace gabbro::detail {
namespace {

/// One team.
template <class T>
struct FindZero {
  Matrix<T> a;
  int* info;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    Index first = a.rows;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(member, a.rows),
        [&](Index k, Index& so_far) {
          if (a(k, k) == T(0)) so_far = least(so_far, k);
        },
        Kokkos::Min<Index>(first));
    if (member.team_rank() == 0) *info = first < a.rows ? static_cast<int>(first + 1) : 0;
  }
};

template <class T>
Matrix<T> room_for_block(Workspace& workspace, const Matrix<T>& a) {
  return workspace.matrix_like(a.first_cols(least(Tuning::inverse_block(a.rows), a.rows)));
}

/// Calls f(first column, width) for each block.
template <class F>
void for_blocks(Index order, Index width, bool goes_forwards, const F& f) {
  const Index count = order == 0 ? 0 : (order - 1) / width + 1;
  for (Index turn = 0; turn < count; ++turn) {
    const Index k = (goes_forwards ? turn : count - 1 - turn) * width;
    f(k, least(width, order - k));
  }
}

}  // namespace

template <class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
void GABBRO_BACKEND::find_zero(const Exec& exec, const Matrix<T>& a, int* info) {
  launch<Plain, void>("gabbro::zeros", exec, 1, FindZero<T>{a, info});
}

/// Solves X A = I, which keeps the same residual small as LAPACK does. Where A1 is a block on the diagonal,
/// A2 the rest of its columns and X2 what has been inverted beside that, those columns become (I; -X2 A2)
/// A1^-1.
template <class Space, class T>
void trtri(const Space& exec, Uplo uplo, Diag diag, Matrix<T> a, int* info) {
  Workspace workspace(exec);
  find_zero(exec, a.first_rows(diag == Diag::Unit ? 0 : a.rows), info);
  const bool is_lower = uplo == Uplo::Lower;
  const auto room = room_for_block(workspace, a);
  for_blocks(a.rows, room.cols, !is_lower, [&](Index k, Index width) {
    const Index rest = is_lower ? k + width : 0, height = is_lower ? a.rows - rest : k;
    const auto a1 = a.block(k, k, width, width), a2 = a.block(rest, k, height, width);
    const auto x = room.first_cols(width), x1 = x.block(k, 0, width, width),
               x2 = x.block(rest, 0, height, width);
    assign(exec, constant(x1, T(0), T(1)), x1);
    assign(exec, whole(a2), x2);
    trmm(exec, Side::Left, uplo, Op::NoTrans, diag, T(-1), a.block(rest, rest, height, height).as_input(),
         x2);
    const Index top = least(k, rest);
    const auto columns = x.block(top, 0, height + width, width);
    trsm(exec, Side::Right, uplo, Op::NoTrans, diag, T(1), a1.as_input(), columns);
    repair_inverses(exec, uplo, diag, Batch<const T>{a1.as_input(), 1, 0},
                    Batch<T>{x1, 1, 0}.unless({info, 1, 1, 1, 1}));
    Band band = Band::of(uplo, diag);
    band.highest += k - top;
    assign(exec, whole(columns), a.block(top, k, columns.rows, width), band, info);
  });
}

template <class Space, class T>
void trtri_diag(const Space& exec, Uplo uplo, Diag diag, Matrix<const T> a, Matrix<T> inverses) {
  if (a.empty()) return;
  const Workspace workspace(exec);
  const Index order = inverses.rows, whole_blocks = a.rows / order, edge = whole_blocks * order;
  assign(exec, constant(inverses.first_cols(edge), T(0), T(0)), inverses.first_cols(edge));
  const Matrix<T> diagonals{inverses.data, order, whole_blocks, inverses.row_stride + inverses.col_stride,
                            order * inverses.col_stride};
  assign(exec, constant(diagonals, T(1), T(1)), diagonals);
  assign(exec, constant(inverses.from(0, edge), T(0), T(1)), inverses.from(0, edge));

  // X A = I is A^T X^T = I, and a Solve takes the stored triangle as a lower one.
  const bool is_lower = uplo == Uplo::Lower;
  const auto invert = [&](Index k, Index size, Index count) {
    const Batch<const T> blocks{a.block(k, k, size, size), count, order * (a.row_stride + a.col_stride)};
    const Batch<T> x{inverses.block(0, k, size, size), count, order * inverses.col_stride};
    solve(exec, Solve<T>{1, {is_lower, is_lower, false, diag == Diag::Unit}},
          is_lower ? blocks : blocks.transposed(), x.transposed());
    repair_inverses(exec, uplo, diag, blocks, x);
  };
  invert(0, order, whole_blocks), invert(edge, a.rows - edge, 1);
}

/// A^-1 = L^-H L^-1. Each block of its columns needs only the columns of L^-1 from there on.
template <class Space, class T>
void potri(const Space& exec, Uplo uplo, Matrix<T> a, int* info) {
  Workspace workspace(exec);
  if (uplo == Uplo::Upper) a = a.transposed();
  trtri(exec, Uplo::Lower, Diag::NonUnit, a, info);
  const auto room = room_for_block(workspace, a);
  for_blocks(a.rows, room.cols, true, [&](Index k, Index width) {
    const auto columns = a.block(k, k, a.rows, width), x = room.block(k, 0, a.rows, width);
    assign(exec, triangle(columns, Uplo::Lower), x);
    trmm(exec, Side::Left, Uplo::Lower, Op::ConjTrans, Diag::NonUnit, T(1), a.from(k, k).as_input(), x);
    auto product = whole(x);
    product.has_real_diagonal = true;
    assign(exec, product, columns, Band::of(Uplo::Lower), info);
  });
}

/// Solves X L = U^-1, and then A^-1 = X P^T.
template <class Space, class T>
void getri(const Space& exec, Matrix<T> a, Matrix<const int> pivots, int* info) {
  Workspace workspace(exec);
  trtri(exec, Uplo::Upper, Diag::NonUnit, a, info);
  const Index n = a.rows;
  const auto room = room_for_block(workspace, a);
  for_blocks(n, room.cols, false, [&](Index k, Index width) {
    const auto columns = a.block(0, k, n, width), x = room.first_cols(width);
    assign(exec, Source<T>{columns.as_input(), {-Band::far, k}}, x);
    gemm(exec, T(-1), a.from(0, k + width).as_input(), columns.from(k + width, 0).as_input(), T(1), x);
    trsm(exec, Side::Right, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1),
         a.block(k, k, width, width).as_input(), x);
    assign(exec, whole(x), columns, Band(), info);
  });
  laswp(exec, a.transposed(), 0, n, pivots, true, info);
}

template void GABBRO_BACKEND::find_zero(const Exec&, const Matrix<Scalar>&, int*);
template void trtri(const Exec&, Uplo, Diag, Matrix<Scalar>, int*);
template void trtri_diag(const Exec&, Uplo, Diag, Matrix<const Scalar>, Matrix<Scalar>);
template void potri(const Exec&, Uplo, Matrix<Scalar>, int*);
template void getri(const Exec&, Matrix<Scalar>, Matrix<const int>, int*);

}  // namespace gabbro::detail
