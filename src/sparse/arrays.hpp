// Arrays in the execution space's memory, and loops over them.
#pragma once

#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/sparse.hpp>
#include <gabbro/detail/memory.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
using Array = Kokkos::View<T*, Exec::memory_space>;

template <class T>
Array<T> new_array(const Context& context, Index count) {
  return uninitialized<Array<T>>(context.exec, "gabbro::sparse", count);
}

template <class T>
Index size_of(const Array<T>& array) {
  return static_cast<Index>(array.size());
}

template <class T>
Matrix<T> as_column(T* data, Index count) {
  return {data, count, 1, 1, count};
}

/// Comes after what is queued, and waits.
template <class T>
void download(const Context& context, const T* from, T* to, Index count) {
  copy_bytes<Kokkos::HostSpace, Exec::memory_space>(context.exec, to, from, count * sizeof(T));
  context.exec.fence();
}
template <class T>
std::vector<T> downloaded(const Context& context, const T* from, Index count) {
  std::vector<T> copy(count);
  download(context, from, copy.data(), count);
  return copy;
}
template <class T>
Array<T> uploaded(const Context& context, const T* from, Index count) {
  auto copy = new_array<T>(context, count);
  copy_bytes<Exec::memory_space, Kokkos::HostSpace>(context.exec, copy.data(), from, count * sizeof(T));
  context.exec.fence();
  return copy;
}
template <class T>
Array<T> uploaded(const Context& context, const std::vector<T>& from) {
  return uploaded(context, from.data(), static_cast<Index>(from.size()));
}

/// Waits for the Frobenius norm.
template <class T>
double norm_of(const Context& context, const Matrix<T>& a) {
  return result_of<Real<T>>(context,
                            [&](Real<T>* result) { lange(context, Norm::Frobenius, whole(a), result); });
}

template <class T>
void set_to(const Context& context, const Matrix<T>& a, T value) {
  assign(context, constant(a, value, value), a);
}

template <class Body>
struct Each {
  Index count;
  Body body;

  GABBRO_KERNEL void operator()(const Member& member) const { for_each_item(member, count, body); }
};

/// Queues body(i), a GABBRO_LAMBDA, for 0 <= i < count.
template <class Body>
void for_each(const char* label, const Context& context, Index count, const Body& body) {
  launch_plain(label, context, count, Each<Body>{count, body});
}

template <class T>
void set_all(const Context& context, T* data, Index count, T value) {
  for_each(
      "gabbro::sparse::set", context, count, GABBRO_LAMBDA(Index i) { data[i] = value; });
}
template <class T>
Array<T> zeros(const Context& context, Index count) {
  auto array = new_array<T>(context, count);
  set_all(context, array.data(), count, T(0));
  return array;
}

/// In another precision.
template <class To, class From>
GABBRO_KERNEL To rounded_to(const From& x) {
  if constexpr (is_complex<To>) {
    return {static_cast<Real<To>>(x.real()), static_cast<Real<To>>(x.imag())};
  } else {
    return static_cast<To>(x);
  }
}
/// T with real parts of type R.
template <class R, class T>
using InPrecision = std::conditional_t<is_complex<T>, Kokkos::complex<R>, R>;

template <class T>
GABBRO_KERNEL bool is_finite(const T& x) {
  return pivot_size(x) < HUGE_VAL;
}

template <class T>
GABBRO_KERNEL Real<T> modulus(const T& x) {
  if constexpr (is_complex<T>) {
    return std::hypot(x.real(), x.imag());
  } else {
    return std::fabs(x);
  }
}

template <class T>
GABBRO_KERNEL T conjugate(const T& x) {
  return conjugate_if(true, x);
}

template <class T>
GABBRO_KERNEL T times_conjugate(const T& x, const T& conjugated) {
  return conjugate(conjugated) * x;
}
template <class T>
GABBRO_KERNEL Real<T> squared(const T& x) {
  return real_part(times_conjugate(x, x));
}

GABBRO_KERNEL std::uint64_t hashed(std::uint64_t bits) {
  for (int round = 0; round < 3; ++round) bits = (bits + 1) * 0x9e3779b97f4a7c15, bits ^= bits >> 29;
  return bits;
}

/// The same for the same place, and uniform in (-1, 1).
template <class T>
GABBRO_KERNEL T noise(std::uint64_t place) {
  return T(static_cast<Real<T>>(static_cast<double>(hashed(place) >> 11) * 0x1p-52 - 1));
}

/// Shell's sort, which needs no workspace and is quick on what is nearly in order.
template <class Item, class Precedes>
GABBRO_KERNEL void shell_sort(Item* items, Index count, const Precedes& precedes) {
  Index gap = 1;
  while (gap < count / 9) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (Index k = gap; k < count; ++k) {
      const Item item = items[k];
      Index hole = k;
      for (; hole >= gap && precedes(item, items[hole - gap]); hole -= gap) items[hole] = items[hole - gap];
      items[hole] = item;
    }
  }
}

/// Adds 1, and returns what was there. A 64-bit atomic must be on a std::uint64_t: for any other type Kokkos
/// loops over a compare-and-swap, which is a hundred times slower under contention.
GABBRO_KERNEL Index count_up(Index* counter) {
  return static_cast<Index>(
      Kokkos::atomic_fetch_add(reinterpret_cast<std::uint64_t*>(counter), std::uint64_t{1}));
}

/// The first of the rows that a kernel finds fault with.
class FirstFault {
 public:
  explicit FirstFault(const Context& context) : row_(uploaded(context, std::vector{none})) {}

  struct Notes {
    std::uint64_t* row;
    GABBRO_KERNEL void add(Index i) const { Kokkos::atomic_fetch_min(row, static_cast<std::uint64_t>(i)); }
  };
  Notes notes() const { return {row_.data()}; }

  /// Waits.
  std::optional<Index> row(const Context& context) const {
    const auto first = downloaded(context, row_.data(), 1)[0];
    return first == none ? std::optional<Index>() : static_cast<Index>(first);
  }

 private:
  static constexpr auto none = ~std::uint64_t{0};
  Array<std::uint64_t> row_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
