#include <distributed/grid/copies.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A team copies a few columns of one run. The runs travel as the launch's argument.
template <class T>
struct CopyRuns {
  static constexpr int max_runs = 96, width = 16;
  Matrix<const T> from;
  Matrix<T> to;
  int count;
  Run runs[max_runs];

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Run& run = runs[member.league_rank() % count];
    const Index first = Index{member.league_rank() / count} * width;
    auto a = from.block(run.from, first, run.length, width);
    auto b = to.block(run.to, first, run.length, width);
    if (!b.by_columns()) a = a.transposed(), b = b.transposed();
    const auto threads_down = static_cast<int>(b.rows <= width ? min(width, Plain::threads) : Plain::threads);
    for (Index j = member.team_rank() / threads_down; j < b.cols; j += Plain::threads / threads_down) {
      for (Index i = member.team_rank() % threads_down; i < b.rows; i += threads_down) b(i, j) = a(i, j);
    }
  }
};

/// A team copies a tile, and each thread reads its row of that before it writes any of it.
template <class T>
struct CopyListed {
  static constexpr int height = Plain::per_team, width = 8;
  Listed<const T> from;
  Listed<T> to;

  KOKKOS_FUNCTION Index teams_down() const { return ceil_div(to.height(), height); }
  GABBRO_KERNEL static Index at(const List& list, Index i) { return list.data != nullptr ? list.data[i] : i; }

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index top = member.league_rank() % teams_down() * height,
                left = member.league_rank() / teams_down() * width;
    const T* sources[width];
    T* targets[width];
    GABBRO_UNROLL
    for (int e = 0; e < width; ++e) {
      const Index j = min(left + e, to.width() - 1);
      sources[e] = from.a.address(0, at(from.cols, j)), targets[e] = to.a.address(0, at(to.cols, j));
    }
    for (Index i = top + member.team_rank(); i < min(top + height, to.height()); i += Plain::threads) {
      const Index source = at(from.rows, i) * from.a.row_stride, target = at(to.rows, i) * to.a.row_stride;
      T x[width];
      GABBRO_UNROLL
      for (int e = 0; e < width; ++e) x[e] = sources[e][source];
      GABBRO_UNROLL
      for (int e = 0; e < width; ++e) targets[e][target] = x[e];
    }
  }
};

}  // namespace

template <class T>
void copy_runs(DeviceContext& device, const Matrix<const T>& from, const Matrix<T>& to,
               const std::vector<Run>& runs) {
  if (runs.empty() || to.cols == 0) return;
  device.compute({reads(from), writes(to)}, [&](const Context& context) {
    for (std::size_t first = 0; first < runs.size(); first += CopyRuns<T>::max_runs) {
      CopyRuns<T> kernel{
          from, to, static_cast<int>(min<std::size_t>(runs.size() - first, CopyRuns<T>::max_runs)), {}};
      std::copy_n(&runs[first], kernel.count, kernel.runs);
      launch<Plain, void>("gabbro::grid::copy_runs", context, kernel.count * ceil_div(to.cols, kernel.width),
                          kernel);
    }
  });
}

template <class T>
void copy_listed(DeviceContext& device, Listed<const T> from, Listed<T> to) {
  if (to.height() == 0 || to.width() == 0) return;
  if (!from.a.by_columns() && !to.a.by_columns()) from = from.transposed(), to = to.transposed();
  const Accesses accesses{reads(from.a),    writes(to.a),   reads(from.rows),
                          reads(from.cols), reads(to.rows), reads(to.cols)};
  device.compute(accesses, [&](const Context& context) {
    const CopyListed<T> kernel{from, to};
    launch<Plain, void>("gabbro::grid::copy_listed", context,
                        kernel.teams_down() * ceil_div(to.width(), kernel.width), kernel);
  });
}

template void copy_runs(DeviceContext&, const Matrix<const Scalar>&, const Matrix<Scalar>&,
                        const std::vector<Run>&);
template void copy_listed(DeviceContext&, Listed<const Scalar>, Listed<Scalar>);

}  // namespace gabbro::detail::GABBRO_BACKEND
