// A C caller's sparse matrices and preconditioners.
#pragma once

#include <any>
#include <interfaces/c/queue.hpp>

// Each holds an object for one scalar and one kind of memory.
// NOLINTBEGIN(readability-identifier-naming): C's names
struct gabbro_csr_state {
  std::any held;
};
struct gabbro_preconditioner_state {
  std::any held;
};
// NOLINTEND(readability-identifier-naming)

namespace gabbro::c {

template <class Held, class State>
Held& held_by(const char* name, State* handle) {
  if (handle == nullptr) throw Error(std::string(name) + " is null");
  if (auto* const held = std::any_cast<Held>(&handle->held)) return *held;
  throw Error(std::string(name) + " was made for another scalar, or by a queue with other memory");
}

}  // namespace gabbro::c
