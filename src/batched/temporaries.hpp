// Batches in the workspace, and a launch over the elements of one.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Index batch_bytes(Index rows, Index cols, Index count) {
  return WorkspaceStack::footprint(rows * cols * count * static_cast<Index>(sizeof(T)));
}

/// Column-major matrices, one after the other.
template <class T>
Batch<T> take_batch(Workspace& workspace, Index rows, Index cols, Index count) {
  auto* const data = static_cast<T*>(workspace.take(batch_bytes<T>(rows, cols, count)));
  return {{data, rows, cols, 1, rows}, count, rows * cols};
}

/// The leading block of each matrix that has the sizes of `like`.
template <class U, class T>
Batch<T> sized_like(const Batch<U>& like, Batch<T> padded) {
  padded.varies = like.varies, padded.down.extents = like.down.extents,
  padded.across.extents = like.across.extents;
  return padded;
}

template <class F>
struct EachElement {
  Index count, rows, cols;
  bool is_interleaved;
  F f;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, count * rows * cols, [&](Index e) {
      const Index b = is_interleaved ? e % count : e / (rows * cols),
                  place = is_interleaved ? e / count : e - b * rows * cols;
      const Index j = place / rows;
      f(b, place - j * rows, j);
    });
  }
};

/// Queues f(b, i, j) for each element within the bounds of a batch.
template <class T, class F>
void for_each_element(const char* label, const Context& context, const Batch<T>& like, const F& f) {
  launch_plain(label, context, like.count * like.first.rows * like.first.cols,
               EachElement<F>{like.count, like.first.rows, like.first.cols, like.is_interleaved(), f});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
