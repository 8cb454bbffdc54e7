#include <dense/helpers/zeros.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// One team.
template <class T>
struct FindZero {
  Matrix<T> a;
  int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index first = backend::team_find(member, a.rows, [&](Index k) { return a(k, k) == T(0); });
    if (member.team_rank() == 0) *info = first < a.rows ? static_cast<int>(first + 1) : 0;
  }
};

}  // namespace

template <class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
void find_zero(const Context& context, const Matrix<T>& a, int* info) {
  launch<Plain, void>("gabbro::zeros", context, 1, FindZero<T>{a, info});
}

template void find_zero(const Context&, const Matrix<Scalar>&, int*);

}  // namespace gabbro::detail::GABBRO_BACKEND
