// The options and the exception that all routines share.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace gabbro {

/// Extents, strides and offsets.
using Index = std::int64_t;

enum class Side { Left, Right };
enum class Uplo { Lower, Upper, General };
enum class Op { NoTrans, Trans, ConjTrans };
enum class Diag { NonUnit, Unit };
enum class Norm { Max, One, Inf, Frobenius };
enum class Vect { Q, P };
enum class Notation { Matlab, NumPy };
enum class Job { Values, Vectors };

/// Which eigenvalues are wanted.
struct Range {
  enum class Kind { All, Indices, Values };
  Kind kind = Kind::All;
  Index first = 1, last = 0;
  double low = 0, high = 0;

  static Range all() { return {}; }
  /// From the first-th smallest to the last-th, counted from 1.
  static Range indices(Index first, Index last) { return {Kind::Indices, first, last}; }
  /// Those with low < w <= high. Either bound may be infinite.
  static Range values(double low, double high) { return {Kind::Values, 1, 0, low, high}; }
};

/// What a search for some eigenvalues returns.
struct Found {
  int count;  ///< 0 if info is positive
  int info;
};

/// How many eigenvalues have each sign.
struct Inertia {
  int positive, negative, zero;
};

/// The info of a matrix whose arguments do not fit together, where only a kernel can tell and so nothing can
/// be thrown. Nothing of that matrix has been written.
inline constexpr int wrong_extents = -1;

/// The info of a system whose pivots no factorization could have made, such as ones that count from 0. Its
/// result is all NaN.
inline constexpr int wrong_pivots = -2;

/// Thrown for a wrong argument, before anything is written. Numerical failure is never thrown: it is reported
/// through `info`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown if a routine's workspace cannot be allocated. A dense or batched routine has then changed no input.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Thrown if the GPU's runtime, or its vendor's GEMM, refuses some work. The outputs are then unspecified.
class DeviceFailure : public Error {
 public:
  using Error::Error;
};

namespace mixed {

/// How the factorization multiplies.
enum class Products {
  Single,
  /// Large products round their operands to TF32's 11 bits, where cuBLAS does them. That is several times
  /// faster, but only a well-conditioned matrix without growth in its factors then converges.
  TensorFloat,
  /// Large products are three in TF32, of their operands' leading and remaining bits. That is nearly as
  /// accurate as Single, and faster where cuBLAS does them.
  SplitTensorFloat,
  /// Single or SplitTensorFloat where that is expected to save time on this device. Elsewhere a copy of A is
  /// factored in double, and nothing is refined.
  Fastest,
};

}  // namespace mixed
}  // namespace gabbro
