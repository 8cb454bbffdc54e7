#include <gtest/gtest.h>

#include <iostream>
#include <tools/memory.hpp>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  try {  // A test that needs more says so itself.
    gabbro::memory::require<Kokkos::DefaultExecutionSpace>(1 << 29);
    gabbro::memory::require<Kokkos::DefaultHostExecutionSpace>(1 << 29);
  } catch (const gabbro::memory::Shortage& shortage) {
    std::cout << "gabbro-tests: " << shortage.what() << '\n';
    return 1;
  }
  return RUN_ALL_TESTS();
}
