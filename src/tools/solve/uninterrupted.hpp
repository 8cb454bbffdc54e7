// Writing files so that a signal neither leaves a draft behind nor goes unheeded.
#pragma once

#include <algorithm>
#include <array>
#include <csignal>
#include <gabbro/detail/sparse_output.hpp>

namespace gabbro::solve {

/// While this exists, a signal that would end the program waits until the draft of `path` is gone. A pipe or
/// a device has no draft and may block for good, so there it does nothing.
class Uninterrupted {
 public:
  explicit Uninterrupted(const std::string& path) : is_active_(detail::market::Output::has_draft(path)) {
    for (std::size_t k = 0; is_active_ && k < signals.size(); ++k)
      before_[k] = std::signal(signals[k], [](int number) { pending[index_of(number)] = 1; });
  }
  ~Uninterrupted() {
    for (std::size_t k = 0; is_active_ && k < signals.size(); ++k) {
      std::signal(signals[k], before_[k]);
      if (pending[k] != 0) pending[k] = 0, std::raise(signals[k]);
    }
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

 private:
  static constexpr std::array signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
  static inline std::array<volatile std::sig_atomic_t, signals.size()> pending{};

  static std::size_t index_of(int number) {
    return std::find(signals.begin(), signals.end(), number) - signals.begin();
  }

  bool is_active_;
  std::array<void (*)(int), signals.size()> before_{};
};

}  // namespace gabbro::solve
