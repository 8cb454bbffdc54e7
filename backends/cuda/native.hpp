// NVIDIA's own instructions for what gpu/portable.hpp does plainly. That file says what each one means.
//
// Single precision is multiplied on the FP64 matrix unit too, and so summed in double. That unit is as fast
// as the FP32 lanes, and needs far fewer instructions.
#pragma once

#include <gpu/portable.hpp>

namespace gabbro::detail::on_cuda::backend {

using portable::afresh, portable::pause, portable::subtract_product;

template <class T>
GABBRO_KERNEL T* as_scratch(T* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(pointer));  // or every access is a generic one
#endif
  return pointer;
}
template <class T>
GABBRO_KERNEL T* as_global(T* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

template <class Member>
GABBRO_KERNEL void barrier(const Member& /*member*/) {
  __syncthreads();
}

template <int Width, class T>
GABBRO_KERNEL void copy_async(T* to, const T* from, bool is_valid) {
  constexpr int bytes = Width * sizeof(T);
  const auto scratch = static_cast<unsigned>(__cvta_generic_to_shared(to));
  const int valid = is_valid ? 1 : 0;
  if constexpr (Width == 1 && alignof(T) < sizeof(T)) {  // a Kokkos built without complex alignment
    copy_async<1>(&to->real(), reinterpret_cast<const Real<T>*>(from), is_valid);
    copy_async<1>(&to->imag(), reinterpret_cast<const Real<T>*>(from) + 1, is_valid);
  } else if constexpr (bytes == 16) {
    asm volatile(
        "{.reg .pred p; setp.eq.s32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p;}" ::"r"(scratch),
        "l"(from), "r"(valid));
  } else {
    asm volatile(
        "{.reg .pred p; setp.eq.s32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, p;}" ::"r"(scratch),
        "l"(from), "r"(valid), "n"(bytes));
  }
}
GABBRO_KERNEL void commit_copies() { asm volatile("cp.async.commit_group;"); }
template <int Pending>
GABBRO_KERNEL void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

template <int Lanes, class T>
GABBRO_KERNEL T from_lane(const T& value, int lane) {
  if constexpr (is_complex<T>) {
    return {from_lane<Lanes>(value.real(), lane), from_lane<Lanes>(value.imag(), lane)};
  } else {
    return __shfl_sync(~0U, value, lane, Lanes);
  }
}

template <int Lanes>
GABBRO_KERNEL std::uint64_t largest_among(std::uint64_t value, [[maybe_unused]] int lane) {
  if constexpr (Lanes == 32) {
    const auto own = static_cast<unsigned>(value >> 32);
    const unsigned high = __reduce_max_sync(~0U, own);
    return std::uint64_t{high} << 32 |
           __reduce_max_sync(~0U, own == high ? static_cast<unsigned>(value) : 0U);
  } else {
    GABBRO_UNROLL
    for (int distance = 1; distance < Lanes; distance *= 2)
      value = max(value, __shfl_xor_sync(~0U, value, distance));
    return value;
  }
}

template <int Lanes>
GABBRO_KERNEL unsigned largest_among(unsigned value, int /*lane*/) {
  if constexpr (Lanes == 32) {
    return __reduce_max_sync(~0U, value);
  } else {
    GABBRO_UNROLL
    for (int distance = 1; distance < Lanes; distance *= 2)
      value = max(value, __shfl_xor_sync(~0U, value, distance));
    return value;
  }
}

template <class Member>
GABBRO_KERNEL void group_barrier(const Member& /*member*/) {
  __syncwarp();
}
GABBRO_KERNEL void lane_barrier() { __syncwarp(); }

GABBRO_KERNEL int load_acquire(const int* flag) {
  int value;
  asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
  return value;
}
GABBRO_KERNEL void store_release(int* flag, int value) {
  asm volatile("st.release.gpu.s32 [%0], %1;" ::"l"(flag), "r"(value) : "memory");
}

GABBRO_KERNEL std::uint64_t load_relaxed(const std::uint64_t* word) {
  std::uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
}
GABBRO_KERNEL void store_relaxed(std::uint64_t* word, std::uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}
GABBRO_KERNEL void fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

GABBRO_KERNEL void finish_stores() {}  // Here a release covers all that a barrier has put before it.

// The hardware's estimate, and one step of refinement that triples (double) or doubles (float) its digits.
GABBRO_KERNEL double reciprocal(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y, 1.0);
  return fma(fma(error, error, error), y, y);
}
GABBRO_KERNEL float reciprocal(float x) {
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return fmaf(fmaf(-x, y, 1.0F), y, y);
}

// Likewise, except that the estimate in float is good enough.
GABBRO_KERNEL double ordinary_inverse_root(double x) {
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y * y, 1.0);
  return fma(fma(error, 0.375, 0.5), y * error, y);
}
GABBRO_KERNEL float ordinary_inverse_root(float x) {
  float y;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

GABBRO_KERNEL double inverse_root(double x) { return rsqrt(x); }
GABBRO_KERNEL float inverse_root(float x) { return rsqrtf(x); }

/// A 16 x 8 block of sums += (16 x 4) (8 x 4)^T. Lane l brings row l / 4 and column l % 4 of each operand,
/// and the row eight below it.
GABBRO_KERNEL void multiply_blocks(double& c00, double& c01, double& c10, double& c11, double a0, double a1,
                                   double b) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+d"(c00), "+d"(c01), "+d"(c10), "+d"(c11)
      : "d"(a0), "d"(a1), "d"(b));
#else
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
      : "+d"(c00), "+d"(c01), "+d"(c10), "+d"(c11)
      : "d"(a0), "d"(a1), "d"(b));
#endif
}

/// Multiplies on the FP64 matrix unit. Single precision goes there too: the unit is as fast as the FP32
/// lanes, and needs a fraction of their instructions and scratch traffic.
template <class T>
struct PatchProduct : portable::PatchLayout {
  using Sum = std::conditional_t<is_complex<T>, Kokkos::complex<double>, double>;

  template <int Depth, int Height, int Width, class Left, class Right>
  GABBRO_KERNEL static void add(Sum (&sum)[Height][Width], int lane, const Left& a, const Right& b) {
    static_assert(Depth % 8 == 0);
    GABBRO_UNROLL
    for (int step = 0; step < Depth / 4; ++step) {
      // Of each eight columns, the even ones and then the odd ones, which keeps clear of bank conflicts.
      const int k = step / 2 * 8 + step % 2 + lane % 4 * 2;
      Sum x[Height];
      GABBRO_UNROLL
      for (int i = 0; i < Height; ++i) x[i] = a.value(8 * i + lane / 4, k);
      GABBRO_UNROLL
      for (int j = 0; j < Width; j += 2) {
        const Sum y = b.value(4 * j + lane / 4, k);
        GABBRO_UNROLL
        for (int i = 0; i < Height; i += 2) add_block(sum[i] + j, sum[i + 1] + j, x[i], x[i + 1], y);
      }
    }
  }

  GABBRO_KERNEL static void add(Sum (&sum)[2][2], int lane, const Sum (&a)[2][2], const Sum* b) {
    struct alignas(16) Pair {
      Sum even, odd;
    };
    const Pair y = reinterpret_cast<const Pair*>(b)[lane];
    add_block(sum[0], sum[1], a[0][0], a[1][0], y.even);
    add_block(sum[0], sum[1], a[0][1], a[1][1], y.odd);
  }

 private:
  GABBRO_KERNEL static void add_block(Sum* c0, Sum* c1, const Sum& a0, const Sum& a1, const Sum& b) {
    if constexpr (is_complex<T>) {
      multiply_blocks(c0[0].real(), c0[1].real(), c1[0].real(), c1[1].real(), a0.real(), a1.real(), b.real());
      multiply_blocks(c0[0].imag(), c0[1].imag(), c1[0].imag(), c1[1].imag(), a0.real(), a1.real(), b.imag());
      multiply_blocks(c0[0].real(), c0[1].real(), c1[0].real(), c1[1].real(), a0.imag(), a1.imag(),
                      -b.imag());
      multiply_blocks(c0[0].imag(), c0[1].imag(), c1[0].imag(), c1[1].imag(), a0.imag(), a1.imag(), b.real());
    } else {
      multiply_blocks(c0[0], c0[1], c1[0], c1[1], a0, a1, b);
    }
  }
};

}  // namespace gabbro::detail::on_cuda::backend
