// A preconditioner's call on a user's vectors.
#include <sparse/arrays.hpp>
#include <sparse/checks.hpp>

namespace gabbro::detail {

template <class Space, class T>
void precondition(const char* routine, const ContextFor<Space>& context, const Inverse<Space, T>& m,
                  const NamedVector<const T>& input, const NamedVector<T>& output) {
  const Matrix<const T>& x = input.entries;
  const Matrix<T>& y = output.entries;
  const Argument given(input.name, x);
  require(m.failed_row == 0, routine, m.failure);
  check_alike(routine, given, Argument(output.name, y));
  check_elementwise(routine, {input.name, x}, {output.name, y});
  if (!m.apply) return assign(context, whole(x), y);
  require(x.rows == m.order, routine, given, " but must have ", m.order, " rows");
  if (x.row_stride == 1 && y.row_stride == 1 && x.data != y.data) return m.apply(context, x.data, y.data);
  Workspace workspace(context);
  const auto from = workspace.matrix<T>(m.order, 1), to = workspace.matrix<T>(m.order, 1);
  assign(context, whole(x), from);
  m.apply(context, from.data, to.data);
  assign(context, whole(to), y);
}

template void precondition(const char*, const Context&, const Inverse<Exec, Scalar>&,
                           const NamedVector<const Scalar>&, const NamedVector<Scalar>&);

}  // namespace gabbro::detail
