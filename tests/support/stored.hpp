// Test matrices in an execution space's memory, in many layouts, with poison between their entries.
#pragma once

#include <array>

#include "dense.hpp"

namespace gabbro::test {

enum class Storage {
  ColumnMajor,  ///< packed, in a buffer of exactly its size
  RowMajor,     ///< likewise
  OddColumns,   ///< column-major with an odd leading dimension, one element into its buffer
  Scattered,    ///< row-major with no unit stride
  Interleaved,  ///< the batch index runs fastest, as in a GPU's default View
};
inline constexpr std::array matrix_storages{Storage::ColumnMajor, Storage::RowMajor, Storage::OddColumns,
                                            Storage::Scattered};
inline constexpr std::array batch_storages{Storage::ColumnMajor, Storage::RowMajor, Storage::OddColumns,
                                           Storage::Scattered, Storage::Interleaved};

/// Goes through all pairs of layouts as `turn` counts up.
inline Storage storage_at(int turn, int operand = 0) { return matrix_storages[(turn >> 2 * operand) % 4]; }

/// Any layout.
struct Placement {
  bool by_columns;
  Index step;     ///< between neighbours in a column, or else in a row
  Index padding;  ///< after each of those
  Index offset;   ///< into its buffer
  bool is_interleaved;
};

template <class Exec, class T>
class Stored {
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space>;

 public:
  explicit Stored(const Dense<T>& matrix, Storage storage = Storage::ColumnMajor)
      : Stored(std::vector<Dense<T>>{matrix}, storage) {}

  Stored(const std::vector<Dense<T>>& matrices, Storage storage) : shape_(arrange(matrices, storage)) {
    store(matrices, storage == Storage::OddColumns ? 1 : 0);
  }
  Stored(const std::vector<Dense<T>>& matrices, const Placement& placement)
      : shape_(arrange(matrices, placement)) {
    store(matrices, placement.offset);
  }

  const detail::Batch<T>& shape() const { return shape_; }

  View<T***> views() const {
    const auto& a = shape_.first;
    return View<T***>(a.data, Kokkos::LayoutStride(shape_.count, shape_.stride, a.rows, a.row_stride, a.cols,
                                                   a.col_stride));
  }
  View<T**> view(Index b = 0) const { return view_of(shape_[b]); }
  static View<T**> view_of(const detail::Matrix<T>& a) {
    return View<T**>(a.data, Kokkos::LayoutStride(a.rows, a.row_stride, a.cols, a.col_stride));
  }
  /// The first column.
  View<T*> vector() const {
    return View<T*>(shape_.first.data, Kokkos::LayoutStride(shape_.first.rows, shape_.first.row_stride));
  }

  /// Waits for all work, and fails the test if anything between the entries has changed.
  std::vector<Dense<T>> fetch_all() const {
    std::vector<T> host(buffer_.size());
    Kokkos::fence();
    Kokkos::deep_copy(HostBuffer(host.data(), host.size()), buffer_);
    auto on_host = shape_;
    on_host.first.data = host.data() + (shape_.first.data - buffer_.data());
    std::vector<Dense<T>> matrices(
        shape_.count, Dense<T>(static_cast<int>(shape_.first.rows), static_cast<int>(shape_.first.cols)));
    for_each_entry(
        [&](Index b, int i, int j) { matrices[b](i, j) = std::exchange(on_host[b](i, j), poison<T>()); });
    EXPECT_TRUE(std::all_of(host.begin(), host.end(), [](const T& x) { return same_bits(x, poison<T>()); }))
        << "the padding was written";
    return matrices;
  }
  Dense<T> fetch() const { return fetch_all().front(); }

 private:
  using Buffer = Kokkos::View<T*, typename Exec::memory_space>;
  using HostBuffer = Kokkos::View<T*, Kokkos::HostSpace>;

  static detail::Batch<T> arrange(const std::vector<Dense<T>>& matrices, Storage storage) {
    const auto count = static_cast<Index>(matrices.size());
    const Index m = matrices.front().rows;
    const Index n = matrices.front().cols;
    const Index ld = (m + 1) | 1;
    switch (storage) {
      case Storage::ColumnMajor:
        return {{nullptr, m, n, 1, m}, count, m * n};
      case Storage::RowMajor:
        return {{nullptr, m, n, n, 1}, count, m * n};
      case Storage::OddColumns:
        return {{nullptr, m, n, 1, ld}, count, ld * n + 3};
      case Storage::Scattered:
        return {{nullptr, m, n, 2 * n + 1, 2}, count, m * (2 * n + 1)};
      default:
        return {{nullptr, m, n, count, count * m}, count, 1};
    }
  }

  static detail::Batch<T> arrange(const std::vector<Dense<T>>& matrices, const Placement& placement) {
    const auto count = static_cast<Index>(matrices.size());
    const Index m = matrices.front().rows, n = matrices.front().cols;
    const Index step = placement.step * (placement.is_interleaved ? count : 1);
    const Index ld = step * (placement.by_columns ? m : n) + placement.padding;
    return {{nullptr, m, n, placement.by_columns ? step : ld, placement.by_columns ? ld : step},
            count,
            placement.is_interleaved ? 1 : ld * (placement.by_columns ? n : m) + placement.offset};
  }

  void store(const std::vector<Dense<T>>& matrices, Index offset) {
    const auto& a = shape_.first;
    const Index last =
        (shape_.count - 1) * shape_.stride + (a.rows - 1) * a.row_stride + (a.cols - 1) * a.col_stride;
    std::vector<T> host(offset + (a.empty() ? 0 : last + 1), poison<T>());
    shape_.first.data = host.data() + offset;
    for_each_entry([&](Index b, int i, int j) { shape_[b](i, j) = matrices[b](i, j); });
    buffer_ = Buffer(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("stored")), host.size());
    Kokkos::deep_copy(buffer_, HostBuffer(host.data(), host.size()));
    shape_.first.data = buffer_.data() + offset;
  }

  template <class F>
  void for_each_entry(const F& f) const {
    for (Index b = 0; b < shape_.count; ++b) {
      for (int j = 0; j < shape_.first.cols; ++j) {
        for (int i = 0; i < shape_.first.rows; ++i) f(b, i, j);
      }
    }
  }

  detail::Batch<T> shape_;
  Buffer buffer_;
};

/// Infos that start out wrong, so that a test sees whether they were written.
template <class Exec>
class Infos {
 public:
  explicit Infos(std::size_t count = 1) : values_("infos", count) { Kokkos::deep_copy(values_, -77); }

  const auto& all() const { return values_; }
  auto one(int b = 0) const { return Kokkos::subview(values_, b); }

  std::vector<int> fetch() const {
    std::vector<int> host(values_.size());
    Kokkos::fence();
    Kokkos::deep_copy(Kokkos::View<int*, Kokkos::HostSpace>(host.data(), host.size()), values_);
    return host;
  }

 private:
  Kokkos::View<int*, typename Exec::memory_space> values_;
};

}  // namespace gabbro::test
