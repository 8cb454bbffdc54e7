// The C interface's preconditioners.
#include <interfaces/c/sparse/csr.hpp>

namespace gabbro::c {
namespace {

/// Hands the caller what make(exec, A) returns.
template <class Make>
gabbro_status set_up(const char* routine, gabbro_queue queue, gabbro_csr a, gabbro_preconditioner* p,
                     Index* info, const Make& make) {
  return run(routine, queue, [&](const auto& exec) {
    place_for("the place for p", p) = nullptr;
    Index& failed_row = place_for("info", info);
    const sparse::Preconditioner<T, std::decay_t<decltype(exec)>> made = make(exec, csr(exec, "a", a));
    failed_row = made.info();
    *p = new gabbro_preconditioner_state{made};
  });
}

sparse::AmgOptions in_cpp(const gabbro_amg_options* given) {
  if (given == nullptr) return {};
  sparse::AmgOptions options{{},
                             given->degree,
                             given->block_size,
                             given->threshold,
                             given->coarsest_order,
                             given->single_precision != 0};
  if (const int place = option<int>("smoother", given->smoother, "DCJ"); place > 0)
    options.smoother = static_cast<sparse::Smoother>(place - 1);
  return options;
}

}  // namespace

extern "C" {

gabbro_status GABBRO_C_NAME(jacobi)(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner* p, Index* info) {
  return set_up(__func__, queue, a, p, info,
                [](const auto& exec, const auto& given) { return sparse::jacobi(exec, given); });
}

gabbro_status GABBRO_C_NAME(block_jacobi)(gabbro_queue queue, gabbro_csr a, Index block_size,
                                          gabbro_preconditioner* p, Index* info) {
  return set_up(__func__, queue, a, p, info, [&](const auto& exec, const auto& given) {
    return sparse::block_jacobi(exec, given, block_size);
  });
}

gabbro_status GABBRO_C_NAME(ilu)(gabbro_queue queue, gabbro_csr a, int level, double shift,
                                 gabbro_preconditioner* p, Index* info) {
  return set_up(__func__, queue, a, p, info,
                [&](const auto& exec, const auto& given) { return sparse::ilu(exec, given, level, shift); });
}

gabbro_status GABBRO_C_NAME(ic)(gabbro_queue queue, gabbro_csr a, int level, double shift,
                                gabbro_preconditioner* p, Index* info) {
  return set_up(__func__, queue, a, p, info,
                [&](const auto& exec, const auto& given) { return sparse::ic(exec, given, level, shift); });
}

gabbro_status GABBRO_C_NAME(amg)(gabbro_queue queue, gabbro_csr a, const gabbro_amg_options* options,
                                 Index nmodes, const C* modes, Index ldmodes, gabbro_preconditioner* p,
                                 Index* info) {
  return set_up(__func__, queue, a, p, info, [&](const auto& exec, const auto& given) {
    if (nmodes == 0) return sparse::amg(exec, given, in_cpp(options));
    return sparse::amg(exec, given, in_cpp(options),
                       matrix(exec, "modes", modes, given.arrays.rows, nmodes, ldmodes));
  });
}

gabbro_status GABBRO_C_NAME(triangle)(gabbro_queue queue, char uplo, char trans, char diag, gabbro_csr a,
                                      gabbro_preconditioner* p, Index* info) {
  return set_up(__func__, queue, a, p, info, [&](const auto& exec, const auto& given) {
    return sparse::triangle(exec, as_uplo(uplo), as_op(trans), as_diag(diag), given);
  });
}

gabbro_status GABBRO_C_NAME(preconditioner_update)(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p,
                                                   Index* info) {
  return run(__func__, queue, [&](const auto& exec) {
    Index& failed_row = place_for("info", info);
    preconditioner(exec, p).update(exec, csr(exec, "a", a));
    failed_row = preconditioner(exec, p).info();
  });
}

gabbro_status GABBRO_C_NAME(precondition)(gabbro_queue queue, gabbro_preconditioner p, Index n, const C* u,
                                          C* v) {
  return run(__func__, queue, [&](const auto& exec) {
    preconditioner(exec, p)(exec, vector(exec, "u", u, n), vector(exec, "v", v, n));
  });
}

}  // extern "C"
}  // namespace gabbro::c
