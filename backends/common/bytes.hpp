// A matrix without its scalar type, which is all that moving it and ordering the moves need.
#pragma once

#include <cstdint>
#include <gabbro/detail/matrix.hpp>

namespace gabbro::detail {

struct Bytes : Matrix<char> {  ///< The strides count bytes.
  Index element = 1;

  Bytes() : Matrix<char>{} {}
  Bytes(const Matrix<char>& matrix, Index element_bytes) : Matrix<char>(matrix), element(element_bytes) {}
  template <class T>
  explicit Bytes(const Matrix<T>& a)
      : Bytes({static_cast<char*>(const_cast<void*>(static_cast<const void*>(a.data))), a.rows, a.cols,
               a.row_stride * Index{sizeof(T)}, a.col_stride * Index{sizeof(T)}},
              sizeof(T)) {}

  static Bytes run(char* start, Index count) { return {{start, count, 1, 1, count}, 1}; }

  Index size() const { return rows * cols * element; }
  Index column_bytes() const { return rows * element; }
  bool has_dense_columns() const {
    return (row_stride == element || rows == 1) && (cols == 1 || col_stride >= column_bytes());
  }
  bool is_dense() const { return has_dense_columns() && (cols == 1 || col_stride == column_bytes()); }
};

/// The reading or writing of the memory that a matrix lies in: `width` bytes of every `pitch`, from `begin`
/// to `end`.
class Access {
 public:
  Access() = default;
  Access(const Bytes& a, bool is_written);

  /// Whether the order of the two accesses matters. Exact for blocks of one matrix, and otherwise cautious.
  bool conflicts_with(const Access& other) const;

 private:
  std::uintptr_t begin_ = 0, end_ = 0, width_ = 0, pitch_ = 0;
  bool is_written_ = false;
};

/// A copy by the host's cores, of the elements with lowest <= i - j <= highest.
struct HostCopy {
  Bytes from, to;
  Index lowest = 0, highest = 0;

  void operator()() const noexcept;
};

}  // namespace gabbro::detail
