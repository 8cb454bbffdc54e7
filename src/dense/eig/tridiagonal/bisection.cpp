// Eigenvalues of a tridiagonal matrix by bisection with Sturm counts (Barth, Martin and Wilkinson, 1967).
//
// The search is among the floating-point numbers in their order, not along the real line. So it takes a fixed
// number of steps, ends at two neighbouring numbers, and is exact for a diagonal matrix. The lanes that share
// an eigenvalue try several points of its interval at once.
#include <dense/eig/lanes.hpp>
#include <dense/eig/tridiagonal/tridiagonal.hpp>
#include <gabbro/detail/entries/eig.hpp>
#include <gabbro/detail/memory.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// No eigenvalue of a Normalized matrix is as large, and a smaller pivot counts as the negative of the other.
constexpr double spectral_bound = 16, min_pivot = min_ordinary<double>;

/// The eigenvalues up to and including each x, which are the pivots of T - x I that are not positive.
template <int Count, class R>
GABBRO_KERNEL void sturm_counts(const Normalized<R>& t, const double (&x)[Count], double (&counts)[Count]) {
  double pivots[Count], coupling = 0;
  for (int k = 0; k < Count; ++k) pivots[k] = 1, counts[k] = 0;
  GABBRO_UNROLL_BY_4
  for (int i = 0; i < t.n; ++i) {
    const double d = t.d[i];
    GABBRO_UNROLL_ON_GPU
    for (int k = 0; k < Count; ++k) {
      const double pivot = (d - x[k]) - coupling * backend::reciprocal(pivots[k]);
      pivots[k] = std::fabs(pivot) < min_pivot ? -min_pivot : pivot;
      counts[k] += pivot < min_pivot ? 1 : 0;
    }
    coupling = t.e[i] * t.e[i];
  }
}

template <class R>
struct Bisection {
  static constexpr int together = EigTuning::bisected_together, bits = 8 * sizeof(R);
  static constexpr int threads = min(EigTuning::threads, 128), resident = 1;
  using Key = std::conditional_t<bits == 64, std::uint64_t, std::uint32_t>;

  Normalized<R> t;
  Selection<R> wanted;
  Matrix<R> w;
  int lanes = EigTuning::bisecting_lanes(wanted.count);

  Index teams() const { return ceil_div(Index{wanted.count} * lanes, threads * together); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank(), lane = rank % lanes;
    const int first = (member.league_rank() * threads + rank) / lanes * together;
    int step_bits = 1;
    while (1 << step_bits < lanes) ++step_bits;

    // Each eigenvalue is one of the 2^open numbers from its key on.
    Key keys[together] = {};
    for (int open = bits; open > 0;) {
      const int sections = 1 << min(step_bits, open);
      open -= min(step_bits, open);
      double x[together], counts[together];
      for (int k = 0; k < together; ++k) x[k] = number(keys[k] + (Key(lane % sections + 1) << open) - 1);
      sturm_counts(t, x, counts);
      for (int k = 0; k < together; ++k) {
        int passed = lane + 1 < sections && counts[k] <= wanted.first + first + k ? 1 : 0;
        for (int distance = 1; distance < lanes; distance *= 2)
          passed += of_lane(passed, rank % group_size ^ distance);
        keys[k] += Key(passed) << open;
      }
    }
    for (int k = 0; k < together && lane == 0 && first + k < wanted.count; ++k) {
      const double value = number(keys[k]);
      w(first + k, 0) = t.unscaled(std::fabs(value) < 2 * min_pivot ? 0 : value, wanted);
    }
  }

 private:
  /// The key-th number in ascending order, kept within the spectrum's bound.
  GABBRO_KERNEL static double number(Key key) {
    const bool is_positive = key >> (bits - 1) != 0;
    const Key pattern = (is_positive ? key : ~key) << 1 >> 1;
    R size;
    memcpy(&size, &pattern, sizeof(R));
    return (is_positive ? 1 : -1) * (size < spectral_bound ? size : spectral_bound);
  }
};

/// The eigenvalues up to each of two bounds.
template <class R>
struct CountEigenvalues {
  Normalized<R> t;
  double low, high;
  int* counts;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, 2, [&](Index i) {
      const double x[] = {min(max(t.scaled(i == 0 ? low : high), -spectral_bound), +spectral_bound)};
      double count[1];
      sturm_counts(t, x, count);
      counts[i] = *t.info == 0 ? static_cast<int>(count[0]) : 0;
    });
  }
};

}  // namespace

template <class R>
void bisect(const Context& context, const Normalized<R>& t, const Selection<R>& wanted, const Matrix<R>& w) {
  const Bisection<R> kernel{t, wanted, w};
  launch<Bisection<R>, void>("gabbro::tridiagonal::bisect", context, kernel.teams(), kernel);
}

template <class R>
Selection<R> Normalized<R>::select(const Context& context, const Range& range) const {
  if (range.kind == Range::Kind::All) return {0, n};
  if (range.kind == Range::Kind::Indices)
    return {static_cast<int>(range.first - 1), static_cast<int>(range.last - range.first + 1)};

  Workspace workspace(context);
  int* const on_device = workspace.matrix<int>(2, 1).data;
  launch_plain("gabbro::tridiagonal::count", context, 2,
               CountEigenvalues<R>{*this, range.low, range.high, on_device});
  int counts[2] = {};
  copy_bytes<Kokkos::HostSpace, Exec::memory_space>(context.exec, counts, on_device, sizeof(counts));
  context.exec.fence();

  Selection<R> found{counts[0], max(counts[1] - counts[0], 0)};
  const auto low = static_cast<R>(range.low), high = static_cast<R>(range.high);
  const R above_low = low > range.low ? low : std::nextafter(low, found.highest);
  found.highest = high <= range.high ? high : std::nextafter(high, found.lowest), found.lowest = above_low;
  return found;
}

template void bisect(const Context&, const Normalized<Scalar>&, const Selection<Scalar>&,
                     const Matrix<Scalar>&);
template Selection<Scalar> Normalized<Scalar>::select(const Context&, const Range&) const;

}  // namespace gabbro::detail::GABBRO_BACKEND

namespace gabbro::detail {

template <class Space, class R>
void sterf(const ContextFor<Space>& context, Matrix<R> d, Matrix<const R> e, int* info) {
  context.reserve(Normalized<R>::bytes_for(d.rows));
  set_to_zero(context, info);
  Workspace workspace(context);
  const auto t = Normalized<R>::of(workspace, {d.as_input(), e}, info);
  bisect(context, t, Selection<R>{0, t.n}, d);
}

template void sterf(const Context&, Matrix<Scalar>, Matrix<const Scalar>, int*);

}  // namespace gabbro::detail
