// The C interface's batches: strided, and as arrays of pointers.
#include <array>
#include <interfaces/c/arguments.hpp>

namespace gabbro::c {
namespace {

/// With `op`, the matrices for which op(A) is m x n.
template <class Given>
auto batch(const char* name, Given* a, Index m, Index n, Index ld, Index stride, Index count,
           Op op = Op::NoTrans) {
  if (op != Op::NoTrans) std::swap(m, n);
  const ArrayOf<Given> array(name, a, m, n, ld, stride, count);
  return batched::strided(array.data, m, n, ld, stride, count);
}

template <class Given>
auto batch(const char* name, Given* const* a, Index m, Index n, Index ld, Index /*stride*/, Index count,
           Op op = Op::NoTrans) {
  if (op != Op::NoTrans) std::swap(m, n);
  const Array<ValueOf<Given>* const> array(name, a, m, n, ld, 0, count);
  return batched::pointers(array.data, m, n, ld, count);
}

/// Whether each axis steps over all the shorter ones, as those of any array do.
bool nest(std::array<detail::Extent, 3> axes) {
  std::sort(axes.begin(), axes.end(), [](const auto& x, const auto& y) { return x.stride < y.stride; });
  Index span = 1;
  for (const auto& [length, stride] : axes) {
    if (length > 1 && stride < span) return false;
    span += (length - 1) * stride;
  }
  return true;
}

/// A batch whose rows are `inc` elements apart.
template <class Given>
auto spaced(const char* name, Given* a, Index m, Index n, Index inc, Index ld, Index stride, Index count) {
  if (inc == 1) return batch(name, a, m, n, ld, stride, count);
  const auto refuse = [&](const std::string& reason) {
    throw Error(name + (" has an increment of " + std::to_string(inc)) + reason);
  };
  if (inc < 1) refuse(", which must be positive");
  auto form = batch(name, a, m, n, m, stride, count);
  if (!std::is_const_v<Given> && !form.batch.empty() &&
      !nest({{{m, inc}, {n, ld}, {count, std::abs(stride)}}}))
    refuse((n > 1 ? ", a leading dimension of " + std::to_string(ld) : "") + " and a stride of " +
           std::to_string(stride) + ", so its lines run into each other");
  form.batch.first.row_stride = inc;
  form.batch.first.col_stride = n > 1 ? ld : m * inc;
  return form;
}

template <class Pointer>
auto diagonals(const char* name, Pointer d, Index length, Index inc, Index stride, Index count) {
  return spaced(name, d, length, 1, inc, length, stride, count);
}

/// Pivots, taus or values, which are packed unless each has a pointer.
template <class Exec, class Given>
auto vectors(const Exec& exec, const char* name, Given* x, Index length, Index count) {
  return ArrayOf<Given>(name, x, length, 1, length, length, count).vectors(exec);
}

template <class Exec, class Given>
auto vectors(const Exec& /*exec*/, const char* name, Given* const* x, Index length, Index count) {
  return batch(name, x, length, 1, length, 0, count);
}

/// An info or a rank for each matrix.
template <class Exec>
auto integers(const Exec& exec, const char* name, int* x, Index count) {
  return Kokkos::subview(vectors(exec, name, x, 1, count), Kokkos::ALL, 0);
}

}  // namespace

namespace by_strides {

template <class Value>
using Each = Value*;

#define GABBRO_FORM(name) GABBRO_C_NAME(name##_strided)
#define GABBRO_HERMITIAN_FORM(name) GABBRO_HERMITIAN(name##_strided)
#define GABBRO_IF_STRIDED(...) __VA_ARGS__,
#include <interfaces/c/batched.inc>

}  // namespace by_strides

namespace by_pointers {

template <class Value>
using Each = Value* const*;

// These stand in for the arguments that only a strided batch has.
constexpr Index inc = 1, incb = 1;
constexpr Index stride = 0, stride_a = 0, stride_ab = 0, stride_b = 0, stride_c = 0, stride_u = 0,
                stride_vt = 0;

#define GABBRO_FORM(name) GABBRO_C_NAME(name##_batched)
#define GABBRO_HERMITIAN_FORM(name) GABBRO_HERMITIAN(name##_batched)
#define GABBRO_IF_STRIDED(...)
#include <interfaces/c/batched.inc>

}  // namespace by_pointers
}  // namespace gabbro::c
