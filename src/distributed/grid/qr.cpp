// Householder's QR factorization of a distributed matrix, and products with its Q. Each panel is one block
// I - V T V^H, whose V goes along the grid's rows. V^H C is summed along its columns.
#include <dense/bounds.hpp>
#include <dense/qr/block.hpp>
#include <distributed/grid/panels.hpp>
#include <distributed/grid/qr.hpp>
#include <distributed/grid/qr_panel.hpp>
#include <distributed/grid/tied.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {
namespace {

/// The reflectors of the panel k, with their ones and zeros, in every grid column.
template <class T>
GridPanel<const T> reflectors_of(RankGrid& grid, const Cyclic<const T>& a, Range k,
                                 const Each<Bytes>& attached = {}) {
  const auto v = pack(grid, a, {k.begin, a.rows.extent}, k);
  for (Rank& rank : grid.ranks) {
    if (rank.holds(a.cols, k.begin)) step::fill(rank.device, v.at(rank, k), T(1), Band::of(Uplo::Upper));
  }
  broadcast(grid, v, a.cols, k.begin, attached);
  return v.as_input();
}

/// A rank's term of V^H C, for sum_along.
template <class T>
Matrix<T> inner_term(Rank& rank, const GridPanel<const T>& v, const Matrix<const T>& c) {
  const auto own = v.at(rank);
  const auto term = take_terms<T>(rank.arena, v.axis, own.cols, c.cols);
  if (c.empty()) return step::fill(rank.device, term), term;
  rank.device.compute({reads(own), reads(c), writes(term)}, [&](const Context& context) {
    Workspace workspace(context);
    assign(context, whole(inner_products(workspace, own, c)), term);
  });
  return term;
}

/// C := (I - V op(T) V^H) C in some columns, as three stages between which other work may go.
template <class T>
class Reflection {
 public:
  /// The first stage.
  Reflection(RankGrid& grid, const GridPanel<const T>& v, const Each<Matrix<T>>& t, Op op, const Cyclic<T>& c,
             Range cols)
      : grid_(grid), v_(v) {
    for (Rank& rank : grid.ranks) {
      c_.push_back(rank.part(c, v.rows, cols));
      t_.push_back(t[rank.index].first_cols(t[rank.index].rows).as_input().with(op));
      products_.push_back(inner_term(rank, v, c_.back().as_input()));
      w_.push_back(rank.arena.matrix<T>(t_.back().rows, c_.back().cols));
    }
  }

  void sum() const { sum_along(grid_, v_.axis, products_); }

  /// In a slice of C's rows.
  void operator()(double from, double to) const {
    for (Rank& rank : grid_.ranks) {
      const std::size_t r = rank.index;
      if (from == 0) step::gemm(rank.device, T(1), t_[r], products_[r].as_input(), T(0), w_[r]);
      add_product(rank, T(-1), v_.at(rank), w_[r].as_input().transposed(), c_[r], from, to);
    }
  }

  /// For so many columns of a rank, in up to three of these.
  static Needs needs(const CyclicAxis& rows, Index width, Index cols) {
    const Index slack = 3 * (sum_bytes<T>(rows, 1) + Arena::bytes_for<T>(width, 4));
    const auto workspace = [=](const Context& context) {
      const auto for_columns = [&](Index count) {
        return inner_products_workspace<T>(context, rows.most_held(), width, count);
      };
      return max(for_columns(width), for_columns(max<Index>(cols, 1)));
    };
    return {width, sum_bytes<T>(rows, width * cols) + Arena::bytes_for<T>(width, cols) + slack, 0, workspace};
  }

 private:
  RankGrid& grid_;
  GridPanel<const T> v_;
  Each<Matrix<const T>> t_;
  Each<Matrix<T>> c_, products_, w_;
};

}  // namespace

// The next panel is factored beside V^H C, and travels beside the update.
template <class T>
std::vector<T> factor_qr(RankGrid& grid, const Cyclic<T>& a) {
  Each<Matrix<T>> tau;
  for (Rank& rank : grid.ranks) tau.push_back(rank.kept.dense<T>(min(a.rows.extent, a.cols.extent)));
  Halves halves;
  auto factored = qr_panel(grid, a, common_block(0, a.rows, a.cols));
  for (const Range k : common_blocks(a.rows, a.cols)) {
    grid.next_step();
    Each<Matrix<T>> t;
    Each<Bytes> attached;
    for (Rank& rank : grid.ranks) {
      attached.push_back(bytes_of(t.emplace_back(rank.arena.dense<T>(k.size(), k.size() + 1))));
      if (rank.holds(a.cols, k.begin)) step::copy(rank.device, factored[rank.index].as_input(), t.back());
    }
    const auto v = reflectors_of(grid, a.as_input(), k, attached);
    for (Rank& rank : grid.ranks)
      step::copy(rank.device, t[rank.index].from(0, k.size()).as_input(),
                 tau[rank.index].block(k.begin, 0, k.size(), 1));

    const Range next = common_block(k.end, a.rows, a.cols);
    grid.catch_up();
    const Reflection<T> ahead(grid, v, t, Op::ConjTrans, a, next);
    ahead.sum(), ahead(0, 1);
    std::vector<Reflection<T>> rest;
    grid.in_bulk([&] {
      for (const Range cols : halves.of({next.end, a.cols.extent}, next))
        rest.emplace_back(grid, v, t, Op::ConjTrans, a, cols);
    });
    if (next.size() > 0) factored = qr_panel(grid, a, next);
    for (const auto& reflection : rest) reflection.sum(), grid.defer(reflection);
  }
  auto all = grid.ranks[0].device.read(tau[0]);
  grid.finish();
  return all;
}

template <class T>
Needs qr_needs(const Cyclic<T>& a) {
  const Index width = min(a.rows.width(), a.cols.width());
  const Needs of_panel = qr_panel_needs(a),
              of_update = Reflection<T>::needs(a.rows, width, a.cols.most_held());
  Needs needs = of_panel | of_update;
  needs.step_bytes = of_panel.step_bytes + of_update.step_bytes + pack_bytes<T>(a.rows, width) +
                     Arena::column_bytes<T>(width * (width + 1));
  needs.kept_bytes = Arena::column_bytes<T>(min(a.rows.extent, a.cols.extent));
  return needs;
}

template <class T>
void multiply_by_q(RankGrid& grid, Op op, const Cyclic<const T>& a, const std::vector<T>& tau,
                   const Cyclic<T>& c) {
  Each<Matrix<const T>> factors;
  for (Rank& rank : grid.ranks)
    factors.emplace_back(rank.copy_of(tau, rank.kept)).conjugated = a.parts[rank.index].conjugated;
  auto panels = common_blocks(a.rows, a.cols);
  if (op == Op::NoTrans) std::reverse(panels.begin(), panels.end());
  for (const Range k : panels) {
    const auto v = realign(grid, reflectors_of(grid, a, k), c.rows);
    Each<Matrix<T>> grams, t;
    for (Rank& rank : grid.ranks) grams.push_back(inner_term(rank, v, v.at(rank)));
    sum_along(grid, c.rows, grams);
    for (Rank& rank : grid.ranks) {
      const auto s = grams[rank.index], own = t.emplace_back(rank.arena.matrix<T>(k.size(), k.size()));
      const auto these = factors[rank.index].block(k.begin, 0, k.size(), 1);
      rank.device.compute({reads(these), writes(s), writes(own)},
                          [&](const Context& context) { form_triangle(context, these, s, own); });
    }
    grid.catch_up();
    const Reflection<T> reflection(grid, v, t, op, c, all_of(c.cols));
    reflection.sum(), grid.defer(reflection);
    grid.next_step();
  }
  grid.finish();
}

template <class T>
Needs q_needs(const Cyclic<const T>& a, const Cyclic<T>& c) {
  const Index width = min(a.rows.width(), a.cols.width());
  Needs needs = Reflection<T>::needs(c.rows, width, c.cols.most_held());
  needs.step_bytes += pack_bytes<T>(a.rows, width) + realign_bytes<T>(a.rows, width, c.rows) +
                      sum_bytes<T>(c.rows, width * width) + Arena::bytes_for<T>(width, width);
  needs.kept_bytes = Arena::column_bytes<T>(min(a.rows.extent, a.cols.extent));
  return needs;
}

template std::vector<Scalar> factor_qr(RankGrid&, const Cyclic<Scalar>&);
template Needs qr_needs(const Cyclic<Scalar>&);
template void multiply_by_q(RankGrid&, Op, const Cyclic<const Scalar>&, const std::vector<Scalar>&,
                            const Cyclic<Scalar>&);
template Needs q_needs(const Cyclic<const Scalar>&, const Cyclic<Scalar>&);

}  // namespace GABBRO_BACKEND

template <class Space, class T>
void grid_geqrf(const RankSet<Space>& ranks, const Cyclic<T>& a, const Tied<T>& tau) {
  if (a.empty()) return;
  RankGrid grid(ranks, qr_needs(a));
  store(grid, factor_qr(grid, a), tau);
  grid.finish();
}

template <class Space, class T>
void grid_unmqr(const RankSet<Space>& ranks, Side side, Op op, const Cyclic<const T>& a,
                const Tied<const T>& tau, const Cyclic<T>& c) {
  if (a.empty() || c.empty()) return;
  // C op(Q) is the transpose of op(Q)^T C^T, and Q^T is the adjoint of the Q of the conjugated reflectors.
  const bool is_right = side == Side::Right, is_adjoint = (op != Op::NoTrans) != is_right;
  const auto v = is_right != (op == Op::Trans) ? a.conjugate() : a;
  const auto x = is_right ? c.transposed() : c;
  RankGrid grid(ranks, q_needs(v, x));
  multiply_by_q(grid, is_adjoint ? Op::ConjTrans : Op::NoTrans, v, tau.collect(load(grid, tau), grid.network),
                x);
}

template void grid_geqrf(const RankSet<Exec>&, const Cyclic<Scalar>&, const Tied<Scalar>&);
template void grid_unmqr(const RankSet<Exec>&, Side, Op, const Cyclic<const Scalar>&,
                         const Tied<const Scalar>&, const Cyclic<Scalar>&);

}  // namespace gabbro::detail
