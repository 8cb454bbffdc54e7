// Streams and events of the CUDA runtime. Each call returns null, or what went wrong.
#pragma once

#include <array>
#include <cstring>
#include <cuda/runtime.hpp>

namespace gabbro::runtime {

using Event = cudaEvent_t;

inline const char* create(Stream& stream, bool is_urgent = false) {
  int least = 0, greatest = 0;
  if (const char* why = failure(cudaDeviceGetStreamPriorityRange(&least, &greatest))) return why;
  return failure(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, is_urgent ? greatest : 0));
}
inline const char* create(Event& event) {
  return failure(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
}
inline const char* destroy(Stream stream) { return failure(cudaStreamDestroy(stream)); }
inline const char* destroy(Event event) { return failure(cudaEventDestroy(event)); }

inline const char* record(Event event, Stream stream) { return failure(cudaEventRecord(event, stream)); }
inline const char* await(Event event) { return failure(cudaEventSynchronize(event)); }
inline const char* follow(Event event, Stream stream) {
  return failure(cudaStreamWaitEvent(stream, event, 0));
}

template <void (*Function)(void*)>
const char* call_on_host(void* argument, Stream stream) {
  return failure(cudaLaunchHostFunc(stream, Function, argument));
}

inline const char* copy_bytes(void* to, const void* from, std::size_t bytes, Stream stream) {
  return failure(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}
/// Neither device need be able to read the other's memory.
inline const char* copy_between(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                                Stream stream) {
  return failure(cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream));
}

inline bool has_error() { return cudaPeekAtLastError() != cudaSuccess; }
inline const char* take_error() { return failure(cudaGetLastError()); }

inline bool is_pinned(const void* address) {
  cudaPointerAttributes attributes{};
  return failure(cudaPointerGetAttributes(&attributes, address)) == nullptr &&
         attributes.type == cudaMemoryTypeHost;
}

/// By its UUID, which differs between the parts of a partitioned GPU too.
inline const char* identify(int device, std::array<char, 16>& identity) {
  cudaDeviceProp properties{};
  const char* const why = failure(cudaGetDeviceProperties(&properties, device));
  std::memcpy(identity.data(), properties.uuid.bytes, identity.size());
  return why;
}

/// DLPack's kDLCUDA.
inline constexpr int dlpack_device_type = 2;

inline int device_count() {
  int count = 0;
  return failure(cudaGetDeviceCount(&count)) == nullptr ? count : 0;
}

}  // namespace gabbro::runtime
