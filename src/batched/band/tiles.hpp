// How a team streams several tridiagonal systems through scratch, a tile of rows at a time.
//
// All its lanes move each tile in the order of its memory, whether the systems are interleaved or not. Then
// each system's lane takes the steps. The host's one thread takes a step of all systems at once.
#pragma once

#include <batched/band/solvers.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr int tile_rows = 32;

/// Calls f(s, k) for s < count and k < length, a power of two and any number. Neighbouring threads take
/// neighbouring s if `across`, and otherwise neighbouring k.
template <int Threads, class F>
GABBRO_KERNEL void for_each_slot(int rank, bool across, int count, int length, const F& f) {
  if (across) {
    for (int k = rank / min(count, Threads); k < length; k += max(Threads / count, 1)) {
      for (int s = rank & (count - 1); s < count; s += Threads) f(s, k);
    }
  } else {
    constexpr int run = min(Threads, 32);
    GABBRO_UNROLL_BY_4
    for (int s = rank / run; s < count; s += Threads / run) {
      for (int k = rank % run; k < length; k += run) f(s, k);
    }
  }
}

/// A tile of one vector of each system, and the two rows after it, which the last steps reach.
template <class T, int Systems>
class Tile1d {
 public:
  GABBRO_KERNEL T& operator()(int s, int k) {
    return values_[backend::is_gpu ? s * pitch + k : k * Systems + s];
  }

  /// Beyond the length, the tile holds a fill value.
  template <class U>
  GABBRO_KERNEL void point(int s, const Matrix<U>& column, int length) {
    lines_[s] = {const_cast<T*>(column.data), column.row_stride, length};
  }
  GABBRO_KERNEL void forget(int s) { lines_[s].length = 0; }

  GABBRO_KERNEL void load(int rank, bool across, int begin, T fill = T(0)) {
    for_each(rank, across, [&](const Line& line, int s, int k) { load_slot(line, s, begin, k, fill); });
  }
  GABBRO_KERNEL void store(int rank, bool across, int begin) {
    for_each(rank, across, [&](const Line& line, int s, int k) { store_slot(line, s, begin, k); });
  }
  GABBRO_KERNEL void load_halo(int s, int begin, int rows, T fill = T(0)) {
    for (int k = tile_rows; k < tile_rows + rows; ++k) load_slot(lines_[s], s, begin, k, fill);
  }
  GABBRO_KERNEL void store_halo(int s, int begin, int rows) {
    for (int k = tile_rows; k < tile_rows + rows; ++k) store_slot(lines_[s], s, begin, k);
  }

 private:
  static constexpr int pitch = tile_rows + 3;  // odd, so that the lanes are in different banks

  struct Line {
    T* data;
    Index stride;
    int length;
  };

  template <class F>
  GABBRO_KERNEL void for_each(int rank, bool across, const F& f) {
    constexpr int lanes = SmallTuning::lanes;
    if (across && lanes >= Systems) {
      const int s = rank % Systems;
      const Line line = lines_[s];
      GABBRO_UNROLL_BY_4
      for (int k = 0; k < tile_rows; k += max(lanes / Systems, 1)) f(line, s, k + rank / Systems);
    } else {
      GABBRO_UNROLL_BY_4
      for (int s = 0; s < Systems; ++s) {
        const Line line = lines_[s];
        for (int k = 0; k < tile_rows; k += lanes) f(line, s, k + rank);
      }
    }
  }

  GABBRO_KERNEL void load_slot(const Line& line, int s, int begin, int k, const T& fill) {
    begin + k < line.length
        ? backend::copy_async<1>(&(*this)(s, k), line.data + (begin + k) * line.stride, true)
        : void((*this)(s, k) = fill);
  }
  GABBRO_KERNEL void store_slot(const Line& line, int s, int begin, int k) {
    if (begin + k < line.length) backend::as_global(line.data)[(begin + k) * line.stride] = (*this)(s, k);
  }

  Line lines_[Systems];
  T values_[Systems * pitch];
};

/// Numbers the columns of a batch of right-hand sides, so that neighbours are as close as they can be.
struct SystemOrder {
  Index count, cols;
  bool is_by_columns;
  bool b_is_across, a_is_across;  ///< whether neighbouring systems are closer than the rows of one

  template <class A, class T>
  SystemOrder(const Batch<A>& a, const Batch<T>& b)
      : count(b.count),
        cols(max<Index>(b.first.cols, 1)),
        is_by_columns(cols > 1 && (count == 1 || b.pointers != nullptr ||
                                   std::abs(b.first.col_stride) < std::abs(b.stride))),
        b_is_across(is_by_columns
                        ? !b.first.by_columns()
                        : b.pointers == nullptr && std::abs(b.stride) < std::abs(b.first.row_stride)),
        a_is_across(!is_by_columns && a.is_interleaved()) {}

  KOKKOS_FUNCTION Index systems() const { return count * cols; }
  GABBRO_KERNEL Index batch_of(Index id) const {
    return cols == 1 ? id : is_by_columns ? id / cols : id % count;
  }
  GABBRO_KERNEL Index column_of(Index id) const {
    return cols == 1 ? 0 : is_by_columns ? id % cols : id / count;
  }
};

template <class T>
class SystemTeam {
 public:
  static constexpr int systems = SmallTuning::tridiagonal_systems<T>;
  template <class U>
  using Tile = Tile1d<U, systems>;

  /// A value for each system, in its own lane's registers.
  template <class U>
  struct Own {
    U values[backend::is_gpu ? 1 : systems];
    GABBRO_KERNEL U& operator[](int s) { return values[backend::is_gpu ? 0 : s]; }
  };

  /// One system. It has the order 0 if it does not exist.
  struct System {
    Index matrix, batch, column;
    int n;
    bool exists;
  };

  const LaneGroup lanes;
  int n = 0;  ///< the largest order

  GABBRO_KERNEL SystemTeam(const Member& member, const SystemOrder& order)
      : lanes(member, SmallTuning::lanes), order_(order), first_(Index{member.league_rank()} * systems) {}

  template <class Kernel>
  static void launch_for(const char* label, const Context& context, const Kernel& kernel) {
    launch<GroupTeam, typename Kernel::Scratch>(label, context, ceil_div(kernel.order.systems(), systems),
                                                kernel, {GroupTeam::spare_threads});
  }

  GABBRO_KERNEL Index id(int s) const { return first_ + s; }

  template <class U>
  GABBRO_KERNEL System system(const Batch<U>& d, int s) const {
    if (id(s) >= order_.systems()) return {};
    const Index batch = order_.batch_of(id(s)), matrix = matrix_for(d, batch);
    return {matrix, batch, order_.column_of(id(s)), static_cast<int>(d[matrix].rows), !d.skips(matrix)};
  }

  /// Calls point(s, system), which points the tiles at it.
  template <class U, class Point>
  GABBRO_KERNEL void start(const Batch<U>& d, const Point& point) {
    own([&](int s) {
      const System one = system(d, s);
      n = max(n, one.n), point(s, one);
    });
    n = lanes.team_maximum(n);
    lanes.barrier();
  }

  template <class U>
  GABBRO_KERNEL static void point_at_column(Tile<U>& tile, int s, const Batch<U>& b, const System& one) {
    const auto sides = one.n > 0 ? b[one.batch] : Matrix<U>();
    tile.point(s, sides.from(0, one.column), one.column < sides.cols ? one.n : 0);
  }

  template <class F>
  GABBRO_KERNEL void own(const F& f) const {
    lanes.each(0, systems, f);
  }

  /// Calls f(first row) for each tile.
  template <class F>
  GABBRO_KERNEL void tiles(bool is_backward, const F& f) const {
    const int count = ceil_div(n, tile_rows);
    GABBRO_KEEP_LOOP
    for (int turn = 0; turn < count; ++turn) f((is_backward ? count - 1 - turn : turn) * tile_rows);
  }

  /// Calls f(s, k) for each row of the tile, in order.
  template <bool IsBackward, class F>
  GABBRO_KERNEL void steps(int begin, const F& f) const {
    const int count = min(n - begin, int{tile_rows});
    if constexpr (backend::is_gpu) {
      if (lanes.rank >= systems) return;
      GABBRO_UNROLL_BY_4
      for (int turn = 0; turn < count; ++turn) f(lanes.rank, IsBackward ? count - 1 - turn : turn);
    } else {
      for (int turn = 0; turn < count; ++turn)
        own([&](int s) { f(s, IsBackward ? count - 1 - turn : turn); });
    }
  }

 private:
  const SystemOrder& order_;
  Index first_;
};

/// The first k with a zero pivot, counted from 1, so far.
template <class T>
GABBRO_KERNEL int first_zero(int info, const T& pivot, int k, int n) {
  return (info == 0) & (pivot == T(0)) & (k < n) ? k + 1 : info;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
