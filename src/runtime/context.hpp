// The Context on this backend, and what is kept for its stream between calls.
#pragma once

#include <backend.hpp>
#include <gabbro/detail/context.hpp>
#include <mutex>
#include <runtime/stack.hpp>
#include <vector>

namespace gabbro::detail {
namespace GABBRO_BACKEND {

using Context = ContextFor<Exec>;

struct SideStream;
struct TransferResources;

}  // namespace GABBRO_BACKEND

template <>
struct StreamState<Exec> {
  std::recursive_mutex mutex;
  int contexts = 0;  ///< that exist on the thread which holds the mutex
  bool is_in_a_graph = false;

  WorkspaceStack stack;
  DeviceBytes result;  ///< for a scalar that the host waits for
  backend::VendorBlas vendor_blas;
  std::vector<std::shared_ptr<TransferResources>>
      spare_resources;                      ///< left by distributed calls for the next ones
  std::shared_ptr<SideStream> side_stream;  ///< of LookAhead
};

}  // namespace gabbro::detail
