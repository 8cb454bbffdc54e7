// What the reader and the writer of Matrix Market files share.
#pragma once

#include <array>
#include <gabbro/sparse/types.hpp>

namespace gabbro::detail::market {

using Header = sparse::MarketHeader;
using Field = Header::Field;

// In the order of the enumerators.
inline constexpr std::array format_names{"coordinate", "array"};
inline constexpr std::array field_names{"real", "integer", "complex", "pattern"};
inline constexpr std::array symmetry_names{"general", "symmetric", "skew-symmetric", "hermitian"};

inline const char* name_of(Header::Format format) { return format_names[static_cast<int>(format)]; }
inline const char* name_of(Field field) { return field_names[static_cast<int>(field)]; }
inline const char* name_of(Header::Symmetry symmetry) { return symmetry_names[static_cast<int>(symmetry)]; }

/// One entry. That of a real matrix has no imaginary part.
template <class R>
struct Value {
  R real, imag;

  /// What a symmetry puts across the diagonal.
  Value mirrored(Header::Symmetry symmetry) const {
    if (symmetry == Header::Symmetry::Symmetric) return *this;
    return {symmetry == Header::Symmetry::SkewSymmetric ? -real : real, -imag};
  }
  bool is_zero() const { return real == 0 && imag == 0; }
};

/// A matrix on the host, as coordinates counted from 0, or without those as whole columns.
template <class R>
struct Entries {
  bool is_complex, is_dense;
  std::vector<Index> rows{}, cols{};
  std::vector<R> parts{};  ///< two to an entry, if it is complex

  Index size() const { return static_cast<Index>(parts.size()) / (is_complex ? 2 : 1); }
  Value<R> operator[](Index k) const {
    return is_complex ? Value<R>{parts[2 * k], parts[2 * k + 1]} : Value<R>{parts[k], 0};
  }
};

/// Why a header makes no sense, or nothing.
inline std::string fault_of(const Header& header) {
  const bool is_pattern = header.field == Field::Pattern;
  if (is_pattern && header.format == Header::Format::Array) return "an array cannot be a pattern";
  if (is_pattern && header.symmetry == Header::Symmetry::SkewSymmetric)
    return "a pattern cannot be skew-symmetric";
  if (header.symmetry == Header::Symmetry::General || header.rows == header.cols) return "";
  return "the matrix is " + std::to_string(header.rows) + " x " + std::to_string(header.cols) + ", but a " +
         name_of(header.symmetry) + " one must be square";
}

/// The first row that an array has of column j.
inline Index first_row(Header::Symmetry symmetry, Index j) {
  return symmetry == Header::Symmetry::General ? 0 : symmetry == Header::Symmetry::SkewSymmetric ? j + 1 : j;
}

/// How many entries an array has. rows x cols must not overflow.
inline Index array_size(const Header& header) {
  if (header.symmetry == Header::Symmetry::General) return header.rows * header.cols;
  return header.rows * (header.rows + (header.symmetry == Header::Symmetry::SkewSymmetric ? -1 : 1)) / 2;
}

}  // namespace gabbro::detail::market
