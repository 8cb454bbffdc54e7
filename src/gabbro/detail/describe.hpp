// From Views to descriptors, and the compile-time rules that a View must meet on the way.
#pragma once

#include <complex>
#include <gabbro/config.hpp>
#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/context.hpp>
#include <gabbro/detail/overlap.hpp>
#include <gabbro/detail/source.hpp>

namespace gabbro::detail {

template <class Exec>
inline constexpr bool is_built_space = std::is_same_v<Exec, Kokkos::DefaultExecutionSpace> ||
                                       std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

template <class T>
inline constexpr bool is_built_scalar = false;
template <>
inline constexpr bool is_built_scalar<float> = GABBRO_HAS_FLOAT != 0;
template <>
inline constexpr bool is_built_scalar<double> = GABBRO_HAS_DOUBLE != 0;
template <>
inline constexpr bool is_built_scalar<Kokkos::complex<float>> = GABBRO_HAS_COMPLEX_FLOAT != 0;
template <>
inline constexpr bool is_built_scalar<Kokkos::complex<double>> = GABBRO_HAS_COMPLEX_DOUBLE != 0;

/// The type in which the library computes on a user's values. std::complex has the layout of Kokkos::complex
/// but may be less aligned, which check_data looks for.
template <class Value>
struct NativeTraits {
  using Type = Value;
};
template <class R>
struct NativeTraits<std::complex<R>> {
  using Type = Kokkos::complex<R>;
};
template <class R>
struct NativeTraits<const std::complex<R>> {
  using Type = const Kokkos::complex<R>;
};
template <class Value>
using Native = typename NativeTraits<Value>::Type;

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Native<Value>* native(Value* data) {
  return reinterpret_cast<Native<Value>*>(data);
}

/// Answers for any type, so that passing something other than a View still ends in a sentence.
template <class View, bool = Kokkos::is_view<View>::value>
struct ViewTraits {
  using Stored = double;
  using Scalar = double;
  static constexpr int rank = -1;
  static constexpr bool writable = true;
  template <class Exec>
  static constexpr bool reachable = true;
};
template <class View>
struct ViewTraits<View, true> {
  using Stored = typename View::non_const_value_type;
  using Scalar = Native<Stored>;
  static constexpr int rank = static_cast<int>(View::rank);
  static constexpr bool writable = !std::is_const_v<typename View::value_type>;
  template <class Exec>
  static constexpr bool reachable = Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;
};
template <class View>
using ScalarOf = typename ViewTraits<View>::Scalar;

/// A rank-2 View as a matrix, or a rank-1 View as one column.
template <class View>
KOKKOS_FORCEINLINE_FUNCTION Matrix<Native<typename View::value_type>> describe(const View& view) {
  const auto rows = static_cast<Index>(view.extent(0));
  const auto row_stride = static_cast<Index>(view.stride(0));
  if constexpr (ViewTraits<View>::rank == 1) {
    return {native(view.data()), rows, 1, row_stride, rows * row_stride};
  } else {
    return {native(view.data()), rows, static_cast<Index>(view.extent(1)), row_stride,
            static_cast<Index>(view.stride(1))};
  }
}

/// A norm that is given as a number, or as the rank-0 View to which it is being written.
template <class Exec, class R, class Size>
Number<R> norm_argument(const char* routine, const Size& anorm) {
  using Traits = ViewTraits<Size>;
  constexpr bool is_view = Traits::rank == 0 && std::is_same_v<typename Traits::Scalar, R>;
  static_assert(std::is_arithmetic_v<Size> || (is_view && Traits::template reachable<Exec>),
                "gabbro::gecon and gabbro::pocon: anorm must be a number, or a rank-0 View of the matrix's "
                "real type that exec can reach");
  if constexpr (is_view) {
    check_scalar(routine, "anorm", anorm.data());
    return {0, anorm.data()};
  } else {
    check_anorm(routine, static_cast<double>(anorm));
    return {static_cast<R>(anorm)};
  }
}

}  // namespace gabbro::detail

// These are macros because only a literal can put the routine's name into a static_assert.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_REQUIRE_SPACE(routine, Exec)             \
  static_assert(::gabbro::detail::is_built_space<Exec>, \
                "gabbro::" routine ": exec must be Kokkos' default or default host execution space")

#define GABBRO_REQUIRE_BUILT(routine, Exec, T)                                                 \
  GABBRO_REQUIRE_SPACE(routine, Exec);                                                         \
  static_assert(::gabbro::detail::is_built_scalar<T>,                                          \
                "gabbro::" routine                                                             \
                ": the scalar must be float, double or a complex of either, and be among the " \
                "GABBRO_PRECISIONS of this build")

#define GABBRO_REQUIRE_TYPE(routine, name, View, T, min_rank, max_rank, ranks)          \
  static_assert(::gabbro::detail::ViewTraits<View>::rank >= min_rank &&                 \
                    ::gabbro::detail::ViewTraits<View>::rank <= max_rank,               \
                "gabbro::" routine ": " name " must be a Kokkos::View of rank " ranks); \
  static_assert(std::is_same_v<::gabbro::detail::ScalarOf<View>, T>,                    \
                "gabbro::" routine ": " name                                            \
                " has the wrong value type: matrices share "                            \
                "one scalar type, and info is int")

#define GABBRO_REQUIRE_WRITABLE(routine, name, View)          \
  static_assert(::gabbro::detail::ViewTraits<View>::writable, \
                "gabbro::" routine ": " name " is written, so it must not be a View of const")

#define GABBRO_REQUIRE_INPUT(routine, name, Exec, View, ...)                  \
  GABBRO_REQUIRE_TYPE(routine, name, View, __VA_ARGS__);                      \
  static_assert(::gabbro::detail::ViewTraits<View>::template reachable<Exec>, \
                "gabbro::" routine ": " name " is in a memory space that exec cannot reach")

#define GABBRO_REQUIRE_OUTPUT(routine, name, Exec, View, ...)   \
  GABBRO_REQUIRE_INPUT(routine, name, Exec, View, __VA_ARGS__); \
  GABBRO_REQUIRE_WRITABLE(routine, name, View)
// NOLINTEND(bugprone-macro-parentheses)
