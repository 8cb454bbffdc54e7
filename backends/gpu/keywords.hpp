// How a GPU's compiler is told about kernels and their loops.
#pragma once

#define GABBRO_KERNEL __device__ __forceinline__
#define GABBRO_LAMBDA [=] __device__
#define GABBRO_UNROLL _Pragma("unroll")
#define GABBRO_UNROLL_ON_GPU _Pragma("unroll")
#define GABBRO_KEEP_LOOP _Pragma("unroll 1")
#ifdef __clang__  // which will not split off the remainder of a loop in which lanes exchange
#define GABBRO_UNROLL_BY_4
#define GABBRO_COLD GABBRO_KERNEL  // A call there would cost every thread a stack in memory.
#else
#define GABBRO_UNROLL_BY_4 _Pragma("unroll 4")
#define GABBRO_COLD __device__ __noinline__
#endif
