#include <algorithm>
#include <numeric>
#include <queue>
#include <sparse/preconditioners/fill.hpp>
#include <utility>

namespace gabbro::detail {

Fill fill_of(const Graph& a, int level) {
  constexpr int absent = -1;
  Fill fill;
  auto &lower = fill.lower, &upper = fill.upper;
  std::vector<int> upper_levels, levels(a.rows(), absent);  // of the entries of U, and of the row at hand
  std::priority_queue<int, std::vector<int>, std::greater<>> to_eliminate;
  std::vector<int> right;

  for (int i = 0; i < a.rows(); ++i) {
    const auto enter = [&](int j, int its_level) {
      if (levels[j] == absent) j < i ? to_eliminate.push(j) : right.push_back(j);
      levels[j] = levels[j] == absent ? its_level : std::min(levels[j], its_level);
    };
    enter(i, 0);
    for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) enter(a.columns[k], 0);

    while (!to_eliminate.empty()) {
      const int j = to_eliminate.top(), own = std::exchange(levels[j], absent);
      to_eliminate.pop();
      lower.columns.push_back(j);
      for (std::size_t k = upper.offsets[j] + 1; own < level && k < upper.offsets[j + 1]; ++k) {
        if (upper_levels[k] < level - own) enter(upper.columns[k], own + upper_levels[k] + 1);
      }
    }
    lower.columns.push_back(i);

    std::sort(right.begin(), right.end());
    for (const int j : right)
      upper.columns.push_back(j), upper_levels.push_back(std::exchange(levels[j], absent));
    right.clear();
    lower.offsets.push_back(lower.columns.size()), upper.offsets.push_back(upper.columns.size());
  }
  return fill;
}

Graph levels_of(const Graph& lower) {
  Graph waves;
  std::vector<std::size_t> wave(lower.rows());
  for (int i = 0; i < lower.rows(); ++i) {
    for (std::size_t k = lower.offsets[i]; k + 1 < lower.offsets[i + 1]; ++k)
      wave[i] = std::max(wave[i], wave[lower.columns[k]] + 1);
    waves.offsets.resize(std::max(waves.offsets.size(), wave[i] + 2));
    ++waves.offsets[wave[i] + 1];
  }
  std::partial_sum(waves.offsets.begin(), waves.offsets.end(), waves.offsets.begin());
  waves.columns.resize(lower.rows());
  auto next = waves.offsets;
  for (int i = 0; i < lower.rows(); ++i) waves.columns[next[wave[i]]++] = i;
  return waves;
}

}  // namespace gabbro::detail
