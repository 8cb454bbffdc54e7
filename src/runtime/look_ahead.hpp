// A chain of short kernels that runs beside a large GEMM.
#pragma once

#include <functional>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A second stream of the instance's device. Its teams go before those of other
/// streams that wait for room. The instance keeps it from its first use on.
class LookAhead {
 public:
  /// Takes `bytes` of the workspace for what will run ahead.
  LookAhead(Workspace& workspace, Index bytes);

  /// ahead(the second stream's Context) and behind() queue work that may run at the same time. Both follow
  /// what the instance has queued so far, and what it queues next follows both.
  void fork(const std::function<void(const Context&)>& ahead, const std::function<void()>& behind) const;

 private:
  SideStream& streams_;
  const Context ahead_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
