// --offload and --ngpu.
#include <tools/memory.hpp>
#include "task.hpp"

namespace gabbro::tester {
namespace {

#if GABBRO_HAS_GPU
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Lives until Kokkos finalizes.
template <class Value>
Value& kept() {
  static Value value = (Kokkos::push_finalize_hook([] { value = {}; }), Value());
  return value;
}

std::vector<Exec> instances_for(const Options& options) {
  if (!options.ngpu) return {Exec()};
  auto& all = kept<std::map<int, std::vector<Exec>>>();
  if (all.count(*options.ngpu) == 0) all[*options.ngpu] = instances(*options.ngpu);
  return all[*options.ngpu];
}

/// Pinning takes longer than a trial, so each operand's place is kept for the next.
template <class Space>
char* host_buffer(std::size_t operand, std::size_t bytes) {
  auto& buffer = kept<std::array<Kokkos::View<char*, Space>, 3>>()[operand];
  if (buffer.size() < bytes) {
    buffer = {};
    memory::require<Kokkos::DefaultHostExecutionSpace>(static_cast<double>(bytes));
    buffer = Kokkos::View<char*, Space>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("host")),
                                        bytes);
  }
  return buffer.data();
}

/// An operand in host memory, in the same layout.
template <class T>
class OnHost {
 public:
  OnHost(Operand<T>& operand, std::size_t number, bool is_pinned)
      : operand_(operand), there_(span_of(operand.result().first)) {
    const std::size_t bytes = there_.size() * sizeof(T);
    char* const buffer =  // NOLINTNEXTLINE(misc-redundant-expression): the two are one space without a GPU
        is_pinned ? host_buffer<PinnedSpace>(number, bytes) : host_buffer<Kokkos::HostSpace>(number, bytes);
    here_ = decltype(here_)(reinterpret_cast<T*>(buffer), there_.size());
  }

  auto view() const {
    return Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::HostSpace>(here_.data(), operand_.view().layout());
  }
  ColumnMajor<T> column_major() const {
    auto a = operand_.on_device();
    return a.data = here_.data(), a;
  }

  void restore() const { operand_.restore(Operand<T>::Copy::Gabbro), from_device(); }
  void to_device() const { Kokkos::deep_copy(Exec(), there_, here_); }
  void from_device() const { Kokkos::deep_copy(Exec(), here_, there_); }

  /// Of a column-major matrix: a few columns at a time, and of those the rows that reach into a triangle.
  void copy_triangle(Uplo uplo, bool uploads) const {
    constexpr Index width = 256;
    const auto a = operand_.on_device();
    for (Index j = 0; j < a.cols; j += width) {
      const Index cols = std::min(width, a.cols - j), first = uplo == Uplo::Lower ? j : 0;
      const Index rows = uplo == Uplo::Lower ? a.rows - j : j + cols;
      T *const there = there_.data() + first + j * a.ld, *const here = here_.data() + first + j * a.ld;
      vendor::Peer<T>::copy_columns(uploads ? here : there, uploads ? there : here, rows, cols, a.ld);
    }
  }

 private:
  Operand<T>& operand_;
  Kokkos::View<T*, Exec::memory_space> there_;
  Kokkos::View<T*, Kokkos::HostSpace> here_;
};

template <class T>
std::vector<OnHost<T>> on_host(const Task<T>& task, bool is_pinned) {
  std::vector<OnHost<T>> copies;
  copies.reserve(task.operands.size());
  for (auto* operand : task.operands) copies.emplace_back(*operand, copies.size(), is_pinned);
  return copies;
}

/// For trsm, the vendor's own routine for host matrices. Otherwise copy in, solve, and copy out. Of a
/// positive definite matrix only the triangle is copied.
template <class T>
vendor::Checked vendor_call(Trial<T>& trial, const Task<T>& task, const std::vector<OnHost<T>>& copies,
                            const std::function<void()>& restore) {
  using Peer = vendor::Peer<T>;
  const Options& o = trial.options;
  if (o.layout(false) != Layout::ColumnMajor) return {};
  if (task.verb == Verb::Trsm) {
    vendor::Call best;
    double shortest = HUGE_VAL;
    for (const int block : {2048, 4096, 8192}) {
      auto call = Peer::trsm_from_host(o.side, o.uplo, o.op_a, o.diag, task.alpha, copies[0].column_major(),
                                       copies[1].column_major(), block);
      if (!call) return {};
      call();
      if (const double time = trial.seconds(restore, call); time < shortest) shortest = time, best = call;
    }
    return {best};
  }
  if (task.verb == Verb::Gels) return {};
  const auto a = task.operands.front()->on_device(), b = task.operands.back()->on_device();
  int* const pivots = task.pivots.data();
  vendor::Checked peer = task.verb == Verb::Potrf   ? Peer::potrf(o.uplo, a)
                         : task.verb == Verb::Potrs ? vendor::Checked{Peer::potrs(o.uplo, a, b)}
                         : task.verb == Verb::Posv
                             ? vendor::both(Peer::potrf(o.uplo, a), Peer::potrs(o.uplo, a, b))
                         : task.verb == Verb::Geqrf ? vendor::Checked{Peer::geqrf(a, task.tau.data())}
                         : task.verb == Verb::Getrf ? Peer::getrf(a, pivots)
                                                    : Peer::gesv(a, pivots, b);
  const bool is_triangle = task.verb == Verb::Potrf || task.verb == Verb::Potrs || task.verb == Verb::Posv;
  peer.call = [=, &copies, solve = peer.call, uplo = o.uplo, writes_a = task.verb != Verb::Potrs] {
    is_triangle ? copies[0].copy_triangle(uplo, true) : copies[0].to_device();
    if (copies.size() > 1) copies[1].to_device();
    solve();
    if (writes_a) is_triangle ? copies[0].copy_triangle(uplo, false) : copies[0].from_device();
    if (copies.size() > 1) copies[1].from_device();
  };
  return peer;
}

}  // namespace

template <class T>
void time_offload(Trial<T>& trial, const Task<T>& task) {
  const Options& o = trial.options;
  const auto on = instances_for(o);
  const auto copies = on_host(task, !o.pageable);
  const auto a = copies.front().view(), b = copies.back().view();
  const HostVectors<T> vectors(task);
  const auto restore = [&] {
    for (const auto& copy : copies) copy.restore();
  };
  const auto call = [&](std::size_t budget) {
    const offload::Options options{budget, o.nb.value_or(0)};
    switch (task.verb) {
      case Verb::Potrf:
        return offload::potrf(on, o.uplo, a, options);
      case Verb::Potrs:
        return offload::potrs(on, o.uplo, a, b, options);
      case Verb::Posv:
        return offload::posv(on, o.uplo, a, b, options);
      case Verb::Getrf:
        return offload::getrf(on, a, vectors.pivots, options);
      case Verb::Gesv:
        return offload::gesv(on, a, vectors.pivots, b, options);
      case Verb::Geqrf:
        return offload::geqrf(on, a, vectors.tau, options);
      case Verb::Gels:
        return offload::gels(on, adjoint_or_not(o.op_a), a, b, options);
      default:
        return offload::trsm(on, o.side, o.uplo, o.op_a, o.diag, task.alpha, a, b, options);
    }
  };

  offload::Result result;
  trial.row.time =
      trial.median_time(restore, [&] { result = call(o.memory_budget.value_or(offload::no_budget)); });
  trial.row.info = result.info, trial.row.received_bytes = result.uploaded_bytes;
  trial.row.settings.emplace_back("offload", o.pageable ? "pageable" : "pinned");
  trial.row.settings.emplace_back("instances", std::to_string(on.size()));
  if (result.finished_on_host)
    std::fputs("gabbro-tester: the host finished this, for lack of device memory\n", stderr);
  for (const auto& copy : copies) copy.to_device();
  vectors.to_device(task);
  if (o.check) trial.row.residual = task.residual();

  if (o.memory_budget)
    trial.row.peers.emplace_back("in_core", trial.median_time(restore, [&] { call(offload::no_budget); }));
  if constexpr (vendor::exists) {
    if (!o.vendor) return;
    const vendor::Checked peer = vendor_call(trial, task, copies, restore);
    if (!peer.call) return void(trial.row.peers.emplace_back("vendor", std::nan("")));
    const double time = trial.median_time(restore, peer.call);
    if (peer.stage_out) peer.stage_out();
    for (const auto& copy : copies) copy.to_device();
    trial.row.peers.emplace_back("vendor",
                                 unless_wrong(trial, task, "vendor", time, peer.info ? peer.info() : 0));
  }
}

template <class T>
void time_multi(Trial<T>& trial, const Task<T>& task) {
  const Options& o = trial.options;
  const auto on = instances_for(o);
  const auto copies = on_host(task, !o.pageable);
  std::vector<multi::Matrix<T>> dealt;
  for (const auto& copy : copies) {
    copy.restore();
    dealt.emplace_back(on, copy.view().extent(0), copy.view().extent(1),
                       o.by_rows ? multi::Deal::Rows : multi::Deal::Columns, o.nb.value_or(512));
  }
  const auto restore = [&] {
    Kokkos::fence();
    for (std::size_t c = 0; c < copies.size(); ++c) multi::scatter(on, copies[c].view(), dealt[c]);
  };
  const auto &a = dealt.front(), &b = dealt.back();
  const HostVectors<T> vectors(task);
  trial.row.time = trial.median_time(restore, [&] {
    if (task.verb == Verb::Potrf) trial.row.info = multi::potrf(on, o.uplo, a);
    if (task.verb == Verb::Posv) trial.row.info = multi::posv(on, o.uplo, a, b);
    if (task.verb == Verb::Potrs) multi::potrs(on, o.uplo, a, b);
    if (task.verb == Verb::Trsm) multi::trsm(on, o.side, o.uplo, o.op_a, o.diag, task.alpha, a, b);
    if (task.verb == Verb::Gemm) multi::gemm(on, o.op_a, o.op_b, task.alpha, a, dealt[1], task.beta, b);
    if (task.verb == Verb::Getrf) trial.row.info = multi::getrf(on, a, vectors.pivots);
    if (task.verb == Verb::Gesv) trial.row.info = multi::gesv(on, a, vectors.pivots, b);
    if (task.verb == Verb::Geqrf) multi::geqrf(on, a, vectors.tau);
    if (task.verb == Verb::Gels) trial.row.info = multi::gels(on, adjoint_or_not(o.op_a), a, b);
  });
  vectors.to_device(task);
  trial.row.settings.emplace_back("instances", std::to_string(on.size()));
  for (std::size_t c = 0; c < copies.size(); ++c)
    multi::gather(on, dealt[c], copies[c].view()), copies[c].to_device();
  if (o.check) trial.row.residual = task.residual();
  trial.time_peer("single", task.on_one_device);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTANTIATE(T)                                   \
  template void time_offload(Trial<T>&, const Task<T>&); \
  template void time_multi(Trial<T>&, const Task<T>&);
// NOLINTEND(bugprone-macro-parentheses)
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
