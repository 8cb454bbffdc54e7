#include "reflectors.hpp"

#include "wide.hpp"

namespace gabbro::tester {
namespace {

using Teams = Kokkos::TeamPolicy<Exec>;

template <class T>
KOKKOS_FUNCTION Wide value(const detail::Matrix<T>& a, Index i, Index j) {
  return detail::conjugate_if(a.conjugated, widen(a(i, j)));
}

/// A team for each vector.
template <class T>
struct Reflect {
  Reflectors<T> q;
  Vectors vectors;
  bool is_adjoint;

  KOKKOS_FUNCTION void operator()(const Teams::member_type& member) const {
    const auto a = q.batch.uniform(member.league_rank());
    Wide* const x = vectors.data() + member.league_rank() * a.rows;
    for (Index turn = 0; turn < q.taus.cols; ++turn) {
      const Index k = is_adjoint ? turn : q.taus.cols - 1 - turn, first = k + q.shift;
      const auto rows = Kokkos::TeamThreadRange(member, first, a.rows);
      const auto v = [&](Index i) { return i == first ? Wide(1) : value(a, i, k); };
      Wide product;
      Kokkos::parallel_reduce(
          rows, [&](Index i, Wide& sum) { sum += Kokkos::conj(v(i)) * x[i]; }, product);
      product *= detail::conjugate_if(is_adjoint, value(q.taus, member.league_rank(), k));
      Kokkos::parallel_for(rows, [&](Index i) { x[i] -= v(i) * product; });
      member.team_barrier();
    }
  }
};

}  // namespace

template <class T>
Vectors Reflectors<T>::times(const Vectors& x, bool is_adjoint) const {
  const Reflect<T> kernel{*this, combine(1.0, x, 0.0, x), is_adjoint};
  const int threads = GABBRO_HAS_GPU == 0 ? 1 : batch.first.rows > 256 ? 512 : 32;
  Kokkos::parallel_for("gabbro-tester::reflect", Teams(static_cast<int>(batch.count), threads), kernel);
  return kernel.vectors;
}

template <class T>
Vectors band_times(const Batch<T>& batch, Index lowest, Index highest, const Vectors& x) {
  const Index rows = batch.first.rows, cols = batch.first.cols;
  Vectors y("product", batch.count * rows);
  Kokkos::parallel_for(
      "gabbro-tester::band", Range(0, batch.count * rows), KOKKOS_LAMBDA(Index e) {
        const Index i = e % rows;
        Wide sum = 0.0;
        for (auto j = detail::max<Index>(i - highest, 0); j < cols && j <= i - lowest; ++j)
          sum += value(batch.uniform(e / rows), i, j) * x(e / rows * cols + j);
        y(e) = sum;
      });
  return y;
}

#define INSTANTIATE(T)           \
  template struct Reflectors<T>; \
  template Vectors band_times(const Batch<T>&, Index, Index, const Vectors&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
