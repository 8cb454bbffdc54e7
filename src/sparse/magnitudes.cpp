#include <sparse/magnitudes.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void sum_rows(const Exec& exec, const Sparse<const T>& a, const T* x, T* y) {
  constexpr Real<T> largest = std::numeric_limits<Real<T>>::max();
  for_each(
      "gabbro::sparse::magnitudes", exec, a.rows, GABBRO_LAMBDA(Index i) {
        Real<T> sum = 0;
        a.for_row(i, [&](Index k, Index j) {
          sum += pivot_size(a.values[k]) * (x != nullptr ? pivot_size(x[j]) : 1);
        });
        y[i] = sum > largest ? largest : sum;
      });
}

/// With entries of z uniform in (-1, 1), three times the mean of |a . z| is 1.4 to 1.5 times the 2-norm of a.
template <class T>
void probe_rows(const Exec& exec, const Operator<Exec, T>& a, const T* x, T* y) {
  const Index m = a.matrix.rows, n = a.matrix.cols;
  Workspace workspace(exec);
  T *const z = workspace.matrix<T>(n, 1).data, *const az = workspace.matrix<T>(m, 1).data;
  for (int probe = 0; probe < 3; ++probe) {
    for_each(
        "gabbro::sparse::probe", exec, n,
        GABBRO_LAMBDA(Index j) { z[j] = noise<T>(3 * j + probe) * (x != nullptr ? x[j] : T(1)); });
    a.apply(exec, z, az);
    for_each(
        "gabbro::sparse::probe", exec, m,
        GABBRO_LAMBDA(Index i) { y[i] = (probe == 0 ? T(0) : y[i]) + pivot_size(az[i]); });
  }
}

template <class T>
void invert_sizes(const Exec& exec, const Matrix<T>& sizes, T* reciprocals) {
  constexpr Real<T> smallest = std::numeric_limits<Real<T>>::min();
  for_each(
      "gabbro::sparse::magnitudes", exec, sizes.rows, GABBRO_LAMBDA(Index i) {
        const Real<T> size = real_part(sizes(i, 0));
        reciprocals[i] = size > 0 ? 1 / (size < smallest ? smallest : size) : 0;
      });
}

}  // namespace

template <class T>
void multiply_magnitudes(const Exec& exec, const Operator<Exec, T>& a, const T* x, T* y) {
  a.apply ? probe_rows(exec, a, x, y) : sum_rows(exec, a.matrix, x, y);
}

template <class T>
double smallest_size(const Exec& exec, const Matrix<T>& sizes) {
  Workspace workspace(exec);
  const auto reciprocals = workspace.matrix<T>(sizes.rows, 1);
  invert_sizes(exec, sizes, reciprocals.data);
  const double largest = largest_size(exec, reciprocals);
  return largest > 0 ? 1 / largest : 0;
}

template void multiply_magnitudes(const Exec&, const Operator<Exec, Scalar>&, const Scalar*, Scalar*);
template double smallest_size(const Exec&, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
