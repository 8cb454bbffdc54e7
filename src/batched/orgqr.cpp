#include <batched/reflect.hpp>
#include <gabbro/detail/entries/batched_orgqr.hpp>

namespace gabbro::detail {

template <class Space, class T>
void batched_orgqr(const ContextFor<Space>& context, Batch<const T> a, Matrix<T> taus, Batch<T> q) {
  if (a.empty() || q.empty()) return;
  if (q.first.cols <= taus.cols) return reflect(context, Reflection<T>{Reflect::Expand, a, taus, q});
  // A square Q is the transpose of the adjoint of the Q of the conjugated reflectors.
  reflect(context, Reflection<T>{Reflect::Project, a.conjugate(), taus, q.transposed()});
}

template void batched_orgqr(const Context&, Batch<const Scalar>, Matrix<Scalar>, Batch<Scalar>);

}  // namespace gabbro::detail
