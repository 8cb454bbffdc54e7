// The left-looking order in which a factorization goes through a matrix that need not fit on a device.
//
// A slab is as many columns as a device has memory for. It is loaded, updated by the earlier columns as they
// stream past it in panels, factored and stored. Devices take slabs in turn, and meet only in the host's
// matrix.
#pragma once

#include <distributed/offload/job.hpp>
#include <optional>

namespace gabbro::detail::GABBRO_BACKEND {

/// Two buffers for panels: one is filled while the other is used.
class PanelBuffers {
 public:
  PanelBuffers() = default;
  PanelBuffers(Arena& arena, Index bytes) : buffers_{arena.split(bytes), arena.split(bytes)} {}

  template <class T>
  Matrix<const T> bring(DeviceContext& device, const Matrix<const T>& panel) {
    const auto copy = Arena(buffers_[turn_++ % 2]).matrix_like(panel);
    device.upload(panel, copy);
    return copy.as_input();
  }

 private:
  std::array<Arena, 2> buffers_;
  Index turn_ = 0;
};

/// How many columns, of at most `limit`, fit in some bytes. It is a multiple of 4.
template <class T>
Index columns_in(Index bytes, Index rows, Index limit) {
  const Index count =
      min(bytes / Arena::alignment * Arena::alignment / (round_up(rows, 4) * Index{sizeof(T)}),
          round_up(limit, 4));
  return count >= limit ? count / 4 * 4 : count >= 256 ? count / 128 * 128 : count / 4 * 4;  // whole tiles
}

/// Cholesky's slabs start at the diagonal. Those of LU have pivots beside them, and those of QR a tau.
enum class Method { Cholesky, Lu, Qr };

template <class T>
class Slabs {
 public:
  /// What a DeviceContext keeps from one slab to the next.
  struct DeviceSlot {
    DeviceContext& device;
    int* info;
    Matrix<int> pivots;
    Matrix<T> tau;
    PanelBuffers panels;
    Arena rest;
  };
  struct Slab {
    DeviceSlot& slot;
    Index first, last;
    Matrix<T> host, copy;  ///< its columns; of a triangle, from the diagonal down
    Index loaded = 0;
  };

  /// `spare_bytes` are wanted beside A, if that fits as one slab.
  Slabs(Job& job, const Matrix<T>& a, Method method, Index spare_bytes)
      : job_(job), a_(a), is_triangle_(method == Method::Cholesky), width_(job.panel_width) {
    if (a.empty()) return;
    const Index whole = Arena::bytes_for<T>(a.rows, a.cols), steps = min(a.rows, a.cols);
    const Index pivots = method == Method::Lu ? steps : 0, factors = method == Method::Qr ? steps : 0;
    const Index small =
        Arena::bytes_for<int>(pivots, 1) + Arena::bytes_for<T>(factors, 1) + Arena::bytes_for<int>(1, 1);
    // Slabs wait for each other's results, so a device needs a few of them to be kept busy.
    const auto devices = static_cast<int>(job.schedule.devices.size());
    const Index widest = devices <= 1 ? a.cols : min(max(ceil_div(a.cols, 4 * devices), width_), a.cols);
    const Index wanted = devices <= 1
                             ? whole + spare_bytes
                             : Arena::bytes_for<T>(a.rows, widest) + 2 * Arena::bytes_for<T>(a.rows, width_);
    auto sites = job.reserve(small + wanted, small + 3 * Arena::bytes_for<T>(a.rows, 4));
    if (sites.empty()) return;

    const Index bytes = sites[0].arena.left() - small;
    const bool is_whole = widest == a.cols && bytes >= whole;
    depth_ =
        is_whole
            ? 0
            : max<Index>(
                  columns_in<T>(devices > 1 && bytes == wanted ? bytes / 3 : bytes / 16, a.rows, width_), 4);
    for (auto& [device, arena] : sites) {
      int* const info = take_info(device, arena);
      const auto pivot_buffer = arena.template matrix<int>(pivots, 1);
      const auto tau_buffer = arena.template matrix<T>(factors, 1);
      const PanelBuffers panels(arena, Arena::bytes_for<T>(a.rows, depth_));
      slots_.push_back({device, info, pivot_buffer, tau_buffer, panels, arena});
    }
    for (Index first = 0; first < a.cols; first = slabs_.back().last) {
      DeviceSlot& slot = slots_[slabs_.size() % slots_.size()];
      Arena arena = slot.rest;
      const auto rest = a.from(is_triangle_ ? first : 0, first);
      const auto host =
          rest.first_cols(min(rest.cols, columns_in<T>(arena.left(), rest.rows, min(widest, rest.cols))));
      slabs_.push_back({slot, first, first + host.cols, host, arena.matrix_like(host)});
      if (is_whole && arena.left() >= spare_bytes) spare_ = arena;
    }
  }

  const std::deque<Slab>& all() const { return slabs_; }
  const std::deque<DeviceSlot>& slots() const { return slots_; }

  /// Uploads those of a slab's first `count` columns that have not been.
  void load(Slab& slab, Index count) const {
    for (; slab.loaded < min(count, slab.host.cols); slab.loaded += width_) {
      const Index top = is_triangle_ ? slab.loaded : 0;
      slab.slot.device.upload(slab.host.block(top, slab.loaded, a_.rows, width_),
                              slab.copy.block(top, slab.loaded, a_.rows, width_));
    }
  }

  /// Calls factor(slab) on each, and before it update(slab, earlier slab, k, next) on the panels of columns
  /// from k to next. The slabs that are on the devices together take turns, so that all have work queued.
  template <class Update, class Factor>
  void sweep(const Update& update, const Factor& factor) {
    for (std::size_t begin = 0; begin < slabs_.size(); begin += slots_.size()) {
      const std::size_t end = min(begin + slots_.size(), slabs_.size());
      for (std::size_t s = 0; s < end; ++s) {
        const Slab& source = slabs_[s];
        if (s >= begin) factor(slabs_[s]);
        for (Index k = source.first; s + 1 < end && k < min(source.last, a_.rows); k += depth_) {
          for (std::size_t t = max(begin, s + 1); t < end; ++t) {
            load(slabs_[t], a_.cols);
            update(slabs_[t], source, k, min(k + depth_, min(source.last, a_.rows)));
          }
        }
      }
    }
  }

  /// After the sweep: calls solve(a Context, slab, a copy of B) and stores that, if the factors are whole on
  /// a device with memory to spare. Returns whether B is done. It waits.
  template <class Solve>
  bool solve_beside_factors(const Matrix<T>& b, const Solve& solve) {
    if (b.empty() || !spare_) return b.empty();
    DeviceContext& device = slabs_[0].slot.device;
    const auto x = spare_->matrix_like(b);
    device.upload(b, x);
    device.compute({writes(x)}, [&](const Context& context) { solve(context, slabs_[0], x); });
    device.download(x, b);
    job_.schedule.finish();
    return job_.is_sound();
  }

 private:
  Job& job_;
  std::optional<Arena> spare_;
  Matrix<T> a_;
  bool is_triangle_;
  Index width_, depth_ = 0;
  std::deque<DeviceSlot> slots_;
  std::deque<Slab> slabs_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
