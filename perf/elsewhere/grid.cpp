// --grid. Every rank makes the whole matrices, takes its share, and checks the whole result.
#include <gabbro/mpi.hpp>

#include "../scalapack.hpp"
#include "../wide.hpp"
#include "task.hpp"

namespace gabbro::tester {
namespace {

/// Copies a rank's share out of a whole matrix, or back into it.
template <class T>
struct CopyShare {
  detail::Matrix<T> whole, local;
  detail::CyclicAxis rows, cols;
  int row, col;
  bool is_back;

  KOKKOS_FUNCTION void operator()(Index /*b*/, Index i, Index j) const {
    T& there = whole(rows.global(row, i), cols.global(col, j));
    is_back ? there = local(i, j) : local(i, j) = there;
  }
};

template <class T>
class Share {
 public:
  Share(const mpi::Grid& grid, Operand<T>& operand, Index block) : grid_(grid), operand_(operand) {
    auto& d = matrix.distribution = {operand.result().first.rows, operand.result().first.cols, block, block};
    matrix.local =
        Local("local", detail::round_up(std::max<Index>(d.local_rows(grid), 1), 4), d.local_cols(grid));
  }

  using Local = Kokkos::View<T**, Kokkos::LayoutLeft, Exec::memory_space>;
  mpi::Matrix<Local> matrix;

  void restore() const { copy(operand_.original().first, false); }

  /// Puts all ranks' shares into the operand's result.
  void collect() const {
    const auto all = span_of(operand_.result().first);
    Kokkos::deep_copy(all, T(0));
    copy(operand_.result().first, true);
    if (grid_.rows() * grid_.cols() == 1) return;
    const std::size_t step = std::size_t{1} << 24;
    for (std::size_t e = 0; e < all.size(); e += step) {
      const auto piece = Kokkos::subview(all, std::pair(e, std::min(e + step, all.size())));
      const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), piece);
      MPI_Allreduce(MPI_IN_PLACE, on_host.data(), static_cast<int>(piece.size() * sizeof(T) / 4),
                    MPI_UINT32_T, MPI_BOR, MPI_COMM_WORLD);
      Kokkos::deep_copy(piece, on_host);
    }
  }

 private:
  void copy(const detail::Matrix<T>& whole, bool is_back) const {
    const auto& d = matrix.distribution;
    const auto local = detail::describe(matrix.local).first_rows(d.local_rows(grid_));
    for_each_entry(Batch<T>{local, 1, 0}, CopyShare<T>{whole,
                                                       local,
                                                       {d.rows, d.row_block, 0, grid_.rows()},
                                                       {d.cols, d.col_block, 1, grid_.cols()},
                                                       grid_.row(),
                                                       grid_.col(),
                                                       is_back});
  }

  const mpi::Grid& grid_;
  Operand<T>& operand_;
};

double slowest(double seconds) {
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/// The ranks start together, and the last to finish gives the time.
template <class T>
double time_together(Trial<T>& trial, const std::function<void()>& restore,
                     const std::function<void()>& call) {
  return trial.median([&] {
    return slowest(trial.seconds([&] { restore(), Kokkos::fence(), MPI_Barrier(MPI_COMM_WORLD); }, call));
  });
}

template <class T>
double time_scalapack([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] const Task<T>& task,
                      [[maybe_unused]] const mpi::Grid& grid,
                      [[maybe_unused]] const std::vector<Share<T>>& shares) {
#if GABBRO_HAS_SCALAPACK
  const Options& o = trial.options;
  const scalapack::Context context(grid, mpi::Order::RowMajor);
  std::vector<Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace>> locals;
  std::vector<scalapack::Matrix<T>> x;
  for (const auto& share : shares) {
    const auto& [local, distribution, type] = share.matrix;
    locals.emplace_back("local", local.extent(0), local.extent(1));
    x.push_back(
        {locals.back().data(), scalapack::descriptor(context.handle(), distribution, local.extent(0))});
  }
  const auto restore = [&] {
    for (std::size_t s = 0; s < shares.size(); ++s)
      shares[s].restore(), Kokkos::deep_copy(locals[s], shares[s].matrix.local);
  };
  const double time = time_together(trial, restore, [&] {
    if (task.verb == Verb::Potrf || task.verb == Verb::Posv) scalapack::potrf(o.uplo, x[0]);
    if (task.verb == Verb::Potrs || task.verb == Verb::Posv) scalapack::potrs(o.uplo, x[0], x[1]);
    if (task.verb == Verb::Trsm) scalapack::trsm(o.side, o.uplo, o.op_a, o.diag, task.alpha, x[0], x[1]);
    if (task.verb == Verb::Gemm) scalapack::gemm(o.op_a, o.op_b, task.alpha, x[0], x[1], task.beta, x[2]);
  });
  for (std::size_t s = 0; s < shares.size(); ++s) {
    Kokkos::deep_copy(shares[s].matrix.local, locals[s]);
    if (o.check) shares[s].collect();
  }
  return unless_wrong(trial, task, "scalapack", time, 0);
#else
  return std::nan("");
#endif
}

}  // namespace

MpiSession::MpiSession(bool is_needed) : is_running_(is_needed) {
  int granted = 0;
  if (is_running_)
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted), MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

// A rank that fails alone must not wait for the others. Its exit ends them.
MpiSession::~MpiSession() {
  if (is_running_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

template <class T>
void time_grid(Trial<T>& trial, const Task<T>& task) {
  const Options& o = trial.options;
  const Exec& exec = trial.exec;
  const mpi::Grid grid(MPI_COMM_WORLD, o.grid->first, o.grid->second);
  const int block = o.nb.value_or(GABBRO_HAS_GPU ? 1024 : 192);
  std::vector<Share<T>> shares;
  shares.reserve(task.operands.size());
  for (auto* operand : task.operands) shares.emplace_back(grid, *operand, block);
  const auto &a = shares.front().matrix, &last = shares.back().matrix;

  Index received = 0;
  const auto restore = [&] {
    for (const auto& share : shares) share.restore();
    received = -grid.received_bytes();
  };
  trial.row.time = time_together(trial, restore, [&] {
    if (task.verb == Verb::Potrf) trial.row.info = mpi::potrf(exec, grid, o.uplo, a);
    if (task.verb == Verb::Posv) trial.row.info = mpi::posv(exec, grid, o.uplo, a, last);
    if (task.verb == Verb::Potrs) mpi::potrs(exec, grid, o.uplo, a, last);
    if (task.verb == Verb::Trsm) mpi::trsm(exec, grid, o.side, o.uplo, o.op_a, o.diag, task.alpha, a, last);
    if (task.verb == Verb::Gemm)
      mpi::gemm(exec, grid, o.op_a, o.op_b, task.alpha, a, shares[1].matrix, task.beta, last);
  });
  received += grid.received_bytes();
  MPI_Allreduce(MPI_IN_PLACE, &received, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  trial.row.received_bytes = received;
  trial.row.settings.emplace_back("grid", std::to_string(grid.rows()) + "x" + std::to_string(grid.cols()));
  trial.row.settings.emplace_back("nb", std::to_string(block));
  if (o.check) {
    for (const auto& share : shares) share.collect();
    trial.row.residual = task.residual();
  }
  if (o.lapack) trial.row.peers.emplace_back("scalapack", time_scalapack(trial, task, grid, shares));
  if (grid.rows() * grid.cols() == 1) trial.time_peer("single", task.on_one_device);
}

#define INSTANTIATE(T) \
  template void time_grid(Trial<T>&, const Task<T>&);  // NOLINT(bugprone-macro-parentheses)
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
