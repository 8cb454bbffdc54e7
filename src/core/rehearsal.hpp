#pragma once

namespace gabbro::detail {

/// While this is set, the thread's routines take their workspace, and must launch and compute nothing.
inline thread_local bool is_rehearsing = false;

}  // namespace gabbro::detail
