// The eigenpairs of a tridiagonal matrix by divide and conquer (Cuppen, 1981; Gu and Eisenstat, 1995).
//
// T is torn at every element of e, which leaves blocks of order 1. Neighbouring blocks are then merged in
// pairs, as T = diag(T1, T2) + rho u u^T, and all the merges of a level share their launches. Eigenvalues are
// always computed in double precision.
//
// The SVD of a bidiagonal matrix (Gu and Eisenstat, 1995) takes the same tree and kernels. It is torn by
// taking out every row, and has a column of zeros added so that the whole is a block like the others.
#include <dense/eig/tridiagonal/deflation.hpp>
#include <dense/eig/tridiagonal/tridiagonal.hpp>
#include <dense/eig/tridiagonal/update.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The blocks of order 1, and the identity as their vectors. A group of lanes to a column.
template <class R>
struct Tear {
  Normalized<R> t;
  Merges all;
  Matrix<R> vectors;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto n = static_cast<int>(vectors.rows);
    for_each_group_item(member, n, [&](int j, int lane) {
      for (int i = lane; i < n; i += group_size) vectors.address(0, j)[i] = i == j ? 1 : 0;
      if (lane != 0) return;
      // A null vector sorts before every singular value.
      all.values[j] = all.is_svd ? -1 : t.d[j] - std::fabs(t.e[j]) - (j > 0 ? std::fabs(t.e[j - 1]) : 0);
    });
  }
};

/// Where values[j] stands among those of a range once they are sorted. Counting costs less than the secular
/// equation does, and needs no order to start from.
GABBRO_KERNEL int sorted_place(const double* values, int begin, int end, int j, int lane) {
  const double own = values[j];
  int before = 0;
  GABBRO_UNROLL_BY_4
  for (int i = begin + lane; i < end; i += group_size)
    before += (values[i] < own) | ((values[i] == own) & (i < j)) ? 1 : 0;
  return begin + group_sum(before, lane);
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
      const int side = j < merge.middle ? 0 : 1, end = merge.begin + all.valued(merge);
      const double factor = all.is_svd
                                ? all.e[2 * merge.middle - 2 + side]
                                : std::copysign(std::sqrt(0.5), side == 0 ? 1 : all.e[merge.middle - 1]);
      const double z = factor * vectors(merge.middle - 1 + side, j);
      const int place = j < end ? sorted_place(all.values, merge.begin, end, j, lane) : j;
      if (lane == 0)
        all.sorted_values[place] = all.values[j], all.sorted_z[place] = z, all.sorted_columns[place] = j;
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
      const Deflated left = all.of(merge);
      if (j >= merge.begin + left.poles) return;
      const SecularEquation equation{all.is_svd, left.poles, all.poles + merge.begin,
                                     all.weights + merge.begin, left.rho};
      const Root root = equation.root(j - merge.begin, lane);
      if (lane != 0) return;
      all.roots[j] = root;
      all.values[all.columns[j]] = left.has_zero && j == merge.begin ? 0 : root.value(all.is_svd);
    });
  }
};

/// Eigenvalues ascend, and singular values descend.
template <class R>
struct SortResults {
  int n;
  Normalized<R> t;
  Merges all;
  Selection<R> wanted;
  Matrix<R> w;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_group_item(member, n, [&](int j, int lane) {
      const int below = sorted_place(all.values, 0, n, j, lane),
                place = all.is_svd ? n - 1 - below : below - wanted.first;
      if (lane != 0 || place < 0 || place >= wanted.count) return;
      w(place, 0) = t.unscaled(all.values[j], wanted), all.sorted_columns[place] = j;
    });
  }
};

/// The z of each merge comes from these eigenvectors, or right singular vectors.
template <class R>
void merge_values(const Context& context, const Level& level, const Merges& all, const Matrix<R>& vectors) {
  launch_groups("gabbro::stedc::sort", context, level.n, SortHalves<R>{level, all, vectors});
  launch<Deflate<R>, typename Deflate<R>::Scratch>("gabbro::stedc::deflate", context, level.merges(),
                                                   Deflate<R>{level, all});
  launch_groups("gabbro::stedc::secular", context, level.n, SolveSecular{level, all});
  launch_groups("gabbro::stedc::weights", context, level.n, ExactWeights{level, all});
}

template <class R>
void merge_vectors(const Context& context, Update<R> update) {
  const Level& level = update.level;
  launch_plain("gabbro::stedc::rotate", context, level.n,
               ApplyRotations<R>{level, update.all, update.vectors, update.is_left ? 1 : 0});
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
  f(x.values), f(x.sorted_values), f(x.sorted_z), f(x.sorted_columns);
  f(x.survivors), f(x.candidates), f(x.halves), f(x.rotations), f(x.deflated);
  f(x.poles), f(x.weights), f(x.exact_weights), f(x.roots), f(x.columns), f(x.places), f(x.sources);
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
Index DivideAndConquer<R>::bytes_for(Index n, bool is_svd, bool has_left) {
  const Index order = is_svd ? n + 1 : n;
  Index bytes = (has_left ? 2 : 1) * matrix_bytes<R>(order, order);
  Merges none{};
  for_each_array(none, [&](auto* array) { bytes += WorkspaceStack::footprint(order * sizeof(*array)); });
  return bytes;
}

template <class R>
Index DivideAndConquer<R>::buffer_bytes(Index n, bool is_svd) {
  Index elements = 0;
  for_each_level(static_cast<int>(is_svd ? n + 1 : n), [&](const Level& level) {
    elements = max(elements, level.merges() * Update<R>{level, {}, {}, nullptr, 0, 0}.merge_size());
  });
  return matrix_bytes<R>(elements);
}

template <class R>
Vectors<R> DivideAndConquer<R>::solve(Workspace& workspace, const Normalized<R>& t,
                                      const Selection<R>& wanted, const Matrix<R>& w, void* buffer,
                                      bool has_left) {
  const Context& context = workspace.context;
  const int n = t.is_bidiagonal ? t.n / 2 : t.n, order = t.is_bidiagonal ? n + 1 : n;
  const auto right = workspace.matrix<R>(order, order),
             left = has_left ? workspace.matrix<R>(order, order) : Matrix<R>();
  Merges all{};
  all.is_svd = t.is_bidiagonal, all.e = t.e;
  for_each_array(all, [&](auto*& array) {
    array = static_cast<std::remove_reference_t<decltype(array)>>(workspace.take(order * sizeof(*array)));
  });

  for (const auto& vectors : {right, left})
    launch_groups("gabbro::stedc::tear", context, vectors.cols, Tear<R>{t, all, vectors});
  for_each_level(order, [&](const Level& level) {
    const auto needed = level.depth == 0 ? wanted : Selection<R>{0, n};
    Update<R> update{level, all, right, static_cast<R*>(buffer), needed.first, needed.first + needed.count};
    merge_values(context, level, all, right);
    merge_vectors(context, update);
    update.vectors = left, update.is_left = true;
    if (has_left) merge_vectors(context, update);
  });
  launch_groups("gabbro::stedc::results", context, n, SortResults<R>{n, t, all, wanted, w});
  return {{right.as_input(), all.sorted_columns}, {left.as_input(), all.sorted_columns}};
}

template struct DivideAndConquer<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
