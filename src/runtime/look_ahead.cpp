#include <common/stream.hpp>
#include <runtime/look_ahead.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

struct SideStream {
  Stream own, side;
  Exec instance = side.instance();
  std::shared_ptr<StreamState<Exec>> state = std::make_shared<StreamState<Exec>>();

  explicit SideStream(const Exec& exec) : own(exec, false), side(exec, true, true) {}
};

namespace {

SideStream& side_stream_of(const Context& context) {
  auto& state = context.state();
  if (state.side_stream) return *state.side_stream;
  if (state.stack.is_capturing)
    throw Error("gabbro: this call needs a second stream; run it on the instance once before capturing it");
  return *(state.side_stream = std::make_shared<SideStream>(context.exec));
}

}  // namespace

LookAhead::LookAhead(Workspace& workspace, Index bytes)
    : streams_(side_stream_of(workspace.context)),
      ahead_(workspace.context, streams_.instance, streams_.state) {
  if (bytes > 0) ahead_.state().stack.borrow(workspace.take(bytes), WorkspaceStack::footprint(bytes));
}

void LookAhead::fork(const std::function<void(const Context&)>& ahead,
                     const std::function<void()>& behind) const {
  const auto order = [](Stream& first, Stream& second) { first.set(0), second.follow(first, 0); };
  order(streams_.own, streams_.side);
  try {
    ahead(ahead_);
    behind();
  } catch (...) {
    order(streams_.side, streams_.own);  // A caller that waits for its instance must have waited for all.
    throw;
  }
  order(streams_.side, streams_.own);
}

}  // namespace gabbro::detail::GABBRO_BACKEND
