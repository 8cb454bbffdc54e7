// One exported routine: its namesake in the program's own LAPACK or ScaLAPACK, its threshold, and its counts.
#pragma once

#include <algorithm>
#include <atomic>
#include <gabbro/types.hpp>
#include <string_view>
#include <type_traits>
#include <utility>

namespace gabbro::drop_in {

/// Each drop-in defines these two.
extern const struct Library { const char *name, *replaced, *fallback; } library;
/// The least size at which Gabbro takes a call of a routine such as "dgetrf".
Index default_threshold(std::string_view symbol, bool has_namesake);

enum class Place { Host, Device, ProgramsLapack };

/// The argument at this position, counted from 1, must meet a condition.
struct Rule {
  int position;
  bool holds;
};

/// It needs no constructor to run and takes no lock, since calls may come before and after static objects'
/// lives, and in the child of a fork.
class Routine {
 public:
  constexpr explicit Routine(const char* symbol) : symbol_(symbol) {}

  /// Whether the program's LAPACK is the faster one for a size.
  bool passes_on(Index size) {
    if (!is_resolved_.load(std::memory_order_acquire)) resolve();
    return std::max<Index>(size, 0) < threshold_ && next_ != nullptr;
  }

  // The rest is valid once passes_on has been called.

  /// The program's own routine, or null.
  void* next() const { return next_; }
  std::string_view name() const;
  Index threshold() const { return threshold_; }

  /// Calls that routine. No lock may be held, since its inner calls come back to the drop-in.
  template <class... Arguments>
  void pass_on(const Arguments&... arguments) {
    count(Place::ProgramsLapack), ask(arguments...);
  }
  /// The same for a query of Gabbro's own, which is not counted.
  template <class... Arguments>
  void ask(const Arguments&... arguments) const {
    constexpr std::size_t options = (std::size_t{std::is_same_v<Arguments, char>} + ...);
    call_next(std::make_index_sequence<options>(), address_of(arguments)...);
  }

  void count(Place place) {
    if (is_logged_) ++counts_[static_cast<int>(place)];
  }

  /// Gives a wrong argument's position to xerbla_.
  void refuse(int position) const;

  /// Says, the first time only, why a call did not run where it should have.
  void warn(const char* reason);

  /// LAPACK has no way to report this, and returning would pass off the input as the result.
  [[noreturn]] void give_up(const char* reason) const;

 private:
  friend class Log;

  template <class Argument>
  static const void* address_of(const Argument& argument) {
    if constexpr (std::is_pointer_v<Argument>) {
      return argument;
    } else {
      return &argument;
    }
  }

  /// Fortran passes the length of each option after the last argument. A caller in C may have left them out.
  template <std::size_t... Option, class... Addresses>
  void call_next(std::index_sequence<Option...> /*options*/, Addresses... addresses) const {
    reinterpret_cast<void (*)(Addresses..., decltype(Option)...)>(next())(addresses..., (Option * 0 + 1)...);
  }

  void resolve();

  const char* symbol_;
  std::atomic<void*> next_{nullptr};
  std::atomic<Index> threshold_{0};
  std::atomic<bool> is_resolved_{false}, is_logged_{false}, has_warned_{false};
  std::atomic<long> counts_[3] = {{0}, {0}, {0}};
  Routine* logged_before_ = nullptr;
};

}  // namespace gabbro::drop_in
