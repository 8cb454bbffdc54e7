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

/// A rank's operands, with ScaLAPACK's ipiv and tau for the first of them.
template <class T>
struct Shares {
  const mpi::Grid& grid;
  std::vector<Share<T>> all;
  Kokkos::View<int*, Kokkos::HostSpace> ipiv;
  Kokkos::View<T*, Kokkos::HostSpace> tau;

  Shares(const mpi::Grid& on, const Task<T>& task, Index block) : grid(on) {
    all.reserve(task.operands.size());
    for (auto* operand : task.operands) all.emplace_back(grid, *operand, block);
    const mpi::Distribution& a = all[0].matrix.distribution;
    ipiv = decltype(ipiv)("ipiv", a.local_rows(grid) + block),
    tau = decltype(tau)("tau", a.local_cols(grid) + 1);
  }

  /// Puts what the residual needs of all ranks' results where the plain call would have.
  void collect(const Task<T>& task) const {
    all.back().collect();
    if (task.verb == Verb::Posv) all.front().collect();
    const mpi::Distribution& a = all[0].matrix.distribution;
    const HostVectors<T> whole(task);
    const auto merge = [](const auto& entries, const auto& own, Index count, const auto& global) {
      for (Index i = 0; i < count && global(i) < static_cast<Index>(entries.size()); ++i)
        entries(global(i)) = own(i);
      MPI_Allreduce(MPI_IN_PLACE, entries.data(), static_cast<int>(entries.size() * sizeof(own(0))), MPI_BYTE,
                    MPI_BOR, MPI_COMM_WORLD);
    };
    merge(whole.pivots, ipiv, a.local_rows(grid), [&](Index i) { return a.global_row(grid, i); });
    merge(whole.tau, tau, grid.row() == 0 ? a.local_cols(grid) : 0,
          [&](Index j) { return a.global_col(grid, j); });
    whole.to_device(task);
  }
};

struct Outcome {
  double time = std::nan("");
  int info = 0;
};

template <class T>
Outcome time_mpi(Trial<T>& trial, const Task<T>& task, const Shares<T>& shares) {
  const Options& o = trial.options;
  const Exec& exec = trial.exec;
  const mpi::Grid& grid = shares.grid;
  const auto &a = shares.all.front().matrix, &last = shares.all.back().matrix;
  std::array<Index, 2> before{};
  const auto restore = [&] {
    for (const auto& share : shares.all) share.restore();
    before = {grid.received_bytes(), grid.received_messages()};
  };
  int info = 0;
  const double time = time_together(trial, restore, [&] {
    if (task.verb == Verb::Potrf) info = mpi::potrf(exec, grid, o.uplo, a);
    if (task.verb == Verb::Posv) info = mpi::posv(exec, grid, o.uplo, a, last);
    if (task.verb == Verb::Potrs) mpi::potrs(exec, grid, o.uplo, a, last);
    if (task.verb == Verb::Trsm) mpi::trsm(exec, grid, o.side, o.uplo, o.op_a, o.diag, task.alpha, a, last);
    if (task.verb == Verb::Gemm)
      mpi::gemm(exec, grid, o.op_a, o.op_b, task.alpha, a, shares.all[1].matrix, task.beta, last);
    if (task.verb == Verb::Getrf) info = mpi::getrf(exec, grid, a, shares.ipiv);
    if (task.verb == Verb::Gesv) info = mpi::gesv(exec, grid, a, shares.ipiv, last);
    if (task.verb == Verb::Geqrf) mpi::geqrf(exec, grid, a, shares.tau);
    if (task.verb == Verb::Gels) info = mpi::gels(exec, grid, adjoint_or_not(o.op_a), a, last);
  });
  const auto over_ranks = [](Index count, MPI_Op op) {
    return MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT64_T, op, MPI_COMM_WORLD), count;
  };
  trial.row.received_bytes = over_ranks(grid.received_bytes() - before[0], MPI_SUM);
  trial.row.most_received_bytes = over_ranks(grid.received_bytes() - before[0], MPI_MAX);
  trial.row.received_messages = over_ranks(grid.received_messages() - before[1], MPI_SUM);
  return {time, info};
}

/// On copies in the host's memory.
template <class T>
Outcome time_scalapack([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] const Task<T>& task,
                       [[maybe_unused]] const Shares<T>& shares, [[maybe_unused]] bool is_drop_in) {
  Outcome outcome;
#if GABBRO_HAS_SCALAPACK
  const Options& o = trial.options;
  const scalapack::Routines<T> routines{is_drop_in ? scalapack::open_drop_in() : nullptr};
  const scalapack::Context context(shares.grid, mpi::Order::RowMajor);
  std::vector<Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace>> locals;
  std::vector<scalapack::Matrix> x;
  for (const auto& share : shares.all) {
    const auto& local =
        locals.emplace_back("local", share.matrix.local.extent(0), share.matrix.local.extent(1));
    x.push_back(
        {local.data(), scalapack::descriptor(context.handle(), share.matrix.distribution, local.extent(0))});
  }
  const auto restore = [&] {
    for (std::size_t s = 0; s < x.size(); ++s)
      shares.all[s].restore(), Kokkos::deep_copy(locals[s], shares.all[s].matrix.local);
  };
  int& info = outcome.info;
  outcome.time = time_together(trial, restore, [&] {
    if (task.verb == Verb::Potrf) info = routines.potrf(o.uplo, x[0]);
    if (task.verb == Verb::Posv) info = routines.posv(o.uplo, x[0], x[1]);
    if (task.verb == Verb::Potrs) info = routines.potrs(o.uplo, x[0], x[1]);
    if (task.verb == Verb::Trsm) routines.trsm(o.side, o.uplo, o.op_a, o.diag, task.alpha, x[0], x[1]);
    if (task.verb == Verb::Gemm) routines.gemm(o.op_a, o.op_b, task.alpha, x[0], x[1], task.beta, x[2]);
    if (task.verb == Verb::Getrf) info = routines.getrf(x[0], shares.ipiv.data());
    if (task.verb == Verb::Gesv) info = routines.gesv(x[0], shares.ipiv.data(), x[1]);
    if (task.verb == Verb::Geqrf) info = routines.geqrf(x[0], shares.tau.data());
    if (task.verb == Verb::Gels) info = routines.gels(o.op_a, x[0], x[1]);
  });
  for (std::size_t s = 0; s < x.size(); ++s) Kokkos::deep_copy(shares.all[s].matrix.local, locals[s]);
#endif
  return outcome;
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
  const mpi::Grid grid(MPI_COMM_WORLD, o.grid->first, o.grid->second);
  const int block = o.nb.value_or(GABBRO_HAS_GPU ? 1024 : 192);
  const Shares<T> shares(grid, task, block);
  const Outcome ours = o.drop_in ? time_scalapack(trial, task, shares, true) : time_mpi(trial, task, shares);
  trial.row.time = ours.time, trial.row.info = ours.info;
  trial.row.settings.emplace_back("grid", std::to_string(grid.rows()) + "x" + std::to_string(grid.cols()));
  trial.row.settings.emplace_back("nb", std::to_string(block));
  if (o.check) shares.collect(task), trial.row.residual = task.residual();
  if (o.lapack) {
    const Outcome theirs = time_scalapack(trial, task, shares, false);
    if (o.check) shares.collect(task);
    trial.row.peers.emplace_back("scalapack",
                                 unless_wrong(trial, task, "scalapack", theirs.time, theirs.info));
  }
  if (grid.rows() * grid.cols() == 1) trial.time_peer("single", task.on_one_device);
}

#define INSTANTIATE(T) \
  template void time_grid(Trial<T>&, const Task<T>&);  // NOLINT(bugprone-macro-parentheses)
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
