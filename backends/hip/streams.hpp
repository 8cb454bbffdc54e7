// Streams and events of the HIP runtime. cuda/streams.hpp has the same.
#pragma once

#include <array>
#include <hip/runtime.hpp>

namespace gabbro::runtime {

using Event = hipEvent_t;

inline const char* create(Stream& stream, bool is_urgent = false) {
  int least = 0, greatest = 0;
  if (const char* why = failure(hipDeviceGetStreamPriorityRange(&least, &greatest))) return why;
  return failure(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, is_urgent ? greatest : 0));
}
inline const char* create(Event& event) {
  return failure(hipEventCreateWithFlags(&event, hipEventDisableTiming));
}
inline const char* destroy(Stream stream) { return failure(hipStreamDestroy(stream)); }
inline const char* destroy(Event event) { return failure(hipEventDestroy(event)); }

inline const char* record(Event event, Stream stream) { return failure(hipEventRecord(event, stream)); }
inline const char* await(Event event) { return failure(hipEventSynchronize(event)); }
inline const char* follow(Event event, Stream stream) {
  return failure(hipStreamWaitEvent(stream, event, 0));
}

template <void (*Function)(void*)>
const char* call_on_host(void* argument, Stream stream) {
  const auto call = [](Stream, hipError_t, void* given) { Function(given); };
  return failure(hipStreamAddCallback(stream, call, argument, 0));
}

inline const char* copy_bytes(void* to, const void* from, std::size_t bytes, Stream stream) {
  return failure(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream));
}
inline const char* copy_between(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                                Stream stream) {
  return failure(hipMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream));
}

inline bool has_error() { return hipPeekAtLastError() != hipSuccess; }
inline const char* take_error() { return failure(hipGetLastError()); }

inline bool is_pinned(const void* address) {
  hipPointerAttribute_t attributes{};
  if (failure(hipPointerGetAttributes(&attributes, address)) != nullptr) return false;
#if HIP_VERSION_MAJOR >= 6
  return attributes.type == hipMemoryTypeHost;
#else
  return attributes.memoryType == hipMemoryTypeHost;
#endif
}

/// By its place on the bus, since not every AMD GPU has a UUID.
inline const char* identify(int device, std::array<char, 16>& identity) {
  return failure(hipDeviceGetPCIBusId(identity.data(), static_cast<int>(identity.size()), device));
}

/// DLPack's kDLROCM.
inline constexpr int dlpack_device_type = 10;

inline int device_count() {
  int count = 0;
  return failure(hipGetDeviceCount(&count)) == nullptr ? count : 0;
}

}  // namespace gabbro::runtime
