// Products of interleaved matrices, where they lie.
//
// A team that worked on one matrix would use a quarter of each memory sector, so it takes a small tile from
// each of several neighbours. Such tiles read their operands many times, in short runs, and from order 64
// that traffic binds them. Tiles of 64 x 64 leave registers for only 4 matrices, whose shorter reads are as
// many.
#include <batched/algorithms.hpp>
#include <kernels/product.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The same tile of several neighbouring matrices. Neighbouring threads move elements of different matrices,
/// so that together they fill a sector of memory, but each group of threads sums one matrix.
template <class Shape>
class NeighbouringTiles {
  using T = typename Shape::Scalar;
  using Left = typename Tile<Shape>::Left;
  using Right = typename Tile<Shape>::Right;
  static constexpr int ring = Shape::stages * Shape::depth;
  static constexpr int buffer = max((Left::pitch + Right::pitch) * ring, Left::pitch* Shape::cols);
  // The matrices start in different banks, and aligned for the widest copy.
  static constexpr int pitch =
      (round_up<int>(buffer * sizeof(T), 128) + max(128 / Shape::matrices, 16)) / sizeof(T);

  /// Takes the panels of the matrix that this thread moves, and uses those of the one that it sums.
  struct Sums {
    backend::Accumulator<Shape> own;
    int shift;

    template <int Depth>
    GABBRO_KERNEL void add_product(const Left& a, const Right& b, int depth, const Region& wanted) {
      own.template add_product<Depth>(a.from(shift, 0), b.from(shift, 0), depth, wanted);
    }
  };

 public:
  struct Scratch {
    alignas(scratch_alignment) T panels[Shape::matrices][pitch];
    typename backend::Accumulator<Shape>::Storage sum;
  };

  const backend::CooperativeMember& member;
  Scratch& scratch;
  const int rank = member.team_rank() / Shape::matrices, matrix = member.team_rank() % Shape::matrices;
  Sums sum{{member.team_rank() % Shape::threads, scratch.sum},
           (member.team_rank() / Shape::threads - matrix) * pitch};
  Region region{};

  GABBRO_KERNEL NeighbouringTiles(const backend::CooperativeMember& team, Scratch& own)
      : member(team), scratch(own) {}

  GABBRO_KERNEL void barrier() const { backend::barrier(member); }
  GABBRO_KERNEL Left left(bool conjugated = false) const { return {scratch.panels[matrix], conjugated}; }
  GABBRO_KERNEL Right right(bool conjugated) const { return {&left()(0, ring), conjugated}; }

  /// Puts each whole tile where its left panel starts.
  GABBRO_KERNEL void take_sums() {
    GABBRO_UNROLL
    for (int first = 0; first < Shape::cols; first += Shape::strip) {
      sum.own.visit_columns(first, Shape::rows,
                            [to = left().from(sum.shift, first)](int i, int k, T x) { to(i, k) = x; });
    }
    barrier();
  }
};

template <class Shape>
struct InterleavedProduct {
  using T = typename Shape::Scalar;
  using Scratch = typename NeighbouringTiles<Shape>::Scratch;
  static constexpr int threads = Shape::Team::threads, resident = Shape::resident, band = 8;
  Part part;
  T alpha, beta;
  Batch<const T> left, right;
  Batch<T> batch;
  int tile_rows = static_cast<int>(ceil_div(batch.first.rows, Shape::rows));
  int tiles = tile_rows * static_cast<int>(ceil_div(batch.first.cols, Shape::cols));

  /// A band of neighbours goes through its tiles together, to share cache lines as well as operands.
  Index teams() const { return round_up(ceil_div(batch.count, Shape::matrices), band) * tiles; }

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    const int place = member.league_rank() / band;
    const Index first = (place / tiles * band + member.league_rank() % band) * Index{Shape::matrices};
    const int row = place % tiles % tile_rows * Shape::rows, col = place % tiles / tile_rows * Shape::cols;
    if (first >= batch.count || (part != Part::All && col > row)) return;

    NeighbouringTiles<Shape> tile(member, scratch);
    const Index e = min(first + tile.matrix, batch.count - 1);
    auto a = left.uniform(e).block(row, 0, Shape::rows, left.first.cols);
    auto b = right.uniform(e).transposed().block(col, 0, Shape::cols, left.first.cols);
    a.data = backend::as_global(a.data), b.data = backend::as_global(b.data);
    const int diagonal = part == Part::All ? Region::all_diagonals : row - col;
    tile.region = {0, static_cast<int>(a.rows), 0, static_cast<int>(b.rows), diagonal};
    tile.sum.own.clear(tile.region);
    add_product(tile, a, b);
    tile.take_sums();
    if (first + tile.matrix >= batch.count || batch.skips(e)) return;
    GABBRO_KEEP_LOOP
    for (int j = 0; j < b.rows; j += Shape::strip) {
      auto out = batch.uniform(e).block(row, col + j, Shape::rows, Shape::strip);
      out.data = backend::as_global(out.data);
      store(tile.rank, tile.left().from(0, j), out, diagonal - j);
    }
  }

 private:
  /// A strip of C is read before any of it is written, so that the reads overlap.
  template <class Strip>
  GABBRO_KERNEL void store(int rank, const Strip& sums, const Matrix<T>& out, int diagonal) const {
    const auto rows = static_cast<int>(out.rows), cols = static_cast<int>(out.cols);
    T old[ceil_div(Shape::rows * Shape::strip, Shape::threads)];
    const auto for_each = [&](const auto& f) {
      int slot = 0;
      for_each_address<Shape::threads, Shape::rows, Shape::strip>(
          rank, out, rows, cols, [&](int i, int j, T* element) {
            const bool is_real = j - i == diagonal && part == Part::LowerWithRealDiagonal;
            const auto clean = [&](T x) { return is_real ? T(real_part(x)) : x; };
            if ((i < rows) & (j < cols) & (j - i <= diagonal)) f(*element, old[slot], sums(i, j), clean);
            ++slot;
          });
    };
    if (beta != T(0))
      for_each([&](T& element, T& x, const T& /*sum*/, const auto& /*clean*/) { x = element; });
    for_each([&](T& element, const T& x, const T& sum, const auto& clean) {
      element = clean(beta == T(0) ? scaled(alpha, sum) : scaled(alpha, sum) + scaled(beta, clean(x)));
    });
  }
};

}  // namespace

template <class T>
bool multiply_interleaved(const Context& context, Part part, T alpha, const Batch<const T>& a,
                          const Batch<const T>& b, T beta, const Batch<T>& c) {
  if (!multiplies_interleaved(a, b, c)) return false;
  const Tuning::InterleavedProducts<T> classes;
  const auto tries = [&](auto orders) {
    const InterleavedProduct<typename decltype(orders)::Shape> kernel{part, alpha, beta, a, b, c};
    return backend::launch_with_large_scratch("gabbro::batched::product::interleaved", context.exec,
                                              kernel.teams(), kernel);
  };
  return with_first_fit(classes, product_order(a, c), [&](auto orders) {
    // Any class can take any order, and the first fits any device.
    if (!tries(orders)) std::apply([&](auto... all) { return (tries(all) || ...); }, classes);
  });
}

template bool multiply_interleaved(const Context&, Part, Scalar, const Batch<const Scalar>&,
                                   const Batch<const Scalar>&, Scalar, const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
