// The precompiled mixed-precision solvers, and the terms in which they are asked and answer.
#pragma once

#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::mixed {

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
  static mixed::Outcome gesv(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> pivots, Input b,
                             Matrix<T> x, Products products);
  static mixed::Outcome posv(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Input b, Matrix<T> x,
                             Products products);
  static mixed::Outcome gels(const ContextFor<Space>& context, Op op, Matrix<T> a, Input b, Matrix<T> x,
                             Products products);
};

}  // namespace gabbro::detail
