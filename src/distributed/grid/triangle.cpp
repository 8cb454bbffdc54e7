#include <distributed/grid/triangle.hpp>
#include <kernels/batch/kernels.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The diagonal crosses a rank's part as a staircase, whose stairs are the blocks of its columns.
template <class T>
class Staircase {
 public:
  Staircase(Rank& rank, const TriangleUpdate<T>& update, Range cols) : rank_(rank), update_(update) {
    const auto& c = update.c;
    for (Index j = cols.begin; j < cols.end;) {
      const Range stair = common_block(j, c.rows, c.cols).before(cols.end);
      if (rank.holds(c.cols, j)) stairs_.push_back(stair);
      j = stair.end;
    }
  }

  void update() const {
    on_stairs();
    under_stairs(0, stairs_.size(), update_.l.rows.end);
  }

 private:
  /// Halving leaves products that are as large as can be.
  void under_stairs(std::size_t first, std::size_t last, Index bottom) const {
    if (first == last) return;
    const Range cols{stairs_[first].begin, stairs_[last - 1].end}, rows{cols.end, bottom};
    step::gemm(rank_.device, update_.alpha, update_.l.at(rank_, rows), update_.r.at(rank_, cols).adjoint(),
               update_.beta, rank_.part(update_.c, rows, cols));
    const std::size_t half = (first + last) / 2;
    if (half == first) return;
    under_stairs(first, half, cols.end);
    under_stairs(half, last, cols.end);
  }

  /// The diagonal blocks that a rank holds are a batch as far as they are alike and evenly spaced.
  void on_stairs() const {
    const auto& c = update_.c;
    std::vector<Range> blocks;
    std::copy_if(stairs_.begin(), stairs_.end(), std::back_inserter(blocks),
                 [&](Range k) { return rank_.holds(c.rows, k.begin); });
    const auto distance = [&](std::size_t b) {
      const Range between{blocks[b - 1].begin, blocks[b].begin};
      return std::pair(rank_.local(c.rows, between).size(), rank_.local(c.cols, between).size());
    };
    for (std::size_t first = 0, last = 0; first < blocks.size(); first = last) {
      const Range k = blocks[first];
      for (last = first + 1;
           last < blocks.size() && blocks[last].size() == k.size() && distance(last) == distance(first + 1);)
        ++last;
      const auto apart = last > first + 1 ? distance(first + 1) : std::pair<Index, Index>();
      const auto l = update_.l.at(rank_, k), r = update_.r.at(rank_, k).adjoint();
      const auto x = rank_.part(c, k, k);
      const auto count = static_cast<Index>(last - first);
      const Range all{k.begin, blocks[last - 1].end};
      rank_.device.compute(
          {reads(update_.l.at(rank_, all)), reads(update_.r.at(rank_, all)), writes(rank_.part(c, all, all))},
          [&](const Context& context) {
            multiply(context, Part::LowerWithRealDiagonal, update_.alpha,
                     Batch<const T>{l, count, apart.first * l.row_stride},
                     Batch<const T>{r, count, apart.second * r.col_stride}, update_.beta,
                     Batch<T>{x, count, apart.first * x.row_stride + apart.second * x.col_stride});
          });
    }
  }

  Rank& rank_;
  const TriangleUpdate<T>& update_;
  std::vector<Range> stairs_;
};

/// One team.
template <class T>
struct FindZero {
  Matrix<const T> part;
  CyclicAxis rows, cols;
  int row, col;
  int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index first = backend::team_find(member, part.rows, [&](Index i) {
      const Index k = rows.global(row, i);
      return k < cols.extent && cols.owner(k) == col && part(i, cols.held(col, k)) == T(0);
    });
    if (member.team_rank() == 0)
      *info = first < part.rows ? static_cast<int>(rows.global(row, first) + 1) : 0;
  }
};

}  // namespace

template <class T>
void TriangleUpdate<T>::in(RankGrid& grid, Range cols) const {
  for (Rank& rank : grid.ranks) Staircase<T>(rank, *this, cols).update();
}

template <class T>
void TriangleUpdate<T>::in(RankGrid& grid, Range cols, double from, double to) const {
  const auto column = [&](double area) {
    const double blocks =
        (1 - std::sqrt(1 - area)) * static_cast<double>(cols.size()) / static_cast<double>(c.cols.block);
    return area == 1 ? cols.end : min<Index>(cols.begin + std::llround(blocks) * c.cols.block, cols.end);
  };
  in(grid, {column(from), column(to)});
}

template <class T>
int first_zero(RankGrid& grid, const Cyclic<const T>& a) {
  grid.catch_up();
  for (Rank& rank : grid.ranks) {
    const FindZero<T> kernel{a.parts[rank.index], a.rows,   a.cols, rank.along(a.rows),
                             rank.along(a.cols),  rank.info};
    rank.device.compute({reads(kernel.part), writes(as_matrix(rank.info))}, [&](const Context& context) {
      launch<Plain, void>("gabbro::grid::find_zero", context, 1, kernel);
    });
  }
  return grid.finish();
}

template struct TriangleUpdate<Scalar>;
template int first_zero(RankGrid&, const Cyclic<const Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
