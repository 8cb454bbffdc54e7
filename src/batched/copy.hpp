// Copies of a batch in the workspace.
#pragma once

#include <array>
#include <batched/algorithms.hpp>
#include <runtime/look_ahead.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Copies the elements with i - j >= lowest. A copy that `leaves_room` has so few teams that another kernel
/// can run beside it.
template <class T>
void copy(const Context& context, const Batch<const T>& from, const Batch<T>& to, int lowest = whole_matrix,
          bool leaves_room = false);

/// Column-major matrices at `data`, of the same sizes as those of `like`.
template <class T>
Batch<T> packed_like(const Batch<T>& like, T* data) {
  Batch<T> packed = like;
  packed.first.data = data, packed.first.row_stride = 1, packed.first.col_stride = like.first.rows;
  packed.stride = like.first.rows * like.first.cols, packed.pointers = nullptr, packed.offset = 0;
  packed.down.strides = packed.across.strides = {};
  return packed;
}

/// An operand, and what a routine does with it.
template <class T>
struct Use {
  Batch<T> batch;
  bool is_read, is_written;
  int lowest = whole_matrix;

  static Use in_out(const Batch<T>& x, int lowest = whole_matrix) { return {x, true, true, lowest}; }
  static Use input(const Batch<const T>& x, int lowest = whole_matrix) {
    const auto& [data, rows, cols, row_stride, col_stride, conjugated] = x.first;
    const Matrix<T> first{const_cast<T*>(data), rows, cols, row_stride, col_stride, conjugated};
    return {{first, x.count, x.stride, const_cast<T* const*>(x.pointers), x.offset, x.varies, x.down,
             x.across, x.infos, x.tolerated},
            true,
            false,
            lowest};
  }
};

/// Packed copies of the interleaved ones among some operands, for a part of the batch at a time. A team that
/// works on one interleaved matrix would use only a fraction of each cache line that it moves.
///
/// On a GPU the parts take two buffers in turn, and one is emptied and filled while the other is worked on.
template <class T, std::size_t Count>
class Packing {
 public:
  explicit Packing(const std::array<Use<T>, Count>& uses) : uses_(uses), count_(uses[0].batch.count) {
    for (const auto& use : uses) bytes_each_ += size(use) * static_cast<Index>(sizeof(T));
    if (bytes_each_ > 0) at_once_ = min(count_, max_copy_bytes / bytes_each_ / 8 * 8);
  }

  /// The most matrices that `run` passes at a time.
  Index part() const { return at_once_ > 0 ? at_once_ : count_; }
  Index workspace() const {
    return at_once_ > 0 ? WorkspaceStack::footprint((overlaps() ? 2 : 1) * at_once_ * bytes_each_) : 0;
  }

  /// Calls f(first matrix, operands) on each part.
  template <class F>
  void run(const Context& context, const F& f) const {
    if (at_once_ == 0) return f(0, operands(nullptr, 0));
    Workspace frame(context);
    T* const buffer = static_cast<T*>(frame.take(workspace()));
    const auto work = [&](Index first) { f(first, operands(buffer, first)); };
    if (!overlaps()) {
      for (Index first = 0; first < count_; first += at_once_)
        pack(context, buffer, first), work(first), unpack(context, buffer, first);
      return;
    }
    const LookAhead look_ahead(frame, 0);
    pack(context, buffer, 0);
    for (Index first = 0; first < count_; first += at_once_) {
      look_ahead.fork(
          [&](const Context& beside) {
            if (first > 0) unpack(beside, buffer, first - at_once_, true);
            if (first + at_once_ < count_) pack(beside, buffer, first + at_once_, true);
          },
          [&] { work(first); });
    }
    unpack(context, buffer, (count_ - 1) / at_once_ * at_once_);
  }

 private:
  bool overlaps() const { return backend::is_gpu && count_ > at_once_; }

  /// Of the part that starts with matrix `first`.
  std::array<Batch<T>, Count> operands(T* buffer, Index first) const {
    std::array<Batch<T>, Count> result;
    Index offset = at_once_ > 0 && overlaps() ? first % (2 * at_once_) * bytes_each_ / Index{sizeof(T)} : 0;
    for (std::size_t e = 0; e < Count; offset += at_once_ * size(uses_[e++])) {
      result[e] = uses_[e].batch.slice(first, part());
      if (at_once_ > 0 && size(uses_[e]) > 0) result[e] = packed_like(result[e], buffer + offset);
    }
    return result;
  }

  void pack(const Context& context, T* buffer, Index first, bool leaves_room = false) const {
    const auto packed = operands(buffer, first);
    for (std::size_t e = 0; e < Count; ++e) {
      if (size(uses_[e]) > 0 && uses_[e].is_read)
        copy(context, uses_[e].batch.slice(first, at_once_).as_input(), packed[e], uses_[e].lowest,
             leaves_room);
    }
  }

  void unpack(const Context& context, T* buffer, Index first, bool leaves_room = false) const {
    const auto packed = operands(buffer, first);
    for (std::size_t e = 0; e < Count; ++e) {
      if (size(uses_[e]) > 0 && uses_[e].is_written)
        copy(context, packed[e].as_input(), uses_[e].batch.slice(first, at_once_), uses_[e].lowest,
             leaves_room);
    }
  }

  /// In whole 16 bytes, whatever the count.
  static Index size(const Use<T>& use) {
    return use.batch.is_interleaved() ? round_up(use.batch.first.rows * use.batch.first.cols, 4) : 0;
  }

  std::array<Use<T>, Count> uses_;
  Index count_, bytes_each_ = 0, at_once_ = 0;
};

template <class T, class... Others>
auto packing_of(const Use<T>& first, const Others&... others) {
  return Packing<T, 1 + sizeof...(Others)>({first, others...});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
