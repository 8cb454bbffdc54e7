// Copies of a batch in the workspace.
#pragma once

#include <array>
#include <batched/algorithms.hpp>
#include <core/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Copies the elements with i - j >= lowest.
template <class T>
void copy(const Exec& exec, const Batch<const T>& from, const Batch<T>& to, int lowest = whole_matrix);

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

/// Calls f(first matrix, operands) on the whole batch, or on parts of it with packed copies of the
/// interleaved operands. A team that works on one interleaved matrix would use only a fraction of each cache
/// line that it moves.
template <class T, std::size_t Count, class F>
void with_packed(const Exec& exec, const Use<T> (&uses)[Count], const F& f) {
  const auto size = [](const Use<T>& use) {  // in whole 16 bytes, whatever the count
    return use.batch.is_interleaved() ? round_up(use.batch.first.rows * use.batch.first.cols, 4) : 0;
  };
  Index bytes = 0;
  for (const auto& use : uses) bytes += size(use) * static_cast<Index>(sizeof(T));
  const Index count = uses[0].batch.count;
  const Index at_once = bytes == 0 ? 0 : least(count, room_for_copies / bytes / 8 * 8);
  std::array<Batch<T>, Count> operands;
  for (std::size_t e = 0; e < Count; ++e) operands[e] = uses[e].batch;
  if (at_once == 0) return f(0, operands);

  Workspace workspace(exec);
  T* const room = static_cast<T*>(workspace.space(at_once * bytes));
  for (Index first = 0; first < count; first += at_once) {
    T* data = room;
    for (std::size_t e = 0; e < Count; data += at_once * size(uses[e++])) {
      const auto part = operands[e] = uses[e].batch.slice(first, at_once);
      if (size(uses[e]) == 0) continue;
      operands[e] = packed_like(part, data);
      if (uses[e].is_read) copy(exec, part.as_input(), operands[e], uses[e].lowest);
    }
    f(first, operands);
    for (std::size_t e = 0; e < Count; ++e) {
      if (size(uses[e]) != 0 && uses[e].is_written)
        copy(exec, operands[e].as_input(), uses[e].batch.slice(first, at_once), uses[e].lowest);
    }
  }
}

}  // namespace gabbro::detail::GABBRO_BACKEND
