// Where calls run: the host, or one GPU. This also starts and ends Kokkos.
#pragma once

#include <gabbro/c/queue.h>

#include <functional>
#include <memory>

#include "operations.hpp"

namespace gabbro::python {

inline constexpr int on_host = -1;

/// DLPack's number for this build's kind of GPU, or 0.
int gpu_device_type();

class Place {
 public:
  /// Starts Kokkos at the first call. Throws std::runtime_error if it cannot run, as in most children of a
  /// fork.
  static Place& at(int device);
  virtual ~Place() = default;

  /// Null for a scalar that was not built.
  virtual const Operations* operations(Scalar scalar) const = 0;

  /// Calls take turns. On a GPU, what `work` queues follows the work on the caller's stream and precedes what
  /// comes later there. If the call `waits`, all of it is done at the return.
  virtual void run(void* stream, bool waits, const std::function<void()>& work) = 0;

  /// For the C interface, inside `run`.
  virtual gabbro_queue queue() = 0;

  /// It may outlive Kokkos.
  virtual std::shared_ptr<void> allocate(Index bytes) const = 0;

  /// Destroys `object` when the result is dropped, or at the latest just before Kokkos ends.
  virtual std::shared_ptr<void> keep(void* object, void (*destroy)(void*)) = 0;
};

/// Defined for each scalar that is built, and for the host's and the GPU's Exec.
template <class T, class Exec>
std::unique_ptr<Operations> make_operations(const Exec& exec);

}  // namespace gabbro::python
