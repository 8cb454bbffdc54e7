// One thread takes the rows in order, which needs no analysis and reads memory in sequence.
#include <sparse/triangle.hpp>

namespace gabbro::detail::on_host {

template <class T>
Apply<Exec, T> triangular_solve(const Exec& /*exec*/, Uplo uplo, const Held<T, int>& a) {
  return [uplo, a](const Exec& on, const T* x, T* y) {
    const std::size_t* const offsets = a.offsets.data();
    const int* const columns = a.columns.data();
    const T* const values = a.values.data();
    const auto substitute = [&](Index i, std::size_t first, std::size_t end, std::size_t diagonal) {
      T rest = x[i];
      for (auto k = first; k < end; ++k) rest -= values[k] * y[columns[k]];
      y[i] = rest / values[diagonal];
    };
    on.fence();
    if (uplo == Uplo::Lower) {
      for (Index i = 0; i < a.rows(); ++i) substitute(i, offsets[i], offsets[i + 1] - 1, offsets[i + 1] - 1);
    } else {
      for (Index i = a.rows() - 1; i >= 0; --i) substitute(i, offsets[i] + 1, offsets[i + 1], offsets[i]);
    }
  };
}

template Apply<Exec, Scalar> triangular_solve(const Exec&, Uplo, const Held<Scalar, int>&);

}  // namespace gabbro::detail::on_host
