// Which steps a Schedule puts in order. On the host every step is finished at once, so no other test would
// notice a conflict that was missed.
#include <gtest/gtest.h>

#include <common/bytes.hpp>
#include <random>
#include <set>

namespace gabbro::detail {
namespace {

std::set<const double*> addresses(const Matrix<double>& a) {
  std::set<const double*> all;
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) all.insert(a.address(i, j));
  }
  return all;
}

TEST(Accesses, ConflictWheneverElementsAreSharedAndOnlyThenWithinAMatrix) {
  std::vector<double> memory(400);
  const std::vector<Matrix<double>> layouts{{memory.data(), 9, 8, 1, 9},
                                            {&memory[5], 9, 8, 1, 11},
                                            {&memory[3], 9, 8, 1, 11},
                                            {memory.data(), 9, 8, 8, 1},
                                            {&memory[1], 9, 8, 19, 2}};
  std::mt19937 bits(1);
  const auto below = [&](Index count) { return static_cast<Index>(bits() % count); };
  const auto some_block = [&](const Matrix<double>& a) {
    const Index i = below(a.rows), j = below(a.cols), rows = below(6), cols = below(6);
    auto block = a.block(i, j, rows, cols);
    if (below(2) == 0) block = block.rows_reversed();
    return below(2) == 0 ? block : block.transposed();
  };
  for (int trial = 0; trial < 50000; ++trial) {
    const Index first = below(5), second = below(5);
    const auto a = some_block(layouts[first]), b = some_block(layouts[second]);
    const auto in_a = addresses(a), in_b = addresses(b);
    const bool share =
        std::any_of(in_a.begin(), in_a.end(), [&](const double* x) { return in_b.count(x) > 0; });
    const bool conflict = Access(Bytes(a), true).conflicts_with(Access(Bytes(b), false));
    ASSERT_EQ(conflict, Access(Bytes(b), false).conflicts_with(Access(Bytes(a), true)));
    ASSERT_TRUE(first == second ? conflict == share : conflict || !share) << trial;
    ASSERT_FALSE(Access(Bytes(a), false).conflicts_with(Access(Bytes(b), false)));
  }
}

}  // namespace
}  // namespace gabbro::detail
