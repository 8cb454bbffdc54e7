// Gabbro's routines on stacks of matrices, for any scalar and place. Neither Kokkos nor Python shows here.
#pragma once

#include <array>
#include <cstdint>
#include <gabbro/types.hpp>
#include <optional>

namespace gabbro::python {

enum class Scalar { Float, Double, ComplexFloat, ComplexDouble, Int32, Int64 };

inline bool is_complex(Scalar x) { return x == Scalar::ComplexFloat || x == Scalar::ComplexDouble; }
inline Scalar real_of(Scalar x) {
  return x == Scalar::ComplexFloat ? Scalar::Float : x == Scalar::ComplexDouble ? Scalar::Double : x;
}
inline const char* name_of(Scalar x) {
  return std::array{"float32", "float64", "complex64", "complex128", "int32", "int64"}[static_cast<int>(x)];
}
inline Index size_of(Scalar x) { return std::array{4, 8, 8, 16, 4, 8}[static_cast<int>(x)]; }

/// `count` matrices, with strides in elements. A vector is one column.
struct Stack {
  void* data = nullptr;
  Index count = 0, rows = 0, cols = 0;
  Index stride = 0, row_stride = 0, col_stride = 0;

  bool empty() const { return count == 0 || rows == 0 || cols == 0; }
  Stack transposed() const { return {data, count, cols, rows, stride, col_stride, row_stride}; }
  Stack leading(Index height, Index width) const {
    return {data, count, height, width, stride, row_stride, col_stride};
  }
  Stack from_row(Index i, Scalar scalar) const {
    return {static_cast<char*>(data) + i * row_stride * size_of(scalar),
            count,
            rows - i,
            cols,
            stride,
            row_stride,
            col_stride};
  }
  /// A single matrix, for each of so many others.
  Stack repeated(Index times) const {
    return count == times ? *this : Stack{data, times, rows, cols, 0, row_stride, col_stride};
  }
};

/// The largest order at which a matrix is one thread's work.
inline constexpr Index tiny = 4;

struct Failure {
  Index matrix;
  int info;
};

/// Each is queued, and has the arguments of the routine of its name. `infos` has an entry for each matrix.
class Operations {
 public:
  virtual ~Operations() = default;

  /// With a triangle, the rest of B becomes zero. B may be A itself.
  virtual void copy(const Stack& a, const Stack& b, Uplo part = Uplo::General) const = 0;
  /// Zeros, with ones on the diagonal if it `is_identity`.
  virtual void clear(const Stack& a, bool is_identity) const = 0;
  virtual void add_to_pivots(const Stack& from, int shift, const Stack& to) const = 0;

  virtual void gemm(Op op_a, Op op_b, const Stack& a, const Stack& b, const Stack& c) const = 0;
  virtual void trsm(Uplo uplo, Op op, Diag diag, const Stack& a, const Stack& b) const = 0;
  virtual void potrf(Uplo uplo, const Stack& a, int* infos) const = 0;
  virtual void potrs(Uplo uplo, const Stack& a, const Stack& b) const = 0;
  virtual void getrf(const Stack& a, const Stack& pivots, int* infos) const = 0;
  virtual void getrs(Op op, const Stack& a, const Stack& pivots, const Stack& b) const = 0;
  virtual void gesv(const Stack& a, const Stack& pivots, const Stack& b, int* infos) const = 0;
  /// X may be A itself. The pivots are workspace, which a tiny matrix does not need.
  virtual void invert(const Stack& a, const Stack& x, const Stack& pivots, int* infos) const = 0;
  virtual void gbsv(Index kl, Index ku, const Stack& ab, const Stack& pivots, const Stack& b,
                    int* infos) const = 0;
  virtual void geqrf(const Stack& a, const Stack& tau) const = 0;
  virtual void orgqr(const Stack& a, const Stack& tau, const Stack& q) const = 0;
  /// With a B, hegvd.
  virtual void heevd(Job job, Uplo uplo, const Stack& a, int itype, const std::optional<Stack>& b,
                     const Stack& w, int* infos) const = 0;
  /// The same for a range, of one matrix. Returns how many were found.
  virtual Index heevdx(Job job, const Range& range, Uplo uplo, const Stack& a, int itype,
                       const std::optional<Stack>& b, const Stack& w, const Stack& z, int* info) const = 0;
  virtual void gesvd(const Stack& a, const Stack& s, const Stack& u, const Stack& vh, int* infos) const = 0;
  virtual void gelsd(const Stack& a, const Stack& b, const Stack& s, double rcond, int* ranks,
                     int* infos) const = 0;

  /// From getrf's factors. With `logarithms`, `values` gets the signs.
  virtual void determinants(const Stack& lu, const Stack& pivots, void* values, void* logarithms) const = 0;

  /// Sets each info to the position of the first zero on the diagonal.
  virtual void find_zeros(const Stack& a, int* infos) const = 0;
  /// Makes NaN of each matrix that has failed. A single info counts for all.
  virtual void spoil(const Stack& a, const int* infos, Index count) const = 0;

  // These two wait.
  virtual std::optional<Failure> first_failure(const int* infos, Index count) const = 0;
  virtual bool is_finite(const Stack& a) const = 0;
};

}  // namespace gabbro::python
