#include "process.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <gabbro/workspace.hpp>
#include <map>
#include <thread>

// The program's own, or its BLAS'. It may have neither.
extern "C" [[gnu::weak]] void xerbla_(const char* name, const int* position, std::size_t length);

namespace gabbro::drop_in {
namespace {

using Device = Kokkos::DefaultExecutionSpace;

Index threshold_from_environment() {
  Index value = 256;
  const char* text = std::getenv("GABBRO_LAPACK_THRESHOLD");
  if (text == nullptr || *text == '\0') return value;
  const char* end = text + std::strlen(text);
  Index given = -1;
  if (std::from_chars(text, end, given).ptr == end && given >= 0) return given;
  std::fprintf(
      stderr,
      "gabbro_lapack: GABBRO_LAPACK_THRESHOLD is '%s' but must be a whole number from 0 up; using %d\n", text,
      static_cast<int>(value));
  return value;
}

struct Process {
  const Index threshold = threshold_from_environment();
  std::string log;  ///< The file that gets the counts, if any.
  std::mutex counting, device;
  std::map<std::string, std::array<long, 2>> counts;
  std::vector<Kokkos::View<char*, Device::memory_space>> rooms;
};

// Never destroyed, since exit handlers use it.
Process& process() {
  static auto* const one = new Process;
  return *one;
}

void write_counts() {
  const std::lock_guard lock(process().counting);
  std::ofstream file(process().log, std::ios::app);
  for (const auto& [name, calls] : process().counts)
    file << name << " host " << calls[0] << " device " << calls[1] << '\n';
  if (!file.flush())
    std::fprintf(stderr, "gabbro_lapack: cannot write to GABBRO_LAPACK_LOG, '%s'\n", process().log.c_str());
}

/// On a thread of its own, since Kokkos refuses to start inside a parallel region, and changes the OpenMP
/// settings and the current device of the thread that starts it.
void start_kokkos() {
  std::exception_ptr failure;
  std::thread([&] {
    char program[] = "gabbro_lapack", quiet[] = "--kokkos-disable-warnings";
    char* arguments[] = {program, quiet, nullptr};
    int count = 2;
    try {
      Kokkos::initialize(count, arguments);
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
  std::atexit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
}

}  // namespace

int check(Name name, std::initializer_list<Rule> rules) {
  for (const Rule& rule : rules) {
    if (rule.holds) continue;
    std::string text = name.letter + std::string(name.routine);
    for (char& c : text) c = static_cast<char>(c >= 'a' ? c - 'a' + 'A' : c);
    text.resize(6, ' ');
    if (xerbla_ != nullptr) {
      xerbla_(text.c_str(), &rule.position, text.size());
    } else {
      std::fprintf(stderr, "gabbro_lapack: argument %d of %s is wrong\n", rule.position, text.c_str());
    }
    return -rule.position;
  }
  return 0;
}

void start() {
  [[maybe_unused]] static const bool has_started = [] {
    if (!Kokkos::is_initialized()) start_kokkos();
    Kokkos::push_finalize_hook([] { process().rooms.clear(); });
    if (const char* log = std::getenv("GABBRO_LAPACK_LOG"); log != nullptr && *log != '\0')
      process().log = log, std::atexit(write_counts);
    return true;
  }();
  if (!Kokkos::is_initialized()) throw Error("it was called after Kokkos had been finalized");
}

bool repays_transfer(Index size) { return size >= process().threshold; }

void count(Name name, bool was_on_device) {
  if (process().log.empty()) return;
  const std::lock_guard lock(process().counting);
  ++process().counts[name.letter + std::string(name.routine)][was_on_device ? 1 : 0];
}

void give_up(Name name, const char* reason) {
  std::fprintf(stderr, "gabbro_lapack: %c%s cannot go on: %s\n", name.letter, name.routine, reason);
  std::abort();
}

DeviceRoom::DeviceRoom() : turn_(process().device) {}

/// Small rooms are kept, since allocating would take longer than their problems. Large ones go back.
DeviceRoom::~DeviceRoom() {
  std::size_t bytes = 0;
  for (const auto& room : process().rooms) bytes += room.size();
  if (bytes > std::size_t{1} << 30) process().rooms.clear();
}

void* DeviceRoom::take(std::size_t bytes) {
  auto& rooms = process().rooms;
  if (rooms.size() == taken_) rooms.emplace_back();
  auto& room = rooms[taken_++];
  if (room.size() < bytes) {
    room = {};
    room = std::decay_t<decltype(room)>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("gabbro_lapack")), bytes);
  }
  return room.data();
}

}  // namespace gabbro::drop_in
