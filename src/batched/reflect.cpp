// Householder's QR of a batch, and applying its Q. A block of columns is read once, reflected by all the
// reflectors that exist so far, and perhaps factored.
#include <batched/reflect.hpp>
#include <kernels/square.hpp>
#include <kernels/streamed.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// What a Reflection asks of one matrix.
template <class T>
struct Job {
  Reflect what;
  Matrix<const T> a;
  Matrix<T> tau, c;

  GABBRO_KERNEL Job(const Reflection<T>& all, Index b)
      : what(all.what), a(), tau(all.taus.from(b, 0).transposed()), c() {
    if (b < all.c.count) a = all.a[b], c = all.c[b];
    tau.rows = min(a.rows, a.cols);
  }

  /// Of that many reflectors, how many a block of columns takes.
  GABBRO_KERNEL int count(int reflectors, int col) const {
    return what == Reflect::Factor ? min(reflectors, col) : reflectors;
  }
  GABBRO_KERNEL int reflector(int turn, int count) const {
    return what == Reflect::Expand ? count - 1 - turn : turn;
  }
  GABBRO_KERNEL T factor(int k) const {
    return k < tau.rows ? conjugate_if(a.conjugated == (what == Reflect::Expand), tau(k, 0)) : T(0);
  }
  GABBRO_KERNEL T element(int i, int k) const {
    return k < tau.rows && i > k && i < a.rows ? conjugate_if(a.conjugated, a(i, k)) : T(i == k ? 1 : 0);
  }
};

/// Each group of lanes has a matrix of its own, or else the team has one and no more groups than its rows
/// need.
template <class Shape>
struct ReflectInRegisters {
  using T = typename Shape::Scalar;
  static constexpr int size = Shape::col_lanes, groups = Shape::threads / size;
  static constexpr bool is_alone = Shape::row_lanes == 1;
  using Rows = Square<T, size, Member>;
  using Sums = GridReduction<T, Shape::threads, size, Member>;
  struct Scratch {
    typename Rows::PivotRows pivot_rows;
    std::conditional_t<is_alone, Alone, typename Sums::Scratch> sums;
    typename Rows::Scratch squares[groups];
  };

  Reflection<T> all;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int group = member.team_rank() / size, first = is_alone ? 0 : group * size;
    const int row = first + member.team_rank() % size;
    const Job<T> job(all, is_alone ? Index{member.league_rank()} * groups + group : member.league_rank());
    // Groups that share a team keep in step, and so all go by the bounds.
    const auto cols = static_cast<int>(is_alone ? all.c.first.cols : job.c.cols);
    const auto reflectors =
        static_cast<int>(is_alone ? min(all.a.first.rows, all.a.first.cols) : job.tau.rows);
    auto reduction = [&] {
      if constexpr (is_alone) {
        return Alone();
      } else {
        return Sums(member, scratch.sums);
      }
    }();

    Rows square(member, scratch.squares[group]);
    for (int col = 0; col < cols; col += size) {
      const auto block = job.c.block(first, col, size, size);
      square.load(
          job.what == Reflect::Expand ? block.first_rows(min(block.rows, job.tau.rows - first)) : block,
          by_columns);
      const int count = job.count(reflectors, col);
      T next = count > 0 ? job.element(row, job.reflector(0, count)) : T(0);
      GABBRO_KEEP_LOOP
      for (int turn = 0; turn < count; ++turn) {
        const int k = job.reflector(turn, count);
        const T element = next;
        if (turn + 1 < count) next = job.element(row, job.reflector(turn + 1, count));
        square.reflect(reduction, element, job.factor(k), first + size > k);
      }
      const int steps = job.what == Reflect::Factor ? min(reflectors - count, int{size}) : 0;
      T* stored = job.c.address(row, col);
      square.template factor<false>(reduction, scratch.pivot_rows, steps, first - col, true,
                                    [&](int k, const auto& step) {
                                      if (row < job.c.rows && k < block.cols) *stored = step.stored;
                                      if (row == col + k && row < job.tau.rows) job.tau(row, 0) = step.tau;
                                      stored += job.c.col_stride;
                                    });
      if (steps < min(cols - col, int{size})) square.store(block, steps, by_columns);
      if (col + size < cols) backend::barrier(member);
    }
  }

  bool by_columns = all.c.first.by_columns();
};

/// A team for each matrix.
template <class T>
struct ReflectInMemory {
  using Columns = Streamed<T, Member>;
  using Scratch = typename Columns::Sums::Scratch;
  static constexpr int threads = Columns::threads, resident = 1;
  Reflection<T> all;

  GABBRO_KERNEL void operator()(const Member& member) const {
    typename Columns::Sums reduction(member, scratch_of<Scratch>(member));
    const Columns columns(reduction);
    const Job<T> job(all, member.league_rank());
    for (int col = 0; col < job.c.cols; col += Columns::width) {
      const auto block = job.c.block(0, col, job.c.rows, Columns::width);
      for (Index i = reduction.rank(); job.what == Reflect::Expand && i < block.rows; i += reduction.size()) {
        for (int j = 0; i >= job.tau.rows && j < block.cols; ++j) block(i, j) = T(0);
      }
      const int count = job.count(static_cast<int>(job.tau.rows), col);
      for (int turn = 0; turn < count; ++turn) {
        const int k = job.reflector(turn, count);
        columns.reflect(job.a.from(0, k), k, job.factor(k), block);
      }
      if (job.what == Reflect::Factor && col < job.tau.rows) columns.factor(block, col, job.tau);
      backend::barrier(member);
    }
  }
};

}  // namespace

template <class T>
void reflect(const Context& context, const Reflection<T>& all) {
  if (all.c.empty()) return;
  const bool fits = with_first_fit(Tuning::QrClasses<T>(), all.c.first.rows, [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = ReflectInRegisters<Shape>;
    const int threads = Kernel::is_alone ? Shape::threads : round_up(static_cast<int>(all.c.first.rows), 32);
    launch<Shape, typename Kernel::Scratch>("gabbro::batched::reflect", context,
                                            ceil_div(all.c.count, Shape::matrices), Kernel{all},
                                            Spare{Shape::threads - threads});
  });
  using Kernel = ReflectInMemory<T>;
  if (!fits)
    launch<Kernel, typename Kernel::Scratch>("gabbro::batched::reflect_tall", context, all.c.count,
                                             Kernel{all});
}

template void reflect(const Context&, const Reflection<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
