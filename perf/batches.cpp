#include "batches.hpp"

#include "wide.hpp"

namespace gabbro::tester {
namespace {

template <class T>
struct Pad {
  Batch<T> batch;
  Sizes sizes;
  bool cols_vary;
  double one;

  KOKKOS_FUNCTION void operator()(Index b, Index i, Index j) const {
    if (i >= sizes(b) || (cols_vary && j >= sizes(b))) batch.uniform(b)(i, j) = narrow<T>(i == j ? one : 0);
  }
};

}  // namespace

Sizes random_sizes(Index count, Index largest) {
  Sizes sizes("sizes", count);
  Kokkos::parallel_for(
      "gabbro-tester::sizes", Range(0, largest > 0 ? count : 0), KOKKOS_LAMBDA(Index b) {
        sizes(b) = 1 + static_cast<int>(uniform(b, 59) * static_cast<double>(largest));
      });
  return sizes;
}

template <class T>
void pad(const Batch<T>& batch, const Sizes& sizes, bool cols_vary, double one) {
  for_each_entry(batch, Pad<T>{batch, sizes, cols_vary, one});
}

PivotRows make_pivots(Index count, Index steps, bool swaps, const Sizes& sizes) {
  PivotRows pivots("pivots", count, steps);
  Kokkos::parallel_for(
      "gabbro-tester::pivots", Range(0, count * steps), KOKKOS_LAMBDA(Index e) {
        const Index b = e / steps, k = e % steps;
        const Index below = (sizes.size() > 0 ? sizes(b) : steps) - k;
        pivots(b, k) =
            static_cast<int>(k + 1) +
            (swaps && below > 0 ? static_cast<int>(uniform(e, 58) * static_cast<double>(below)) : 0);
      });
  return pivots;
}

Vectors swapped(const Vectors& x, const PivotRows& pivots, bool undoes) {
  const auto count = static_cast<Index>(pivots.extent(0));
  const auto steps = static_cast<Index>(pivots.extent(1));
  Vectors y = combine(1.0, x, 0.0, x);
  Kokkos::parallel_for(
      "gabbro-tester::swaps", Range(0, count), KOKKOS_LAMBDA(Index b) {
        const Index rows = static_cast<Index>(y.size()) / count;
        for (Index turn = 0; turn < steps; ++turn) {
          const Index k = undoes ? steps - 1 - turn : turn;
          const Index row = pivots(b, k) - 1;
          const bool is_valid = row >= k && row < rows;
          const Wide other = is_valid ? y(b * rows + row) : Wide(HUGE_VAL);
          if (is_valid) y(b * rows + row) = y(b * rows + k);
          y(b * rows + k) = other;
        }
      });
  return y;
}

#define INSTANTIATE(T) template void pad(const Batch<T>&, const Sizes&, bool, double);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
