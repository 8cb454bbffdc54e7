// The ranks that matrices are distributed over, how they communicate, and their look-ahead.
//
// An algorithm loops over the ranks of its own process: one MPI rank, or all the instances of a list. A
// kernel reads only the memory of its own rank.
#pragma once

#include <distributed/schedule/steps.hpp>
#include <functional>
#include <gabbro/detail/distributed.hpp>
#include <gabbro/detail/entries/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The indices from `begin` up to `end`.
struct Range {
  Index begin, end;
  Index size() const { return end - begin; }
  /// What is left of it from an index on, and before one.
  Range from(Index i) const { return {min(max(begin, i), end), end}; }
  Range before(Index i) const { return {begin, max(min(end, i), begin)}; }
};

inline Range all_of(const CyclicAxis& axis) { return {0, axis.extent}; }

/// The indices from i on that lie within one block of each axis. There are none at the end of the shortest.
template <class... Axes>
Range common_block(Index i, const Axes&... axes) {
  return {i, std::min({axes.end_of_block(i)...})};
}
template <class... Axes>
std::vector<Range> common_blocks(const Axes&... axes) {
  std::vector<Range> blocks;
  for (Range k = common_block(0, axes...); k.size() > 0; k = common_block(k.end, axes...))
    blocks.push_back(k);
  return blocks;
}

struct Rank {
  DeviceContext& device;
  std::size_t index;  ///< among a matrix's parts
  Coordinates coordinates;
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
  /// A copy of some values, as a column in one of its arenas.
  template <class Value>
  Matrix<const Value> copy_of(const std::vector<Value>& values, Arena& where) const {
    const auto column = where.dense<Value>(static_cast<Index>(values.size()));
    device.write(values, column);
    return column.as_input();
  }
};

/// One for each rank of this process.
template <class Value>
using Each = std::vector<Value>;

/// The bytes from the first element of a buffer to its last.
template <class T>
Bytes bytes_of(const Matrix<T>& buffer) {
  const Index count = buffer.empty() ? 0 : buffer.address(buffer.rows - 1, buffer.cols - 1) + 1 - buffer.data;
  return Bytes::run(Bytes(buffer).data, count * Index{sizeof(T)});
}

struct Message {
  int rank;    ///< the root of a broadcast, as a coordinate; or the other end of an exchange, as a number
  Bytes data;  ///< dense, and in the rank's arena
};
using Messages = Each<std::vector<Message>>;

/// What a call takes at each rank.
struct Needs {
  using Bound = std::function<Index(const Context&)>;
  Index order = 0;                       ///< the largest extent that a kernel gets
  Index step_bytes = 0, kept_bytes = 0;  ///< the sizes of the arenas
  Bound workspace = nullptr;             ///< beyond what trsm and potrf take

  /// Enough for either.
  Needs operator|(const Needs& other) const;
};

/// The look-ahead is this: a step does at once only the updating that the next one waits for, and defers the
/// rest. A GPU runs the deferred work on the caller's stream, and all else on an urgent one. The host does it
/// in slices, one behind each of the next step's broadcasts.
class RankGrid {
 public:
  /// Makes all the allocations of a call, which has then written nothing. If one process cannot, all throw.
  RankGrid(const RankSet<Exec>& given, const Needs& needs);

  std::vector<Rank> ranks;
  Network* const network;

  /// The number of the rank that differs from one only in its coordinate along a dimension.
  int neighbour(const Rank& rank, int dimension, int coordinate) const;
  int number(const Rank& rank) const { return neighbour(rank, 0, rank.coordinates[0]); }

  /// Every rank of a grid row or column, along `dimension`, lists the same roots and sizes.
  void broadcast(int dimension, const Messages& messages);

  // The ranks that take part in these have nothing to wait for but each other, so no deferred work is done.

  void broadcast_now(int dimension, const Messages& messages);
  /// Each of the `count` ranks along a dimension has filled its own equal part of a table, and gets the rest.
  void all_gather(int dimension, int count, const Each<Bytes>& tables);
  /// A rank sends another at most one message.
  void exchange(const Messages& sent, const Messages& received);
  /// Waits for a column that the ranks along a dimension all have. They get the same even if one has failed.
  std::vector<int> read_alike(int dimension, const Matrix<const int>& column);

  /// Does what is left of the deferred work. Each step calls it before it updates anything.
  void catch_up();
  /// Later calls work(from, to) on fractions of 1.
  void defer(std::function<void(double, double)> work);
  /// Bulky work that this step needs: the host does it at once, and a GPU beside the urgent work.
  void in_bulk(const std::function<void()>& work);
  /// Empties the arena of the step before.
  void next_step();

  /// Throws on all processes if one has a complaint.
  void agree(const std::string& complaint);

  /// Waits for everything, empties the arenas, and returns the first failure in the ranks' infos. Throws on
  /// all processes if a step failed on one.
  int finish();

 private:
  void do_slice();
  template <class Failure>
  void require_sound();
  void empty_arenas();
  void broadcast(int dimension, const Messages& messages, bool does_slice);

  // What the network is given for a message, which is a copy in pinned memory unless it takes any pointer.
  Bytes buffer_of(const Bytes& data) const;
  void stage(const Bytes& data, bool is_upload);
  char* ready(const Bytes& data, bool is_written);

  const char* routine_;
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

/// Cuts the columns that are still to be updated in two on a GPU, so that the messages for one half travel
/// while the other is computed. The cut stays where it is for as long as it can, since the step after a move
/// must wait for both halves.
class Halves {
 public:
  /// The first part starts with the `next` panel.
  std::vector<Range> of(Range cols, Range next) {
    const Index rest = cols.end - next.end;
    if (!backend::is_gpu || next.size() == 0 || rest < 4 * next.size()) return {cols};
    if (cut_ - next.end < rest / 4) cut_ = next.end + rest / next.size() / 2 * next.size();
    return {cols.before(cut_), cols.from(cut_)};
  }

 private:
  Index cut_ = 0;
};

/// C += alpha L R^T, between two fractions of the height of a rank's C.
template <class T>
void add_product(Rank& rank, T alpha, const Matrix<const T>& l, const Matrix<const T>& r, const Matrix<T>& c,
                 double from = 0, double to = 1) {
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
