#include "routine.hpp"

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "environment.hpp"
#include "lookup.hpp"

// The program's own, or its BLAS'. It may have neither.
extern "C" [[gnu::weak]] void xerbla_(const char* name, const int* position, std::size_t length);

namespace gabbro::drop_in {

/// Adds the counts to GABBRO_LAPACK_LOG as the library's static objects end, which is after the program's.
class Log {
 public:
  Log() { pthread_atfork(nullptr, nullptr, forget_parents_counts); }

  ~Log() {
    if (last_ == nullptr || log_path() == nullptr) return;
    std::FILE* const file = std::fopen(log_path(), "a");
    for (const Routine* routine = last_; file != nullptr && routine != nullptr;
         routine = routine->logged_before_) {
      const auto& [host, device, passed] = routine->counts_;
      if (host + device + passed > 0)
        std::fprintf(file, "%s host %ld device %ld passed %ld\n", std::string(routine->name()).c_str(),
                     host.load(), device.load(), passed.load());
    }
    if (file == nullptr || std::fclose(file) != 0)
      std::fprintf(stderr, "%s: cannot write to GABBRO_LAPACK_LOG, '%s'\n", library.name, log_path());
  }

  static void add(Routine& routine) {
    if (routine.is_logged_.exchange(true)) return;
    routine.logged_before_ = last_;
    while (!last_.compare_exchange_weak(routine.logged_before_, &routine)) {
    }
  }

 private:
  static void forget_parents_counts() {
    for (Routine* routine = last_; routine != nullptr; routine = routine->logged_before_) {
      for (auto& count : routine->counts_) count = 0;
    }
  }

  static inline std::atomic<Routine*> last_{nullptr};
};

namespace {
const Log counts_log;
}

/// Threads that race here all store the same values.
void Routine::resolve() {
  next_ = find_in_program(symbol_);
  threshold_ = given_threshold().value_or(default_threshold(name(), next_ != nullptr));
  if (log_path() != nullptr) Log::add(*this);
  is_resolved_ = true;
}

std::string_view Routine::name() const {
  const std::string_view symbol = symbol_;
  return symbol.substr(0, symbol.size() - 1);
}

void Routine::refuse(int position) const {
  std::string text(name());
  for (char& c : text) c = static_cast<char>(c >= 'a' ? c - 'a' + 'A' : c);
  text.resize(6, ' ');
  if (xerbla_ != nullptr) {
    xerbla_(text.c_str(), &position, text.size());
  } else {
    std::fprintf(stderr, "%s: argument %d of %s is wrong\n", library.name, position, text.c_str());
  }
}

void Routine::warn(const char* reason) {
  if (!has_warned_.exchange(true))
    std::fprintf(stderr, "%s: %s %s: %s\n", library.name, std::string(name()).c_str(), library.fallback,
                 reason);
}

void Routine::give_up(const char* reason) const {
  std::fprintf(stderr, "%s: %s cannot go on: %s\n", library.name, std::string(name()).c_str(), reason);
  std::abort();
}

}  // namespace gabbro::drop_in
