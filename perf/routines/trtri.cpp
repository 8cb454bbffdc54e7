#include "../routine.hpp"

namespace gabbro::tester::for_trtri {
namespace {

/// Of X A = I.
template <class T>
double inverse_residual(const Meaning<T>& x, const Meaning<T>& a) {
  const auto p = a.signs();
  return scaled_residual<T>(x * (a * p), p, a.batch.first.rows, x.norm() * a.norm());
}

template <class T>
void triangular(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::Triangular);
  const auto info = trial.info();
  trial.describe({{"n", n}}, volume(n, n, n) / 6, o.uplo, o.diag);

  trial.time([&] { trtri(trial.exec, o.uplo, o.diag, a.view(), info); },
             [&] {
               return inverse_residual(triangle(a.result(), o.uplo, o.diag),
                                       triangle(a.original(), o.uplo, o.diag));
             });
  trial.time_lapack([&] { lapack::trtri(o.uplo, o.diag, a.on_host()); });
  trial.time_vendor([&](auto peer) { return peer.trtri(o.uplo, o.diag, a.on_device()); });
}

template <class T>
void blocks(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index n = trial.size.m, nb = std::max<Index>(trial.size.n, 1);
  auto& a = trial.matrix(n, n, Role::Triangular);
  auto& inverses = trial.matrix(nb, n);
  trial.describe({{"n", n}, {"nb", nb}}, volume(n, nb, nb) / 6, o.uplo, o.diag);

  const auto residual_of = [&](Index k, Index order, Index count) {
    const auto& x = inverses.result().first;
    const auto& l = a.original().first;
    return inverse_residual(
        whole(Batch<T>{x.block(0, k, order, order), count, nb * x.col_stride}),
        triangle(Batch<T>{l.block(k, k, order, order), count, nb * (l.row_stride + l.col_stride)}, o.uplo,
                 o.diag));
  };
  trial.time([&] { trtri_diag(trial.exec, o.uplo, o.diag, a.view(), inverses.view()); },
             [&] { return std::max(residual_of(0, nb, n / nb), residual_of(n / nb * nb, n % nb, 1)); });
}

template <class T>
void positive_definite(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::PositiveDefinite);  // in one triangle, a factor
  const auto info = trial.info();
  trial.describe({{"n", n}}, volume(n, n, n) / 3, uplo);

  const auto residual = [&] {
    const auto l = cholesky_factor(a.original(), uplo), lh = l.with(Op::ConjTrans);
    const auto x = symmetric(a.result(), uplo, true);
    const auto p = x.signs();
    return scaled_residual<T>(x * (l * (lh * p)), p, n, x.norm() * l.norm() * lh.norm());
  };
  trial.time([&] { potri(trial.exec, uplo, a.view(), info); }, residual);
  trial.time_lapack([&] { lapack::potri(uplo, a.on_host()); });
  trial.time_vendor([&](auto peer) { return peer.potri(uplo, a.on_device()); });
}

/// As in LAPACK's tests, the residual is the factor by which the estimate is off.
template <class T>
void condition(Trial<T>& trial, bool is_positive) {
  const auto& exec = trial.exec;
  const Uplo uplo = trial.options.uplo;
  const Norm norm = trial.options.norm == Norm::Inf ? Norm::Inf : Norm::One;
  const Index n = trial.size.n;
  auto factors = trial.kept_copy(trial.matrix(n, n, is_positive ? Role::PositiveDefinite : Role::General));
  const auto a = factors.view();
  const Sizes ipiv("ipiv", n);
  const auto info = trial.info();
  is_positive ? trial.describe({{"n", n}}, 0, uplo) : trial.describe({{"n", n}}, 0, norm);

  const auto size = [&] { return is_positive ? lanhe(exec, norm, uplo, a) : lange(exec, norm, a); };
  const auto anorm = size();
  is_positive ? potrf(exec, uplo, a, info) : getrf(exec, a, ipiv, info);
  double rcond = 0;
  trial.time([&] { rcond = is_positive ? pocon(exec, uplo, a, anorm) : gecon(exec, norm, a, anorm); },
             [&] {
               is_positive ? potri(exec, uplo, a, info) : getri(exec, a, ipiv, info);
               const double ratio = n == 0 ? rcond : rcond * anorm * size();
               return std::max(ratio, 1 / ratio);
             });
}

using Shape = Routine::Shape;
const bool added = add_routine("trtri", "Inverse of a triangle of order n", Shape::Square,
                               [](auto& trial) { triangular(trial); }) &&
                   add_routine("trtri_diag", "Inverses of its diagonal blocks; the size is n,nb", Shape::Any,
                               [](auto& trial) { blocks(trial); }) &&
                   add_routine("potri", "Inverse of order n from a Cholesky factor", Shape::Square,
                               [](auto& trial) { positive_definite(trial); }) &&
                   add_routine("pocon", "Condition estimate from a Cholesky factor", Shape::Square,
                               [](auto& trial) { condition(trial, true); }) &&
                   add_routine("gecon", "Condition estimate from LU factors, with --norm", Shape::Square,
                               [](auto& trial) { condition(trial, false); });

}  // namespace
}  // namespace gabbro::tester::for_trtri
