// The parts of gabbro._core.
#pragma once

#include <nanobind/nanobind.h>

#include <utility>

namespace gabbro::python {

void define_dense(nanobind::module_& module);
void define_sparse(nanobind::module_& module);

template <class Function, std::size_t... Each>
void define(nanobind::module_& module, const char* name, Function function,
            std::index_sequence<Each...> /*parameters*/) {
  module.def(name, function, ((void)Each, nanobind::arg().none())...);
}

/// A function whose arguments are positional, and may be None.
template <class Result, class... Parameters>
void define(nanobind::module_& module, const char* name, Result (*function)(Parameters...)) {
  define(module, name, function, std::index_sequence_for<Parameters...>());
}

}  // namespace gabbro::python
