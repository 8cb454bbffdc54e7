// The ranks that matrices are distributed over, and the one way in which they communicate: a broadcast.
//
// An algorithm loops over the ranks of its own process: one MPI rank, or all the instances of a list. A
// kernel reads only the memory of its own rank.
#pragma once

#include <distributed/schedule/steps.hpp>
#include <functional>
#include <gabbro/detail/distributed.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The indices from `begin` up to `end`.
struct Range {
  Index begin, end;
  Index size() const { return end - begin; }
};

inline Range all_of(const CyclicAxis& axis) { return {0, axis.extent}; }

/// The pieces of an extent that lie within a block of both axes.
inline std::vector<Range> common_blocks(const CyclicAxis& x, const CyclicAxis& y) {
  std::vector<Range> blocks;
  for (Index k = 0; k < x.extent; k = blocks.back().end)
    blocks.push_back({k, min(x.end_of_block(k), y.end_of_block(k))});
  return blocks;
}

struct Rank {
  DeviceContext& device;
  std::size_t index;  ///< among a matrix's parts
  std::array<int, 2> coordinates;
  int* info = nullptr;
  Arena kept{};   ///< until the grid finishes
  Arena arena{};  ///< for the panels of this step

  int along(const CyclicAxis& axis) const { return coordinates[axis.dimension]; }
  bool holds(const CyclicAxis& axis, Index i) const { return axis.owner(i) == along(axis); }
  Range local(const CyclicAxis& axis, Range range) const {
    return {axis.held(along(axis), range.begin), axis.held(along(axis), range.end)};
  }
  /// Its share of a block of A.
  template <class T>
  Matrix<T> part(const Cyclic<T>& a, Range rows, Range cols) const {
    const Range down = local(a.rows, rows), across = local(a.cols, cols);
    return a.parts[index].block(down.begin, across.begin, down.size(), across.size());
  }
};

/// One for each rank of this process.
template <class Value>
using Each = std::vector<Value>;

struct Message {
  int root;
  Bytes data;  ///< dense, and in the rank's arena
};

/// What a call takes at each rank.
struct Needs {
  Index order = 0;                       ///< the largest extent that a kernel gets
  Index step_bytes = 0, kept_bytes = 0;  ///< the sizes of the arenas

  /// Enough for either.
  Needs operator|(const Needs& other) const {
    return {max(order, other.order), max(step_bytes, other.step_bytes), max(kept_bytes, other.kept_bytes)};
  }
};

/// The look-ahead is this: a step does at once only the updating that the next one waits for, and defers the
/// rest. That is then done in slices, one behind each of the next step's broadcasts.
class RankGrid {
 public:
  /// Makes all the allocations of a call, which has then written nothing. If one process cannot, all throw.
  RankGrid(const RankSet<Exec>& given, const Needs& needs);

  std::vector<Rank> ranks;

  /// Every rank of a grid row or column, along `dimension` lists the same roots and sizes.
  void broadcast(int dimension, const Each<std::vector<Message>>& messages);

  /// Does what is left of the deferred work. Each step calls it before it updates anything.
  void catch_up();

  /// Ends a step, and empties the arena of the one before. Later calls work(from, to) on fractions of 1.
  void defer(std::function<void(double, double)> work);

  /// Waits for everything, empties the arenas, and returns the first failure in the ranks' infos. Throws on
  /// all processes if a step failed on one.
  int finish();

 private:
  void do_slice();
  void agree();
  void empty_arenas();
  void broadcast_between_processes(int dimension, const std::vector<Message>& messages);

  const char* routine_;
  Network* network_;
  Schedule schedule_;
  struct Arenas {
    std::array<Arena, 2> steps;
    Arena kept;
  };
  Each<Arenas> empty_arenas_;
  char *memory_ = nullptr, *pinned_twin_ = nullptr;
  Index steps_ = 0;
  std::function<void(double, double)> deferred_;
  int slices_ = 0, slices_done_ = 0, broadcasts_ = 0;
};

/// C += alpha L R^T, between two fractions of the height of a rank's C.
template <class T>
void add_product(Rank& rank, T alpha, const Matrix<const T>& l, const Matrix<const T>& r, const Matrix<T>& c,
                 double from, double to) {
  const auto at = [&](double part) {
    return min(round_up(static_cast<Index>(part * static_cast<double>(c.rows)), 128), c.rows);
  };
  const Index top = at(from), height = at(to) - top;
  step::gemm(rank.device, alpha, l.block(top, 0, height, l.cols), r.transposed(), T(1),
             c.block(top, 0, height, c.cols));
}

template <class T>
void scale(RankGrid& grid, T factor, const Cyclic<T>& c) {
  for (Rank& rank : grid.ranks)
    step::add(rank.device, T(0), c.parts[rank.index].as_input(), factor, c.parts[rank.index]);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
