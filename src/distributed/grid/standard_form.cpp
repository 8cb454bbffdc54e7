// hegst on distributed matrices, in the variants that solve or multiply only with blocks on the diagonal
// (Poulson, van de Geijn and Bennighof, 2012). L may be distributed otherwise than A.
#include <dense/bounds.hpp>
#include <distributed/grid/triangle.hpp>

namespace gabbro::detail {
namespace {

/// One step, for the rows and columns k.
template <class T>
class Transformation {
 public:
  Transformation(RankGrid& grid, const Cyclic<T>& a, const Cyclic<const T>& l, Range k)
      : grid_(grid),
        a_(a),
        l_(l),
        k_(k),
        before_{0, k.begin},
        under_{k.end, a.rows.extent},
        next_(common_block(k.end, a.rows, a.cols, l.rows, l.cols)),
        l11_(diagonal_block(l)) {}

  /// Towards L^-1 A L^-H.
  void divide() const {
    transform_diagonal(1);
    const auto a11 = diagonal_block(a_.as_input());
    const auto l21 = bring(grid_, l_, under_, k_, a_.rows);
    const auto subtract_half = [&] {  // A21 -= L21 A11 / 2
      for (Rank& rank : grid_.ranks)
        add_symmetric(rank, Side::Right, T(-0.5), a11, l21.at(rank), rank.part(a_, under_, k_));
    };
    for (Rank& rank : grid_.ranks) {
      const auto& l11 = l11_[rank.index];
      step::solve(rank.device, Uplo::Lower, Diag::NonUnit, T(1), l11, rank.part(a_, k_, before_));
      step::solve(rank.device, Uplo::Lower, Diag::NonUnit, T(1), l11.conjugate(),
                  rank.part(a_, under_, k_).transposed());
    }
    subtract_half();
    const auto a21 = copy_of(a_, under_);
    subtract_half();
    const auto a10 = spread(grid_, a_.as_input().transposed(), before_, k_);
    const auto updates =
        rank_two(T(-1), a21, realign(grid_, a21, a_.cols), l21, realign(grid_, l21, a_.cols));
    grid_.catch_up();
    for (const auto& update : updates) update.in(grid_, next_);
    end_step(T(-1), l21, a10, updates, under_.from(next_.end));  // A20 -= L21 A10
  }

  /// Towards L^H A L.
  void multiply() const {
    const auto a11 = diagonal_block(a_.as_input());
    const auto l10 = bring(grid_, l_.transposed(), before_, k_, a_.cols);
    const auto add_half = [&] {  // A10 += A11 L10 / 2
      for (Rank& rank : grid_.ranks)
        add_symmetric(rank, Side::Left, T(0.5), a11, l10.at(rank).transposed(), rank.part(a_, k_, before_));
    };
    add_half();
    const auto a10 = copy_of(a_.transposed(), before_), a21 = copy_of(a_, under_);
    add_half();
    for (Rank& rank : grid_.ranks) {
      times_l11(rank, Side::Left, Op::ConjTrans, rank.part(a_, k_, before_));
      times_l11(rank, Side::Right, Op::NoTrans, rank.part(a_, under_, k_));
    }
    transform_diagonal(2);
    const auto updates = rank_two(T(1), realign(grid_, a10, a_.rows).conjugate(), a10.conjugate(),
                                  realign(grid_, l10, a_.rows).conjugate(), l10.conjugate());
    grid_.catch_up();
    end_step(T(1), a21, l10, updates, before_);  // A20 += A21 L10
  }

 private:
  using Updates = std::array<TriangleUpdate<T>, 2>;

  Each<Matrix<const T>> diagonal_block(const Cyclic<const T>& x) const {
    return share_rows(grid_, spread(grid_, x, k_, k_), k_);
  }

  /// Of some rows of the columns k, which will change.
  GridPanel<const T> copy_of(const Cyclic<T>& x, Range rows) const {
    const auto panel = pack(grid_, x.as_input(), rows, k_);
    broadcast(grid_, panel, x.cols, k_.begin);
    return panel.as_input();
  }

  void transform_diagonal(int itype) const {
    for (Rank& rank : grid_.ranks) {
      const auto a11 = rank.part(a_, k_, k_);
      const auto& l11 = l11_[rank.index];
      if (a11.empty()) continue;
      rank.device.compute({reads(l11), writes(a11)},
                          [&](const Context& context) { hegst(context, itype, Uplo::Lower, a11, l11); });
    }
  }

  static void add_symmetric(Rank& rank, Side side, T alpha, const Each<Matrix<const T>>& a11,
                            const Matrix<const T>& b, const Matrix<T>& c) {
    if (c.empty()) return;
    rank.device.compute({reads(a11[rank.index]), reads(b), writes(c)}, [&](const Context& context) {
      symm(context, Symmetry::Hermitian, side, Uplo::Lower, alpha, a11[rank.index], b, T(1), c);
    });
  }

  void times_l11(Rank& rank, Side side, Op op, const Matrix<T>& b) const {
    if (b.empty()) return;
    rank.device.compute({reads(l11_[rank.index]), writes(b)}, [&](const Context& context) {
      trmm(context, side, Uplo::Lower, op, Diag::NonUnit, T(1), l11_[rank.index], b);
    });
  }

  /// A += alpha (X Y^H + Y X^H), given each along A's rows and along its columns.
  Updates rank_two(T alpha, const GridPanel<const T>& x_down, const GridPanel<const T>& x_across,
                   const GridPanel<const T>& y_down, const GridPanel<const T>& y_across) const {
    return {{{alpha, x_down, y_across, a_}, {alpha, y_down, x_across, a_}}};
  }

  /// A20 += alpha X Y^T, of which the next rows come first; and the updates of a triangle.
  void end_step(T alpha, const GridPanel<const T>& x, const GridPanel<const T>& y, const Updates& updates,
                Range triangle) const {
    const auto update_rows = [=, &grid = grid_, &a = a_, before = before_](Range rows, double from,
                                                                           double to) {
      for (Rank& rank : grid.ranks)
        add_product(rank, alpha, x.at(rank, rows), y.at(rank), rank.part(a, rows, before), from, to);
    };
    update_rows(next_, 0, 1);
    grid_.defer([=, &grid = grid_, later = under_.from(next_.end)](double from, double to) {
      update_rows(later, from, to);
      for (const auto& update : updates) update.in(grid, triangle, from, to);
    });
    grid_.next_step();
  }

  RankGrid& grid_;
  const Cyclic<T>& a_;
  const Cyclic<const T>& l_;
  Range k_, before_, under_, next_;
  Each<Matrix<const T>> l11_;
};

template <class T>
Needs hegst_needs(int itype, const Cyclic<T>& a, const Cyclic<const T>& l) {
  const Index width = std::min({a.rows.width(), a.cols.width(), l.rows.width(), l.cols.width()});
  const auto& [down, across] = itype == 1 ? std::pair(a.rows, a.cols) : std::pair(a.cols, a.rows);
  const CyclicAxis& of_l = itype == 1 ? l.rows : l.cols;
  const Index bytes = 4 * Arena::bytes_for<T>(width, width) + pack_bytes<T>(of_l, width) +
                      realign_bytes<T>(of_l, width, down) + pack_bytes<T>(down, width) +
                      pack_bytes<T>(across, width) + 2 * realign_bytes<T>(down, width, across);
  const Index workspace = std::max({hegst_workspace<T>(itype, width), symm_workspace<T>(width),
                                    trmm_workspace<T>(width, max(down.most_held(), across.most_held()))});
  return {a.rows.extent, bytes, 0, [=](const Context& /*context*/) { return workspace; }};
}

}  // namespace

template <class Space, class T>
void grid_hegst(const RankSet<Space>& ranks, int itype, Uplo uplo, Cyclic<T> a, Cyclic<const T> b) {
  if (a.empty()) return;
  if (uplo == Uplo::Upper) a = a.transposed(), b = b.transposed();
  RankGrid grid(ranks, hegst_needs(itype, a, b));
  for (const Range k : common_blocks(a.rows, a.cols, b.rows, b.cols)) {
    const Transformation<T> step(grid, a, b, k);
    itype == 1 ? step.divide() : step.multiply();
  }
  grid.finish();
}

template void grid_hegst(const RankSet<Exec>&, int, Uplo, Cyclic<Scalar>, Cyclic<const Scalar>);

}  // namespace gabbro::detail
