// Applying the reflectors of the chase to the eigenvectors.
//
// The reflectors that eight neighbouring sweeps make at one step form a block I - Y V^H of 40 rows, four
// fifths of which is not zero. A team keeps a window of rows of its columns of Z in registers, applies the
// blocks of many sweeps to it, and moves it down by a step. So a pass over Z serves all of those sweeps. The
// next pass may follow close behind, on another team.
#include <dense/eig/lanes.hpp>
#include <dense/eig/stages.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A block as Z^T := Z^T + (Z^T conj(V)) (-Y^T) needs it: in squares of 8 x 8.
template <class T>
struct alignas(16) SweepBlock {
  using Sum = typename backend::Fragment<T>::Sum;
  static constexpr int sweeps = 8, squares = bandwidth / 8 + 1, rows = 8 * squares;
  Sum v[squares][64], y[squares][64];
};

/// The passes that one launch makes, from the latest sweeps back. Each has as many steps in memory as the
/// longest.
template <class T>
struct Passes {
  static constexpr int sweeps = EigTuning::fused_sweeps<T>, blocks = sweeps / SweepBlock<T>::sweeps;
  int n, first, count;
  SweepBlock<T>* memory;

  KOKKOS_FUNCTION int steps(int pass) const { return ceil_div(n - 1 - (first + pass) * sweeps, bandwidth); }
  KOKKOS_FUNCTION int top_row(int pass, int step) const {
    return (first + pass) * sweeps + 1 + step * bandwidth;
  }
  /// A pass's blocks, in the order that they are applied.
  KOKKOS_FUNCTION SweepBlock<T>* of(int pass) const { return memory + Index{pass} * steps(0) * blocks; }
};

/// A team to a block.
template <class T>
struct FormBlocks {
  using Block = SweepBlock<T>;
  using Sum = typename Block::Sum;
  static constexpr int threads = min(EigTuning::threads, 64), resident = 4, rows = Block::rows;
  struct Scratch {
    Sum v[8][rows + 1], products[8][8], tau[8];
  };
  Sweeps<T> q;
  Passes<T> passes;

  GABBRO_KERNEL void operator()(const Member& member) const {
    constexpr int blocks = Passes<T>::blocks;
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), step = member.league_rank() / blocks % passes.steps(0);
    const int pass = member.league_rank() / blocks / passes.steps(0);
    if (step >= passes.steps(pass)) return;
    const int top = passes.top_row(pass, step) + 8 * (blocks - 1 - member.league_rank() % blocks);
    for (int e = rank; e < 8 * rows; e += threads) {
      const int i = e % rows, j = e / rows;
      const bool exists = i >= j && i < j + bandwidth && top + i < passes.n;
      const Sum stored =
          exists ? conjugate_if(q.square.conjugated, q(top + i, top - 1 - step * bandwidth + j)) : T(0);
      scratch.v[j][i] = i == j ? Sum(1) : stored;
      if (i == j) scratch.tau[j] = stored;
    }
    backend::barrier(member);
    for (int e = rank; e < 64; e += threads) {
      Sum product(0);
      for (int i = 0; e % 8 < e / 8 && i < rows; ++i)
        multiply_add(product, conjugate(scratch.v[e % 8][i]), scratch.v[e / 8][i]);
      scratch.products[e / 8][e % 8] = product;
    }
    backend::barrier(member);
    Block& block = passes.memory[member.league_rank()];
    for (int i = rank; i < rows; i += threads) {
      Sum y[8];
      GABBRO_UNROLL
      for (int j = 0; j < 8; ++j) {
        y[j] = scratch.v[j][i];
        GABBRO_UNROLL
        for (int k = 0; k < j; ++k) multiply_subtract(y[j], y[k], scratch.products[j][k]);
        y[j] *= scratch.tau[j];
        block.v[i / 8][i % 8 + 8 * j] = conjugate(scratch.v[j][i]), block.y[i / 8][j + i % 8 * 8] = -y[j];
      }
    }
  }
};

/// A team to a pass over some columns. It draws a ticket, and so waits only for teams that have started.
template <class T>
struct ApplyBlocks {
  using Block = SweepBlock<T>;
  using Fragment = backend::Fragment<T>;
  static constexpr int threads = EigTuning::threads, resident = 1,
                       columns = threads / group_size * Fragment::rows;
  static constexpr int blocks = Passes<T>::blocks, staged = EigTuning::staged_sweeps<T> / Block::sweeps;
  static constexpr int per_step = bandwidth / 8, window = blocks + per_step;  ///< in fragments
  static constexpr int steps_to_publish = 4;
  struct Scratch {
    Block stages[2][staged];
    int ticket, progress;
  };

  Passes<T> passes;
  Matrix<T> zt;
  int* counters;  ///< the tickets, and for each the rows that it has finished

  KOKKOS_FUNCTION int teams_across() const { return static_cast<int>(ceil_div(zt.rows, columns)); }

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& scratch = scratch_of<Scratch>(member);
    const int rank = member.team_rank(), lane = rank % group_size;
    if (rank == 0) scratch.ticket = Kokkos::atomic_fetch_add(counters, 1);
    backend::barrier(member);
    const int ticket = scratch.ticket, pass = passes.count - 1 - ticket / teams_across(),
              steps = passes.steps(pass);
    int* const progress = counters + 1 + ticket;
    int ready = ticket < teams_across() ? passes.n : 0;
    const auto wait_for = [&](int rows) {
      if (ready >= min(rows, passes.n)) return;
      if (rank == 0) {
        while ((scratch.progress = backend::load_acquire(progress - teams_across())) < min(rows, passes.n))
          backend::pause();
      }
      backend::barrier(member);
      ready = scratch.progress;
    };

    const Block* next_stage = passes.of(pass);
    int buffer = 0;
    const auto copy_stage = [&] {
      using Sum = typename Block::Sum;
      constexpr int wide = 16 / sizeof(Sum), count = staged * sizeof(Block) / sizeof(Sum);
      GABBRO_UNROLL_ON_GPU
      for (int e = 0; e < count; e += threads * wide) {
        if (count % (threads * wide) != 0 && e + rank * wide >= count) break;
        backend::copy_async<wide>(reinterpret_cast<Sum*>(scratch.stages[buffer]) + e + rank * wide,
                                  reinterpret_cast<const Sum*>(next_stage) + e + rank * wide, true);
      }
      backend::commit_copies();
      next_stage += staged;
    };
    copy_stage();

    const int first = ticket % teams_across() * columns + rank / group_size * Fragment::rows;
    typename Fragment::Cursor reader(lane, zt.from(first, passes.top_row(pass, 0))), writer = reader;
    Fragment z[window], coming[per_step];
    wait_for(passes.top_row(pass, 0) + 8 * window);
    GABBRO_UNROLL
    for (int f = 0; f < window; ++f) reader.read(z[f]);

    GABBRO_KEEP_LOOP
    for (int step = 0; step < steps; ++step) {
      GABBRO_UNROLL
      for (int stage = 0; stage < blocks / staged; ++stage) {
        backend::await_copies<0>();
        backend::barrier(member);
        const Block* const arrived = scratch.stages[buffer];
        buffer ^= 1;
        if (stage + 1 < blocks / staged || step + 1 < steps) copy_stage();
        for (int e = lane; stage == 0 && e < bandwidth && first < zt.rows; e += group_size) {
          const int row = passes.top_row(pass, step + 1) + 8 * window + e;
          if (row < passes.n) EigTuning::prefetch(zt.address(first, row));
        }
        if (stage == blocks / staged - 1) {
          // By now the last step's stores have landed, so the release need not wait for them.
          if (rank == 0 && step % steps_to_publish == 0)
            backend::store_release(progress, passes.top_row(pass, step));
          wait_for(passes.top_row(pass, step + 1) + 8 * window);
          GABBRO_UNROLL
          for (auto& square : coming) reader.read(square);
        }
        GABBRO_UNROLL
        for (int e = 0; e < staged; ++e) apply(lane, arrived[e], z + (blocks - 1 - stage * staged - e));
      }
      GABBRO_UNROLL
      for (int f = 0; f < per_step; ++f) writer.write(z[f]);
      backend::finish_stores();
      GABBRO_UNROLL
      for (int f = 0; f < window; ++f) z[f] = f < blocks ? z[f + per_step] : coming[f - blocks];
    }
    backend::barrier(member);
    if (rank == 0) backend::store_release(progress, passes.n);
  }

 private:
  GABBRO_KERNEL static void apply(int lane, const Block& block, Fragment* z) {
    Fragment products;
    GABBRO_UNROLL
    for (int f = 0; f < Block::squares; ++f) products.add_product(lane, z[f], block.v[f]);
    GABBRO_UNROLL
    for (int f = 0; f < Block::squares; ++f) z[f].add_product(lane, products, block.y[f]);
  }
};

/// The blocks of as many passes are formed at a time as fit the memory that divide and conquer has given
/// back.
template <class T>
struct SweepPlan {
  Index n, cols;
  Index passes = ceil_div(n - 1, Passes<T>::sweeps), teams_across = ceil_div(cols, ApplyBlocks<T>::columns);
  Index pass_bytes = ceil_div(n, bandwidth) * Passes<T>::blocks * sizeof(SweepBlock<T>);
  Index at_once = max<Index>(n * n * sizeof(Real<T>) / pass_bytes, 1);
};

}  // namespace

template <class T>
Index sweeps_workspace(Index n, Index cols) {
  const SweepPlan<T> plan{n, cols};
  return WorkspaceStack::footprint(plan.at_once * plan.pass_bytes) +
         matrix_bytes<int>(1 + plan.at_once * plan.teams_across);
}

template <class T>
void apply_sweeps(const Context& context, const Sweeps<T>& q, const Matrix<T>& z) {
  const SweepPlan<T> plan{z.rows, z.cols};
  for (Index end = plan.passes; end > 0; end -= plan.at_once) {
    Workspace workspace(context);
    const Index count = min(plan.at_once, end), teams = count * plan.teams_across;
    const Passes<T> passes{static_cast<int>(z.rows), static_cast<int>(end - count), static_cast<int>(count),
                           static_cast<SweepBlock<T>*>(workspace.take(count * plan.pass_bytes))};
    launch<FormBlocks<T>, typename FormBlocks<T>::Scratch>("gabbro::unmtr::form_blocks", context,
                                                           count * passes.steps(0) * Passes<T>::blocks,
                                                           FormBlocks<T>{q, passes});
    launch<ApplyBlocks<T>, typename ApplyBlocks<T>::Scratch, Kokkos::Dynamic>(
        "gabbro::unmtr::sweeps", context, teams,
        ApplyBlocks<T>{passes, z.transposed(), workspace.zeroed_counters(1 + teams)});
  }
}

template Index sweeps_workspace<Scalar>(Index, Index);
template void apply_sweeps(const Context&, const Sweeps<Scalar>&, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
