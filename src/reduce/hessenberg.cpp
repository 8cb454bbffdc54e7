// The reduction to Hessenberg form.
#include <gabbro/detail/reflections.hpp>
#include <qr/block.hpp>
#include <reduce/crowd.hpp>

namespace gabbro::detail {
namespace {

/// Reduces the first columns of A, which starts one row under the diagonal. The reflectors make Q = I - Z
/// V^H. The other columns stay as they are, and with Y = A Z stand for (I - V Z^H) (A - Y V^H).
template <class T>
struct HessenbergPanel {
  using Scratch = typename Crowd<T>::Scratch;
  static constexpr int threads = Crowd<T>::threads;
  typename Crowd<T>::Room room;
  Matrix<T> a, tau, v, y, z;
  int origin;  ///< its first column in the whole matrix

  GABBRO_KERNEL void operator()(const backend::Teammate& member, Scratch& scratch) const {
    Crowd<T> crowd(member, scratch, room);
    T* const column = room.vector.data;
    const auto set_column = [&](Index i, const T& x) { column[i] = x; };
    for (int k = 0; k < v.cols; ++k) {
      const auto old_v = v.first_cols(k).as_input(), old_y = y.first_cols(k).as_input(),
                 old_z = z.first_cols(k).as_input();
      crowd.combine(a.block(0, k, a.rows, 1).as_input(), old_y, old_v.block(k - 1, 0, 1, k).adjoint(),
                    set_column);
      crowd.barrier();
      const auto of_z = crowd.multiply_few(old_z.adjoint(), [&](Index i) { return column[i]; });
      crowd.barrier();
      crowd.combine(room.vector.first_rows(a.rows).as_input(), old_v, of_z, set_column);

      const auto u = crowd.reflect(k, a.rows, [&](Index i, const T& stored, const T& element) {
        a(i, k) = stored, v(i, k) = element;
      });
      if (crowd.is_first()) tau(k, 0) = u.h.tau;

      const auto of_v = crowd.multiply_few(old_v.from(k, 0).adjoint(), u);
      const auto of_a = crowd.multiply(a.from(0, k + 1).as_input(), u, origin + 1, origin + k + 1);
      crowd.barrier();
      crowd.combine(v.block(0, k, a.rows, 1).as_input(), old_z, of_v,
                    [&](Index i, const T& x) { z(i, k) = u.h.tau * x; });
      crowd.combine(of_a, old_y, of_v, [&](Index i, const T& x) { y(i, k) = u.h.tau * x; });
    }
  }
};

/// C := (I - V Z^H) C.
template <class T>
void reflect(const Exec& exec, const Matrix<const T>& v, const Matrix<const T>& z, const Matrix<T>& c) {
  if (c.empty()) return;
  Workspace workspace(exec);
  gemm(exec, T(-1), v, inner_products(exec, workspace, z, c.as_input()).as_input(), T(1), c);
}

}  // namespace

template <class Space, class T>
void gehrd(const Space& exec, Index first, Index last, Matrix<T> a, Matrix<T> tau) {
  constexpr int width = Crowd<T>::depth;
  Workspace workspace(exec);
  tau = tau.first_rows(most<Index>(a.rows - 1, 0));
  assign(exec, constant(tau, T(0), T(0)), tau);
  if (last - first < 2) return;
  typename Crowd<T>::Room room(exec, workspace, last - first);
  const auto all = workspace.matrix<T>(last - first, 3 * width), products = workspace.matrix<T>(last, width);
  for (Index k = first; k < last - 1; k += width) {
    const Index rows = last - k - 1, count = least<Index>(width, rows);
    const auto v = all.block(0, 0, rows, count), y = all.block(0, width, rows, count),
               z = all.block(0, 2 * width, rows, count);
    const auto panel = a.block(k + 1, k, rows, rows + 1);
    backend::launch_together(
        "gabbro::gehrd::panel", exec, Crowd<T>::teams_for(exec, panel),
        HessenbergPanel<T>{room.for_launch(), panel, tau.from(k, 0), v, y, z, static_cast<int>(k)});

    const auto above = a.block(0, k + 1, k + 1, rows), w = products.block(0, 0, k + 1, count);
    gemm(exec, T(1), above.as_input(), z.as_input(), T(0), w);
    gemm(exec, T(-1), w.as_input(), v.as_input().adjoint(), T(1), above);
    gemm(exec, T(-1), y.as_input(), v.from(count - 1, 0).as_input().adjoint(), T(1), panel.from(0, count));
    reflect(exec, v.as_input(), z.as_input(), a.block(k + 1, k + count, rows, a.cols));
  }
}

template void gehrd(const Exec&, Index, Index, Matrix<Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
