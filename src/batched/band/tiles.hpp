// How a team streams several tridiagonal systems through scratch, a tile of rows at a time.
//
// All its lanes move each tile in the order of its memory, whether the systems are interleaved or not. Then
// each system's lane takes the steps. The host's one thread takes a step of all systems at once.
#pragma once

#include <batched/band/solvers.hpp>
#include <kernels/groups.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline constexpr int tile_rows = 32;

/// Where a team is: this thread's rank, and the rows of the tile that a step can reach.
struct TilePlace {
  int rank, begin, rows;
};

/// A tile of one vector of each system, and the two rows after it, which the last steps reach. It holds zeros
/// beyond a vector's end.
template <class T, int Systems>
class VectorTile {
 public:
  GABBRO_KERNEL T& operator()(int s, int k) {
    return values_[backend::is_gpu ? s * pitch + k : k * Systems + s];
  }

  /// The vectors must all have the same stride.
  template <class U>
  GABBRO_KERNEL void point(int s, const Matrix<U>& column, int length) {
    lines_[s] = {const_cast<T*>(column.data), length};
    if (s == 0) stride_ = column.row_stride;
  }
  GABBRO_KERNEL void forget(int s) { lines_[s].length = 0; }

  /// Neighbouring lanes take neighbouring systems if `across`, and otherwise neighbouring rows.
  GABBRO_KERNEL void load(const TilePlace& at, bool across) { for_each(at, across, Load()); }
  GABBRO_KERNEL void store(const TilePlace& at, bool across) { for_each(at, across, Store()); }

  GABBRO_KERNEL void load_halo(int s, const TilePlace& at, int rows) { for_halo(s, at, rows, Load()); }
  GABBRO_KERNEL void store_halo(int s, const TilePlace& at, int rows) { for_halo(s, at, rows, Store()); }

  /// Puts ones beyond the end of a diagonal that is to be divided by.
  GABBRO_KERNEL void pad_with_ones(int s, const TilePlace& at) {
    for (int k = max(lines_[s].length - at.begin, 0); k < at.rows; ++k) (*this)(s, k) = 1;
  }

 private:
  static constexpr int pitch = tile_rows + 3;  // odd, so that the lanes are in different banks

  struct alignas(16) Line {
    T* data;
    int length;
  };
  struct Load {
    GABBRO_KERNEL void operator()(T* near, const T* far, bool exists) const {
      backend::copy_async<1>(near, far, exists);
    }
  };
  struct Store {
    GABBRO_KERNEL void operator()(const T* near, T* far, bool exists) const {
      const T value = *near;
      if (exists) *backend::as_global(far) = value;
    }
  };

  template <class F>
  GABBRO_KERNEL void for_each(const TilePlace& at, bool across, const F& f) {
    constexpr int lanes = SmallTuning::lanes;
    const Index stride = stride_;
    if constexpr (lanes == 1) {
      // All systems have the first rows, which need no test.
      T* far[Systems];
      int shared = at.rows, k = 0;
      for (int s = 0; s < Systems; ++s)
        far[s] = lines_[s].data, shared = min(shared, lines_[s].length - at.begin);
      for (; k < shared; ++k) {
        GABBRO_UNROLL
        for (int s = 0; s < Systems; ++s) f(&(*this)(s, k), far[s] + (at.begin + k) * stride, true);
      }
      for (; k < at.rows; ++k) {
        GABBRO_UNROLL
        for (int s = 0; s < Systems; ++s)
          f(&(*this)(s, k), far[s] + (at.begin + k) * stride, at.begin + k < lines_[s].length);
      }
    } else if (across) {
      constexpr int step = lanes / Systems;
      const int s = at.rank % Systems, first = at.rank / Systems, left = lines_[s].length - at.begin - first;
      T *const near = &(*this)(s, first), *far = lines_[s].data + (at.begin + first) * stride;
      GABBRO_UNROLL
      for (int k = 0; k < tile_rows; k += step, far += step * stride) f(near + k, far, k < left);
    } else {
      static_assert(lanes == 1 || lanes == tile_rows);
      constexpr int together = 8;
      const int k = at.begin + at.rank;
      GABBRO_UNROLL
      for (int first = 0; first < Systems; first += together) {
        Line lines[together];
        GABBRO_UNROLL
        for (int s = 0; s < together; ++s) lines[s] = lines_[first + s];
        GABBRO_UNROLL
        for (int s = 0; s < together; ++s)
          f(&(*this)(first + s, at.rank), lines[s].data + k * stride, k < lines[s].length);
      }
    }
  }

  template <class F>
  GABBRO_KERNEL void for_halo(int s, const TilePlace& at, int rows, const F& f) {
    for (int k = tile_rows; k < tile_rows + rows; ++k)
      f(&(*this)(s, k), lines_[s].data + (at.begin + k) * stride_, at.begin + k < lines_[s].length);
  }

  Line lines_[Systems];
  Index stride_;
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
  using Tile = VectorTile<U, systems>;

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
    const bool exists = !d.skips(matrix);
    const Index rows = d.varies ? d[matrix].rows : d.first.rows;
    return {matrix, batch, order_.column_of(id(s)), exists ? static_cast<int>(rows) : 0, exists};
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
    const auto sides = one.n == 0 ? b.first : b.varies ? b[one.batch] : b.uniform(one.batch);
    tile.point(s, sides.from(0, one.column), one.column < sides.cols ? one.n : 0);
  }

  template <class F>
  GABBRO_KERNEL void own(const F& f) const {
    lanes.each(0, systems, f);
  }

  /// Calls f(place) for each tile. A step reaches so many rows beyond its own.
  template <class F>
  GABBRO_KERNEL void tiles(bool is_backward, int reach, const F& f) const {
    const int count = ceil_div(n, tile_rows);
    GABBRO_KEEP_LOOP
    for (int turn = 0; turn < count; ++turn) {
      const int begin = (is_backward ? count - 1 - turn : turn) * tile_rows;
      f(TilePlace{lanes.rank, begin, min(n - begin + reach, int{tile_rows})});
    }
  }

  /// Calls f(s, k) for each row of the tile, in order.
  template <bool IsBackward, class F>
  GABBRO_KERNEL void steps(const TilePlace& at, const F& f) const {
    const int count = min(n - at.begin, int{tile_rows});
    if constexpr (backend::is_gpu) {
      if (lanes.rank >= systems) return;
      GABBRO_UNROLL_BY_4
      for (int turn = 0; turn < count; ++turn) f(lanes.rank, IsBackward ? count - 1 - turn : turn);
    } else {
      for (int turn = 0; turn < count; ++turn) {
        GABBRO_INDEPENDENT
        GABBRO_UNROLL_ON_GPU  // Unrolled first, it would not be vectorized.
        for (int s = 0; s < systems; ++s) f(s, IsBackward ? count - 1 - turn : turn);
      }
    }
  }

 private:
  const SystemOrder& order_;
  Index first_;
};

/// The first k with a zero pivot, counted from 1, so far.
template <class T>
GABBRO_KERNEL int first_zero(int info, const T& pivot, int k, int n) {
  return ((info == 0) & (pivot == T(0)) & (k < n)) ? k + 1 : info;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
