// Scaling each system of a batched gels.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <kernels/scaling.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// What the A and the B of one system are multiplied by.
template <class R>
struct Scaling {
  R a, b;
};

/// Calls f(element) for one lane's share of a matrix. Neighbouring lanes take neighbours in memory.
template <class T, class F>
GABBRO_KERNEL void for_own_elements(Matrix<T> a, int lane, int lanes, const F& f) {
  if (a.empty()) return;
  if (!a.by_columns()) a = a.transposed();
  const auto height = static_cast<int>(min<Index>(a.rows, lanes + 1));  // for divisions of 32 bits
  const int down = lanes % height;
  const Index step = down * a.row_stride + lanes / height * a.col_stride;
  const Index wrap = a.col_stride - a.rows * a.row_stride;
  Index i = lane % height, offset = i * a.row_stride + lane / height * a.col_stride;
  GABBRO_UNROLL_BY_4
  for (Index e = lane; e < a.rows * a.cols; e += lanes) {
    f(a.data[offset]);
    i += down, offset += step;
    if (i >= a.rows) i -= a.rows, offset += wrap;
  }
}

template <class T>
GABBRO_KERNEL void scale_elements(Real<T> factor, const Matrix<T>& a, int lane = 0, int lanes = 1) {
  if (factor != 1) for_own_elements(a, lane, lanes, [&](T& x) { x *= factor; });
}

/// A system has `lanes` threads, a power of two.
template <class T>
struct ChooseScalings {
  using R = Real<T>;
  static constexpr int threads = Plain::threads, resident = 4;
  struct Scratch {
    R a[threads], b[threads];  ///< the largest sizes so far
  };

  Batch<T> as, bs;
  Scaling<R>* scalings;
  int lanes;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank(), sharers = threads == 1 ? 1 : lanes, lane = rank % sharers;
    const Index e = Index{member.league_rank()} * (threads / sharers) + rank / sharers;
    const auto a = e < as.count ? as[e] : Matrix<T>(), b = e < as.count ? bs[e] : Matrix<T>();
    const auto largest = [&](const Matrix<T>& x) {
      R size = 0;
      for_own_elements(x, lane, sharers, [&](const T& element) { size = max(size, pivot_size(element)); });
      return size;
    };
    auto& sizes = scratch_of<Scratch>(member);
    sizes.a[rank] = largest(a), sizes.b[rank] = largest(b);
    backend::barrier(member);
    for (int distance = sharers / 2; distance > 0; distance /= 2) {
      if (lane < distance) {
        sizes.a[rank] = max(sizes.a[rank], sizes.a[rank + distance]);
        sizes.b[rank] = max(sizes.b[rank], sizes.b[rank + distance]);
      }
      backend::barrier(member);
    }
    const R factor = scaling_for(sizes.a[rank - lane]);
    scale_elements(factor, a, lane, sharers);
    if (lane == 0 && e < as.count) scalings[e] = {factor, scaling_for(sizes.b[rank])};
  }
};

/// Chooses each system's Scaling, and scales its A. B is only read, since it must stay as it is if A proves
/// to be singular.
template <class T>
void choose_scalings(const Context& context, const Batch<T>& a, const Batch<T>& b,
                     Scaling<Real<T>>* scalings) {
  using Kernel = ChooseScalings<T>;
  constexpr Index elements_per_lane = 16;
  const Index elements = a.first.rows * a.first.cols + b.first.rows * b.first.cols;
  int lanes = 1;
  while (lanes < Kernel::threads && lanes * elements_per_lane < elements) lanes *= 2;
  launch<Kernel, typename Kernel::Scratch>("gabbro::batched::gels::scale", context,
                                           ceil_div(a.count, Kernel::threads / lanes),
                                           Kernel{a, b, scalings, lanes});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
