// Solves with small factors that are given.
#include <kernels/batch/inverse.hpp>
#include <kernels/batch/substitution.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class Shape, bool AreFew>
struct SolveInLanes {
  using T = typename Shape::Scalar;
  using A = Staging<Shape, Shape::size, Shape::size>;
  using Sides = RightHandSides<Shape, A, AreFew ? Tuning::few_columns : Shape::size, AreFew>;
  using B = typename Sides::B;

  struct Scratch {
    typename A::Scratch a;
    typename B::Scratch b;
    typename Sides::Swaps swaps;
    int has_failure;
  };

  Batch<const T> factors;
  Sides sides;
  bool starts_as_identity;
  A staging{factors};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const Index first = static_cast<Index>(member.league_rank()) * Shape::matrices;
    const Batch<T>& b = sides.batch;
    auto& scratch = scratch_of<Scratch>(member);

    if (rank == 0) scratch.has_failure = 0;
    A::prepare(rank, factors, first, scratch.a), B::prepare(rank, b, first, scratch.b);
    backend::barrier(member);
    staging.load(rank, factors, Share{first, 0, 0, sides.how.lowest()}, scratch.a, 0, T(1));
    starts_as_identity ? make_identities(rank, scratch.b)
                       : sides.staging.load(rank, b, Share{first}, scratch.b);
    const bool has_pivots = sides.how.pivots.data != nullptr;
    if (has_pivots) load_swaps(rank, first, scratch);
    for (int z = rank; b.infos.exist() && z < Shape::matrices && first + z < b.count; z += Shape::threads) {
      if (b.skips(first + z)) Kokkos::atomic_fetch_or(&scratch.has_failure, 1);
    }
    backend::await_copies<0>();
    backend::barrier(member);
    if (has_pivots && scratch.has_failure != 0) {
      spoil_factors(rank, first, scratch.a.staged);
      backend::barrier(member);
    }
    sides.solve(member, first, scratch.a.staged, scratch.swaps, scratch.b, scratch.has_failure);
    if (!AreFew && starts_as_identity) repair_inverses(member, first, scratch);
  }

 private:
  GABBRO_KERNEL void repair_inverses(const Member& member, Index first, const Scratch& scratch) const {
    backend::barrier(member);
    GABBRO_KEEP_LOOP
    for (int e = member.team_rank(); e < Shape::matrices * Shape::size; e += Shape::threads) {
      const int j = e % Shape::size, z = e / Shape::size;
      if (first + z >= factors.count || j >= factors.first.rows ||
          std::isfinite(pivot_size(scratch.b.staged[j * B::col_pitch + z * B::matrix_pitch])))
        continue;
      const auto x = sides.batch[first + z];
      const Matrix<const T> lu{scratch.a.staged + z * A::matrix_pitch, x.rows, x.rows, A::row_pitch,
                               A::col_pitch};
      if (j < x.cols) solve_for_unit_vector(lu, sides.how.pivots.from(first + z, 0), j, x.from(0, j));
    }
  }

  GABBRO_KERNEL static void make_identities(int rank, typename B::Scratch& scratch) {
    for (int e = rank; !AreFew && e < Shape::matrices * Shape::size * Shape::size; e += Shape::threads) {
      const int i = e % Shape::size, j = e / Shape::size % Shape::size, z = e / Shape::size / Shape::size;
      scratch.staged[i * B::row_pitch + j * B::col_pitch + z * B::matrix_pitch] = T(i == j ? 1 : 0);
    }
  }

  /// Calls f(matrix in scratch, step, row to swap with, whether the pivot is valid). An invalid one swaps
  /// nothing.
  template <class F>
  GABBRO_KERNEL void for_each_swap(int rank, Index first, const F& f) const {
    for (int z = rank / Shape::lanes; z < Shape::matrices; z += Shape::threads / Shape::lanes) {
      const Index b = min(first + z, factors.count - 1);
      const Index order = factors.varies ? factors[b].rows : factors.first.rows;
      for (int k = rank % Shape::lanes; k < factors.first.rows; k += Shape::lanes) {
        const int pivot = k < order ? sides.how.pivots(b, k) : k + 1;
        const bool is_valid = k >= order || is_pivot(pivot, k, order);
        f(z, k, is_valid ? pivot - 1 : k, is_valid);
      }
    }
  }

  GABBRO_KERNEL void load_swaps(int rank, Index first, Scratch& scratch) const {
    bool are_valid = true;
    for_each_swap(rank, first, [&](int z, int k, int row, bool is_valid) {
      scratch.swaps[z][k] = static_cast<unsigned char>(row), are_valid &= is_valid;
    });
    if (!are_valid) Kokkos::atomic_fetch_or(&scratch.has_failure, 1);
  }

  /// A matrix with an invalid pivot gets a diagonal of NaN, by which every element of its X is then divided.
  GABBRO_KERNEL void spoil_factors(int rank, Index first, T* staged) const {
    for_each_swap(rank, first, [&](int z, int /*k*/, int /*row*/, bool is_valid) {
      GABBRO_KEEP_LOOP
      for (int i = 0; !is_valid && i < factors.first.rows; ++i)
        staged[i * (A::row_pitch + A::col_pitch) + z * A::matrix_pitch] = not_a_number<T>();
    });
  }
};

template <bool AreFew, class Classes, class T>
bool solve_in_class(const Context& context, Classes classes, const Solve<T>& how, const Batch<const T>& a,
                    const Batch<T>& b, bool starts_as_identity) {
  return with_first_fit(classes, b.first.rows, [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = SolveInLanes<Shape, AreFew>;
    launch<Shape, typename Kernel::Scratch>("gabbro::batched::solve::lanes", context,
                                            ceil_div(b.count, Shape::matrices),
                                            Kernel{a, {how, b}, starts_as_identity});
  });
}

}  // namespace

template <class T>
bool solve_in_lanes(const Context& context, const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b,
                    bool starts_as_identity) {
  if (!solves_in_lanes(b, starts_as_identity)) return false;
  if constexpr (Tuning::lanes_share_columns) {
    if (shares_sides(b, starts_as_identity))
      return solve_in_class<true>(context, Tuning::LaneClasses<T>(), how, a, b, false);
  }
  return solve_in_class<false>(context, Tuning::SolveClasses<T>(), how, a, b, starts_as_identity);
}

template bool solve_in_lanes(const Context&, const Solve<Scalar>&, const Batch<const Scalar>&,
                             const Batch<Scalar>&, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
