// Sparse matrices from each other, from dense ones and from stencils.
#include <sparse/checks.hpp>
#include <sparse/formats/structure.hpp>

namespace gabbro::detail {
namespace {

template <class T>
struct MergedRows {
  const Index *starts, *places;
  Indices columns;
  const T* values;
  bool conjugates;

  GABBRO_KERNEL void operator()(Index i, RowWriter<T>& row) const {
    for (Index e = starts[i]; e < starts[i + 1];) {
      const Index j = columns[places[e]];
      T sum = values[places[e]];
      for (++e; e < starts[i + 1] && columns[places[e]] == j; ++e) sum += values[places[e]];
      row.put(j, conjugate_if(conjugates, sum));
    }
  }
};

template <class T>
struct Nonzeros {
  Matrix<const T> a;

  template <class Row>
  GABBRO_KERNEL void operator()(Index i, Row& row) const {
    for (Index j = 0; j < a.cols; ++j) {
      if (a(i, j) != T(0)) row.put(j, a(i, j));
    }
  }
};

template <class T>
struct Stencil {
  Index nx, ny, nz;
  bool is_box;

  template <class Row>
  GABBRO_KERNEL void operator()(Index i, Row& row) const {
    const Index x = i % nx, y = i / nx % ny, z = i / nx / ny;
    for (auto w = max<Index>(z - 1, 0); w < min(z + 2, nz); ++w) {
      for (auto v = max<Index>(y - 1, 0); v < min(y + 2, ny); ++v) {
        for (auto u = max<Index>(x - 1, 0); u < min(x + 2, nx); ++u) {
          const Index j = (w * ny + v) * nx + u;
          if (is_box || u == x || v == y) row.put(j, T(j != i ? -1 : is_box ? 26 : 4));
        }
      }
    }
  }
};

template <class T>
void scatter(const Context& context, const Sparse<const T>& a, const Matrix<T>& dense) {
  set_to(context, dense, T(0));
  for_each(
      "gabbro::sparse::to_dense", context, a.rows,
      GABBRO_LAMBDA(Index i) { a.for_row(i, [&](Index k, Index j) { dense(i, j) = a.values[k]; }); });
  context.exec.fence();
}

}  // namespace

template <class Space, class T>
void SparseMatrices<Space, T>::convert(const char* routine, const ContextFor<Space>& context, Op op,
                                       const Input& a, const Wanted<T>& result) {
  check_pattern(routine, "A", context, a);
  const Sorted sorted = sort_entries(context, a, op != Op::NoTrans);
  build(context, sorted.lengths, op == Op::NoTrans ? a.cols : a.rows, result,
        MergedRows<T>{sorted.starts.data(), sorted.places.data(), sorted.columns, a.values,
                      op == Op::ConjTrans});
}

template <class Space, class T>
void SparseMatrices<Space, T>::compress(const char* routine, const ContextFor<Space>& context,
                                        Matrix<const T> a, const Wanted<T>& result) {
  check_data(routine, Argument("A", a));
  generate(context, a.rows, a.cols, result, Nonzeros<T>{a});
}

template <class Space, class T>
void SparseMatrices<Space, T>::expand(const char* routine, const ContextFor<Space>& context, const Input& a,
                                      Matrix<T> dense) {
  require(dense.rows == a.rows && dense.cols == a.cols, routine, Argument("D", dense), " but must be ",
          a.rows, " x ", a.cols, ", as A is");
  check_data(routine, Argument("D", dense));
  const auto merged = Held<T>::of(routine, context, Op::NoTrans, a);
  scatter(context, merged.described().as_input(), dense);
}

template <class Space, class T>
void SparseMatrices<Space, T>::laplace(const char* routine, const ContextFor<Space>& context, Index nx,
                                       Index ny, std::optional<Index> nz, const Wanted<T>& result) {
  const Index layers = nz.value_or(1);
  const double points = static_cast<double>(nx) * static_cast<double>(ny) * static_cast<double>(layers);
  require(nx >= 0 && ny >= 0 && layers >= 0 && points < 0x1p48, routine, "the grid is ", nx, " x ", ny,
          nz ? sentence(" x ", layers) : "", " but must have from 0 to 2^48 points");
  if (nx * ny * layers > result.max_extent)
    check_fits(routine, "rows or columns", nx * ny * layers, sizeof(int));
  generate(context, nx * ny * layers, nx * ny * layers, result, Stencil<T>{nx, ny, layers, nz.has_value()});
}

template struct SparseMatrices<Exec, Scalar>;

}  // namespace gabbro::detail
