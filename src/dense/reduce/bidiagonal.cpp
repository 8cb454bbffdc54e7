// The reduction to bidiagonal form (Golub and Kahan, 1965), blocked as by Dongarra, Hammarling and Sorensen
// (1989).
#include <dense/reduce/panel_grid.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail {
namespace {

/// Reduces the first rows and columns of A. The rest stays as it is, and stands for A - L R^H. A row is
/// reduced as a column of the adjoint, A^H - R L^H, so each step is the same and adds a column to both L and
/// R.
template <class T>
struct BidiagonalPanel {
  using Scratch = typename PanelGrid<T>::Scratch;
  static constexpr int threads = PanelGrid<T>::threads;
  typename PanelGrid<T>::Buffers buffer;
  Matrix<T> matrix, left, right;
  Matrix<Real<T>> d, e;
  Matrix<T> tauq, taup;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    PanelGrid<T> grid(member, scratch, buffer);
    for (int k = 0; k < left.cols; ++k) {
      const bool is_row = k % 2 != 0;
      const int row = (k + 1) / 2, col = k / 2;
      const auto a = (is_row ? matrix.adjoint() : matrix).from(row, col);
      const auto l = (is_row ? right : left).from(row, 0), r = (is_row ? left : right).from(col, 0);
      const auto old_l = l.first_cols(k).as_input(), old_r = r.first_cols(k).as_input();

      grid.combine(a.first_cols(1).as_input(), old_l, old_r.first_rows(1).adjoint(),
                   [&](Index i, const T& x) { buffer.vector.data[i] = x; });
      const auto v = grid.reflect(0, a.rows, [&](Index i, const T& stored, const T& element) {
        a(i, 0) = conjugate_if(is_row, stored), l(i, k) = element;
      });
      if (grid.is_first()) (is_row ? e : d)(col, 0) = v.h.beta, (is_row ? taup : tauq)(col, 0) = v.h.tau;

      // H^H (A - L R^H) = A - L R^H - v y^H, with y = tau (A^H v - R L^H v).
      const auto of_l = grid.multiply_few(old_l.adjoint(), v);
      const auto of_a = grid.multiply(a.from(0, 1).as_input().adjoint(), v, col + 1, row);
      grid.barrier();
      grid.combine(of_a, old_r.from(1, 0), of_l, [&](Index j, const T& y) { r(1 + j, k) = v.h.tau * y; });
    }
  }
};

/// To upper bidiagonal form, of at least as many rows as columns.
template <class T>
void reduce(const Context& context, const Matrix<T>& a, const Matrix<Real<T>>& d, const Matrix<Real<T>>& e,
            const Matrix<T>& tauq, const Matrix<T>& taup) {
  constexpr int depth = PanelGrid<T>::depth, width = depth / 2;
  context.reserve(PanelGrid<T>::Buffers::bytes_for(context, a.rows) + matrix_bytes<T>(a.rows, depth) +
                  matrix_bytes<T>(a.cols, depth));
  Workspace workspace(context);
  typename PanelGrid<T>::Buffers buffer(workspace, a.rows);
  const auto left = workspace.matrix<T>(a.rows, depth), right = workspace.matrix<T>(a.cols, depth);
  for (Index k = 0; k < a.cols; k += width) {
    const auto rest = a.from(k, k);
    const auto steps = min<Index>(depth, 2 * rest.cols - 1);
    const auto l = left.block(0, 0, rest.rows, steps), r = right.block(0, 0, rest.cols, steps);
    backend::launch_cooperative("gabbro::gebrd::panel", context.exec, PanelGrid<T>::teams_for(context, rest),
                                BidiagonalPanel<T>{buffer.for_launch(), rest, l, r, d.from(k, 0),
                                                   e.from(k, 0), tauq.from(k, 0), taup.from(k, 0)});
    if (rest.cols > width) {
      gemm(context, T(-1), l.from(width, 0).as_input(), r.from(width, 0).as_input().adjoint(), T(1),
           rest.from(width, width));
    }
  }
  const auto unused = taup.block(a.cols - 1, 0, 1, 1);
  assign(context, constant(unused, T(0), T(0)), unused);
}

}  // namespace

template <class Space, class T>
void gebrd(const ContextFor<Space>& context, Matrix<T> a, Matrix<Real<T>> d, Matrix<Real<T>> e,
           Matrix<T> tauq, Matrix<T> taup) {
  if (a.empty()) return;
  if (a.rows >= a.cols) return reduce(context, a, d, e, tauq, taup);
  reduce(context, a.transposed(), d, e, taup, tauq);
  conjugate_in_place(context, tauq.first_rows(a.rows)), conjugate_in_place(context, taup.first_rows(a.rows));
}

template void gebrd(const Context&, Matrix<Scalar>, Matrix<Real<Scalar>>, Matrix<Real<Scalar>>,
                    Matrix<Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
