// Keeps a program's floating-point traps out of Gabbro's code.
#pragma once

#include <Kokkos_Core.hpp>
#include <cfenv>
#include <optional>

namespace gabbro::drop_in {

/// Gabbro's kernels compute on padding and past a zero pivot, where LAPACK branches. While this lives nothing
/// traps, and afterwards the exception flags are as they were.
class TrapsHeld {
 public:
  TrapsHeld() { on_each_thread(hold); }
  ~TrapsHeld() { on_each_thread(restore); }
  TrapsHeld(const TrapsHeld&) = delete;
  TrapsHeld& operator=(const TrapsHeld&) = delete;

 private:
  static std::optional<std::fenv_t>& saved() {
    static thread_local std::optional<std::fenv_t> environment;
    return environment;
  }
  static void hold() { std::feholdexcept(&saved().emplace()); }
  static void restore() {
    if (auto& environment = saved()) std::fesetenv(&*environment);
    saved().reset();
  }

  // Host kernels run on the caller's OpenMP threads, which have inherited its traps.
#if defined(KOKKOS_ENABLE_OPENMP) && defined(_OPENMP) && defined(__GLIBC__)
  void on_each_thread(void (*action)()) const {
#pragma omp parallel num_threads(threads_)
    action();
  }
  const int threads_ = fegetexcept() != 0 && Kokkos::is_initialized() ? Kokkos::OpenMP().concurrency() : 1;
#else
  static void on_each_thread(void (*action)()) { action(); }
#endif
};

}  // namespace gabbro::drop_in
