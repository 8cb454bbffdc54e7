// The norms of distributed matrices. Each rank reduces its rows, and the hosts combine those. All sums are in
// double.
#include <distributed/grid/norms.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {
namespace {

/// The largest magnitude, the sum of magnitudes, or the sum of the squares of scaled ones.
struct Reduction {
  enum Kind { Largest, Sum, Squares } kind;
  double scale = 1;
  double on_diagonal = 1, off_diagonal = 1;  ///< how often an element counts

  KOKKOS_FUNCTION double join(double x, double y) const {
    return kind != Largest ? x + y : y > x || std::isnan(y) ? y : x;
  }
  template <class T>
  KOKKOS_FUNCTION double term(const T& x, double weight) const {
    double size = std::fabs(real_part(x)) * scale;
    if constexpr (is_complex<T>) {
      const double other = std::fabs(x.imag()) * scale;
      size = std::isnan(size + other) ? size + other : std::hypot(size, other);
    }
    return weight == 0 ? 0 : weight * (kind == Squares ? size * size : size);
  }
};

/// A thread takes one piece of a row.
template <class T>
struct ReduceRows {
  Matrix<const T> part;
  CyclicAxis rows, cols;
  int row, col;
  Structure structure;
  Reduction reduction;
  Matrix<double> results;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, results.rows * results.cols, [&](Index e) {
      const Index i = e % results.rows, piece = e / results.rows, k = rows.global(row, i);
      const Index left = cols.held(col, min(k, cols.extent)), right = cols.held(col, min(k + 1, cols.extent));
      const Index first = max(part.cols * piece / results.cols, structure.uplo == Uplo::Upper ? left : 0);
      const Index last =
          min(part.cols * (piece + 1) / results.cols, structure.uplo == Uplo::Lower ? right : part.cols);
      double result = 0;
      for (Index j = first; j < last; ++j) {
        const bool is_on_diagonal = j >= left && j < right;
        T x = is_on_diagonal && structure.diag == Diag::Unit ? T(1) : part(i, j);
        if (is_on_diagonal && structure.kind == Structure::Hermitian) x = T(real_part(x));
        result = reduction.join(
            result, reduction.term(x, is_on_diagonal ? reduction.on_diagonal : reduction.off_diagonal));
      }
      results(i, piece) = result;
    });
  }
};

Structure transposed(Structure structure) {
  if (structure.uplo != Uplo::General) structure.uplo = other(structure.uplo);
  return structure;
}

/// Calls f(a row of A, the reduction of a piece of it) for all the pieces in this process.
template <class T, class F>
void reduce_rows(RankGrid& grid, const Reduction& reduction, Structure structure, const Cyclic<const T>& a,
                 const F& f) {
  Each<Matrix<double>> results;
  for (Rank& rank : grid.ranks) {
    const auto& part = a.parts[rank.index];
    const auto own = results.emplace_back(rank.arena.dense<double>(part.rows, row_pieces(part.cols)));
    rank.device.compute({reads(part), writes(own)}, [&](const Context& context) {
      launch_plain("gabbro::grid::norm", context, own.rows * own.cols,
                   ReduceRows<T>{part, a.rows, a.cols, rank.along(a.rows), rank.along(a.cols), structure,
                                 reduction, own});
    });
  }
  for (Rank& rank : grid.ranks) {
    const auto& own = results[rank.index];
    const auto values =
        rank.device.read(Matrix<double>{own.data, own.rows * own.cols, 1, 1, own.rows * own.cols});
    for (Index i = 0; i < own.rows; ++i) {
      const Index k = a.rows.global(rank.along(a.rows), i);
      for (Index piece = 0; piece < own.cols; ++piece) f(k, values[i + piece * own.rows]);
    }
  }
  grid.finish();
}

double reduce_values(const Reduction& reduction, const std::vector<double>& values) {
  double result = 0;
  for (const double value : values) result = reduction.join(result, value);
  return result;
}

/// Of all elements. A process goes through its own in the order that its memory has.
template <class T>
double reduce_all(RankGrid& grid, const Reduction& reduction, Structure structure, const Cyclic<const T>& a) {
  Network* const network = grid.network;
  std::vector<double> of_processes(network != nullptr ? network->size() : 1);
  double& own = of_processes[network != nullptr ? network->number() : 0];
  const bool is_turned = !a.parts[0].by_columns();
  reduce_rows(grid, reduction, is_turned ? transposed(structure) : structure, is_turned ? a.transposed() : a,
              [&](Index /*row*/, double piece) { own = reduction.join(own, piece); });
  if (network != nullptr) network->merge(of_processes.data(), network->size() * Index{sizeof(double)});
  return reduce_values(reduction, of_processes);
}

template <class T>
double largest_row_sum(RankGrid& grid, Structure structure, const Cyclic<const T>& a) {
  std::vector<double> sums(a.rows.extent);
  const auto add = [&](Index row, double piece) { sums[row] += piece; };
  reduce_rows(grid, {Reduction::Sum}, structure, a, add);
  if (structure.is_half())
    reduce_rows(grid, {Reduction::Sum, 1, 0}, transposed(structure), a.transposed(), add);
  if (grid.network != nullptr) grid.network->sum(sums.data(), a.rows.extent);
  return reduce_values({Reduction::Largest}, sums);
}

}  // namespace

template <class T>
double norm_of(RankGrid& grid, Norm norm, Structure structure, const Cyclic<const T>& a) {
  if (norm == Norm::Inf) return largest_row_sum(grid, structure, a);
  if (norm == Norm::One) return largest_row_sum(grid, transposed(structure), a.transposed());
  const double largest = reduce_all(grid, {Reduction::Largest}, structure, a);
  if (norm == Norm::Max || largest == 0 || !std::isfinite(largest)) return largest;
  const double scale = std::ldexp(1.0, std::clamp(-std::ilogb(largest), -1022, 1022));
  return std::sqrt(reduce_all(grid, {Reduction::Squares, scale, 1, structure.is_half() ? 2.0 : 1.0},
                              structure, a)) /
         scale;
}

template double norm_of(RankGrid&, Norm, Structure, const Cyclic<const Scalar>&);

}  // namespace GABBRO_BACKEND

template <class Space, class T>
Real<T> grid_norm(const RankSet<Space>& ranks, Norm norm, Structure structure, const Cyclic<const T>& a) {
  if (a.empty()) return 0;
  RankGrid grid(ranks, norm_needs(a.rows, a.cols));
  return static_cast<Real<T>>(norm_of(grid, norm, structure, a));
}

template Real<Scalar> grid_norm(const RankSet<Exec>&, Norm, Structure, const Cyclic<const Scalar>&);

}  // namespace gabbro::detail
