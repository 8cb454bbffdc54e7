// The libFuzzer target of the Matrix Market reader. docs/testing.md says how to run it.
#include <cstdint>

#include "folder.hpp"
#include "invariants.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gabbro::test;
  static const Folder folder;
  if (judge_reader(folder.file(std::string(data, data + size))) == Verdict::Broken) std::abort();
  return 0;
}
