// A call of an iterative solver, with the checks that every call gets.
#pragma once

#include "support.hpp"

namespace gabbro::test {

using sparse::Method, sparse::Status;

inline constexpr std::array krylov_methods{Method::Cg,  Method::Minres, Method::Bicgstab, Method::Gmres,
                                           Method::Idr, Method::Tfqmr,  Method::Lsqr};

template <class T>
struct Solved : sparse::Report {
  Dense<T> x;
};

/// Checks what every report promises, against a residual that the reference BLAS computes.
template <class Exec, class T, class A, class... M>
Solved<T> solved(const Exec& exec, Method method, const Dense<T>& dense, const A& a, const Dense<T>& b,
                 const sparse::Options& options = {}, const M&... m) {
  SCOPED_TRACE(testing::Message() << "method " << static_cast<int>(method));
  const Stored<Exec, T> bs(b, Storage::Scattered), xs(Dense<T>(dense.cols, 1), Storage::Scattered);
  Solved<T> result{sparse::solve(exec, method, a, bs.vector(), xs.vector(), options, m...), xs.fetch()};
  const double size = frobenius(residual_of(dense, result.x, b));
  const double rounding = 30 * eps<T> * (dense.largest() * frobenius(result.x) + frobenius(b));
  EXPECT_NEAR(result.residual, size, rounding);
  EXPECT_EQ(result.history.size(), result.iterations + 1U);
  EXPECT_EQ(result.history.back(), result.residual);
  EXPECT_EQ(result.cause.empty(), result.status != Status::Breakdown);
  EXPECT_TRUE(!result.converged() || method == Method::Lsqr ||
              result.residual <=
                  std::max(options.atol, options.rtol.value_or(default_rtol<T>) * frobenius(b) * 1.001));
  return result;
}

template <class Exec, class T>
Solved<T> solved(const Exec& exec, Method method, const Dense<T>& a, const Dense<T>& b,
                 const sparse::Options& options = {}) {
  return solved(exec, method, a, csr_of<Exec>(a), b, options);
}

template <class T>
Dense<T> matrix_for(Method method, int side) {
  return method == Method::Cg       ? grid_matrix<T>(side, 0, 0.1)
         : method == Method::Minres ? grid_matrix<T>(side, 0, 0.2)
                                    : grid_matrix<T>(side, 0.4, 0.3);
}

}  // namespace gabbro::test
