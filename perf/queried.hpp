// Peers that take LAPACK's workspace arguments, and answer a query for their sizes.
#pragma once

#include <limits>
#include <memory>

#include "vendor.hpp"

namespace gabbro::tester {

using HostMemory = std::shared_ptr<void>;

inline HostMemory pageable_memory(std::size_t bytes) {
  const auto memory = std::make_shared<std::vector<char>>(bytes);
  return {memory, memory->data()};
}

/// Divide and conquer takes about 2 n^2 reals, and counts them in an Int.
template <class Int>
void require_countable_workspace(Index n) {
  if (2 * n * n + 6 * n + 1 > std::numeric_limits<Int>::max())
    throw vendor::Refusal("the size of its workspace overflows its integers");
}

/// Makes the workspace query of routine(workspaces...), which returns info, and allocates the answer. They
/// are heevd's: work, rwork if complex, and iwork, each with its size.
template <class T, class Int, class F>
vendor::Checked with_queried_workspace(const F& routine,
                                       HostMemory (*allocate)(std::size_t) = pageable_memory) {
  using R = Real<T>;
  const auto call = [routine](T* work, Int lwork, [[maybe_unused]] R* rwork, [[maybe_unused]] Int lrwork,
                              Int* iwork, Int liwork) {
    if constexpr (is_complex<T>) {
      return routine(work, lwork, rwork, lrwork, iwork, liwork);
    } else {
      return routine(work, lwork, iwork, liwork);
    }
  };
  T wanted = 1;
  R wanted_reals = 1;
  Int integers = 1;
  if (call(&wanted, -1, &wanted_reals, -1, &integers, -1) != 0)
    throw vendor::Refusal("its workspace query failed");
  // A float may have rounded the size down.
  const auto count = [](double size) {
    return static_cast<Int>(
        std::min(size * (1 + 1e-6), static_cast<double>(std::numeric_limits<Int>::max())));
  };
  const Int elements = count(Kokkos::complex<R>(wanted).real()), reals = count(wanted_reals);
  const HostMemory first = allocate(elements * sizeof(T)), second = allocate(reals * sizeof(R)),
                   third = allocate(integers * sizeof(Int));
  const auto info = std::make_shared<int>(0);
  return {[=] {
            *info = call(static_cast<T*>(first.get()), elements, static_cast<R*>(second.get()), reals,
                         static_cast<Int*>(third.get()), integers);
          },
          [=] { return *info; }};
}

/// The same for routine(work, lwork, rwork if complex), where rwork has so many elements.
template <class T, class F>
vendor::Checked with_queried_work(Index reals, const F& routine) {
  const auto rwork = std::make_shared<std::vector<Real<T>>>(is_complex<T> ? reals + 1 : 0);
  return with_queried_workspace<T, int>([routine, rwork](T* work, int lwork, auto... /*others*/) {
    if constexpr (is_complex<T>) {
      return routine(work, lwork, rwork->data());
    } else {
      return routine(work, lwork);
    }
  });
}

/// A call that returns its info.
inline vendor::Checked returning_info(const std::function<int()>& call) {
  const auto info = std::make_shared<int>(0);
  return {[=] { *info = call(); }, [=] { return *info; }};
}

}  // namespace gabbro::tester
