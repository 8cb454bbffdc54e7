// The check that no output of a call shares an element with another of its arguments.
#pragma once

#include <cstdint>
#include <gabbro/detail/source.hpp>
#include <initializer_list>

namespace gabbro::detail {

/// The elements of an argument that a routine touches. They are written unless their type is const.
struct Footprint {
  struct Axis {
    Index extent, stride;  ///< The stride is in bytes.
  };

  const char* name;
  bool is_written;
  Index address, element_size;
  Axis rows, cols, matrices;
  Band band;

  /// A band of each of `count` matrices that are `stride` elements apart.
  template <class T>
  Footprint(const char* argument_name, const Matrix<T>& a, Band part = Band(), Index count = 1,
            Index stride = 0)
      : name(argument_name),
        is_written(!std::is_const_v<T>),
        address(static_cast<Index>(reinterpret_cast<std::uintptr_t>(a.data))),
        element_size(
            static_cast<Index>(sizeof(T))),  // NOLINT(bugprone-sizeof-expression): T may be a pointer
        rows{a.rows, a.row_stride * element_size},
        cols{a.cols, a.col_stride * element_size},
        matrices{count, stride * element_size},
        band(part) {}

  template <class T>
  Footprint(const char* argument_name, const Matrix<T>& a, Uplo uplo, Diag diag = Diag::NonUnit)
      : Footprint(argument_name, a, Band::of(uplo, diag)) {}

  /// One number, or none if the pointer is null.
  template <class T>
  Footprint(const char* argument_name, T* number)
      : Footprint(argument_name, Matrix<T>{number, number != nullptr ? 1 : 0, 1, 1, 1}) {}
};

/// Whether some byte belongs to both. This is exact for any strides.
bool overlap(const Footprint& a, const Footprint& b);

/// Whether each element (i, j) of one matrix is also element (i, j) of the other.
bool coincide(const Footprint& a, const Footprint& b);

/// Throws if an argument that is written overlaps any other.
void check_overlap(const char* routine, std::initializer_list<Footprint> arguments);

/// The same for a routine that makes B(i, j) from A(i, j) alone, so that B may also be A itself.
void check_elementwise(const char* routine, const Footprint& a, const Footprint& b);

}  // namespace gabbro::detail
