// The precompiled mixed-precision solvers, and the terms in which they are asked and answer.
#pragma once

#include <gabbro/detail/entries.hpp>

namespace gabbro::mixed {

/// How the factorization multiplies.
enum class Products {
  Single,
  /// Large products round their operands to TF32's 11 bits, where cuBLAS does them. That is several times
  /// faster, but only a well-conditioned matrix without growth in its factors then converges.
  TensorFloat,
  /// Large products are three in TF32, of their operands' leading and remaining bits. That is nearly as
  /// accurate as Single, and faster where cuBLAS does them.
  SplitTensorFloat,
};

/// Why a system was solved in double precision after all.
enum class Fallback { None, Overflow, Factorization, NoConvergence };

struct Outcome {
  int info = 0;        ///< that of the solver in double precision, if it came to that
  int iterations = 0;  ///< the corrections that were made to the first solution
  Fallback fallback = Fallback::None;
};

}  // namespace gabbro::mixed

namespace gabbro::detail {

template <class Space, class T>
struct Mixed {
  using Input = Matrix<const T>;
  using Products = mixed::Products;
  static mixed::Outcome gesv(const Space& exec, Matrix<T> a, Matrix<int> pivots, Input b, Matrix<T> x,
                             Products products);
  static mixed::Outcome posv(const Space& exec, Uplo uplo, Matrix<T> a, Input b, Matrix<T> x,
                             Products products);
  static mixed::Outcome gels(const Space& exec, Op op, Matrix<T> a, Input b, Matrix<T> x, Products products);
};

}  // namespace gabbro::detail
