// One long tridiagonal system, by structured QR (Wright, 1992). It is backward stable whatever A is, where
// cyclic reduction needs a dominant one and SPIKE needs regular blocks.
//
// Two neighbouring equations relate the pair of unknowns before them to the pair after them. Rotations merge
// two such relations into one, by eliminating the pair that they share. A thread merges a few, and a launch
// for each level of that tree leaves one relation. Its two pairs are the same, since a matrix without corners
// is a periodic one too. The way down repeats each merge, and solves for the pairs that it eliminated.
#include <dense/band/partitioned.hpp>
#include <kernels/magnitude.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

constexpr int fan_in = 4;

/// The coefficients of the pairs in the middle, on the left and on the right, and then the right-hand side.
template <class T>
struct Equation {
  static constexpr int left = 2, terms = 7;
  T x[terms];
};

/// Two equations. A relation has no middle pair.
template <class T>
struct Equations {
  Equation<T> rows[2];
};

/// Clears term `column` of the second equation. Both have zeros before it.
template <class T>
GABBRO_KERNEL void rotate_equations(Equation<T>& first, Equation<T>& second, int column) {
  using R = Real<T>;
  const R squares = squared(first.x[column]) + squared(second.x[column]);
  const bool is_tiny = squares < min_ordinary<R>;
  const R scale = is_tiny ? 0 : backend::inverse_root(squares);
  const T c = is_tiny ? T(1) : first.x[column] * scale, s = second.x[column] * scale;
  GABBRO_UNROLL
  for (int e = 0; e < Equation<T>::terms; ++e) {
    if (e < column) continue;
    const T x = first.x[e], y = second.x[e];
    first.x[e] = conjugate(c) * x + conjugate(s) * y, second.x[e] = c * y - s * x;
  }
}

/// `so_far` becomes its merge with the next relation. Returns the triangle that gives their middle pair.
template <class T>
GABBRO_KERNEL Equations<T> merge(Equations<T>& so_far, const Equations<T>& next) {
  Equations<T> top, bottom;
  GABBRO_UNROLL
  for (int i = 0; i < 2; ++i) {
    const T *const x = so_far.rows[i].x, *const y = next.rows[i].x;
    top.rows[i] = {{x[4], x[5], x[2], x[3], T(0), T(0), x[6]}},
    bottom.rows[i] = {{y[2], y[3], T(0), T(0), y[4], y[5], y[6]}};
  }
  rotate_equations(top.rows[0], top.rows[1], 0);
  rotate_equations(bottom.rows[0], bottom.rows[1], 0);
  rotate_equations(top.rows[0], bottom.rows[0], 0);
  rotate_equations(top.rows[1], bottom.rows[0], 1);
  rotate_equations(top.rows[1], bottom.rows[1], 1);
  so_far = bottom;
  return top;
}

template <class T>
struct UnknownPair {
  T first, second;
};

template <class T>
GABBRO_KERNEL UnknownPair<T> middle_pair(const Equations<T>& triangle, const UnknownPair<T>& left,
                                         const UnknownPair<T>& right) {
  const auto rest = [&](const T* x) {
    return x[6] - x[2] * left.first - x[3] * left.second - x[4] * right.first - x[5] * right.second;
  };
  const T *const upper = triangle.rows[0].x, *const lower = triangle.rows[1].x;
  const T second = small::quotient(rest(lower), lower[1]);
  return {small::quotient(rest(upper) - upper[1] * second, upper[0]), second};
}

/// The lowest level: the system itself. Pair i is the unknowns 2 i - 1 and 2 i.
template <class T>
struct GivenRelations {
  small::Diagonals<const T> a;
  bool is_periodic;
  Batch<T> b;

  KOKKOS_FUNCTION Index count() const { return ceil_div(a.d.rows, 2); }
  GABBRO_KERNEL T& side(Index row, Index column) const {
    return b.count == 1 ? b.first(row, column) : b.uniform(column / b.first.cols)(row, column % b.first.cols);
  }

  GABBRO_KERNEL Equations<T> read(Index i, Index column) const {
    const T zero = 0, one = Real<T>(0.125);
    const auto x = scaled_row(2 * i, column);
    // If one row is left over, the pairs overlap, and an equation says so.
    if (2 * i + 1 == a.d.rows)
      return {{{{zero, zero, x.l, x.d, zero, x.u, x.b}}, {{zero, zero, zero, one, -one, zero, zero}}}};
    const auto y = scaled_row(2 * i + 1, column);
    return {{{{zero, zero, x.l, x.d, x.u, zero, x.b}}, {{zero, zero, zero, y.l, y.d, y.u, y.b}}}};
  }
  GABBRO_KERNEL void write(Index i, Index column, const UnknownPair<T>& left,
                           const UnknownPair<T>& right) const {
    side(2 * i, column) = left.second;
    if (2 * i + 1 < a.d.rows) side(2 * i + 1, column) = right.first;
  }

 private:
  struct Row {
    T l, d, u, b;
  };

  /// Its largest coefficient is between 1/16 and 1/8.
  GABBRO_KERNEL Row scaled_row(Index k, Index column) const {
    const Index last = a.d.rows - 1;
    const T l = k > 0 || is_periodic ? a.dl(k > 0 ? k - 1 : last, 0) : T(0), d = a.d(k, 0),
            u = k < last || is_periodic ? a.du(k, 0) : T(0);
    const auto scale =
        Scale<Real<T>>::for_largest(max(max(magnitude_of(l), magnitude_of(d)), magnitude_of(u)));
    return {scale(l), scale(d), scale(u), scale(side(k, column))};
  }
};

/// A higher level. Each column of B has ten columns here for the relations, and two for their left pairs.
template <class T>
struct MergedRelations {
  static constexpr int columns_each = 12;
  Matrix<T> table;

  KOKKOS_FUNCTION Index count() const { return table.rows; }

  GABBRO_KERNEL Equations<T> read(Index i, Index column) const {
    Equations<T> relation = {};
    for_each_term(i, column, relation, [](T& term, const T& stored) { term = stored; });
    return relation;
  }
  GABBRO_KERNEL void store(Index i, Index column, Equations<T> relation) const {
    for_each_term(i, column, relation, [](const T& term, T& stored) { stored = term; });
  }
  GABBRO_KERNEL UnknownPair<T> pair(Index i, Index column) const {
    const Index row = i == count() ? 0 : i;
    return {table(row, columns_each * column + 10), table(row, columns_each * column + 11)};
  }
  GABBRO_KERNEL void write(Index i, Index column, const UnknownPair<T>& left,
                           const UnknownPair<T>& /*right*/) const {
    table(i, columns_each * column + 10) = left.first, table(i, columns_each * column + 11) = left.second;
  }

 private:
  template <class F>
  GABBRO_KERNEL void for_each_term(Index i, Index column, Equations<T>& relation, const F& f) const {
    GABBRO_UNROLL
    for (int e = 0; e < 10; ++e)
      f(relation.rows[e / 5].x[Equation<T>::left + e % 5], table(i, columns_each * column + e));
  }
};

/// A thread to each relation of the parent level, and each column.
template <class T, class Children, bool IsDown>
struct MergeLevel {
  Children children;
  MergedRelations<T> parents;
  Index columns;
  Real<T> least_square;  ///< of a pivot that is more than the rounding errors of the rows under it
  int* status;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (IsDown && *status == 0) return;
    for_each_item(member, parents.count() * columns, [&](Index item) {
      const Index column = columns == 1 ? 0 : item / parents.count(), i = item - column * parents.count(),
                  first = i * fan_in;
      const auto count = static_cast<int>(min<Index>(children.count() - first, fan_in));
      Equations<T> merged = children.read(first, column), triangles[fan_in] = {};
      GABBRO_UNROLL
      for (int e = 1; e < fan_in; ++e) {
        if (e >= count) continue;
        triangles[e] = merge(merged, children.read(first + e, column));
        if (!IsDown) check(triangles[e]);
      }
      if constexpr (IsDown) {
        const auto left = parents.pair(i, column);
        auto right = parents.pair(i + 1, column);
        GABBRO_UNROLL
        for (int e = fan_in - 1; e > 0; --e) {
          if (e >= count) continue;
          const auto middle = middle_pair(triangles[e], left, right);
          children.write(first + e, column, middle, right), right = middle;
        }
        children.write(first, column, left, right);
      } else {
        parents.count() > 1 ? parents.store(i, column, merged) : close(column, merged);
      }
    });
  }

 private:
  GABBRO_KERNEL void check(const Equations<T>& triangle) const {
    if (min(squared(triangle.rows[0].x[0]), squared(triangle.rows[1].x[1])) <= least_square)
      backend::store_release(status, 0);
  }

  GABBRO_KERNEL void close(Index column, Equations<T> last) const {
    for (auto& row : last.rows)
      row = {{row.x[2] + row.x[4], row.x[3] + row.x[5], T(0), T(0), T(0), T(0), row.x[6]}};
    rotate_equations(last.rows[0], last.rows[1], 0);
    check(last);
    parents.write(0, column, middle_pair(last, {}, {}), {});
  }
};

template <class T, class Children>
void solve_level(const Context& context, const Children& children, Index n, Index columns, int* status) {
  using R = Real<T>;
  Workspace workspace(context);
  const MergedRelations<T> parents{
      workspace.matrix<T>(ceil_div(children.count(), fan_in), MergedRelations<T>::columns_each * columns)};
  const R epsilon = std::numeric_limits<R>::epsilon(),
          least_square = epsilon * epsilon * static_cast<R>(n) / static_cast<R>(parents.count());
  const Index items = parents.count() * columns;
  launch_plain("gabbro::gtsv::merge", context, items,
               MergeLevel<T, Children, false>{children, parents, columns, least_square, status});
  if (parents.count() > 1) solve_level<T>(context, parents, n, columns, status);
  launch_plain("gabbro::gtsv::split", context, items,
               MergeLevel<T, Children, true>{children, parents, columns, least_square, status});
}

struct AssumeSolved {
  int* status;
  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, 1, [&](Index /*item*/) { *status = -1; });
  }
};

}  // namespace

template <class T>
Index partitioned_workspace(Index n, Index columns) {
  Index bytes = 0, count = ceil_div(n, 2);
  do {
    count = ceil_div(count, fan_in),
    bytes += matrix_bytes<T>(count, MergedRelations<T>::columns_each * columns);
  } while (count > 1);
  return bytes;
}

template <class T>
void solve_partitioned(const Context& context, const small::Diagonals<const T>& a, bool is_periodic,
                       const Batch<T>& b, int* status) {
  launch_plain("gabbro::gtsv::merge", context, 1, AssumeSolved{status});
  solve_level<T>(context, GivenRelations<T>{a, is_periodic, b}, a.d.rows, b.count * b.first.cols, status);
}

template Index partitioned_workspace<Scalar>(Index, Index);
template void solve_partitioned(const Context&, const small::Diagonals<const Scalar>&, bool,
                                const Batch<Scalar>&, int*);

}  // namespace gabbro::detail::GABBRO_BACKEND
