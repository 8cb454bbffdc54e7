// Solves with interleaved triangles, where they lie.
//
// A thread takes 16 or 32 rows of a column straight from memory. Only the triangles pass through scratch.
#include <batched/algorithms.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// L X = alpha B, left-looking, Shape::size rows at a time. Each thread holds a column of X, which it reads
/// straight from memory while its neighbours read that of the next matrices. So only L needs scratch, and
/// enough matrices fit there to fill a sector of memory.
template <class Shape>
class InterleavedColumn {
  using T = typename Shape::Scalar;
  static constexpr int size = Shape::size, depth = size / 2, ahead = 4;
  static_assert(Shape::lanes == size);

 public:
  struct Scratch {
    T l[size * depth][Shape::matrices];  ///< `depth` columns, or a packed triangle
    Divisor<T> divisors[size][Shape::matrices];
  };

  GABBRO_KERNEL InterleavedColumn(const Member& member, const Batch<const T>& triangles,
                                  const Batch<T>& batch)
      : member_(member) {
    const auto parts = static_cast<int>(ceil_div(batch.first.cols, size));
    const Index b = Index{member.league_rank() / parts} * Shape::matrices + own_;
    const Index col = member.league_rank() % parts * Index{size} + lane_;
    solves_ = b < batch.count && col < batch.first.cols && !batch.skips(b);
    l_ = triangles.uniform(min(b, batch.count - 1)), x_ = batch.uniform(b).from(0, col);
    l_.data = backend::as_global(l_.data), x_.data = backend::as_global(x_.data);
  }

  GABBRO_KERNEL void solve(T alpha, bool is_unit) {
    GABBRO_KEEP_LOOP
    for (int row = 0; row < l_.rows; row += size) {
      const int height = min(static_cast<int>(l_.rows) - row, size);
      read(sums_, row, height);
      if (row > 0) scale(alpha);
      GABBRO_KEEP_LOOP
      for (int first = 0; first < row; first += depth) {
        fetch(row, first, depth, [&](int k) { return k * size + lane_; });
        subtract_products(first);
      }
      const T diagonal = is_unit || lane_ >= height ? T(1) : l_(row + lane_, row + lane_);
      fetch(row, row, lane_, [&](int k) { return packed(lane_, k); });
      scratch_.divisors[lane_][own_] = Divisor<T>::of(conjugate_if(l_.conjugated, diagonal));
      if (row == 0) scale(alpha);  // late, so that B and L are read at the same time
      substitute(row, height);
    }
  }

 private:
  /// The place of an element below the diagonal.
  GABBRO_KERNEL static constexpr int packed(int i, int k) { return k * (2 * size - k - 3) / 2 + i - 1; }
  GABBRO_KERNEL T factor(int place) const { return conjugate_if(l_.conjugated, scratch_.l[place][own_]); }
  GABBRO_KERNEL void await() const { backend::await_copies<0>(), backend::barrier(member_); }
  GABBRO_KERNEL void scale(T alpha) {
    GABBRO_UNROLL
    for (T& sum : sums_) sum = scaled(alpha, sum);
  }

  template <int Count>
  GABBRO_KERNEL void read(T (&values)[Count], int first, int count = Count) const {
    const T* element = x_.address(first, 0);
    GABBRO_UNROLL
    for (int i = 0; i < Count; ++i, element += x_.row_stride)
      values[i] = solves_ && i < count ? *element : T(0);
  }

  /// Starts copying `count` elements of this thread's row of L, each to its place(k).
  template <class Place>
  GABBRO_KERNEL void fetch(int row, int first, int count, const Place& place) const {
    if (row > 0) backend::barrier(member_);
    const T* element = l_.address(row + lane_, first);
    GABBRO_UNROLL_BY_4
    for (int k = 0; k < count; ++k, element += l_.col_stride)
      backend::copy_async<1>(&scratch_.l[place(k)][own_], element, row + lane_ < l_.rows);
    backend::commit_copies();
  }

  GABBRO_KERNEL void subtract_products(int first) {
    T next[ahead];
    read(next, first);
    await();
    GABBRO_KEEP_LOOP
    for (int k = 0; solves_ && k < depth; k += ahead) {
      T solved[ahead];
      GABBRO_UNROLL
      for (int e = 0; e < ahead; ++e) solved[e] = next[e];
      if (k + ahead < depth) read(next, first + k + ahead);
      GABBRO_UNROLL
      for (int e = 0; e < ahead * size; ++e)
        multiply_subtract(sums_[e % size], factor(k * size + e), solved[e / size]);
    }
  }

  GABBRO_KERNEL void substitute(int row, int height) {
    await();
    T* element = x_.address(row, 0);
    GABBRO_UNROLL
    for (int k = 0; k < size; ++k, element += x_.row_stride) {
      if (!solves_ || k >= height) return;
      const T solved = *element = scratch_.divisors[k][own_](sums_[k]);
      GABBRO_UNROLL
      for (int i = k + 1; i < size; ++i) multiply_subtract(sums_[i], factor(packed(i, k)), solved);
    }
  }

  const Member& member_;
  Scratch& scratch_ = scratch_of<Scratch>(member_);
  // Two threads in a row have the same matrix, since scratch is faster where they read the same element.
  const int own_ = member_.team_rank() / 2 % Shape::matrices;
  const int lane_ = member_.team_rank() / 2 / Shape::matrices * 2 + member_.team_rank() % 2;
  bool solves_;
  Matrix<const T> l_;
  Matrix<T> x_;
  T sums_[size];
};

template <class Shape>
struct InterleavedSolve {
  using T = typename Shape::Scalar;
  T alpha;
  Batch<const T> triangles;
  bool is_unit;
  Batch<T> batch;

  GABBRO_KERNEL void operator()(const Member& member) const {
    InterleavedColumn<Shape>(member, triangles, batch).solve(alpha, is_unit);
  }
};

}  // namespace

template <class T>
bool solve_interleaved(const Context& context, const Solve<T>& how, const Batch<const T>& a,
                       const Batch<T>& b) {
  if (!solves_interleaved(how, a, b)) return false;
  return with_first_fit(Tuning::InterleavedSolves<T>(), b.first.rows, [&](auto orders) {
    using Shape = typename decltype(orders)::Shape;
    const Index teams = ceil_div(b.count, Shape::matrices) * ceil_div(b.first.cols, Shape::size);
    how.for_each_sweep(a, b, [&](const auto&... operands) {
      launch<Shape, typename InterleavedColumn<Shape>::Scratch>(
          "gabbro::batched::solve::interleaved", context, teams, InterleavedSolve<Shape>{operands...});
    });
  });
}

template bool solve_interleaved(const Context&, const Solve<Scalar>&, const Batch<const Scalar>&,
                                const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
