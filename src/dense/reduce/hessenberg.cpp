// The reduction to Hessenberg form, blocked as by Quintana-Orti and van de Geijn (2006).
#include <dense/qr/block.hpp>
#include <dense/reduce/panel_grid.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail {
namespace {

/// Reduces the first columns of A, which starts one row under the diagonal. The reflectors make Q = I - Z
/// V^H. The other columns stay as they are, and with Y = A Z stand for (I - V Z^H) (A - Y V^H).
template <class T>
struct HessenbergPanel {
  using Scratch = typename PanelGrid<T>::Scratch;
  static constexpr int threads = PanelGrid<T>::threads;
  typename PanelGrid<T>::Buffers buffer;
  Matrix<T> a, tau, v, y, z;
  int origin;  ///< its first column in the whole matrix

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    PanelGrid<T> grid(member, scratch, buffer);
    T* const column = buffer.vector.data;
    const auto set_column = [&](Index i, const T& x) { column[i] = x; };
    for (int k = 0; k < v.cols; ++k) {
      const auto old_v = v.first_cols(k).as_input(), old_y = y.first_cols(k).as_input(),
                 old_z = z.first_cols(k).as_input();
      grid.combine(a.block(0, k, a.rows, 1).as_input(), old_y, old_v.block(k - 1, 0, 1, k).adjoint(),
                   set_column);
      grid.barrier();
      const auto of_z = grid.multiply_few(old_z.adjoint(), [&](Index i) { return column[i]; });
      grid.barrier();
      grid.combine(buffer.vector.first_rows(a.rows).as_input(), old_v, of_z, set_column);

      const auto u = grid.reflect(k, a.rows, [&](Index i, const T& stored, const T& element) {
        a(i, k) = stored, v(i, k) = element;
      });
      if (grid.is_first()) tau(k, 0) = u.h.tau;

      const auto of_v = grid.multiply_few(old_v.from(k, 0).adjoint(), u);
      const auto of_a = grid.multiply(a.from(0, k + 1).as_input(), u, origin + 1, origin + k + 1);
      grid.barrier();
      grid.combine(v.block(0, k, a.rows, 1).as_input(), old_z, of_v,
                   [&](Index i, const T& x) { z(i, k) = u.h.tau * x; });
      grid.combine(of_a, old_y, of_v, [&](Index i, const T& x) { y(i, k) = u.h.tau * x; });
    }
  }
};

/// C := (I - V Z^H) C.
template <class T>
void reflect(const Context& context, const Matrix<const T>& v, const Matrix<const T>& z, const Matrix<T>& c) {
  if (c.empty()) return;
  Workspace workspace(context);
  gemm(context, T(-1), v, inner_products(workspace, z, c.as_input()).as_input(), T(1), c);
}

template <class T>
Index gehrd_workspace(const Context& context, Index first, Index last, Index n) {
  constexpr int width = PanelGrid<T>::depth;
  Index to_reflect = 0;
  for (Index k = first; k < last - 1; k += width) {
    const Index rows = last - k - 1, count = min<Index>(width, rows);
    to_reflect = max(to_reflect, inner_products_workspace<T>(context, rows, count, n - k - count));
  }
  return PanelGrid<T>::Buffers::bytes_for(context, last - first) + matrix_bytes<T>(last - first, 3 * width) +
         matrix_bytes<T>(last, width) + to_reflect;
}

}  // namespace

template <class Space, class T>
void gehrd(const ContextFor<Space>& context, Index first, Index last, Matrix<T> a, Matrix<T> tau) {
  constexpr int width = PanelGrid<T>::depth;
  if (last - first >= 2) context.reserve(gehrd_workspace<T>(context, first, last, a.cols));
  Workspace workspace(context);
  tau = tau.first_rows(max<Index>(a.rows - 1, 0));
  assign(context, constant(tau, T(0), T(0)), tau);
  if (last - first < 2) return;
  typename PanelGrid<T>::Buffers buffer(workspace, last - first);
  const auto all = workspace.matrix<T>(last - first, 3 * width), products = workspace.matrix<T>(last, width);
  for (Index k = first; k < last - 1; k += width) {
    const Index rows = last - k - 1, count = min<Index>(width, rows);
    const auto v = all.block(0, 0, rows, count), y = all.block(0, width, rows, count),
               z = all.block(0, 2 * width, rows, count);
    const auto panel = a.block(k + 1, k, rows, rows + 1);
    backend::launch_cooperative(
        "gabbro::gehrd::panel", context.exec, PanelGrid<T>::teams_for(context, panel),
        HessenbergPanel<T>{buffer.for_launch(), panel, tau.from(k, 0), v, y, z, static_cast<int>(k)});

    const auto above = a.block(0, k + 1, k + 1, rows), w = products.block(0, 0, k + 1, count);
    gemm(context, T(1), above.as_input(), z.as_input(), T(0), w);
    gemm(context, T(-1), w.as_input(), v.as_input().adjoint(), T(1), above);
    gemm(context, T(-1), y.as_input(), v.from(count - 1, 0).as_input().adjoint(), T(1), panel.from(0, count));
    reflect(context, v.as_input(), z.as_input(), a.block(k + 1, k + count, rows, a.cols));
  }
}

template void gehrd(const Context&, Index, Index, Matrix<Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
