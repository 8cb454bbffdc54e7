// Aggregates around a distance-2 maximal independent set (Bell, Dalton and Olson, 2012). The priorities are a
// hash of the index, and no kernel reads what it writes, so the result is the same on every run and every
// backend.
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A node's key is one of these two, or while it is undecided a priority between them.
constexpr unsigned excluded = 0, chosen = ~0U;

/// Each step is one to one on 31 bits, so no two nodes have the same.
GABBRO_KERNEL unsigned priority_of(Index node) {
  constexpr unsigned mask = ~0U >> 1;
  auto bits = static_cast<unsigned>(node);
  for (int round = 0; round < 3; ++round) bits = (bits + 1) * 0x2c1b3c6dU & mask, bits ^= bits >> 15;
  return bits + 1;
}

struct StrongGraph {
  Rows nodes;
  const float* strengths;

  /// Of the node and its mutual neighbours.
  GABBRO_KERNEL unsigned largest_around(Index i, const unsigned* keys) const {
    const Span row = nodes[i];
    unsigned largest = keys[i];
    for (Index k = row.first; k < row.end; ++k)
      largest = max(largest, keys[nodes.columns[k]] & (strengths[k] > 0 ? chosen : excluded));
    return largest;
  }

  /// The neighbour for which is_candidate holds that has the strongest connection, or -1.
  template <class F>
  GABBRO_KERNEL int strongest(Index i, bool is_mutual, const F& is_candidate) const {
    const Span row = nodes[i];
    int best = -1;
    float size = 0;
    for (Index k = row.first; k < row.end; ++k) {
      const float own = is_mutual ? strengths[k] : std::fabs(strengths[k]);
      if (own > size && is_candidate(nodes.columns[k])) best = nodes.columns[k], size = own;
    }
    return best;
  }
  GABBRO_KERNEL bool has_neighbour(Index i, bool is_mutual) const {
    return strongest(i, is_mutual, [](int /*j*/) { return true; }) >= 0;
  }
};

/// Sets roots[i] to i for the nodes of the set, and to -1 for the others.
void choose_roots(const Context& context, const StrongGraph& graph, int* roots) {
  const Index n = graph.nodes.rows;
  Workspace workspace(context);
  unsigned *const keys = workspace.matrix<unsigned>(n, 1).data, *const near =
                                                                    workspace.matrix<unsigned>(n, 1).data;
  for_each(
      "gabbro::sparse::amg::roots", context, n, GABBRO_LAMBDA(Index i) {
        keys[i] = near[i] = graph.has_neighbour(i, true) ? priority_of(i) : excluded;
      });
  // Each round decides the node of highest priority, and in practice about half of all.
  for (int goes_on = 1; goes_on != 0;) {
    int* const flag = workspace.zeroed_counters(1);
    for_each(
        "gabbro::sparse::amg::roots", context, n, GABBRO_LAMBDA(Index i) {
          if (near[i] != excluded && near[i] != chosen) near[i] = graph.largest_around(i, keys);
        });
    for_each(
        "gabbro::sparse::amg::roots", context, n, GABBRO_LAMBDA(Index i) {
          const unsigned own = keys[i];
          if (own == excluded || own == chosen) return;
          const unsigned largest = graph.largest_around(i, near);
          keys[i] = largest == chosen ? excluded : largest == own ? chosen : own;
          if (keys[i] == own && *flag == 0) *flag = 1;  // Whoever writes, writes the same.
        });
    download(context, flag, &goes_on, 1);
  }
  for_each(
      "gabbro::sparse::amg::roots", context, n,
      GABBRO_LAMBDA(Index i) { roots[i] = keys[i] == chosen ? static_cast<int>(i) : -1; });
}

/// Each node without a root takes that of its strongest neighbour which has one.
void join(const Context& context, const StrongGraph& graph, bool is_mutual, const int* roots, int* next) {
  for_each(
      "gabbro::sparse::amg::join", context, graph.nodes.rows, GABBRO_LAMBDA(Index i) {
        const int j =
            roots[i] >= 0 ? -1 : graph.strongest(i, is_mutual, [&](int k) { return roots[k] >= 0; });
        next[i] = roots[j >= 0 ? j : i];
      });
}

}  // namespace

Aggregates aggregate(Workspace& workspace, const Connections& connections) {
  const Context& context = workspace.context;
  const StrongGraph graph{connections.nodes.view(), connections.strengths};
  const Index n = graph.nodes.rows;
  int *const roots = workspace.matrix<int>(n, 1).data, *const spare = workspace.matrix<int>(n, 1).data;
  choose_roots(context, graph, roots);
  for (const bool is_mutual : {true, false})
    join(context, graph, is_mutual, roots, spare), join(context, graph, is_mutual, spare, roots);

  const auto array = new_array<Index>(context, n + 1);
  Index* const numbers = array.data();
  for_each(
      "gabbro::sparse::amg::number", context, n, GABBRO_LAMBDA(Index i) {
        if (roots[i] < 0 && graph.has_neighbour(i, false)) roots[i] = static_cast<int>(i);
        numbers[i] = roots[i] == i ? 1 : 0;
      });
  const Index count = accumulate(context, array);
  for_each(
      "gabbro::sparse::amg::number", context, n,
      GABBRO_LAMBDA(Index i) { roots[i] = roots[i] >= 0 ? static_cast<int>(numbers[roots[i]]) : -1; });
  context.exec.fence();
  return {count, roots};
}

}  // namespace gabbro::detail::GABBRO_BACKEND
