// On a GPU this is one launch, whose teams pass each block of the solution on as it is found (Hogg, 2013).
#include <dense/blas/trsv.hpp>
#include <kernels/column.hpp>
#include <kernels/flagged.hpp>
#include <kernels/sums.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A team takes a block of rows, by ticket as in kernels/order.hpp. It subtracts each earlier block of x as
/// that is published, with the matching block of L already in its registers, and then solves for its own.
template <class T>
struct SolveVector {
  static constexpr int size = Tuning::column_block<T>, sharers = 4, threads = size * sharers, resident = 2;

  struct Scratch {
    T packed[size * (size - 1) / 2];  ///< the diagonal block, under its diagonal
    T reciprocals[size], rest[size], solved[2][size];
    int ticket;

    GABBRO_KERNEL T& at(int i, int k) { return packed[i - 1 + k * (2 * size - 3 - k) / 2]; }
  };

  T alpha;
  Matrix<const T> l;
  bool is_unit;
  Matrix<T> x;
  const int* skip;
  int* ticket;
  FlaggedValue<T>* published;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    const int rank = member.team_rank(), i = rank / sharers;
    auto& scratch = scratch_of<Scratch>(member);
    if (rank == 0) scratch.ticket = Kokkos::atomic_fetch_add(ticket, 1);
    backend::barrier(member);
    const Index first = Index{scratch.ticket} * size;
    const bool has_row = first + i < x.rows;

    // A group of lanes has a few rows of a few columns, which is whole sectors in either layout.
    T row[size / sharers];
    const auto for_own = [&](const auto& f) {
      GABBRO_UNROLL
      for (int e = 0; e < size / sharers; ++e) f(row[e], e * sharers + rank % sharers, e);
    };
    const auto fetch = [&](Index col, int end) {
      const T* const start = l.address(first + i, col);
      for_own([&](T& element, int k, int /*e*/) {
        element = T(0);
        if (has_row && k < end) element = conjugate_if(l.conjugated, start[k * l.col_stride]);
      });
    };
    fetch(first, i);
    const auto divide =
        Divisor<T>::of(has_row && !is_unit ? conjugate_if(l.conjugated, l(first + i, first + i)) : T(1));
    // Scaling the row here keeps that out of the chain from one unknown to the next.
    for_own([&](const T& element, int k, int /*e*/) {
      if (k < i) scratch.at(i, k) = element * divide.scale;
    });

    T rest[2] = {has_row && rank % sharers == 0 ? scaled(alpha, x(first + i, 0)) : T(0)};
    for (Index col = 0; col < first; col += size) {
      fetch(col, size);
      T* const solved = scratch.solved[col / size % 2];
      if (rank < size) solved[rank] = published[col + rank].await(1);
      backend::barrier(member);
      for_own([&](const T& element, int k, int e) { multiply_subtract(rest[e % 2], element, solved[k]); });
    }
    const T sum = sum_among<sharers>(rest[0] + rest[1], rank % sharers);
    if (rank % sharers == 0) scratch.rest[i] = sum * divide.scale, scratch.reciprocals[i] = divide.reciprocal;
    backend::barrier(member);
    if (rank < 32) substitute(rank, scratch, first);
  }

 private:
  /// The diagonal block, by 32 lanes.
  template <int Lanes = 32>
  GABBRO_KERNEL void substitute(int lane, Scratch& scratch, Index first) const {
    constexpr int height = size / Lanes;
    T own[height], reciprocals[height];
    const auto for_rows = [&](int slot, const auto& f) {
      GABBRO_UNROLL
      for (int s = slot; s < height; ++s) f(s, lane + s * Lanes);
    };
    for_rows(0, [&](int s, int i) { own[s] = scratch.rest[i], reciprocals[s] = scratch.reciprocals[i]; });
    GABBRO_UNROLL
    for (int k = 0; k < size - 1; ++k) {
      const T solved = backend::from_lane<Lanes>(scaled(reciprocals[k / Lanes], own[k / Lanes]), k % Lanes);
      for_rows(k / Lanes, [&](int s, int i) {
        if (i > k) multiply_subtract(own[s], scratch.at(i, k), solved);
      });
    }
    for_rows(0, [&](int s, int i) {
      if (first + i < x.rows)
        published[first + i].publish(x(first + i, 0) = scaled(reciprocals[s], own[s]), 1);
    });
  }
};

}  // namespace

template <class T>
void solve_vector(const Context& context, T alpha, Matrix<const T> l, bool is_unit, Matrix<T> x,
                  const int* skip) {
  if constexpr (backend::is_gpu) {
    using Kernel = SolveVector<T>;
    Workspace workspace(context);
    int* const counters = workspace.zeroed_counters(solve_vector_counters<T>(x.rows));
    launch<Kernel, typename Kernel::Scratch>(
        "gabbro::trsv", context, ceil_div(x.rows, Kernel::size),
        Kernel{alpha, l, is_unit, x, skip, counters, reinterpret_cast<FlaggedValue<T>*>(counters + 2)});
  } else if (skip == nullptr || *skip == 0) {
    for (Index i = 0; i < x.rows; ++i) x(i, 0) = scaled(alpha, x(i, 0));
    solve_column(l, is_unit, x);
  }
}

template void solve_vector(const Context&, Scalar, Matrix<const Scalar>, bool, Matrix<Scalar>, const int*);

}  // namespace gabbro::detail::GABBRO_BACKEND
