// The batched algorithms, on operands that have been checked and folded into one case.
#pragma once

#include <kernels/batch/kernels.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A factorization, and a solve with its factors unless B is empty.
template <class T>
struct Systems {
  Batch<T> a;
  Report report;
  Solve<T> solve{};
  Batch<T> b{};
};

/// Otherwise the matrices of a team could differ in alignment, and its threads in their loaders.
template <class T>
bool multiplies_interleaved(const Batch<const T>& a, const Batch<const T>& b, const Batch<T>& c) {
  const auto suits = [](const auto& x) { return x.is_interleaved() && !x.varies; };
  return suits(a) && suits(b) && suits(c) && any_fits(Tuning::InterleavedProducts<T>(), product_order(a, c));
}

template <class T>
bool solves_interleaved(const Solve<T>& how, const Batch<const T>& a, const Batch<T>& b) {
  if (!a.is_interleaved() || !b.is_interleaved() || a.varies || b.varies || how.pivots.data != nullptr)
    return false;
  if (are_few_sides(b) && any_fits(Tuning::LaneClasses<T>(), b.first.rows)) return false;
  return any_fits(Tuning::InterleavedSolves<T>(), b.first.rows);
}

// Those that return a bool do nothing, and return false, unless one of their size classes fits.

template <class T>
bool multiply_interleaved(const Context& context, Part part, T alpha, const Batch<const T>& a,
                          const Batch<const T>& b, T beta, const Batch<T>& c);

template <class T>
bool solve_interleaved(const Context& context, const Solve<T>& how, const Batch<const T>& a,
                       const Batch<T>& b);

template <class T>
Index cholesky_workspace(const Batch<T>& a);
template <class T>
void cholesky(const Context& context, const Batch<T>& a, const Report& report);
template <class T>
bool cholesky_in_lanes(const Context& context, const Systems<T>& systems);
template <class T>
bool cholesky_in_teams(const Context& context, const Batch<T>& a, const Report& report);

template <class T>
Index lu_workspace(const Batch<T>& a);
template <class T>
void lu(const Context& context, const Batch<T>& a, const Report& report);
template <class T>
bool lu_in_lanes(const Context& context, const Systems<T>& systems);
template <class T>
bool lu_in_teams(const Context& context, const Batch<T>& a, const Report& report, bool as_interleaved);

template <class T>
void pivoted_lu(const Context& context, const Batch<T>& a, const Report& report);
template <class T>
bool pivoted_lu_in_lanes(const Context& context, const Systems<T>& systems);
template <class T>
bool pivoted_lu_in_rows(const Context& context, const Systems<T>& systems);
template <class T>
bool pivoted_lu_in_teams(const Context& context, const Batch<T>& a, const Report& report);
template <class T>
bool pivoted_lu_of_panels(const Context& context, const Batch<T>& a, const Report& report);

/// Overwrites LU factors with the inverse. `transposed` is their transposed solve.
template <class T>
void invert_factors(const Context& context, const Solve<T>& transposed, const Batch<T>& a,
                    const Matrix<int>& infos);

}  // namespace gabbro::detail::GABBRO_BACKEND
