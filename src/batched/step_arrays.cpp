// Pivots and taus that are given as a batch of columns go through rows in the workspace.
#include <batched/conformity.hpp>
#include <gabbro/detail/entries/batched_steps.hpp>
#include <gabbro/detail/require.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

template <class T, class Entry>
struct CopySteps {
  Batch<const T> a;
  Batch<Entry> steps;
  Matrix<std::remove_const_t<Entry>> rows;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, rows.rows * rows.cols, [&](Index e) {
      const Index b = e / rows.cols, k = e - b * rows.cols;
      const auto column = steps[b];
      const bool exists = k < min(min(a[b].rows, a[b].cols), column.rows);
      if constexpr (std::is_const_v<Entry>) {
        rows(b, k) = exists ? column(k, 0) : 0;
      } else if (exists) {
        column(k, 0) = rows(b, k);
      }
    });
  }
};

}  // namespace

template <class Space, class T, class Entry>
void with_steps_in_rows(const char* routine, const char* name, const ContextFor<Space>& context,
                        Batch<const T> a, Batch<Entry> steps, Infos infos,
                        const std::function<void(Matrix<Entry>)>& call) {
  require(!steps.varies, routine, name, " must not have sizes of its own, since As gives them");
  // Only the bounds are checked here. The call screens the sizes, and A's tell how many entries to copy.
  Batch<const T> bounds{a.first, a.count, a.stride, a.pointers};
  Conformity(routine, context, infos)("As", bounds, Need::any(), Need::any(),
                                      a.varies ? Band::none() : Band())(
      name, steps, Need::at_least(Need::Min), Need::one())
      .screen_for(bounds);
  if (a.varies) check_has_infos(routine, infos.has_value());

  using Value = std::remove_const_t<Entry>;
  Workspace workspace(context);
  const auto rows = workspace.matrix<Value>(steps.first.rows, a.count).transposed();
  const auto copy = [&] {
    launch_plain("gabbro::batched::steps", context, rows.rows * rows.cols,
                 CopySteps<T, Entry>{a, steps, rows});
  };
  if constexpr (std::is_const_v<Entry>) {
    copy();
    call(rows.as_input());
  } else {
    call(rows);
    if (infos) a.infos = {infos->data, infos->row_stride}, a.tolerated = INT_MAX;
    copy();
  }
}

template void with_steps_in_rows(const char*, const char*, const Context&, Batch<const Scalar>, Batch<int>,
                                 Infos, const std::function<void(Matrix<int>)>&);
template void with_steps_in_rows(const char*, const char*, const Context&, Batch<const Scalar>,
                                 Batch<const int>, Infos, const std::function<void(Matrix<const int>)>&);
template void with_steps_in_rows(const char*, const char*, const Context&, Batch<const Scalar>, Batch<Scalar>,
                                 Infos, const std::function<void(Matrix<Scalar>)>&);

}  // namespace gabbro::detail
