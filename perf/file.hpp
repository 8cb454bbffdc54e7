// The matrix of --matrix FILE.mtx.
#pragma once

#include "operand.hpp"

namespace gabbro::tester {

/// Gives the options the file's size, and a complex precision if it needs one and they name none.
void fit_to_file(Options& options);

/// Gives each matrix of a batch the file's entries.
template <class T>
void load(const Batch<T>& batch, const std::string& path);

}  // namespace gabbro::tester
