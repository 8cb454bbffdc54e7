// The descriptors of matrices and vectors that are distributed block-cyclically over a grid of ranks.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/network.hpp>
#include <gabbro/detail/scalar.hpp>
#include <vector>

namespace gabbro::detail {

/// How the rows, or the columns, of a matrix are distributed in blocks along one dimension of the grid.
struct CyclicAxis {
  Index extent = 0, block = 1;
  int dimension = 0, ranks = 1;
  int source = 0;    ///< the rank of the first block
  Index offset = 0;  ///< what the first block lacks, as that of a submatrix may

  /// An axis that is not distributed.
  static CyclicAxis whole(Index count, int along) { return {count, max<Index>(count, 1), along}; }

  KOKKOS_FUNCTION int owner(Index i) const {
    return static_cast<int>(((i + offset) / block + source) % ranks);
  }
  Index end_of_block(Index i) const { return i + min(block - (i + offset) % block, extent - i); }
  /// A bound on the length of a block.
  Index width() const { return min(block, extent); }

  /// How many of the indices before `end` a rank holds. If it holds `end`, that is its local index.
  KOKKOS_FUNCTION Index held(int rank, Index end) const {
    const Index turn = (Index{rank} - source + ranks) % ranks, blocks = (end + offset) / block,
                partial = blocks % ranks;
    const Index last = turn < partial ? block : turn == partial ? (end + offset) % block : 0;
    return blocks / ranks * block + last - (turn == 0 ? offset : 0);
  }
  KOKKOS_FUNCTION Index held(int rank) const { return held(rank, extent); }
  Index most_held() const { return max(held(source), held((source + 1) % ranks)); }

  KOKKOS_FUNCTION Index global(int rank, Index local) const {
    if (rank == source) local += offset;
    return (local / block * ranks + (rank - source + ranks) % ranks) * block + local % block - offset;
  }

  /// The axis of `count` indices from `first` on.
  CyclicAxis part(Index first, Index count) const {
    return {count, block, dimension, ranks, owner(first), (first + offset) % block};
  }
};

template <class T>
struct Cyclic {
  CyclicAxis rows, cols;
  std::vector<Matrix<T>> parts;  ///< of the ranks in this process
  Coordinates first{};           ///< of the first of those. The others follow it down a column of the grid.
  bool by_columns = true;        ///< the order of its elements in a message

  bool empty() const { return rows.extent == 0 || cols.extent == 0; }

  template <class F>
  auto map(const F& f) const {
    Cyclic<std::remove_pointer_t<decltype(f(parts[0]).data)>> result{rows, cols, {}, first, by_columns};
    for (const auto& part : parts) result.parts.push_back(f(part));
    return result;
  }
  Cyclic<const T> as_input() const {
    return map([](const Matrix<T>& part) { return part.as_input(); });
  }
  Cyclic transposed() const {
    return {cols, rows, map([](const Matrix<T>& part) { return part.transposed(); }).parts, first,
            !by_columns};
  }
  Cyclic conjugate() const {
    return map([](const Matrix<T>& part) { return part.conjugate(); });
  }
  Cyclic with(Op op) const {
    return op == Op::NoTrans ? *this : op == Op::Trans ? transposed() : transposed().conjugate();
  }

  /// The submatrix that starts at (i, j).
  Cyclic block(Index i, Index j, Index height, Index width) const {
    Cyclic result{rows.part(i, height), cols.part(j, width), {}, first, by_columns};
    Coordinates place = first;
    for (const auto& part : parts) {
      const int p = place[rows.dimension], q = place[cols.dimension];
      result.parts.push_back(
          part.block(rows.held(p, i), cols.held(q, j), result.rows.held(p), result.cols.held(q)));
      ++place[0];
    }
    return result;
  }

  /// For the checks of extents.
  Argument argument(const char* name) const {
    return {name, Matrix<T>{nullptr, rows.extent, cols.extent, 0, 0}, false};
  }
};

/// Pivots, or the tau of reflectors. As in ScaLAPACK they are tied to an axis of their matrix: every rank
/// that holds an index has that entry. On an axis that is not distributed, every process has them all.
template <class Value>
struct Tied {
  Matrix<Value> local;
  CyclicAxis axis;
  bool is_on_host = true;
  Index origin = 0;  ///< the rows above a submatrix, which its pivots count too

  Index global(Coordinates place, Index i) const {
    return axis.global(place[axis.dimension] % axis.ranks, i);
  }

  Tied<const Value> as_input() const { return {local.as_input(), axis, is_on_host, origin}; }

  /// Those of all the entries that a process holds.
  template <class Entry>
  std::vector<Entry> share_of(const std::vector<Entry>& all, Coordinates place) const {
    std::vector<Entry> share(local.rows);
    for (Index i = 0; i < local.rows; ++i) share[i] = all[global(place, i)];
    return share;
  }

  /// All the entries, from the shares of the first row or column of the grid. Every process calls it.
  template <class Entry>
  std::vector<Entry> collect(const std::vector<Entry>& share, Network* network) const {
    if (network == nullptr) return share;
    std::vector<Entry> all(axis.extent);
    for (Index i = 0; i < local.rows && network->coordinates[1 - axis.dimension] == 0; ++i)
      all[global(network->coordinates, i)] = share[i];
    network->merge(all.data(), axis.extent * Index{sizeof(Entry)});
    return all;
  }
};

}  // namespace gabbro::detail
