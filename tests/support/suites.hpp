// The execution spaces and scalars that a typed test runs on.
#pragma once

#include <string>
#include <tools/memory.hpp>
#include <tuple>

#include "stored.hpp"

namespace gabbro::test {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Space, class Scalar>
struct Case {
  using Exec = Space;
  using T = Scalar;
};

template <class Exec, class T>
using IfBuilt = std::conditional_t<detail::is_built_scalar<T>, std::tuple<Case<Exec, T>>, std::tuple<>>;
template <class Exec>
using CasesOn = decltype(std::tuple_cat(IfBuilt<Exec, double>(), IfBuilt<Exec, float>(),
                                        IfBuilt<Exec, lapack::C>(), IfBuilt<Exec, lapack::Z>()));
template <class Exec>
using FirstCaseOn = std::tuple<std::tuple_element_t<0, CasesOn<Exec>>>;

template <class... Cases>
testing::Types<Cases...> as_types(std::tuple<Cases...>);
template <template <class> class On>
using OnEachSpace = decltype(as_types(std::tuple_cat(
    On<Device>(), std::conditional_t<std::is_same_v<Device, Host>, std::tuple<>, On<Host>>())));

using EveryScalar = OnEachSpace<CasesOn>;
/// For what does not depend on the scalar.
using OneScalar = OnEachSpace<FirstCaseOn>;
using AnyScalar = std::tuple_element_t<0, CasesOn<Device>>::T;

/// Names a case as in Trsm/Cuda_z.
struct CaseName {
  template <class C>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    using T = typename C::T;
    return std::string(C::Exec::name()) + '_' +
           "sdcz"[(is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0)];
  }
};

inline constexpr std::array triangles{Uplo::Lower, Uplo::Upper};
inline constexpr std::array ops{Op::NoTrans, Op::Trans, Op::ConjTrans};

/// Orders on both sides of the backends' strips (8, 12, 16) and tiles (64, 96, 128, 192).
inline constexpr std::array orders{0,  1,  2,  7,  8,  9,   12,  13,  16,  17,  31,  33,
                                   63, 64, 65, 96, 97, 127, 128, 129, 192, 193, 260, 400};

/// Two instances that run independently, where this Kokkos can make them.
template <class Exec>
std::array<Exec, 2> two_instances() {
#if KOKKOS_VERSION >= 40000
  if (Exec().concurrency() >= 2) {
    const auto parts = Kokkos::Experimental::partition_space(Exec(), 1, 1);
    return {parts[0], parts[1]};
  }
#endif
  return {Exec(), Exec()};
}

/// Up to four, on all the devices that there are. They are kept, since making them is slow.
template <class Exec>
std::vector<Exec> some_instances(int count) {
  static std::vector<Exec> kept = [] {
    Kokkos::push_finalize_hook([] { kept.clear(); });
    return instances<Exec>(4);
  }();
  return {kept.begin(), kept.begin() + count};
}

/// Whether `call` throws a gabbro::Error with exactly this message.
template <class Call>
testing::AssertionResult refuses(const Call& call, const std::string& message) {
  try {
    call();
  } catch (const Error& error) {
    if (error.what() == message) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "threw \"" << error.what() << '"';
  }
  return testing::AssertionFailure() << "did not throw";
}

}  // namespace gabbro::test

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_SUITE(Name, Cases)       \
  template <class C>                    \
  class Name : public testing::Test {}; \
  TYPED_TEST_SUITE(Name, Cases, CaseName)

/// Opens a typed test: names its Exec and T, and makes an instance.
#define GABBRO_CASE                      \
  using Exec = typename TypeParam::Exec; \
  using T = typename TypeParam::T;       \
  const Exec exec

/// Skips the rest of a test, and says why, unless a space has this many bytes free.
#define GABBRO_NEEDS_MEMORY(Space, bytes)      \
  try {                                        \
    memory::require<Space>(bytes);             \
  } catch (const memory::Shortage& shortage) { \
    GTEST_SKIP() << shortage.what();           \
  }
// NOLINTEND(bugprone-macro-parentheses)
