// Pivots and taus that are given as a batch of columns, such as an array of pointers.
#pragma once

#include <functional>
#include <gabbro/detail/entries/batched.hpp>

namespace gabbro::detail {

/// Calls `call` with a row in the workspace for each column of `steps`, which has an entry for each step in
/// factoring a matrix of A. Const entries are copied there first, and others are copied back.
template <class Space, class T, class Entry>
void with_steps_in_rows(const char* routine, const char* name, const ContextFor<Space>& context,
                        Batch<const T> a, Batch<Entry> steps, Infos infos,
                        const std::function<void(Matrix<Entry>)>& call);

}  // namespace gabbro::detail
