#include <gabbro/detail/entries/helpers.hpp>
#include <sparse/krylov/equilibrated.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
void divide_entries(const Context& context, const Matrix<Real<T>>& divisors, const T* x, T* y) {
  for_each(
      "gabbro::sparse::scale", context, divisors.rows,
      GABBRO_LAMBDA(Index i) { y[i] = x[i] / divisors(i, 0); });
}

}  // namespace

template <class T>
Equilibrated<T>::Equilibrated(const char* routine, const Context& context, const System<Exec, T>& given,
                              std::optional<sparse::Scale> how, Workspace& workspace)
    : system(given), context_(context) {
  if (!how) return;
  const Sparse<const T>& a = given.a.matrix;
  const auto values = workspace.matrix<T>(a.size, 1);
  const Sparse<T> scaled{a, values.data};
  assign(context, whole(as_column(a.values, a.size)), values);
  left_ = workspace.matrix<Real<T>>(a.rows, 1), right_ = workspace.matrix<Real<T>>(a.cols, 1);
  SparseScaling<Exec, T>::scale(context, *how, scaled, left_.data, right_.data);
  system.a.matrix = scaled.as_input();

  if (given.adjoint) {
    adjoint_ = Held<T>::of(routine, context, Op::ConjTrans, system.a.matrix);
    system.adjoint = Operator<Exec, T>{adjoint_.described().as_input(), {}};
  }
  if (given.inverse.apply) {  // M is near A, so diag(left) M diag(right) is near the scaled A.
    T* const between = workspace.matrix<T>(a.rows, 1).data;
    system.inverse = {a.rows, [&m = given.inverse, left = left_, right = right_, between](const Context& on,
                                                                                          const T* x, T* y) {
                        divide_entries<T>(on, left, x, between);
                        m.apply(on, between, y);
                        divide_entries<T>(on, right, y, y);
                      }};
  }
}

template class Equilibrated<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
