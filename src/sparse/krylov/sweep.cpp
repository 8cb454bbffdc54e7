#include <sparse/krylov/sweep.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct SetGoal {
  States states;
  Index ld;
  Goal goals[max_columns];

  GABBRO_KERNEL void operator()(Index column) const {
    auto& scalars = states.of<Scalars>(static_cast<int>(column));
    static_cast<Goal&>(scalars) = goals[column];
    scalars.column = static_cast<int>(column), scalars.first = column * ld;
  }
};

}  // namespace

template <class T>
Sweeps<T>::Sweeps(Workspace& workspace, const std::vector<Goal>& goals, Index ld)
    : context(workspace.context) {
  const auto count = static_cast<Index>(goals.size());
  const Index words = count * States::bytes_each / static_cast<Index>(sizeof(int));
  int* const memory = workspace.zeroed_counters(words + count);
  states_ = {reinterpret_cast<char*>(memory), static_cast<int>(count)}, finished_ = memory + words;
  partial_sums_ =
      workspace.matrix<T>(Index{Split::max_teams} * max_sums * (count > 1 ? max_columns : 1), 1).data;
  SetGoal set_goal{states_, ld, {}};
  std::copy(goals.begin(), goals.end(), set_goal.goals);
  for_each("gabbro::sparse::start", context, count, set_goal);
}

template <class T>
std::vector<Scalars> Sweeps<T>::look() const {
  const std::vector<char> bytes =
      downloaded(context, states_.memory, Index{states_.count} * States::bytes_each);
  std::vector<Scalars> seen(states_.count);
  for (std::size_t c = 0; c < seen.size(); ++c)
    std::memcpy(static_cast<void*>(&seen[c]), &bytes[c * States::bytes_each], sizeof(Scalars));
  return seen;
}

template class Sweeps<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
