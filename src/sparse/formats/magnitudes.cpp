#include <sparse/formats/magnitudes.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void sum_rows(const Context& context, const Sparse<const T>& a, const T* x, T* y) {
  constexpr Real<T> largest = std::numeric_limits<Real<T>>::max();
  for_each(
      "gabbro::sparse::magnitudes", context, a.rows, GABBRO_LAMBDA(Index i) {
        Real<T> sum = 0;
        a.for_row(i, [&](Index k, Index j) {
          sum += pivot_size(a.values[k]) * (x != nullptr ? pivot_size(x[j]) : 1);
        });
        y[i] = sum > largest ? largest : sum;
      });
}

/// With entries of z uniform in (-1, 1), three times the mean of |a . z| is 1.4 to 1.5 times the 2-norm of a.
template <class T>
void probe_rows(const Context& context, const Operator<Exec, T>& a, const T* x, T* y) {
  const Index m = a.matrix.rows, n = a.matrix.cols;
  Workspace workspace(context);
  T *const z = workspace.matrix<T>(n, 1).data, *const az = workspace.matrix<T>(m, 1).data;
  for (int probe = 0; probe < 3; ++probe) {
    for_each(
        "gabbro::sparse::probe", context, n,
        GABBRO_LAMBDA(Index j) { z[j] = noise<T>(3 * j + probe) * (x != nullptr ? x[j] : T(1)); });
    a.apply(context, z, az);
    for_each(
        "gabbro::sparse::probe", context, m,
        GABBRO_LAMBDA(Index i) { y[i] = (probe == 0 ? T(0) : y[i]) + pivot_size(az[i]); });
  }
}

template <class T>
void invert_sizes(const Context& context, const Matrix<T>& sizes, T* reciprocals) {
  constexpr Real<T> smallest = std::numeric_limits<Real<T>>::min();
  for_each(
      "gabbro::sparse::magnitudes", context, sizes.rows, GABBRO_LAMBDA(Index i) {
        const Real<T> size = real_part(sizes(i, 0));
        reciprocals[i] = size > 0 ? 1 / (size < smallest ? smallest : size) : 0;
      });
}

}  // namespace

template <class T>
void multiply_magnitudes(const Context& context, const Operator<Exec, T>& a, const T* x, T* y) {
  a.apply ? probe_rows(context, a, x, y) : sum_rows(context, a.matrix, x, y);
}

template <class T>
double smallest_size(const Context& context, const Matrix<T>& sizes) {
  Workspace workspace(context);
  const auto reciprocals = workspace.matrix<T>(sizes.rows, 1);
  invert_sizes(context, sizes, reciprocals.data);
  const double largest = largest_size(context, reciprocals);
  return largest > 0 ? 1 / largest : 0;
}

template void multiply_magnitudes(const Context&, const Operator<Exec, Scalar>&, const Scalar*, Scalar*);
template double smallest_size(const Context&, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
