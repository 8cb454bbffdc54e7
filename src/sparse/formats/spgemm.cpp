// The product of two sparse matrices.
#include <sparse/checks.hpp>
#include <sparse/formats/merging.hpp>
#include <sparse/formats/product.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

template <class T>
void product_values(const Context& context, const Rows& a, const T* a_values, const Rows& b,
                    const T* b_values, const Rows& c, T* c_values) {
  sum_terms(context, ProductTerms<T>{a, b, a_values, b_values}, b.mean_length(), c, c_values);
}

template void product_values(const Context&, const Rows&, const Scalar*, const Rows&, const Scalar*,
                             const Rows&, Scalar*);

}  // namespace GABBRO_BACKEND

template <class Space, class T>
void spgemm(const ContextFor<Space>& context, const Sparse<const T>& a, const Sparse<const T>& b,
            const Wanted<T>& result) {
  const char* const routine = "sparse::spgemm";
  require(a.cols == b.rows, routine, "A is ", a.rows, " x ", a.cols, " and B is ", b.rows, " x ", b.cols,
          ", but B must have a row for each column of A");
  const Merging left(routine, "A", context, a), right(routine, "B", context, b);
  const Compressed c = product_pattern(context, left.pattern, right.pattern);
  const auto values = new_array<T>(context, c.size);
  Workspace workspace(context);
  const T *const a_values = left.values_of(workspace, a), *const b_values = right.values_of(workspace, b);
  product_values(context, left.pattern, a_values, right.pattern, b_values, c, values.data());
  deliver<T>(context, c, values.data(), result);
}

template void spgemm(const Context&, const Sparse<const Scalar>&, const Sparse<const Scalar>&,
                     const Wanted<Scalar>&);

}  // namespace gabbro::detail
