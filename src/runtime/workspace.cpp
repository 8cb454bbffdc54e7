#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

struct Zero {
  Matrix<int> column;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, column.rows, [&](Index i) { column(i, 0) = 0; });
  }
};

}  // namespace

void set_to_zero(const Context& context, Matrix<int> column) {
  launch_plain("gabbro::zero", context, column.rows, Zero{column});
}

}  // namespace gabbro::detail::GABBRO_BACKEND
