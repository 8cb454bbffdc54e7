// The plain version of everything that a GPU backend may do with instructions of its own. It uses only
// what Kokkos has on every GPU.
#pragma once

#include <common/panel.hpp>

namespace gabbro::detail::GABBRO_BACKEND::backend::portable {

/// Tell the compiler where a pointer points, when it cannot know.
template <class T>
GABBRO_KERNEL T* as_scratch(T* pointer) {
  return pointer;
}
template <class T>
GABBRO_KERNEL T* as_global(T* pointer) {
  return pointer;
}

/// The same value, but what is computed from it stays inside the loop, and so takes no registers elsewhere.
GABBRO_KERNEL int afresh(int value) { return value; }

template <class Member>
GABBRO_KERNEL void barrier(const Member& member) {
  member.team_barrier();
}

/// Copies Width elements, or writes zeros and reads nothing unless `is_valid`. The copy has landed once
/// await_copies lets fewer groups be pending than have been committed after its own.
template <int Width, class T>
GABBRO_KERNEL void copy_async(T* to, const T* from, bool is_valid) {
  GABBRO_UNROLL
  for (int e = 0; e < Width; ++e) to[e] = is_valid ? from[e] : T(0);
}
GABBRO_KERNEL void commit_copies() {}
template <int Pending>
GABBRO_KERNEL void await_copies() {}

/// What `lane` of this thread's group of Lanes holds, for 0 <= lane < Lanes <= 32. Whole groups of 32 threads
/// must call it together. The other half of a 64-wide wavefront need not.
template <int Lanes, class T>
GABBRO_KERNEL T from_lane(const T& value, int lane) {
  if constexpr (is_complex<T>) {
    return {from_lane<Lanes>(value.real(), lane), from_lane<Lanes>(value.imag(), lane)};
  } else {
    return Kokkos::shfl(value, lane, Lanes);
  }
}

/// The largest value in this thread's group of Lanes, under the same rules.
template <int Lanes>
GABBRO_KERNEL std::uint64_t largest_among(std::uint64_t value, int lane) {
  GABBRO_UNROLL
  for (int distance = 1; distance < Lanes; distance *= 2) {
    const auto other = [&](std::uint64_t half) {
      return std::uint64_t{static_cast<unsigned>(from_lane<Lanes>(static_cast<int>(half), lane ^ distance))};
    };
    value = max(value, other(value >> 32) << 32 | other(value));
  }
  return value;
}

template <int Lanes>
GABBRO_KERNEL unsigned largest_among(unsigned value, int lane) {
  GABBRO_UNROLL
  for (int distance = 1; distance < Lanes; distance *= 2)
    value = max(value, static_cast<unsigned>(from_lane<Lanes>(static_cast<int>(value), lane ^ distance)));
  return value;
}

/// A barrier for each group of 32 threads. The whole team must call it.
template <class Member>
GABBRO_KERNEL void group_barrier(const Member& member) {
  member.team_barrier();
}

/// The same where the other groups of the team may be elsewhere. An exchange makes the lanes meet.
GABBRO_KERNEL void lane_barrier() {
  Kokkos::memory_fence();
  static_cast<void>(from_lane<32>(0, 0));
  Kokkos::memory_fence();
}

GABBRO_KERNEL int load_acquire(const int* flag) {
  const int value = Kokkos::atomic_load(flag);
  Kokkos::memory_fence();
  return value;
}
GABBRO_KERNEL void store_release(int* flag, int value) {
  Kokkos::memory_fence();
  Kokkos::atomic_store(flag, value);
}
/// A whole word between teams, in no order with any other access unless a fence makes one.
GABBRO_KERNEL std::uint64_t load_relaxed(const std::uint64_t* word) {
  return *static_cast<const volatile std::uint64_t*>(word);
}
GABBRO_KERNEL void store_relaxed(std::uint64_t* word, std::uint64_t value) {
  *static_cast<volatile std::uint64_t*>(word) = value;
}
GABBRO_KERNEL void fence() { Kokkos::memory_fence(); }
/// Makes this thread's stores ready for another thread of the team to release after a barrier. On some AMD
/// GPUs a release waits only for the stores of its own wavefront, and a barrier for none.
GABBRO_KERNEL void finish_stores() { Kokkos::memory_fence(); }
GABBRO_KERNEL void pause() {}

/// To about an ulp: 1 / x and 1 / sqrt(x) for an x that is_ordinary, and the latter for any positive one.
template <class R>
GABBRO_KERNEL R reciprocal(R x) {
  return 1 / x;
}
template <class R>
GABBRO_KERNEL R ordinary_inverse_root(R x) {
  return 1 / std::sqrt(x);
}
template <class R>
GABBRO_KERNEL R inverse_root(R x) {
  return 1 / std::sqrt(x);
}

/// The host's, for a single thread.
template <class T>
void subtract_product(Matrix<const T> a, Matrix<const T> x, Matrix<T> y) = delete;

/// How a group of lanes holds a patch. In every 8 x 8 block of it, lane l has row l / 4 of columns 2 (l % 4)
/// and 2 (l % 4) + 1, which is how NVIDIA's matrix instructions distribute theirs.
struct PatchLayout {
  static constexpr int lanes = 32;

  /// Tells the compiler that a value is the same throughout the group.
  GABBRO_KERNEL static int in_every_lane(int value) { return value; }
  GABBRO_KERNEL static int row_of(int lane) { return lane / 4; }
  GABBRO_KERNEL static int col_of(int lane) { return lane % 4 * 2; }
  /// From a lane's first column to its j-th.
  GABBRO_KERNEL static constexpr int col_offset(int j) { return j / 2 * 8 + j % 2; }
};

/// Multiplies with plain fused multiply-adds.
template <class T>
struct PatchProduct : PatchLayout {
  using Sum = T;

  template <int Depth, int Height, int Width, class Left, class Right>
  GABBRO_KERNEL static void add(Sum (&sum)[Height][Width], int lane, const Left& a, const Right& b) {
    GABBRO_KEEP_LOOP  // Unrolled, the loads of later columns are hoisted until registers spill.
    for (int k = 0; k < Depth; ++k) {
      T x[Height];
      GABBRO_UNROLL
      for (int i = 0; i < Height; ++i) x[i] = a.value(8 * i + lane / 4, k);
      GABBRO_UNROLL
      for (int j = 0; j < Width; ++j) {
        const T y = b.value(j / 2 * 8 + lane % 4 * 2 + j % 2, k);
        GABBRO_UNROLL
        for (int i = 0; i < Height; ++i) multiply_add(sum[i][j], x[i], y);
      }
    }
  }

  /// The same for a patch of 16 x 8, where A is another such patch and B is 8 x 8, column-major in scratch.
  GABBRO_KERNEL static void add(Sum (&sum)[2][2], int lane, const Sum (&a)[2][2], const Sum* b) {
    GABBRO_UNROLL
    for (int k = 0; k < 8; ++k) {
      GABBRO_UNROLL
      for (int i = 0; i < 2; ++i) {
        const T x = from_lane<4>(a[i][k % 2], k / 2);
        for (int j = 0; j < 2; ++j) multiply_add(sum[i][j], x, b[k + 8 * (lane % 4 * 2 + j)]);
      }
    }
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND::backend::portable
