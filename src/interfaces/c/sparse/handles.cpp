// What the C interface's sparse routines have without a scalar: default options, and the end of a handle.
#include <gabbro/sparse/types.hpp>
#include <interfaces/c/sparse/handles.hpp>

namespace gabbro::c {
namespace {

template <class State>
gabbro_status destroy(const char* routine, State* handle) {
  return guard(routine, [&] {
    if (handle != nullptr) check_running();  // Kokkos aborts if a View outlives it.
    delete handle;
  });
}

template <class Options>
gabbro_status give(const char* routine, Options* place, const Options& defaults) {
  return guard(routine, [&] {
    if (place == nullptr) throw Error("options is null");
    *place = defaults;
  });
}

}  // namespace

extern "C" {

gabbro_status gabbro_csr_destroy(gabbro_csr a) { return destroy(__func__, a); }
gabbro_status gabbro_preconditioner_destroy(gabbro_preconditioner p) { return destroy(__func__, p); }

gabbro_status gabbro_default_options(gabbro_options* options) {
  const sparse::Options usual;
  return give(__func__, options,
              {-1, usual.atol, usual.max_iterations, usual.restart, usual.shadow_vectors, 'N'});
}

gabbro_status gabbro_default_amg_options(gabbro_amg_options* options) {
  const sparse::AmgOptions usual;
  return give(__func__, options,
              {usual.threshold, usual.degree, usual.block_size, usual.coarsest_order,
               usual.single_precision ? 1 : 0, 'D'});
}

}  // extern "C"
}  // namespace gabbro::c
