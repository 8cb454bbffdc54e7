// Which connections of a matrix are strong.
//
// A connection is compared with the strongest of its row, as by Ruge and Stueben (1987), and so the test
// suits a stencil of any size. Beside a jump in a coefficient it is strong only for the node on the low side,
// which may then be interpolated from the high side, though the two never share an aggregate while either has
// another choice.
#include <sparse/formats/product.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Each entry is weighed by the near-null vectors, so that the tests do not depend on how the unknowns are
/// scaled.
template <class T>
struct WeighedEntries {
  using R = Real<T>;

  Rows a;
  const T *values, *weights;
  Matrix<const T> modes;
  bool* is_coupled;

  GABBRO_KERNEL R mode_size(Index i) const {
    R size = 0;
    for (Index c = 0; c < modes.cols; ++c) size += pivot_size(modes(i, c));
    return size;
  }

  /// A sweep of Jacobi cuts the error of a row that is not coupled to a fifth.
  GABBRO_KERNEL void set_coupled(Index i) const {
    const Span row = a[i];
    R own = 0, others = 0;
    for (Index k = row.first; k < row.end; ++k)
      (a.columns[k] == i ? own : others) += modulus(values[k]) * mode_size(a.columns[k]);
    is_coupled[i] = weights[i] != T(0) && 5 * others > own;
  }

  /// An entry with the sign of the diagonal pushes its unknowns apart, and is no reason to join them.
  GABBRO_KERNEL R size(Index i, Index k) const {
    const int j = a.columns[k];
    if (j == i || !is_coupled[i] || !is_coupled[j]) return 0;
    if (modes.cols > 1) return modulus(values[k]);
    const T term = values[k] * times_conjugate(modes(j, 0), modes(i, 0));
    return real_part(weights[i] * term) > 0 ? 0 : modulus(term);
  }
};

/// Sums the magnitudes of each block, for sum_terms.
template <class T>
struct BlockTerms {
  Rows a;  ///< with the rows of a node as one
  const T* values;
  const bool* is_coupled;
  int block;

  struct Entry {
    int node;
    Real<T> size;
  };
  GABBRO_KERNEL Entry load(Index node, Index k) const {
    const int j = a.columns[k];
    return {j / block, j / block != node && is_coupled[j] ? modulus(values[k]) : 0};
  }

  template <class Add>
  GABBRO_KERNEL void operator()(const Lane& lane, const Entry& entry, const Add& add) const {
    if (lane.rank == 0) add(entry.node, entry.size);
  }
};

template <class T>
Real<T>* sizes_of_entries(Workspace& workspace, const WeighedEntries<T>& entries) {
  Real<T>* const sizes = workspace.matrix<Real<T>>(entries.a.size, 1).data;
  for_each(
      "gabbro::sparse::amg::strength", workspace.context, entries.a.rows, GABBRO_LAMBDA(Index i) {
        const Span row = entries.a[i];
        for (Index k = row.first; k < row.end; ++k) sizes[k] = entries.size(i, k);
      });
  return sizes;
}

template <class T>
Real<T>* sizes_of_blocks(Workspace& workspace, const WeighedEntries<T>& entries, int block,
                         Compressed& nodes) {
  const Context& context = workspace.context;
  const Rows a = entries.a;
  const Index count = a.rows / block;
  const Compressed node_of = regular_pattern(context, a.rows, 1, count);
  int* const columns = node_of.held_columns.data();
  Index* const offsets = workspace.matrix<Index>(count + 1, 1).data;
  for_each(
      "gabbro::sparse::amg::nodes", context, a.rows + 1, GABBRO_LAMBDA(Index i) {
        if (i < a.rows) columns[i] = static_cast<int>(i / block);
        if (i % block == 0) offsets[i / block] = a.offsets[i];
      });
  const Rows joined{offsets, a.columns, count, a.cols, a.size};
  nodes = product_pattern(context, joined, node_of);
  Real<T>* const sizes = workspace.matrix<Real<T>>(nodes.size, 1).data;
  sum_terms(context, BlockTerms<T>{joined, entries.values, entries.is_coupled, block}, 1, nodes, sizes);
  return sizes;
}

/// A node with far more neighbours than the others would fill the coarse matrices if it were interpolated
/// from them all. It is strongly connected only to itself, and so is the root of an aggregate.
template <class R>
void compare_sizes(const Context& context, const Rows& nodes, const R* sizes, R threshold, float* strengths) {
  Workspace workspace(context);
  R* const largest = workspace.matrix<R>(nodes.rows, 1).data;
  const auto max_length = static_cast<Index>(64 + 16 * nodes.mean_length());
  for_each(
      "gabbro::sparse::amg::strength", context, nodes.rows, GABBRO_LAMBDA(Index i) {
        const Span row = nodes[i];
        R size = 0;
        for (Index k = row.first; k < row.end; ++k) size = max(size, sizes[k]);
        largest[i] = row.length() > max_length && size > 0 ? -1 : size;
      });
  for_each(
      "gabbro::sparse::amg::strength", context, nodes.rows, GABBRO_LAMBDA(Index i) {
        const Span row = nodes[i];
        const R own = largest[i];
        for (Index k = row.first; k < row.end; ++k) {
          const R size = sizes[k], other = largest[nodes.columns[k]];
          const auto share = static_cast<float>(size > threshold * own ? size / own : 0);
          strengths[k] = own < 0                                  ? static_cast<float>(nodes.columns[k] == i)
                         : other >= 0 && size > threshold * other ? share
                                                                  : -share;
        }
      });
}

}  // namespace

template <class T>
Connections strong_connections(Workspace& workspace, const Compressed& pattern, const T* values,
                               const T* weights, const Modes<T>& modes, double threshold) {
  const WeighedEntries<T> entries{pattern.view(), values, weights, modes.matrix(),
                                  workspace.matrix<bool>(pattern.rows, 1).data};
  for_each(
      "gabbro::sparse::amg::coupled", workspace.context, pattern.rows,
      GABBRO_LAMBDA(Index i) { entries.set_coupled(i); });
  Compressed nodes = pattern;
  const Real<T>* const sizes =
      modes.block == 1 ? sizes_of_entries(workspace, entries)
                       : sizes_of_blocks(workspace, entries, static_cast<int>(modes.block), nodes);
  float* const strengths = workspace.matrix<float>(nodes.size, 1).data;
  compare_sizes(workspace.context, nodes, sizes, static_cast<Real<T>>(threshold), strengths);
  return {nodes, strengths, entries.is_coupled};
}

template Connections strong_connections(Workspace&, const Compressed&, const Scalar*, const Scalar*,
                                        const Modes<Scalar>&, double);

}  // namespace gabbro::detail::GABBRO_BACKEND
