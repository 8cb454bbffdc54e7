#include "spectrum.hpp"

#include "wide.hpp"

namespace gabbro::tester {
namespace {

auto host_copy(const Vectors& x) { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x); }

/// The real part of x^H y.
long double real_dot(const Vectors& x, const Vectors& y) {
  const auto u = host_copy(x), v = host_copy(y);
  long double sum = 0;
  for (std::size_t i = 0; i < u.size(); ++i) sum += u(i).real() * v(i).real() + u(i).imag() * v(i).imag();
  return sum;
}

}  // namespace

Vectors Tridiagonal::operator*(const Vectors& x) const {
  Vectors y("product", d.size());
  const auto given = host_copy(x);
  const auto product = Kokkos::create_mirror_view(y);
  for (std::size_t i = 0; i < d.size(); ++i) product(i) = d[i] * given(i);
  for (std::size_t i = 0; i < e.size(); ++i)
    product(i) += e[i] * given(i + 1), product(i + 1) += e[i] * given(i);
  Kokkos::deep_copy(y, product);
  return y;
}

double Tridiagonal::norm() const {
  double result = 0;
  for (std::size_t i = 0; i < d.size(); ++i) {
    const double before = i > 0 && i <= e.size() ? e[i - 1] : 0, after = i < e.size() ? e[i] : 0;
    result = std::max(result, std::abs(before) + std::abs(d[i]) + std::abs(after));
  }
  return result;
}

Moments Tridiagonal::moments() const {
  Moments sums{std::max(norm(), std::numeric_limits<double>::min())};
  for (const long double x : d)
    sums.trace += x / sums.unit, sums.squares += (x / sums.unit) * (x / sums.unit);
  for (const long double x : e) sums.squares += 2 * (x / sums.unit) * (x / sums.unit);
  return sums;
}

template <class T>
double spectral_norm(const Meaning<T>& a) {
  // The largest entry keeps the squares in range, and is the bound if the signs lie in the null space.
  const double entry_size = std::max(a.norm(Norm::Max), std::numeric_limits<double>::min());
  auto x = a.signs();
  double length = std::sqrt(static_cast<double>(x.size()));
  for (int step = 0; step < 4 && length > 0; ++step) {
    const auto y = a * combine(1 / length, x, 0.0, x);
    x = combine(1 / entry_size, y, 0.0, y);
    length = std::sqrt(static_cast<double>(real_dot(x, x)));
  }
  return entry_size * std::max(1.0, length);
}

template <class T>
Moments moments_of(const Meaning<T>& a) {
  const double unit = spectral_norm(a);
  const Vectors ones("ones", a.batch.first.rows);
  Kokkos::deep_copy(ones, Wide(1));
  auto diagonal = a;
  diagonal.is_diagonal = true;
  return {unit, real_dot(diagonal * ones, ones) / unit, real_dot(a.row_squares(unit), ones)};
}

Vectors inverse_times(const Operator& b, const Vectors& x) {
  Vectors solution("solution", x.size()), r = x, p = x;
  long double rho = real_dot(r, r);
  const long double enough = 1e-34L * rho;
  for (int step = 0; step < 60 && rho > enough; ++step) {
    const auto q = b(p);
    const auto alpha = static_cast<double>(rho / real_dot(p, q));
    solution = combine(1.0, solution, alpha, p), r = combine(1.0, r, -alpha, q);
    const long double next = real_dot(r, r);
    p = combine(1.0, r, static_cast<double>(next / rho), p), rho = next;
  }
  return solution;
}

double disorder(const Values& w) {
  const bool is_finite = std::all_of(w.begin(), w.end(), [](double x) { return std::isfinite(x); });
  return is_finite && std::is_sorted(w.begin(), w.end()) ? 0 : HUGE_VAL;
}

#define INSTANTIATE(T)                              \
  template double spectral_norm(const Meaning<T>&); \
  template Moments moments_of(const Meaning<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
