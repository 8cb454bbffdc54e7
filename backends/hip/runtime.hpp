// The few calls of the HIP runtime that Kokkos does not wrap. cuda/runtime.hpp has the same.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>
#include <tuple>

namespace gabbro::runtime {

using Stream = hipStream_t;

inline Stream stream_of(const Kokkos::HIP& exec) { return exec.hip_stream(); }
inline void set_device(int device) { std::ignore = hipSetDevice(device); }
inline void forget_error() { std::ignore = hipGetLastError(); }
inline void release(void* memory) { std::ignore = hipFree(memory); }

inline int current_device() {
  int device = 0;
  return hipGetDevice(&device) == hipSuccess ? device : 0;
}

inline void* try_allocate(std::size_t bytes) {
  void* memory = nullptr;
  return hipMalloc(&memory, bytes) == hipSuccess ? memory : nullptr;
}

inline std::size_t free_bytes() {
  std::size_t free = 0, total = 0;
  return hipMemGetInfo(&free, &total) == hipSuccess ? free : 0;
}

inline const char* failure(hipError_t status) {
  if (status == hipSuccess) return nullptr;
  forget_error();
  return hipGetErrorString(status);
}

inline bool is_capturing(Stream stream) {
  auto status = hipStreamCaptureStatusNone;
  return failure(hipStreamIsCapturing(stream, &status)) == nullptr && status != hipStreamCaptureStatusNone;
}

/// Up to ROCm 6.3, a cooperative launch on a stream under capture runs at once and is left out of the graph.
inline bool can_launch_cooperatively(const Kokkos::HIP& exec) {
  static const bool captures_it = [] {
    int version = 0;
    return failure(hipRuntimeGetVersion(&version)) == nullptr && version >= 60400000;
  }();
  return exec.hip_device_prop().cooperativeLaunch != 0 && (captures_it || !is_capturing(stream_of(exec)));
}

inline const char* launch_cooperative(const void* kernel, int teams, int threads, void* argument,
                                      Stream stream) {
  if (teams == 1) return failure(hipLaunchKernel(kernel, dim3(1), dim3(threads), &argument, 0, stream));
  return failure(hipLaunchCooperativeKernel(kernel, dim3(teams), dim3(threads), &argument, 0, stream));
}
inline const char* copy_lines(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t bytes, std::size_t lines, Stream stream) {
  return failure(hipMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, lines, hipMemcpyDefault, stream));
}

using Graph = std::shared_ptr<std::remove_pointer_t<hipGraphExec_t>>;

template <class F>
Graph capture(Stream stream, const F& queue) {
  if (hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal) != hipSuccess) return nullptr;
  queue();
  hipGraph_t work = nullptr;
  if (hipStreamEndCapture(stream, &work) != hipSuccess) return nullptr;
  hipGraphExec_t graph = nullptr;
  if (hipGraphInstantiate(&graph, work, nullptr, nullptr, 0) != hipSuccess) return nullptr;
  return {graph, [work](hipGraphExec_t made) {
            std::ignore = hipGraphExecDestroy(made);
            std::ignore = hipGraphDestroy(work);
          }};
}

inline bool replay(const Graph& graph, Stream stream) {
  return hipGraphLaunch(graph.get(), stream) == hipSuccess;
}

}  // namespace gabbro::runtime
