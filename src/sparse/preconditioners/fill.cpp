#include <algorithm>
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
    for (Index k = a.offsets[i]; k < a.offsets[i + 1]; ++k) enter(a.columns[k], 0);

    while (!to_eliminate.empty()) {
      const int j = to_eliminate.top(), own = std::exchange(levels[j], absent);
      to_eliminate.pop();
      lower.columns.push_back(j);
      for (Index k = upper.offsets[j] + 1; own < level && k < upper.offsets[j + 1]; ++k) {
        if (upper_levels[k] < level - own) enter(upper.columns[k], own + upper_levels[k] + 1);
      }
    }
    lower.columns.push_back(i);

    std::sort(right.begin(), right.end());
    for (const int j : right)
      upper.columns.push_back(j), upper_levels.push_back(std::exchange(levels[j], absent));
    right.clear();
    lower.end_row(), upper.end_row();
  }
  return fill;
}

}  // namespace gabbro::detail
