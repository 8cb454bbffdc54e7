// Calling a routine in C and in C++, on twin operands. No two of its sizes are equal.
#pragma once

#include <gabbro.h>

#include <support/batches.hpp>
#include <support/faults.hpp>
#include <support/suites.hpp>
#if GABBRO_HAS_GPU
#include <runtime.hpp>
#endif

// The routine for the scalar T.
#define GABBRO_C(name) GABBRO_C_PAIR(name, name)
#define GABBRO_C_PAIR(real, complex)                                      \
  [](auto value) {                                                        \
    using U = decltype(value);                                            \
    if constexpr (std::is_same_v<U, float>) return gabbro_s##real;        \
    if constexpr (std::is_same_v<U, double>) return gabbro_d##real;       \
    if constexpr (std::is_same_v<U, lapack::C>) return gabbro_c##complex; \
    if constexpr (std::is_same_v<U, lapack::Z>) return gabbro_z##complex; \
  }(T())
#define GABBRO_MIXED_C(name)                                                          \
  [](auto value) {                                                                    \
    if constexpr (std::is_same_v<decltype(value), double>) return gabbro_ds##name;    \
    if constexpr (std::is_same_v<decltype(value), lapack::Z>) return gabbro_zc##name; \
  }(T())
#define GABBRO_COMPLEX_C(name)                                                       \
  [](auto value) {                                                                   \
    if constexpr (std::is_same_v<decltype(value), lapack::C>) return gabbro_c##name; \
    if constexpr (std::is_same_v<decltype(value), lapack::Z>) return gabbro_z##name; \
  }(T())

namespace gabbro::test::c_interface {

inline constexpr int m = 9, n = 7, k = 4, count = 3;

template <class T>
using InC = std::conditional_t<is_complex<T>, std::complex<Real<T>>, T>;

template <class Exec>
std::shared_ptr<gabbro_queue_state> make_queue() {
  gabbro_queue queue = nullptr;
  const auto create = std::is_same_v<Exec, Device> ? gabbro_queue_create : gabbro_queue_create_on_host;
  EXPECT_EQ(create(&queue), GABBRO_SUCCESS);
  return {queue, gabbro_queue_destroy};
}

/// A padded batch, as both languages take it.
template <class Exec, class T>
struct Operand {
  Stored<Exec, T> stored;
  InC<T>* data = reinterpret_cast<InC<T>*>(stored.shape().first.data);
  Index ld = stored.shape().first.col_stride, stride = stored.shape().stride;

  Operand(int rows, int cols, unsigned seed)
      : stored({tame<T>(rows, cols, seed), tame<T>(rows, cols, seed + 10), tame<T>(rows, cols, seed + 20)},
               Placement{true, 1, seed, 2, false}) {}
  auto one() const { return stored.view(); }
};

template <class Exec, class T>
struct Operands {
  Operand<Exec, T> square{n, n, 1}, tall{m, n, 2}, b{n, k, 3}, c{m, k, 4};
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> pivots{"pivots", count, n};
  Infos<Exec> infos{count};
  int *ipiv = pivots.data(), *info = infos.all().data();

  auto first_pivots() const { return Kokkos::subview(pivots, 0, Kokkos::ALL); }
  std::vector<int> integers() const {
    auto all = infos.fetch();
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pivots);
    all.insert(all.end(), mirror.data(), mirror.data() + mirror.size());
    return all;
  }
};

/// Calls are made in pairs, one on each set of operands.
template <class Exec, class T>
struct Twins {
  Operands<Exec, T> in_c, in_cpp;

  void expect_alike(gabbro_status status) const {
    ASSERT_EQ(status, GABBRO_SUCCESS) << gabbro_last_error();
    using O = Operands<Exec, T>;
    for (const auto operand : {&O::square, &O::tall, &O::b, &O::c}) {
      const auto actual = (in_c.*operand).stored.fetch_all(), expected = (in_cpp.*operand).stored.fetch_all();
      for (int b = 0; b < count; ++b) EXPECT_TRUE(equal(actual[b], expected[b])) << "matrix " << b;
    }
    EXPECT_EQ(in_c.integers(), in_cpp.integers());
  }
};

/// Two real vectors, as both languages take them.
template <class Exec, class T>
struct Reals {
  Kokkos::View<Real<T>*, typename Exec::memory_space> d{"d", n}, e{"e", n - 1};

  std::vector<Real<T>> fetch() const {
    std::vector<Real<T>> all;
    for (const auto& view : {d, e}) {
      const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
      all.insert(all.end(), mirror.data(), mirror.data() + mirror.size());
    }
    return all;
  }
};

template <class Exec, class V>
auto pointers_to(const detail::Batch<V>& batch) {
  std::vector<std::uintptr_t> addresses(count);
  for (int b = 0; b < count; ++b) addresses[b] = reinterpret_cast<std::uintptr_t>(batch.uniform(b).data);
  return to_device<Exec>(addresses);
}

template <class View>
auto corner(const View& a, int rows, int cols) {
  return Kokkos::subview(a, std::pair(0, rows), std::pair(0, cols));
}

#define GABBRO_TWINS                                                     \
  GABBRO_CASE;                                                           \
  const auto queue = make_queue<Exec>();                                 \
  const gabbro_queue q = queue.get(); /* NOLINT(misc-misplaced-const) */ \
  const Twins<Exec, T> twins;                                            \
  const auto &x = twins.in_c, &y = twins.in_cpp

#define GABBRO_ALIKE(cpp_call, name, ...) GABBRO_PAIR_ALIKE(cpp_call, name, name, __VA_ARGS__)
#define GABBRO_PAIR_ALIKE(cpp_call, real, complex, ...)               \
  {                                                                   \
    SCOPED_TRACE(#complex);                                           \
    cpp_call;                                                         \
    twins.expect_alike(GABBRO_C_PAIR(real, complex)(q, __VA_ARGS__)); \
  }

template <class T>
const InC<T>* in_c(const T& number) {
  return reinterpret_cast<const InC<T>*>(&number);
}

}  // namespace gabbro::test::c_interface
