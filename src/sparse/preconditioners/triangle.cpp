// The sparse triangular solve. A GPU uses level scheduling (Anderson and Saad, 1989): a launch for each
// level, which is a set of rows that do not need each other. The host takes the rows in order.
#include <algorithm>
#include <sparse/preconditioners/fill.hpp>
#include <sparse/preconditioners/triangle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Solves for the `count` rows that `level` lists, with `lanes` threads to a row.
template <class T>
struct SubstituteLevel {
  const std::size_t* offsets;
  const int* columns;
  const T *values, *x;
  T* y;
  bool is_lower;
  int lanes;
  const int* level = nullptr;
  int count = 0;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank(), lane = rank & (lanes - 1);
    const Index place = Index{member.league_rank()} * (Plain::threads / lanes) + rank / lanes;
    int i = 0;
    T rest(0), diagonal(1);
    if (place < count) {
      i = level[place];
      std::size_t first = offsets[i], end = offsets[i + 1];
      diagonal = values[is_lower ? --end : first++];
      if (lane == 0) rest = x[i];
      for (auto k = first + lane; k < end; k += lanes) rest -= values[k] * y[columns[k]];
    }
    for (int distance = 1; distance < lanes; distance *= 2)
      rest += backend::from_lane<32>(rest, rank % 32 ^ distance);
    if (place < count && lane == 0) y[i] = rest / diagonal;
  }
};

/// Read backwards, an upper triangle is a lower one.
[[maybe_unused]] Graph levels_of_upper(Graph graph) {
  const int last = graph.rows() - 1;
  std::reverse(graph.offsets.begin(), graph.offsets.end());
  std::reverse(graph.columns.begin(), graph.columns.end());
  for (auto& offset : graph.offsets) offset = graph.columns.size() - offset;
  for (int& column : graph.columns) column = last - column;
  Graph levels = levels_of(graph);
  for (int& row : levels.columns) row = last - row;
  return levels;
}

template <class T>
Apply<Exec, T> solve_by_levels(const Context& context, Uplo uplo, const Held<T, int>& a) {
  const bool is_lower = uplo == Uplo::Lower;
  const Index size = a.described().size;
  Graph graph{downloaded(context, a.offsets.data(), a.rows() + 1),
              downloaded(context, a.columns.data(), size)};
  const Graph levels = is_lower ? levels_of(graph) : levels_of_upper(std::move(graph));
  int lanes = 1;
  while (lanes < 32 && size > Index{4} * lanes * a.rows()) lanes *= 2;
  return [a, is_lower, lanes, starts = levels.offsets, order = uploaded(context, levels.columns)](
             const Context& on, const T* x, T* y) {
    SubstituteLevel<T> kernel{a.offsets.data(), a.columns.data(), a.values.data(), x, y, is_lower, lanes};
    for (std::size_t level = 0; level + 1 < starts.size(); ++level) {
      kernel.level = order.data() + starts[level];
      kernel.count = static_cast<int>(starts[level + 1] - starts[level]);
      launch_plain("gabbro::sparse::substitute", on, Index{kernel.count} * lanes, kernel);
    }
  };
}

/// One thread needs no analysis, and reads memory in sequence.
template <class T>
Apply<Exec, T> solve_in_order(Uplo uplo, const Held<T, int>& a) {
  return [uplo, a](const Context& /*context*/, const T* x, T* y) {
    const std::size_t* const offsets = a.offsets.data();
    const int* const columns = a.columns.data();
    const T* const values = a.values.data();
    const auto substitute = [&](Index i, std::size_t first, std::size_t end, std::size_t diagonal) {
      T rest = x[i];
      for (auto k = first; k < end; ++k) rest -= values[k] * y[columns[k]];
      y[i] = rest / values[diagonal];
    };
    if (uplo == Uplo::Lower) {
      for (Index i = 0; i < a.rows(); ++i) substitute(i, offsets[i], offsets[i + 1] - 1, offsets[i + 1] - 1);
    } else {
      for (Index i = a.rows() - 1; i >= 0; --i) substitute(i, offsets[i] + 1, offsets[i + 1], offsets[i]);
    }
  };
}

}  // namespace

template <class T>
Apply<Exec, T> triangular_solve([[maybe_unused]] const Context& context, Uplo uplo, const Held<T, int>& a) {
  if constexpr (backend::is_gpu) {
    return solve_by_levels(context, uplo, a);
  } else {
    return solve_in_order(uplo, a);
  }
}

template Apply<Exec, Scalar> triangular_solve(const Context&, Uplo, const Held<Scalar, int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
