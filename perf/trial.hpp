// One size of one routine: its operands, its timings and its check.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <gabbro/detail/entries/helpers.hpp>
#include <thread>

#include "report.hpp"
#include "residuals.hpp"
#include "stage_times.hpp"
#include "vendor.hpp"

namespace gabbro::tester {

/// How long the last contender, in any trial, kept the device busy.
inline double last_load_seconds = 0;

template <class T>
class Trial {
  using Copy = typename Operand<T>::Copy;

 public:
  const Options& options;
  const Size size;
  const Exec exec{};
  Row row;
  bool runs_once = false;                   ///< without a warm-up or repeats
  std::function<void()> restore_vectors{};  ///< the inputs that a run overwrites and that are no operands

  Trial(const Options& given, Size given_size) : options(given), size(given_size) {}

  Operand<T>& matrix(Index rows, Index cols, Role role = Role::Plain) {
    return add(1, rows, cols, role, false);
  }
  /// The matrix A for which op(A) is rows x cols.
  Operand<T>& matrix(Op op, Index rows, Index cols, Role role = Role::Plain) {
    return op == Op::NoTrans ? matrix(rows, cols, role) : matrix(cols, rows, role);
  }
  Operand<T>& batch(Index count, Index rows, Index cols, Role role) {
    return add(count, rows, cols, role, true);
  }

  /// A copy of an operand that is not restored before each run, to hold factors that the routine only reads.
  Operand<T> kept_copy(const Operand<T>& a) const {
    const auto& first = a.original().first;
    Operand<T> copy(1, first.rows, first.cols, options.layout(false), options.align);
    detail::assign(detail::ContextFor(exec), detail::whole(first), copy.result().first);
    return copy;
  }

  /// Where the routine puts the info of each matrix. Any but 0 fails the trial.
  Kokkos::View<int*, Exec::memory_space> infos(Index count) {
    return infos_ = decltype(infos_)("infos", count);
  }
  auto info() { return Kokkos::subview(infos(1), 0); }

  /// Names the case. `multiply_adds` counts those of the scalar type.
  template <class... Settings>
  void describe(std::vector<std::pair<std::string, Index>> extents, double multiply_adds,
                Settings... settings) {
    row.extents = std::move(extents);
    row.flops = multiply_adds * (is_complex<T> ? 8 : 2);
    (note(settings), ...);
    row.settings.emplace_back("layout", options.layout_name);
  }

  /// Times Gabbro's call, and then checks its result with `residual`.
  void time(const std::function<void()>& call, const std::function<double()>& residual) {
    row.time = median_time(Copy::Gabbro, call);
    const auto host_infos = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), infos_);
    for (std::size_t b = 0; b < host_infos.size() && row.info == 0; ++b) row.info = host_infos(b);
    if (options.check) row.residual = (residual_ = residual)();
  }

  /// Runs Gabbro's call once more, for the time of each of its stages.
  void time_stages(const std::function<void()>& call, const std::vector<std::string>& names) {
    if (!options.stage_times) return;
    restore_all(Copy::Gabbro);
    row.stages = stage_times(call, names);
  }

  // A peer must pass Gabbro's check, and so must leave its results where Gabbro's are. The operands are moved
  // there for it, and `stage_out` does that for the other results.

  /// The call may return an info.
  template <class F>
  void time_lapack(const F& call, const vendor::Call& stage_out = {}) {
    int info = 0;
    const auto run = [&] {
      if constexpr (std::is_void_v<decltype(call())>) {
        call();
      } else {
        info = call();
      }
    };
    time_checked_lapack([&] { return vendor::Checked{run, [&] { return info; }}; }, stage_out);
  }

  /// `prepare` runs when the operands are on the host, where a workspace query can be given them.
  void time_checked_lapack(const std::function<vendor::Checked()>& prepare,
                           const vendor::Call& stage_out = {}) {
    if (!options.lapack) return;
    restore_all(Copy::Host);
    row.peers.emplace_back("lapack",
                           checked_time(
                               "lapack", Copy::Host, [&] { return prepare().then(stage_out); }, true));
  }

  /// `prepare` takes a vendor::Peer<T> and returns one of its calls. Only one that computes something else
  /// than Gabbro's goes without the check.
  template <class Prepare>
  void time_vendor([[maybe_unused]] const Prepare& prepare, [[maybe_unused]] bool verifies = true) {
    if constexpr (vendor::exists) {
      if (!options.vendor) return;
      const auto peer = [&] { return vendor::Checked{prepare(vendor::Peer<T>())}; };
      row.peers.emplace_back("vendor", checked_time("vendor", Copy::Device, peer, verifies));
    }
  }

  /// The faster of MAGMA's two forms. `prepare` takes a vendor::Magma<T> and a form.
  template <class Prepare>
  void time_magma([[maybe_unused]] const Prepare& prepare) {
    if constexpr (vendor::has_magma) {
      if (!options.magma) return;
      const auto time_of = [&](const char* name, vendor::MagmaForm form) {
        return verified_time(name, [&] { return prepare(vendor::Magma<T>(), form); });
      };
      const double native = time_of("native magma", vendor::MagmaForm::Native);
      const double hybrid = time_of("hybrid magma", vendor::MagmaForm::Hybrid);
      row.peers.emplace_back("magma", std::fmin(native, hybrid));
    }
  }

  /// A peer's time, or NaN if it has no such routine, refuses or fails.
  double checked_time(const char* name, Copy copy, const std::function<vendor::Checked()>& prepare,
                      bool verifies = false) {
    try {
      const vendor::Checked peer = prepare();
      if (!peer.call) return std::nan("");
      const auto restore = [&] {
        restore_all(copy);
        if (peer.stage_in) peer.stage_in();
      };
      const double taken = median_time(restore, peer.call);
      if (const int status = peer.info ? peer.info() : 0; status != 0)
        throw vendor::Refusal("its info is " + std::to_string(status));
      if (peer.stage_out) peer.stage_out();
      if (verifies && residual_) verify(copy);
      return taken;
    } catch (const vendor::Refusal& refusal) {
      std::fprintf(stderr, "gabbro-tester: the peer '%s' has no time at n = %lld: %s\n", name,
                   static_cast<long long>(size.n), refusal.what());
      return std::nan("");
    }
  }

  /// The same, or NaN too if its results on the device fail Gabbro's check.
  double verified_time(const char* name, const std::function<vendor::Checked()>& prepare) {
    return checked_time(name, Copy::Device, prepare, true);
  }

  /// Times a peer that works on Gabbro's own layout.
  void time_peer(const char* name, const std::function<void()>& call) {
    row.peers.emplace_back(name, median_time(Copy::Gabbro, call));
  }

  /// Times a plain copy of an operand, times `copies`: the roofline of a routine that moves as many bytes.
  void time_copy(Operand<T>& operand, double copies = 1) {
    row.peers.emplace_back("copy",
                           copies * median_time(Copy::Device, [&] { operand.restore(Copy::Device); }));
  }

  std::function<void()> fastest(const std::vector<std::function<void()>>& calls) {
    std::vector<double> times;
    times.reserve(calls.size());
    for (const auto& call : calls) times.push_back(median_time(Copy::Gabbro, call));
    return calls[std::min_element(times.begin(), times.end()) - times.begin()];
  }

  double seconds(const std::function<void()>& restore, const std::function<void()>& call) const {
    restore();
    Kokkos::fence();
    const Kokkos::Timer timer;
    call();
    exec.fence();
    return timer.seconds();
  }

  /// The median of five runs, or of three or one if they are slow.
  double median(const std::function<double()>& run) const {
    // A GPU lowers its clock under a long load, which must not count against whoever comes next.
    if (GABBRO_HAS_GPU)
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(2 * last_load_seconds, 0.5)));
    const Kokkos::Timer load;
    if (options.warmup && !runs_once) run();
    std::vector<double> times{run()};
    const std::size_t runs = runs_once ? 1 : times[0] < 0.05 ? 5 : times[0] < 0.5 ? 3 : 1;
    while (times.size() < runs) times.push_back(run());
    last_load_seconds = load.seconds();
    std::sort(times.begin(), times.end());
    return times[runs / 2];
  }
  double median_time(const std::function<void()>& restore, const std::function<void()>& call) const {
    return median([&] { return seconds(restore, call); });
  }

 private:
  Operand<T>& add(Index count, Index rows, Index cols, Role role, bool is_batched) {
    auto& operand = operands_.emplace_back(count, rows, cols, options.layout(is_batched), options.align);
    generate(operand.original(), options.matrix, role, static_cast<int>(operands_.size()));
    return operand;
  }

  void verify(Copy copy) {
    for (auto& operand : operands_) operand.adopt_peers_result(copy);
    if (const double residual = residual_(); !(residual < options.tolerance))
      throw vendor::Refusal("its residual is " + std::to_string(residual));
  }

  void restore_all(Copy copy) {
    for (auto& operand : operands_) operand.restore(copy);
    if (restore_vectors) restore_vectors();
  }

  double median_time(Copy copy, const std::function<void()>& call) {
    return median_time([&] { restore_all(copy); }, call);
  }

  void note(Side side) { row.settings.emplace_back("side", side == Side::Left ? "left" : "right"); }
  void note(Uplo uplo) {
    row.settings.emplace_back("uplo", uplo == Uplo::Lower   ? "lower"
                                      : uplo == Uplo::Upper ? "upper"
                                                            : "general");
  }
  void note(Job job) { row.settings.emplace_back("job", job == Job::Vectors ? "vectors" : "values"); }
  void note(Norm norm) { row.settings.emplace_back("norm", norm_names[static_cast<int>(norm)]); }
  void note(Diag diag) { row.settings.emplace_back("diag", diag == Diag::Unit ? "unit" : "non-unit"); }
  void note(Op op) {
    if (row.settings.empty() || row.settings.back().first != "op") row.settings.emplace_back("op", "");
    row.settings.back().second += lapack::letter(op);
  }

  std::deque<Operand<T>> operands_;
  std::function<double()> residual_;  ///< of the last timed call, if that was checked
  Kokkos::View<int*, Exec::memory_space> infos_{"infos", 0};
};

/// A multiplier that is nothing special, and complex if T is.
template <class T>
T some_scalar(double real, [[maybe_unused]] double imaginary) {
  if constexpr (is_complex<T>) {
    return {static_cast<Real<T>>(real), static_cast<Real<T>>(imaginary)};
  } else {
    return static_cast<T>(real);
  }
}

}  // namespace gabbro::tester
