// Level scheduling: a launch for each wave of rows that do not need each other.
#include <algorithm>
#include <sparse/fill.hpp>
#include <sparse/triangle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// Solves for the `count` rows that `wave` lists, with `lanes` threads to a row.
template <class T>
struct SubstituteWave {
  const std::size_t* offsets;
  const int* columns;
  const T *values, *x;
  T* y;
  bool is_lower;
  int lanes;
  const int* wave = nullptr;
  int count = 0;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank(), lane = rank & (lanes - 1);
    const Index place = Index{member.league_rank()} * (Plain::threads / lanes) + rank / lanes;
    int i = 0;
    T rest(0), diagonal(1);
    if (place < count) {
      i = wave[place];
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
Graph waves_of_upper(Graph graph) {
  const int last = graph.rows() - 1;
  std::reverse(graph.offsets.begin(), graph.offsets.end());
  std::reverse(graph.columns.begin(), graph.columns.end());
  for (auto& offset : graph.offsets) offset = graph.columns.size() - offset;
  for (int& column : graph.columns) column = last - column;
  Graph waves = waves_of(graph);
  for (int& row : waves.columns) row = last - row;
  return waves;
}

}  // namespace

template <class T>
Apply<Exec, T> triangular_solve(const Exec& exec, Uplo uplo, const Held<T, int>& a) {
  const bool is_lower = uplo == Uplo::Lower;
  const Index size = a.described().size;
  Graph graph{downloaded(exec, a.offsets.data(), a.rows() + 1), downloaded(exec, a.columns.data(), size)};
  const Graph waves = is_lower ? waves_of(graph) : waves_of_upper(std::move(graph));
  int lanes = 1;
  while (lanes < 32 && size > Index{4} * lanes * a.rows()) lanes *= 2;
  return [a, is_lower, lanes, starts = waves.offsets, order = uploaded(exec, waves.columns)](
             const Exec& on, const T* x, T* y) {
    SubstituteWave<T> kernel{a.offsets.data(), a.columns.data(), a.values.data(), x, y, is_lower, lanes};
    for (std::size_t wave = 0; wave + 1 < starts.size(); ++wave) {
      kernel.wave = order.data() + starts[wave];
      kernel.count = static_cast<int>(starts[wave + 1] - starts[wave]);
      launch_plain("gabbro::sparse::substitute", on, Index{kernel.count} * lanes, kernel);
    }
  };
}

template Apply<Exec, Scalar> triangular_solve(const Exec&, Uplo, const Held<Scalar, int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
