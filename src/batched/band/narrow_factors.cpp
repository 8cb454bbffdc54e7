// LU and Cholesky of narrow bands. A group of lanes slides a dense window down the diagonal. It takes a few
// steps in the window, stores the rows and columns that those have finished, and loads as many new ones.
#include <batched/band/solvers.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct FactorWindow {
  static constexpr int steps = 8;
  int rows, cols, ld;

  /// With this leading dimension, a slide moves each element by a multiple of 32, and so within one lane's
  /// share.
  FactorWindow(const BandShape& shape, bool is_hermitian)
      : rows(shape.lower + steps),
        cols((is_hermitian ? shape.lower : shape.filled()) + steps),
        ld(rows | 3) {}
  Index elements() const { return Index{ld} * cols; }
};

template <class T>
struct FactorInWindows {
  static constexpr int steps = FactorWindow::steps;
  BandBatch<T> all;
  Matrix<int> infos;
  FactorWindow window{all.shape, all.is_hermitian};
  Grouping<T> grouping{window.elements(), all.shape.lower};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const LaneGroup group(member, grouping.lanes);
    const Index b = grouping.problem_of(member, group);
    const auto a = all[b];
    const auto ipiv = all.pivots(b);
    const Matrix<T> w{grouping.memory_of(member, group), window.rows, window.cols, 1, window.ld};
    const BandShape shape = all.shape;
    const int order = min(small::rows(a), small::cols(a)), kept_rows = window.rows - steps,
              kept_cols = window.cols - steps;
    int info = 0, reach = 0;

    GABBRO_KEEP_LOOP
    for (int base = 0, end = group.team_maximum(order); base < end; base += steps) {
      const auto rest = a.from(base, base);
      const int m = base < order ? small::rows(rest) : 0, n = small::cols(rest);
      const auto is_within = [&](int i, int j, int upper) {
        return (i < m) & (j < n) & (i - j <= shape.lower) & (j - i <= upper);
      };
      const auto load = [&](int i, int j) {
        backend::copy_async<1>(w.address(i, j), rest.address(i, j), is_within(i, j, shape.upper));
      };
      const auto store = [&](int i, int j) {
        if (is_within(i, j, shape.filled())) *backend::as_global(rest.address(i, j)) = w(i, j);
      };
      for_each_in(group, base == 0 ? 0 : kept_rows, window.rows, 0, window.cols, steps, load);
      for_each_in(group, 0, base == 0 ? 0 : kept_rows, kept_cols, window.cols, steps, load);
      finish_copies(group);

      const small::Swaps<int> swaps{ipiv.from(base, 0).first_rows(order - base), base};
      const int failed = all.is_hermitian
                             ? small::band_cholesky<SharedLoops>(group, shape, w, steps, info != 0)
                             : small::band_lu<SharedLoops>(group, shape, w, steps, reach, swaps);
      if (info == 0 && failed != 0 && base + failed <= order) info = base + failed;

      for_each_in(group, 0, steps, 0, window.cols, steps, store);
      for_each_in(group, steps, window.rows, 0, steps, steps, store);
      group.barrier();
      slide(group, w.data), reach -= steps;
      group.barrier();
    }
    if (b < all.ab.count && !all.ab.skips(b)) group.once([&] { infos(b, 0) = info; });
  }

 private:
  GABBRO_KERNEL void slide(const LaneGroup& group, T* w) const {
    constexpr int together = 4;
    const int distance = steps * (window.ld + 1), end = window.ld * window.cols - distance;
    GABBRO_KEEP_LOOP
    for (int first = group.rank; first < end; first += together * group.size) {
      T x[together];
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e)
        x[e] = first + e * group.size < end ? w[first + e * group.size + distance] : T(0);
      GABBRO_UNROLL
      for (int e = 0; e < together; ++e) {
        if (first + e * group.size < end) w[first + e * group.size] = x[e];
      }
    }
  }
};

/// One thread to a matrix, where it lies.
template <class T>
struct FactorInPlace {
  static constexpr int threads = 1, resident = 1;
  BandBatch<T> all;
  Matrix<int> infos;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index b = member.league_rank();
    if (all.ab.skips(b)) return;
    const auto a = all[b];
    infos(b, 0) = all.is_hermitian ? small::band_cholesky(Solo<0>(), all.shape, a, small::cols(a))
                                   : small::band_lu(Solo<0>(), all.shape, a, {all.pivots(b)});
  }
};

template <class T>
bool uses_windows(const BandBatch<T>& a) {
  return SmallTuning::prefers_windows(a.ab.is_interleaved()) &&
         Grouping<T>(FactorWindow(a.shape, a.is_hermitian).elements()).fits();
}

template <class T>
bool is_wide(const BandBatch<T>& a) {
  return !uses_windows(a) && a.shape.lower > SmallTuning::widest_unblocked;
}

}  // namespace

template <class T>
Index factor_bands_workspace(const BandBatch<T>& a) {
  return is_wide(a) ? factor_wide_bands_workspace(a) : 0;
}

template <class T>
void factor_bands(const Context& context, const BandBatch<T>& a, const Matrix<int>& infos) {
  if (is_wide(a)) return factor_wide_bands(context, a, infos);
  if constexpr (SmallTuning::widest_unblocked >= 0) {
    if (!uses_windows(a))
      return launch<FactorInPlace<T>, void>("gabbro::band::factor", context, a.ab.count,
                                            FactorInPlace<T>{a, infos});
  }
  const FactorInWindows<T> kernel{a, infos};
  kernel.grouping.launch_for("gabbro::band::factor", context, a.ab.count, kernel);
}

template Index factor_bands_workspace(const BandBatch<Scalar>&);
template void factor_bands(const Context&, const BandBatch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
