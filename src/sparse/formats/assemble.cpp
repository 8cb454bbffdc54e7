// Compressed rows from coordinates, with new values as often as they come.
#include <sparse/checks.hpp>
#include <sparse/formats/merging.hpp>

namespace gabbro::detail {

template <class Space, class T>
Reassemble<Space, T> assemble(const ContextFor<Space>& context, const Sparse<const T>& coordinates,
                              sparse::Negative negative, const Wanted<T>& result) {
  const char* const routine = "sparse::Assembly";
  check_option(routine, "negative", static_cast<int>(negative), static_cast<int>(sparse::Negative::Skip));
  Merging merging(routine, "A", context, coordinates, Op::NoTrans, negative);
  Workspace workspace(context);
  deliver(context, merging.pattern, merging.values_of(workspace, coordinates), result);

  return [merging, count = coordinates.size](const ContextFor<Space>& on, Matrix<const T> values,
                                             T* assembled) {
    const char* const update = "sparse::Assembly::update";
    check_array(update, "values", values.rows, count);
    check_data(update, Argument("values", values));
    check_overlap(update, {{"values", values}, {"the matrix", as_column(assembled, merging.pattern.size)}});
    merging.merge(on, values.data, values.row_stride, assembled);
  };
}

template Reassemble<Exec, Scalar> assemble(const Context&, const Sparse<const Scalar>&, sparse::Negative,
                                           const Wanted<Scalar>&);

}  // namespace gabbro::detail
