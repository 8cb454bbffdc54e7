// What the trials of spectral batches and of band systems share.
#pragma once

#include "batch_trial.hpp"
#include "queried.hpp"
#include "small_peers.hpp"
#include "wide.hpp"

namespace gabbro::tester {

/// A vector of real numbers or of pivots for each matrix of a batch.
template <class X>
class Columns {
 public:
  Columns(Index count, Index rows, Layout layout) : entries_("columns", count * rows) {
    const Index ld = std::max<Index>(rows, 1);
    batch_ = layout == Layout::Interleaved ? Batch<X>{{data(), rows, 1, count, count * ld}, count, 1}
                                           : Batch<X>{{data(), rows, 1, 1, ld}, count, rows};
    if (layout != Layout::Pointers) return;
    pointers_ = decltype(pointers_)("pointers", count);
    const auto addresses = Kokkos::create_mirror_view(pointers_);
    for (Index b = 0; b < count; ++b) addresses(b) = reinterpret_cast<std::uintptr_t>(data() + b * rows);
    Kokkos::deep_copy(pointers_, addresses);
    batch_.pointers = reinterpret_cast<X**>(pointers_.data());
    batch_.first.data = nullptr, batch_.stride = 0;
  }

  const Batch<X>& batch() const { return batch_; }
  batched::RawBatch<X> form() const { return {batch_}; }
  /// All the entries, which for a single matrix are its vector.
  const Kokkos::View<X*, Exec::memory_space>& view() const { return entries_; }
  X* data() const { return entries_.data(); }

  /// Stages a host peer's results, which are one whole vector after another.
  vendor::Call from_host(const X* found) const {
    return [this, found] {
      const auto entries = Kokkos::create_mirror_view(Kokkos::HostSpace(), entries_);
      const Index rows = batch_.first.rows, apart = batch_.pointers != nullptr ? rows : batch_.stride;
      for (Index e = 0; e < batch_.count * rows; ++e)
        entries(e / rows * apart + e % rows * batch_.first.row_stride) = found[e];
      Kokkos::deep_copy(entries_, entries);
    };
  }

 private:
  Kokkos::View<X*, Exec::memory_space> entries_;
  Kokkos::View<std::uintptr_t*, Exec::memory_space> pointers_;
  Batch<X> batch_{};
};

inline void refuse_variable(const Options& options) {
  if (options.variable) throw UsageError("--variable is not for " + options.routine);
}

/// The largest f(e) for e under count, or infinity if one is not a number.
template <class F>
double largest_of(Index count, const F& f) {
  double result = 0;
  Kokkos::parallel_reduce(
      "gabbro-tester::largest_of", Range(0, count),
      KOKKOS_LAMBDA(Index e, double& most) {
        const double x = f(e);
        most = std::fmax(most, x >= 0 ? x : HUGE_VAL);
      },
      Kokkos::Max<double>(result));
  return std::max(result, 0.0);
}

/// Calls f(b), which returns an info, for each matrix, and returns the last info that is not 0.
template <class F>
int loop_over(Index count, const F& f) {
  int info = 0;
  for (Index b = 0; b < count; ++b) {
    if (const int status = f(b); status != 0) info = status;
  }
  return info;
}

struct Contender {
  const char* name;
  std::function<vendor::Checked()> prepare;
};

/// Gives `peer` the time of the fastest of its routines, and returns that one's name. A routine counts even
/// if it is less accurate than Gabbro must be, but not if its scaled `error` leaves it under three digits.
template <class T>
const char* time_fastest(Trial<T>& trial, const char* peer, const std::vector<Contender>& contenders,
                         const std::function<double()>& error,
                         typename Operand<T>::Copy copy = Operand<T>::Copy::Device) {
  double best = std::nan("");
  const char* best_name = "";
  for (const auto& [name, prepare] : contenders) {
    const double taken = trial.checked_time(name, copy, prepare);
    if (std::isnan(taken)) continue;
    trial.row.figures.emplace_back(name + std::string("_ms"), taken * 1e3);
    const double found = trial.options.check ? error() : 0;
    if (trial.options.check) trial.row.figures.emplace_back(name + std::string("_error"), found);
    const bool is_right = found * std::numeric_limits<Real<T>>::epsilon() < 1e-3;
    if (is_right && (std::isnan(best) || taken < best)) best = taken, best_name = name;
  }
  trial.row.peers.emplace_back(peer, best);
  return best_name;
}

}  // namespace gabbro::tester
