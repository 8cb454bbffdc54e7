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

  /// How hard an entry pulls its unknowns together. One with the sign of the diagonal pushes them apart.
  GABBRO_KERNEL R size(Index i, Index k) const {
    const int j = a.columns[k];
    if (j == i || !is_coupled[i] || !is_coupled[j]) return 0;
    T overlap(0);
    for (Index c = 0; c < modes.cols; ++c) overlap += times_conjugate(modes(j, c), modes(i, c));
    return -real_part(weights[i] / modulus(weights[i]) * values[k] * overlap);
  }
};

/// Sums the sizes in each block, for sum_terms.
template <class R>
struct BlockTerms {
  Rows a;  ///< with the rows of a node as one
  const R* sizes;
  int block;

  template <class Add>
  GABBRO_KERNEL void operator()(const Lane& lane, Index k, const Add& add) const {
    const int other = a.columns[k] / block;
    if (lane.rank == 0 && other != lane.item) add(other, sizes[k]);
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

template <class R>
R* sizes_of_blocks(Workspace& workspace, const Rows& a, const R* of_entries, int block, Compressed& nodes) {
  const Context& context = workspace.context;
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
  R* const sizes = workspace.matrix<R>(nodes.size, 1).data;
  sum_terms(context, BlockTerms<R>{joined, of_entries, block}, 1, nodes, sizes);
  return sizes;
}

/// The size that a strong connection of a node must exceed.
template <class R>
struct Cutoff {
  R threshold;
  R on_this_level;  ///< Coarse stencils are wider, with entries of all sizes, and so get a lower one.
  Index max_length;

  /// A node with far more neighbours than the others would fill the coarse matrices if it were interpolated
  /// from them all. It gets -1, is strongly connected only to itself, and so is the root of an aggregate.
  ///
  /// On stretched finite elements, the entries across the weak direction tend to a quarter of the largest.
  /// They come with a positive entry of half the largest, by which such a row is known and gets a higher
  /// threshold.
  GABBRO_KERNEL R operator()(const R* sizes, const Span& row) const {
    R pull = 0, push = 0;
    for (Index k = row.first; k < row.end; ++k) pull = max(pull, sizes[k]), push = max(push, -sizes[k]);
    if (row.length() > max_length && pull > 0) return -1;
    return max(on_this_level * pull, R(1.4) * threshold * min(pull, 2 * push));
  }
};

template <class R>
void compare_sizes(const Context& context, const Rows& nodes, const R* sizes, const Cutoff<R>& cutoff,
                   float* strengths) {
  Workspace workspace(context);
  R* const cutoffs = workspace.matrix<R>(nodes.rows, 1).data;
  for_each(
      "gabbro::sparse::amg::strength", context, nodes.rows,
      GABBRO_LAMBDA(Index i) { cutoffs[i] = cutoff(sizes, nodes[i]); });
  for_each(
      "gabbro::sparse::amg::strength", context, nodes.rows, GABBRO_LAMBDA(Index i) {
        const Span row = nodes[i];
        const R own = cutoffs[i];
        for (Index k = row.first; k < row.end; ++k) {
          const R size = sizes[k], other = cutoffs[nodes.columns[k]];
          const auto strength = static_cast<float>(size > own ? size / own : 0);
          strengths[k] = own < 0                      ? static_cast<float>(nodes.columns[k] == i)
                         : other >= 0 && size > other ? strength
                                                      : -strength;
        }
      });
}

}  // namespace

template <class T>
Connections strong_connections(Workspace& workspace, const Compressed& pattern, const T* values,
                               const T* weights, const Modes<T>& modes, double threshold, bool is_finest) {
  const WeighedEntries<T> entries{pattern.view(), values, weights, modes.matrix(),
                                  workspace.matrix<bool>(pattern.rows, 1).data};
  for_each(
      "gabbro::sparse::amg::coupled", workspace.context, pattern.rows,
      GABBRO_LAMBDA(Index i) { entries.set_coupled(i); });
  Compressed nodes = pattern;
  const Real<T>* sizes = sizes_of_entries(workspace, entries);
  if (modes.block > 1)
    sizes = sizes_of_blocks(workspace, entries.a, sizes, static_cast<int>(modes.block), nodes);
  const auto share = static_cast<Real<T>>(threshold);
  const Cutoff<Real<T>> cutoff{share, is_finest ? share : share * 2 / 5,
                               static_cast<Index>(64 + 16 * nodes.mean_length())};
  float* const strengths = workspace.matrix<float>(nodes.size, 1).data;
  compare_sizes(workspace.context, nodes, sizes, cutoff, strengths);
  return {nodes, strengths, entries.is_coupled};
}

template Connections strong_connections(Workspace&, const Compressed&, const Scalar*, const Scalar*,
                                        const Modes<Scalar>&, double, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
