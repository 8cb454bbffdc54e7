// The eigenpairs of a tridiagonal matrix by divide and conquer (Cuppen, 1981; Gu and Eisenstat, 1995).
//
// T is torn at every element of e, which leaves blocks of order 1. Neighbouring blocks are then merged in
// pairs, as T = diag(T1, T2) + rho u u^T, and all the merges of a level share their launches. Eigenvalues are
// always computed in double precision.
#include <dense/eig/tridiagonal/deflation.hpp>
#include <dense/eig/tridiagonal/tridiagonal.hpp>
#include <dense/eig/tridiagonal/update.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The blocks of order 1, and the identity as their vectors. A group of lanes to a column.
template <class R>
struct Tear {
  Normalized<R> t;
  double* values;
  Matrix<R> vectors;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, t.n, [&](int j, int lane) {
      for (int i = lane; i < t.n; i += group_size) vectors.address(0, j)[i] = i == j ? 1 : 0;
      if (lane == 0) values[j] = t.d[j] - std::fabs(t.e[j]) - (j > 0 ? std::fabs(t.e[j - 1]) : 0);
    });
  }
};

/// Where values[j] stands among those of a merge once they are sorted. Counting costs less than the secular
/// equation does, and needs no order to start from.
GABBRO_KERNEL int sorted_place(const double* values, const Merge& merge, int j, int lane) {
  const double own = values[j];
  int before = 0;
  GABBRO_UNROLL_BY_4
  for (int i = merge.begin + lane; i < merge.end; i += group_size)
    before += (values[i] < own) | ((values[i] == own) & (i < j)) ? 1 : 0;
  return merge.begin + group_sum(before, lane);
}

/// D and z of each merge, in ascending order of D. A group of lanes to a column.
template <class R>
struct SortHalves {
  Level level;
  Merges all;
  Matrix<R> vectors;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, level.n, [&](int j, int lane) {
      const Merge merge = level.holding(j);
      if (!merge.exists()) return;
      const double z = j < merge.middle
                           ? vectors(merge.middle - 1, j)
                           : vectors(merge.middle, j) * std::copysign(1.0, all.e[merge.middle - 1]);
      const int place = sorted_place(all.values, merge, j, lane);
      if (lane != 0) return;
      all.sorted_values[place] = all.values[j], all.sorted_z[place] = z * std::sqrt(0.5),
      all.sorted_columns[place] = j;
    });
  }
};

/// A group of lanes to a root.
struct SolveSecular {
  Level level;
  Merges all;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, level.n, [&](int j, int lane) {
      const Merge merge = level.holding(j);
      const int count = all.of(merge).poles;
      if (j >= merge.begin + count) return;
      const SecularEquation equation{count, all.poles + merge.begin, all.weights + merge.begin,
                                     all.rho(merge)};
      const Root root = equation.root(j - merge.begin, lane);
      if (lane == 0) all.roots[j] = root, all.values[all.columns[j]] = root.value();
    });
  }
};

template <class R>
struct SortResults {
  Normalized<R> t;
  Merges all;
  Selection<R> wanted;
  Matrix<R> w;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, t.n, [&](int j, int lane) {
      const int place = sorted_place(all.values, {0, 0, 0, t.n}, j, lane) - wanted.first;
      if (lane != 0 || place < 0 || place >= wanted.count) return;
      w(place, 0) = t.unscaled(all.values[j], wanted), all.sorted_columns[place] = j;
    });
  }
};

template <class R>
void merge_level(const Context& context, Update<R> update) {
  const Level& level = update.level;
  const Merges& all = update.all;
  launch_groups("gabbro::stedc::sort", context, level.n, SortHalves<R>{level, all, update.vectors});
  launch<Deflate<R>, typename Deflate<R>::Scratch>("gabbro::stedc::deflate", context, level.merges(),
                                                   Deflate<R>{level, all});
  launch_plain("gabbro::stedc::rotate", context, level.n, ApplyRotations<R>{level, all, update.vectors});
  launch_groups("gabbro::stedc::secular", context, level.n, SolveSecular{level, all});
  launch_groups("gabbro::stedc::weights", context, level.n, ExactWeights{level, all});
  const GatherOldVectors<R> gather{update};
  launch_groups("gabbro::stedc::gather", context, gather.items(), gather);
  for (; update.pass * update.span() < level.longest(); ++update.pass) {
    const FormNewVectors<R> form{update};
    launch_groups("gabbro::stedc::vectors", context, form.items(), form);
    const MultiplyVectors<R> multiply{update};
    launch_tiles<Tuning::ProductTile<R>>("gabbro::stedc::multiply", context, multiply.teams(), multiply);
  }
}

/// Calls f(array) on each that takes workspace.
template <class F>
void for_each_array(Merges& x, const F& f) {
  f(x.values), f(x.sorted_values), f(x.sorted_z), f(x.sorted_columns), f(x.survivors), f(x.candidates),
      f(x.halves);
  f(x.rotations), f(x.deflated), f(x.poles), f(x.weights), f(x.exact_weights), f(x.roots), f(x.columns),
      f(x.places);
  f(x.sources);
}

/// From the leaves to the root.
template <class F>
void for_each_level(int n, const F& f) {
  int depth = 0;
  while (Index{1} << depth < n) ++depth;
  while (--depth >= 0) f(Level{n, depth});
}

}  // namespace

template <class R>
Index DivideAndConquer<R>::bytes_for(Index n) {
  Index bytes = matrix_bytes<R>(n, n);
  Merges none{};
  for_each_array(none, [&](auto* array) { bytes += WorkspaceStack::footprint(n * sizeof(*array)); });
  return bytes;
}

template <class R>
Index DivideAndConquer<R>::buffer_bytes(Index n) {
  Index elements = 0;
  for_each_level(static_cast<int>(n), [&](const Level& level) {
    elements = max(elements, level.merges() * Update<R>{level, {}, {}, nullptr, 0, 0}.merge_size());
  });
  return matrix_bytes<R>(elements);
}

template <class R>
Eigenvectors<R> DivideAndConquer<R>::solve(Workspace& workspace, const Normalized<R>& t,
                                           const Selection<R>& wanted, const Matrix<R>& w, void* buffer) {
  const Context& context = workspace.context;
  const auto vectors = workspace.matrix<R>(t.n, t.n);
  Merges all{};
  all.e = t.e;
  for_each_array(all, [&](auto*& array) {
    array = static_cast<std::remove_reference_t<decltype(array)>>(workspace.take(t.n * sizeof(*array)));
  });

  launch_groups("gabbro::stedc::tear", context, t.n, Tear<R>{t, all.values, vectors});
  for_each_level(t.n, [&](const Level& level) {
    const auto needed = level.depth == 0 ? wanted : Selection<R>{0, t.n};
    merge_level(context, Update<R>{level, all, vectors, static_cast<R*>(buffer), needed.first,
                                   needed.first + needed.count});
  });
  launch_groups("gabbro::stedc::results", context, t.n, SortResults<R>{t, all, wanted, w});
  return {vectors.as_input(), all.sorted_columns};
}

template struct DivideAndConquer<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
