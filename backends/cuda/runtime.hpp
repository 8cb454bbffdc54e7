// The few calls of the CUDA runtime that Kokkos does not wrap, for the library, the tester and the tests.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>

namespace gabbro::runtime {

using Stream = cudaStream_t;

inline Stream stream_of(const Kokkos::Cuda& exec) { return exec.cuda_stream(); }
inline void set_device(int device) { cudaSetDevice(device); }
inline void forget_error() { cudaGetLastError(); }
inline void release(void* memory) { cudaFree(memory); }

inline int current_device() {
  int device = 0;
  return cudaGetDevice(&device) == cudaSuccess ? device : 0;
}

inline void* try_allocate(std::size_t bytes) {
  void* memory = nullptr;
  return cudaMalloc(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

inline std::size_t free_bytes() {
  std::size_t free = 0, total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess ? free : 0;
}

/// These return null, or what went wrong.
inline const char* failure(cudaError_t status) {
  if (status == cudaSuccess) return nullptr;
  forget_error();
  return cudaGetErrorString(status);
}
inline const char* launch_cooperative(const void* kernel, int teams, int threads, void* argument,
                                      Stream stream) {
  if (teams == 1) return failure(cudaLaunchKernel(kernel, dim3(1), dim3(threads), &argument, 0, stream));
  return failure(cudaLaunchCooperativeKernel(kernel, dim3(teams), dim3(threads), &argument, 0, stream));
}
inline const char* copy_lines(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t bytes, std::size_t lines, Stream stream) {
  return failure(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, lines, cudaMemcpyDefault, stream));
}

using Graph = std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>>;

/// The work that `queue` puts on a stream. Null if it allocated, waited or used the default stream.
template <class F>
Graph capture(Stream stream, const F& queue) {
  if (cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) != cudaSuccess) return nullptr;
  queue();
  cudaGraph_t work = nullptr;
  if (cudaStreamEndCapture(stream, &work) != cudaSuccess) return nullptr;
  cudaGraphExec_t graph = nullptr;
  if (cudaGraphInstantiateWithFlags(&graph, work, 0) != cudaSuccess) return nullptr;
  return {graph, [work](cudaGraphExec_t made) { cudaGraphExecDestroy(made), cudaGraphDestroy(work); }};
}

inline bool replay(const Graph& graph, Stream stream) {
  return cudaGraphLaunch(graph.get(), stream) == cudaSuccess;
}

}  // namespace gabbro::runtime
