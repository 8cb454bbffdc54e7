// Patterns in compressed rows that the library keeps, and the work on them that needs no values. All of it
// waits for exec.
#pragma once

#include <sparse/formats/structure.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The places first <= k < end.
struct Span {
  Index first = 0, end = 0;

  GABBRO_KERNEL Index length() const { return end - first; }
};

/// Where j is among `count` rising columns, or if it is absent where the last one below it is, or 0.
GABBRO_KERNEL int position_of(const int* columns, int count, int j) {
  int low = 0;
  for (; count > 1; count -= count / 2) low += columns[low + count / 2] <= j ? count / 2 : 0;
  return low;
}

/// A pattern as a kernel sees it.
struct Rows {
  const Index* offsets = nullptr;
  const int* columns = nullptr;
  Index rows = 0, cols = 0, size = 0;

  GABBRO_KERNEL Span operator[](Index i) const { return {offsets[i], offsets[i + 1]}; }

  /// The place of entry (i, j), or -1. The row must be in order of column.
  GABBRO_KERNEL Index find(Index i, int j) const {
    const Span row = (*this)[i];
    const Index k = row.first + position_of(columns + row.first, static_cast<int>(row.length()), j);
    return k < row.end && columns[k] == j ? k : -1;
  }

  double mean_length() const { return static_cast<double>(size) / static_cast<double>(max<Index>(rows, 1)); }

  template <class T>
  Sparse<T> with(T* values) const {
    return {{Format::Csr, rows, cols, size, 1, Indices::at(offsets), Indices::at(columns)}, values};
  }
};

/// Rows that own their memory. Each is in order of column, without repeats. Copies share the arrays.
struct Compressed : Rows {
  Array<Index> held_offsets;
  Array<int> held_columns;

  Compressed() = default;
  Compressed(const Array<Index>& starts, const Array<int>& indices, Index width)
      : Rows{starts.data(), indices.data(), size_of(starts) - 1, width, size_of(indices)},
        held_offsets(starts),
        held_columns(indices) {}

  Rows view() const { return *this; }  // NOLINT(cppcoreguidelines-slicing)
};

/// `rows` rows of `length` entries, whose columns count up from 0 and start again after `cols`.
Compressed regular_pattern(const Context& context, Index rows, Index length, Index cols);

/// Puts each row in order of column. It must have no repeats.
void sort_rows(const Context& context, const Compressed& a);

/// A row must have no repeats. Negative columns are left out.
Compressed transposed_pattern(const Context& context, const Rows& a);

/// That of A B. The rows of A and B may be in any order and have repeats, and a negative column of A is left
/// out.
Compressed product_pattern(const Context& context, const Rows& a, const Rows& b);

}  // namespace gabbro::detail::GABBRO_BACKEND
