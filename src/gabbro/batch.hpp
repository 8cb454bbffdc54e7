// The forms that a batch can take, besides a rank-3 View As(b, i, j) in any layout.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>

namespace gabbro {
namespace batched {

/// Column-major matrices in memory that the caller owns. Made by `strided` or `pointers`.
template <class T>
struct RawBatch {
  detail::Batch<T> batch;
};

/// Matrices of different sizes. Made by `variable`, from arguments of the types `Parts`.
template <class T, class... Parts>
struct VariableBatch {
  detail::Batch<T> batch;
};

}  // namespace batched

namespace detail {

/// To the compile-time checks, every form is a View of rank 3.
template <class T, class... Parts>
struct FormTraits {
  using Scalar = std::remove_const_t<T>;
  static constexpr int rank = 3;
  static constexpr bool writable = !std::is_const_v<T>;
  template <class Exec>
  static constexpr bool reachable = (ViewTraits<Parts>::template reachable<Exec> && ...);
};
template <class T>
struct ViewTraits<batched::RawBatch<T>, false> : FormTraits<T> {};
template <class T, class... Parts>
struct ViewTraits<batched::VariableBatch<T, Parts...>, false> : FormTraits<T, Parts...> {};

template <class Form>
inline constexpr bool holds_vectors = ViewTraits<Form>::rank == 2;
template <class T, class Form, class... Sizes>
inline constexpr bool holds_vectors<batched::VariableBatch<T, Form, Sizes...>> = holds_vectors<Form>;

/// Any form as a Batch. A rank-2 View is a batch of columns.
template <class Form>
auto describe_batch(const Form& form) {
  if constexpr (Kokkos::is_view<Form>::value) {
    constexpr int rank = ViewTraits<Form>::rank;
    const auto extent = [&](int axis) { return axis < rank ? static_cast<Index>(form.extent(axis)) : 1; };
    const auto stride = [&](int axis) { return static_cast<Index>(form.stride(axis)); };
    const Index col_stride = rank == 3 ? stride(rank - 1) : extent(1) * stride(1);
    return Batch<Native<typename Form::value_type>>{
        {native(form.data()), extent(1), extent(2), stride(1), col_stride}, extent(0), stride(0)};
  } else {
    return form.batch;
  }
}

template <class Sizes>
Integers describe_sizes(const char* name, const Sizes& sizes, Index count) {
  static_assert(ViewTraits<Sizes>::rank == 1 && std::is_same_v<ScalarOf<Sizes>, int>,
                "gabbro::batched::variable: sizes must be a Kokkos::View of int of rank 1");
  const auto column = describe(sizes);
  check_entries("batched::variable", Argument(name, column), count);
  return {column.data, column.row_stride};
}

}  // namespace detail

namespace batched {

/// `count` matrices of m x n, where element (i, j) of matrix b is data[b * stride + i + j * ld].
/// The execution space that they are given to must be able to reach `data`. Matrices that are written must
/// not overlap; a stride of 0 gives the same input to all.
template <class T>
RawBatch<detail::Native<T>> strided(T* data, Index m, Index n, Index ld, Index stride, Index count) {
  detail::check_raw_batch("batched::strided", data, m, n, ld, count);
  return {{{detail::native(data), m, n, 1, ld}, count, stride}};
}

/// `count` matrices of m x n, where element (i, j) of matrix b is array[b][i + j * ld].
/// The execution space that they are given to must be able to reach both the array and the matrices.
template <class T>
RawBatch<detail::Native<T>> pointers(T* const* array, Index m, Index n, Index ld, Index count) {
  detail::check_raw_batch("batched::pointers", array, m, n, ld, count);
  return {{{nullptr, m, n, 1, ld}, count, 0, reinterpret_cast<detail::Native<T>* const*>(array)}};
}

/// The leading ms(b) x ns(b) block of each matrix of a batch in any form. `ms` and `ns` are rank-1 Views of
/// int. They are read by the kernels, never by the host, and must not change until the call has run.
///
/// The extents of `As` are the bounds: they must conform between the operands of a call, and should be no
/// larger than needed. Each call takes `infos`. A matrix whose sizes are negative, above the bounds or unlike
/// those of its other operands is left alone, and its info is `wrong_extents`.
template <class Form, class Rows, class Cols>
auto variable(const Form& As, const Rows& ms, const Cols& ns) {
  constexpr int rank = detail::ViewTraits<Form>::rank;
  static_assert(rank == 3, "gabbro::batched::variable: As must be a batch of matrices");
  auto batch = detail::describe_batch(As);
  batch.varies = true;
  batch.down.extents = detail::describe_sizes("ms", ms, batch.count);
  batch.across.extents = detail::describe_sizes("ns", ns, batch.count);
  return VariableBatch<std::remove_pointer_t<decltype(batch.first.data)>, Form, Rows, Cols>{batch};
}

/// The leading ms(b) rows of each matrix, or of each vector of a rank-2 View: for right-hand sides.
template <class Form, class Rows>
auto variable(const Form& Bs, const Rows& ms) {
  constexpr int rank = detail::ViewTraits<Form>::rank;
  static_assert(rank == 2 || rank == 3,
                "gabbro::batched::variable: Bs must be a batch of matrices or vectors");
  auto batch = detail::describe_batch(Bs);
  batch.varies = true;
  batch.down.extents = detail::describe_sizes("ms", ms, batch.count);
  return VariableBatch<std::remove_pointer_t<decltype(batch.first.data)>, Form, Rows>{batch};
}

/// Matrices of ms(b) x ns(b), at most max_m x max_n, where element (i, j) is array[b][i + j * lds(b)].
/// A leading dimension under ms(b) counts as a wrong size.
template <class T, class Rows, class Cols, class Lds>
auto variable(T* const* array, const Rows& ms, const Cols& ns, const Lds& lds, Index max_m, Index max_n) {
  const auto count = static_cast<Index>(ms.extent(0));
  detail::check_raw_batch("batched::variable", array, max_m, max_n, max_m, count);
  auto batch = variable(pointers(array, max_m, max_n, max_m, count), ms, ns).batch;
  batch.across.strides = detail::describe_sizes("lds", lds, count);
  return VariableBatch<detail::Native<T>, Rows, Cols, Lds>{batch};
}

}  // namespace batched
}  // namespace gabbro
