// The C interface's iterative solvers and LOBPCG.
#include <cstdio>
#include <interfaces/c/sparse/csr.hpp>

namespace gabbro::c {
namespace {

sparse::Options in_cpp(const gabbro_options* given) {
  if (given == nullptr) return {};
  sparse::Options options{{}, given->atol, given->max_iterations, given->restart, given->shadow_vectors};
  if (!(given->rtol < 0)) options.rtol = given->rtol;  // A NaN goes on, to be refused.
  if (const int place = option<int>("scale", given->scale, "NDRC"); place > 0)
    options.scale = static_cast<sparse::Scale>(place - 1);
  return options;
}

gabbro_report in_c(const sparse::Report& given) {
  gabbro_report report{static_cast<int>(given.status), given.iterations, given.residual, ""};
  std::snprintf(report.cause, sizeof(report.cause), "%s", given.cause.c_str());
  return report;
}

template <class Exec>
auto or_identity(const Exec& exec, gabbro_preconditioner p) {
  return p == nullptr ? sparse::Preconditioner<T, Exec>() : preconditioner(exec, p);
}

gabbro_status solve(const char* routine, sparse::Method method, gabbro_queue queue, gabbro_csr a,
                    gabbro_preconditioner p, Index nrhs, const C* b, Index ldb, C* v, Index ldv,
                    const gabbro_options* options, gabbro_report* reports) {
  return run(routine, queue, [&](const auto& exec) {
    if (nrhs > 0) place_for("reports", reports);
    const auto& given = csr(exec, "a", a);
    const auto each = sparse::solve(exec, method, given, matrix(exec, "b", b, given.arrays.rows, nrhs, ldb),
                                    matrix(exec, "v", v, given.arrays.cols, nrhs, ldv), in_cpp(options),
                                    or_identity(exec, p));
    std::transform(each.begin(), each.end(), reports, in_c);
  });
}

/// C has a column for each system, where C++ has a row.
template <class Exec, class Given>
auto by_systems(const Exec& exec, const char* name, Given* x, Index length, Index ld, Index count) {
  return ArrayOf<Given>(name, x, length, count, ld).transposed(exec);
}

static_assert(sizeof(gabbro_outcome) == sizeof(sparse::Outcome) &&
              offsetof(gabbro_outcome, iterations) == offsetof(sparse::Outcome, iterations) &&
              offsetof(gabbro_outcome, residual) == offsetof(sparse::Outcome, residual));

}  // namespace

extern "C" {

#define GABBRO_SOLVER(name, method)                                                                        \
  gabbro_status GABBRO_C_NAME(name)(gabbro_queue queue, gabbro_csr a, gabbro_preconditioner p, Index nrhs, \
                                    const C* b, Index ldb, C* v, Index ldv, const gabbro_options* options, \
                                    gabbro_report* reports) {                                              \
    return solve(__func__, sparse::Method::method, queue, a, p, nrhs, b, ldb, v, ldv, options, reports);   \
  }
GABBRO_SOLVER(cg, Cg)
GABBRO_SOLVER(minres, Minres)
GABBRO_SOLVER(bicgstab, Bicgstab)
GABBRO_SOLVER(gmres, Gmres)
GABBRO_SOLVER(idr, Idr)
GABBRO_SOLVER(tfqmr, Tfqmr)
GABBRO_SOLVER(refine, Refinement)

gabbro_status GABBRO_C_NAME(lsqr)(gabbro_queue queue, gabbro_csr a, Index nrhs, const C* b, Index ldb, C* v,
                                  Index ldv, const gabbro_options* options, gabbro_report* reports) {
  return solve(__func__, sparse::Method::Lsqr, queue, a, nullptr, nrhs, b, ldb, v, ldv, options, reports);
}

gabbro_status GABBRO_C_NAME(lobpcg)(gabbro_queue queue, char which, gabbro_csr a, gabbro_csr b,
                                    gabbro_preconditioner p, Index k, R* w, C* v, Index ldv,
                                    const gabbro_options* options, gabbro_report* report) {
  return run(__func__, queue, [&](const auto& exec) {
    gabbro_report& place = place_for("report", report);
    const auto end = option<sparse::Which>("which", which, "SL");
    const auto& given = csr(exec, "a", a);
    const auto values = vector(exec, "w", w, k);
    const auto vectors = matrix(exec, "v", v, given.arrays.rows, k, ldv);
    const auto inverse = or_identity(exec, p);
    place = in_c(b == nullptr ? sparse::lobpcg(exec, end, given, values, vectors, in_cpp(options), inverse)
                              : sparse::lobpcg(exec, end, given, csr(exec, "b", b), values, vectors,
                                               in_cpp(options), inverse));
  });
}

#define GABBRO_BATCHED_SOLVER(name)                                                                        \
  gabbro_status GABBRO_C_NAME(name##_strided)(                                                             \
      gabbro_queue queue, gabbro_csr a, const C* values, Index ldvalues, const C* b, Index ldb, C* v,      \
      Index ldv, const gabbro_options* options, gabbro_outcome* outcomes, Index count) {                   \
    return run(__func__, queue, [&](const auto& exec) {                                                    \
      const auto& given = csr(exec, "a", a);                                                               \
      sparse::batched::name(                                                                               \
          exec, given, by_systems(exec, "values", values, given.arrays.size, ldvalues, count),             \
          by_systems(exec, "b", b, given.arrays.rows, ldb, count),                                         \
          by_systems(exec, "v", v, given.arrays.cols, ldv, count),                                         \
          vector(exec, "outcomes", reinterpret_cast<sparse::Outcome*>(outcomes), count), in_cpp(options)); \
    });                                                                                                    \
  }
GABBRO_BATCHED_SOLVER(cg)
GABBRO_BATCHED_SOLVER(bicgstab)
GABBRO_BATCHED_SOLVER(gmres)

}  // extern "C"
}  // namespace gabbro::c
