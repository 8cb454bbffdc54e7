#include "module.hpp"

#include "call.hpp"

namespace gabbro::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const LinAlgError& error) {
    PyErr_SetString(nb::object(nb::module_::import_("numpy.linalg").attr("LinAlgError")).ptr(), error.what());
  } catch (const OutOfMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  } catch (const DeviceFailure& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace
}  // namespace gabbro::python

NB_MODULE(_core, module) {  // NOLINT(bugprone-reserved-identifier, performance-unnecessary-value-param)
  using namespace gabbro::python;
  nb::register_exception_translator(translate);
  nb::set_leak_warnings(false);  // Other libraries keep arrays until the interpreter has ended.
  module.attr("version") = GABBRO_PACKAGE_VERSION;
  module.attr("precisions") = GABBRO_PACKAGE_PRECISIONS;
  module.attr("has_gpu") = gpu_device_type() != 0;
  module.attr("has_sparse") = GABBRO_HAS_SPARSE != 0;
  define_dense(module);
#if GABBRO_HAS_SPARSE
  define_sparse(module);
#endif
}
