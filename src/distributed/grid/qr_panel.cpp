// The panel of a distributed QR factorization, which one rank factors.
//
// If it is tall, each rank first factors its rows under the diagonal block as Q_p R_p, and sends only R_p, as
// in TSQR (Demmel, Grigori, Hoemmen and Langou, 2012). No reflector starts in those rows, so the stack has
// the panel's own R, tau and T. Its reflectors become the panel's when Q_p multiplies them.
#include <dense/bounds.hpp>
#include <dense/qr/panel.hpp>
#include <distributed/grid/qr_panel.hpp>
#include <distributed/grid/stack.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A rank's rows of a panel, with those under the diagonal block reduced to a triangle.
template <class T>
class Compressed {
 public:
  Compressed(Rank& rank, const Matrix<T>& top, const Matrix<T>& under)
      : piece(rank.arena.matrix<T>(top.rows + under.cols, under.cols)),
        rank_(rank),
        top_(top),
        under_(under),
        tau_(rank.arena.dense<T>(under.cols)) {
    step::copy(rank.device, top.as_input(), piece.first_rows(top.rows));
    rank.device.compute({writes(under), writes(tau_), writes(piece)}, [&](const Context& context) {
      geqrf(context, under, tau_);
      assign(context, triangle(under.first_rows(under.cols), Uplo::Upper), piece.from(top.rows, 0));
    });
  }

  static Index bytes_for(Index rows, Index width) {
    return Arena::bytes_for<T>(2 * width, width) + Arena::column_bytes<T>(width) +
           Arena::bytes_for<T>(rows, width);
  }

  /// Once the piece holds its rows of the stack's factors.
  void expand() const {
    const auto v = rank_.arena.matrix<T>(under_.rows, under_.cols);
    step::copy(rank_.device, piece.first_rows(top_.rows).as_input(), top_);
    step::copy(rank_.device, piece.from(top_.rows, 0).as_input(), v.first_rows(v.cols));
    step::fill(rank_.device, v.from(v.cols, 0));
    rank_.device.compute({reads(under_), reads(tau_), writes(v)}, [&](const Context& context) {
      ormqr(context, Side::Left, Op::NoTrans, under_.as_input(), tau_.as_input(), v);
    });
    step::copy(rank_.device, v.as_input(), under_);
  }

  const Matrix<T> piece;

 private:
  Rank& rank_;
  Matrix<T> top_, under_, tau_;
};

bool compresses(const CyclicAxis& axis, Index rows) {
  return axis.ranks > 1 && rows > Tuning::max_gathered_rows;
}

}  // namespace

template <class T>
Each<Matrix<T>> qr_panel(RankGrid& grid, const Cyclic<T>& a, Range k) {
  const Range rows{k.begin, a.rows.extent}, under = rows.from(k.end);
  const Index width = k.size();
  const auto sent_of = [&](Index held) { return compresses(a.rows, rows.size()) ? min(held, width) : held; };
  Stack stack(a.rows);
  stack.add(a.rows.owner(k.begin), width);
  for (int q = 0; q < a.rows.ranks; ++q) stack.add(q, sent_of(a.rows.held(q) - a.rows.held(q, k.end)));

  Each<Matrix<T>> pieces, triangles;
  Each<Bytes> results;
  std::vector<Compressed<T>> compressed;
  for (Rank& rank : grid.ranks) {
    results.push_back(bytes_of(triangles.emplace_back(rank.arena.dense<T>(width, width + 1))));
    const auto own = rank.part(a, under, k);
    const bool is_sent_whole = own.empty() || sent_of(own.rows) == own.rows;
    pieces.push_back(is_sent_whole ? rank.part(a, rows, k)
                                   : compressed.emplace_back(rank, rank.part(a, k, k), own).piece);
  }
  factor_stacked<T>(grid, a, k, stack, pieces, results, [&](Rank& root, const Matrix<T>& panel) {
    const auto t = triangles[root.index];
    root.device.compute({writes(panel), writes(t)}, [&](const Context& context) {
      Workspace workspace(context);
      const Block<T> block{workspace.matrix<T>(panel.rows, width), t.first_cols(width)};
      BlockFactorizer<T>{workspace}(panel, t.from(0, width), block);
    });
  });
  for (const auto& own : compressed) own.expand();
  return triangles;
}

template <class T>
Needs qr_panel_needs(const Cyclic<T>& a) {
  const Index width = min(a.rows.width(), a.cols.width()), m = a.rows.extent, held = a.rows.most_held();
  const bool is_tall = compresses(a.rows, m);
  const Index tallest = is_tall ? min(m, max(Tuning::max_gathered_rows, (a.rows.ranks + 1) * width)) : m;
  const auto workspace = [=](const Context& context) {
    const Index to_factor =
        matrix_bytes<T>(tallest, width) + BlockFactorizer<T>::bytes_for(context, tallest, width, true);
    if (!is_tall || held <= width) return to_factor;
    return std::max({to_factor, geqrf_workspace<T>(context, held, width),
                     ormqr_workspace<T>(context, held, width, width)});
  };
  const Index bytes =
      stack_bytes<T>(a.rows, tallest, width) + (is_tall ? Compressed<T>::bytes_for(held, width) : 0);
  return {0, Arena::column_bytes<T>(width * (width + 1)) + bytes, 0, workspace};
}

template Each<Matrix<Scalar>> qr_panel(RankGrid&, const Cyclic<Scalar>&, Range);
template Needs qr_panel_needs(const Cyclic<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
