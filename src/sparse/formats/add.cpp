// Sums of sparse matrices.
#include <sparse/checks.hpp>
#include <sparse/formats/structure.hpp>

namespace gabbro::detail {
namespace {

/// Merges the rows of two compressed matrices, which are in order of column.
template <class T>
struct SummedRows {
  T alpha, beta;
  Sparse<T> a, b;

  template <class Row>
  GABBRO_KERNEL void operator()(Index i, Row& row) const {
    const Index a_end = a.offsets[i + 1], b_end = b.offsets[i + 1];
    for (Index k = a.offsets[i], l = b.offsets[i]; k < a_end || l < b_end;) {
      const Index in_a = k < a_end ? a.columns[k] : a.cols, in_b = l < b_end ? b.columns[l] : b.cols;
      T sum(0);
      if (in_a <= in_b) sum += alpha * a.values[k++];
      if (in_b <= in_a) sum += beta * b.values[l++];
      row.put(min(in_a, in_b), sum);
    }
  }
};

}  // namespace

template <class Space, class T>
void SparseSums<Space, T>::add(const char* routine, const ContextFor<Space>& context, T alpha, const Input& a,
                               T beta, const Input& b, const Wanted<T>& result) {
  require(a.rows == b.rows && a.cols == b.cols, routine, "A is ", a.rows, " x ", a.cols, " and B is ", b.rows,
          " x ", b.cols, ", but they must have the same extents");
  check_pattern(routine, "B", context, b);
  const auto first = Held<T, int>::of(routine, context, Op::NoTrans, a);
  const auto second = Held<T, int>::of(routine, context, Op::NoTrans, b);
  // A term whose factor is zero is not read.
  if (alpha == T(0)) set_to(context, as_column(first.values.data(), first.described().size), T(0));
  if (beta == T(0)) set_to(context, as_column(second.values.data(), second.described().size), T(0));
  generate(context, a.rows, a.cols, result,
           SummedRows<T>{alpha, beta, first.described(), second.described()});
}

template <class Space, class T>
Real<T> SparseSums<Space, T>::distance(const ContextFor<Space>& context, const Input& a, const Input& b) {
  Held<T, int> difference;
  add("sparse::distance", context, T(1), a, T(-1), b, difference.wanted("sparse::distance", context));
  return static_cast<Real<T>>(
      norm_of(context, as_column(difference.values.data(), difference.described().size)));
}

template struct SparseSums<Exec, Scalar>;

}  // namespace gabbro::detail
