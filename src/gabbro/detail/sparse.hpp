// The descriptor to which every sparse format is reduced before it reaches a kernel.
#pragma once

#include <functional>
#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail {

/// Integers of 32 or of 64 bits. Only a kernel asks which, so index types do not multiply instantiations.
struct Indices {
  void* data = nullptr;
  bool is_wide = false;

  template <class Int>
  static Indices at(const Int* first) {
    static_assert(sizeof(Int) == 4 || sizeof(Int) == 8,
                  "gabbro::sparse: ordinals and offsets must have 32 or 64 bits");
    return {const_cast<Int*>(first), sizeof(Int) == 8};
  }

  KOKKOS_FORCEINLINE_FUNCTION Index operator[](Index k) const {
    return is_wide ? static_cast<Index*>(data)[k] : static_cast<int*>(data)[k];
  }
  KOKKOS_FORCEINLINE_FUNCTION void set(Index k, Index value) const {
    if (is_wide) {
      static_cast<Index*>(data)[k] = value;
    } else {
      static_cast<int*>(data)[k] = static_cast<int>(value);
    }
  }
  std::size_t width() const { return is_wide ? 8 : 4; }
};

enum class Format { Csr, Coo, Ell, SlicedEll };

/// Where the entries lie. All formats but COO are slices of `height` rows, each stored column by column: CSR
/// has a row to a slice, and ELL all rows in one. A negative column is padding.
struct Pattern {
  Format format = Format::Csr;
  Index rows = 0, cols = 0;
  Index size = 0;  ///< of the arrays of columns and values
  Index height = 1;
  Indices offsets{};  ///< of each slice; in COO, the row of each entry; in ELL, none
  Indices columns{};

  /// Its entries are first, first + height and so on, below end.
  struct Row {
    Index first, end;
  };
  KOKKOS_FORCEINLINE_FUNCTION Row row(Index i) const {
    if (format == Format::Csr) return {offsets[i], offsets[i + 1]};
    if (format == Format::Ell) return {i, size};
    const Index slice = i / height;
    return {offsets[slice] + (i - slice * height), offsets[slice + 1]};
  }

  /// Calls f(place, column) for each entry of a row.
  template <class F>
  KOKKOS_FORCEINLINE_FUNCTION void for_row(Index i, const F& f) const {
    const Row own = row(i);
    for (Index k = own.first; k < own.end; k += height) {
      if (columns[k] >= 0) f(k, columns[k]);
    }
  }

  Index slices() const { return (rows + height - 1) / height; }
  /// The length of that array.
  Index offset_count() const {
    return format == Format::Coo ? size : format == Format::Ell || rows == 0 ? 0 : slices() + 1;
  }
};

template <class T>
struct Sparse : Pattern {
  T* values = nullptr;

  Sparse<const T> as_input() const { return {*this, values}; }
};

/// A result whose size is only known once the routine has counted.
template <class T>
struct Wanted {
  Format format;
  Index height;  ///< of a sliced one
  std::function<Sparse<T>(Index rows, Index cols, Index size)> allocate;
  Index max_extent = std::numeric_limits<Index>::max();  ///< that its indices can count
};

}  // namespace gabbro::detail
