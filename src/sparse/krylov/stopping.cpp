#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/formats/magnitudes.hpp>
#include <sparse/krylov/stopping.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void weigh(const Context& context, const Matrix<const T>& r, const T* row_sizes, T* result) {
  for_each(
      "gabbro::sparse::weigh", context, r.rows,
      GABBRO_LAMBDA(Index i) { result[i] = weighted(r(i, 0), row_sizes[i]); });
}

/// The mere rounding in a huge row would otherwise dominate the next correction.
template <class T>
void drop_solved_rows(const Context& context, const Matrix<T>& r, const T* row_sizes, double tolerance) {
  for_each(
      "gabbro::sparse::weigh", context, r.rows, GABBRO_LAMBDA(Index i) {
        if (weighted(r(i, 0), row_sizes[i]) <= tolerance) r(i, 0) = 0;
      });
}

/// bounds := |sums| / (bounds + floor).
template <class T>
void compare_entries(const Context& context, const Matrix<T>& sums, T* bounds, double floor) {
  for_each(
      "gabbro::sparse::weigh", context, sums.rows, GABBRO_LAMBDA(Index j) {
        const double size = modulus(sums(j, 0));
        bounds[j] = static_cast<Real<T>>(size == 0 ? 0 : size / (real_part(bounds[j]) + floor));
      });
}

}  // namespace

template <class T>
StoppingTest<T>::StoppingTest(const Context& context, const System<Exec, T>& system,
                              const sparse::Options& options, Workspace& workspace)
    : context_(context),
      system_(system),
      workspace_(workspace),
      rtol_(rtol_of<T>(options)),
      atol_(options.atol),
      b_norm_(norm_of(context, system.b)) {
  if (!system.adjoint) return;
  measure_rows();
  lightest_row_ = smallest_size(context, sizes_);
  if (options.scale) a_norm_ = largest_size(context, sizes_);  // The iteration will see another matrix.
  carried_ = workspace.matrix<T>(system.b.rows, 1);
  set_to(context, carried_, T(0));
}

template <class T>
Verdict StoppingTest<T>::judge(const Matrix<T>& r, const Matrix<T>& d) {
  assign(context_, whole(system_.x), d);
  multiply(context_, system_.a, d, r);
  add(context_, T(1), whole(system_.b), T(-1), r);
  Verdict verdict;
  verdict.remainder = verdict.residual = norm_of(context_, r);
  verdict.excess = excess_of(verdict.residual, max(atol_, rtol_ * b_norm_));

  if (verdict.excess <= 1 && verdict.residual > atol_) {
    measure_rows();
    const double tolerance = rtol_ * weighted_b_norm_;
    verdict.excess = excess_of(weighted_norm(r.as_input()), slack * tolerance);
    if (verdict.excess > 1 && !system_.adjoint) {
      drop_solved_rows(context_, r, sizes_.data, tolerance / std::sqrt(r.rows));
      verdict.remainder = norm_of(context_, r);
    }
  }
  if (system_.adjoint) judge_least_squares(verdict, r, d);
  return verdict;
}

template <class T>
void StoppingTest<T>::measure_rows() {
  if (sizes_.data != nullptr) return;
  sizes_ = workspace_.matrix<T>(system_.b.rows, 1), spare_ = workspace_.matrix<T>(system_.b.rows, 1);
  multiply_magnitudes<T>(context_, system_.a, nullptr, sizes_.data);
  weighted_b_norm_ = weighted_norm(system_.b);
}

template <class T>
double StoppingTest<T>::weighted_norm(const Matrix<const T>& r) {
  weigh(context_, r, sizes_.data, spare_.data);
  return norm_of(context_, spare_);
}

/// A^H r must be small as a whole, and each of its entries beside the terms that it is the sum of.
template <class T>
void StoppingTest<T>::judge_least_squares(Verdict& verdict, const Matrix<T>& r, const Matrix<T>& gradient) {
  const Operator<Exec, T>& adjoint = *system_.adjoint;
  double unit = 1;
  const auto set_gradient = [&] {
    unit = unit_near<Real<T>>(verdict.remainder);
    assign_multiple(context_, 1 / unit, r, spare_);
    multiply(context_, adjoint, spare_, gradient);
    return norm_of(context_, gradient);
  };
  double size = set_gradient();
  verdict.normal_residual = size * unit;
  if (verdict.excess <= 1) return;

  // A row of weight w rounds b - A x by w eps, and so A^H r by w^2 eps. The carried residual is free of that,
  // and is the exact one for a b that differs from the given one by less than the tolerance.
  const double carried_norm = norm_of(context_, carried_);
  assign(context_, whole(r), spare_), add(context_, T(-1), whole(carried_), T(1), spare_);
  if (carried_norm > 0 && weighted_norm(spare_.as_input()) <= rtol_ * weighted_b_norm_) {
    assign(context_, whole(carried_), r), verdict.remainder = carried_norm;
  } else {
    assign(context_, whole(r), carried_);
  }
  size = set_gradient();
  verdict.gradient = std::sqrt(size) * std::sqrt(unit);
  verdict.normal_excess = excess_of(size, rtol_ * a_norm_ * (verdict.remainder / unit));
  if (verdict.normal_excess > 1) return;

  // Below the floor, an entry of A^H r cannot move x by rtol even if only the lightest rows hold x.
  const double root = std::sqrt(gradient.rows), typical_x = norm_of(context_, system_.x) / root;
  Workspace workspace(context_);
  const auto terms = workspace.matrix<T>(gradient.rows, 1);
  multiply_magnitudes<T>(context_, adjoint, spare_.data, terms.data);
  compare_entries(context_, gradient, terms.data, lightest_row_ * (lightest_row_ * typical_x / unit));
  verdict.normal_excess = excess_of(norm_of(context_, terms), slack * rtol_ * root);
}

template <class T>
void StoppingTest<T>::note_correction(const Matrix<T>& d, double a_norm) {
  a_norm_ = max(a_norm_, a_norm);
  multiply(context_, system_.a, d, spare_);
  add(context_, T(-1), whole(spare_), T(1), carried_);
}

template class StoppingTest<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
