#include "../queried.hpp"
#include "../reflector_trial.hpp"
#include "../spectrum.hpp"

namespace gabbro::tester::for_hetrd {

GABBRO_LAPACK(sytrd, hetrd)
GABBRO_LAPACK(orgtr, ungtr)
GABBRO_LAPACK(ormtr, unmtr)
GABBRO_LAPACK(stedc, stedc)
extern "C" void ssterf_();
extern "C" void dsterf_();

namespace {

/// The checks are written for the lower triangle, which is the upper one with rows and columns in reverse.
template <class T>
Batch<T> as_lower(Uplo uplo, Batch<T> batch) {
  batch.first = detail::reversed_if_upper(uplo, batch.first);
  return batch;
}

template <class R>
Values values_of(Tau<R>& vector) {
  const R* const values = vector.fetched();
  return {values, values + vector.count()};
}

/// The matrix that --matrix describes, and hetrd's other results.
template <class T>
struct Reduced {
  const Uplo uplo;
  const Index n;
  Operand<T>& a;
  Tau<T> tau{n - 1};
  Tau<Real<T>> d{n}, e{n - 1};

  explicit Reduced(Trial<T>& trial)
      : uplo(trial.options.uplo), n(trial.size.n), a(trial.matrix(n, n, Role::General)) {}

  /// For the routines that start from hetrd's results.
  void reduce_original() const {
    detail::hetrd(detail::ContextFor(Exec()), uplo, a.original().first, d.column(), e.column(), tau.column());
  }
  Reflectors<T> q(const Batch<T>& stored) const {
    return {as_lower(uplo, stored), detail::reversed_if_upper(uplo, tau.first(n - 1)), 1};
  }
};

/// Of A = Q T Q^H, with T both from d and e and as it is stored in A.
template <class T>
double reduction_residual(Reduced<T>& r) {
  const auto q = r.q(r.a.result());
  Tridiagonal t{values_of(r.d), values_of(r.e)};
  if (r.uplo == Uplo::Upper) std::reverse(t.d.begin(), t.d.end()), std::reverse(t.e.begin(), t.e.end());
  const auto given = symmetric(as_lower(r.uplo, r.a.original()), Uplo::Lower, true);
  const auto x = given.signs(), y = q.times(x, true);
  const auto stored =
      combine(1.0, band_times(q.batch, 0, 1, x), 1.0, band_times(q.batch.with(Op::Trans), -1, -1, x));
  const double norm = spectral_norm(given);
  return std::max({scaled_residual<T>(q.times(t * y), given * x, r.n, norm),
                   scaled_residual<T>(stored, t * x, r.n, norm), q.orthogonality()});
}

template <class T>
void reduce(Trial<T>& trial) {
  Reduced<T> r(trial);
  trial.describe({{"n", r.n}}, 2 * volume(r.n, r.n, r.n) / 3, r.uplo);
  trial.time([&] { hetrd(trial.exec, r.uplo, r.a.view(), r.d.view(), r.e.view(), r.tau.view()); },
             [&] { return reduction_residual(r); });
  trial.time_lapack(
      [&] {
        xhetrd<T>(r.uplo, r.n, r.a.on_host(), r.d.on_host.data(), r.e.on_host.data(), r.tau.on_host.data(),
                  lapack::work<T>(r.d.count()), lapack::info);
      },
      [&] {
        // LAPACK's blocked code leaves the imaginary part of its first element of the diagonal as it was.
        const auto stored = r.a.on_host();
        for (Index k = 0; k < r.n; ++k)
          stored.data[k * (stored.ld + 1)] = detail::real_part(stored.data[k * (stored.ld + 1)]);
        r.d.from_host()(), r.e.from_host()(), r.tau.from_host()();
      });
  trial.time_vendor([&](auto peer) {
    return peer.hetrd(r.uplo, r.a.on_device(), r.d.row.data(), r.e.row.data(), r.tau.row.data());
  });
}

template <class T>
void form_q(Trial<T>& trial) {
  Reduced<T> r(trial);
  r.reduce_original();
  trial.describe({{"n", r.n}}, qr_multiply_adds(r.n, r.n), r.uplo);
  trial.time([&] { ungtr(trial.exec, r.uplo, r.a.view(), r.tau.view()); },
             [&] { return generated_residual(r.q(r.a.original()), as_lower(r.uplo, r.a.result())); });
  const T* const factors = r.tau.fetched();
  trial.time_lapack(
      [&] { xungtr<T>(r.uplo, r.n, r.a.on_host(), factors, lapack::work<T>(r.d.count()), lapack::info); });
  trial.time_vendor([&](auto peer) { return peer.ungtr(r.uplo, r.a.on_device(), r.tau.row.data()); });
}

template <class T>
void apply_q(Trial<T>& trial) {
  Reduced<T> r(trial);
  r.reduce_original();
  const Side side = trial.options.side;
  const Op op = adjoint_or_not(trial.options.op_a);
  const Index k = trial.size.k;
  auto& c = trial.matrix(side == Side::Left ? Op::NoTrans : Op::Trans, r.n, k);
  trial.describe({{"n", r.n}, {"k", k}}, volume(r.n, r.n, k), side, r.uplo, op);
  trial.time([&] { unmtr(trial.exec, side, r.uplo, op, r.a.view(), r.tau.view(), c.view()); },
             [&] {
               return applied_residual(r.q(r.a.original()), side, op != Op::NoTrans,
                                       as_lower(r.uplo, c.original()), as_lower(r.uplo, c.result()));
             });
  const T* const factors = r.tau.fetched();
  trial.time_lapack([&] {
    const auto product = c.on_host();
    xunmtr<T>(side, r.uplo, op == Op::NoTrans || is_complex<T> ? op : Op::Trans, product.rows, product.cols,
              r.a.on_host(), factors, product, lapack::work<T>(std::max(product.rows, product.cols)),
              lapack::info);
  });
  trial.time_vendor([&](auto peer) {
    return peer.unmtr(side, r.uplo, op, r.a.on_device(), r.tau.row.data(), c.on_device());
  });
}

/// Of the tridiagonal form of the matrix, whose place the eigenvectors take. cuSOLVER has neither routine.
template <class T>
void diagonalize(Trial<T>& trial, Job job) {
  using R = Real<T>;
  Reduced<T> r(trial);
  r.reduce_original();
  const Tridiagonal t{values_of(r.d), values_of(r.e)};
  Tau<R> w(r.n);
  std::vector<R> beside(r.e.on_host.size());
  trial.restore_vectors = [&] {
    Kokkos::deep_copy(w.row, r.d.row), std::copy_n(r.d.on_host.begin(), r.n, w.on_host.begin()),
        beside = r.e.on_host;
  };
  const auto info = trial.info();

  if (job == Job::Values) {
    trial.describe({{"n", r.n}}, volume(r.n, r.n));
    trial.time([&] { sterf(trial.exec, w.view(), r.e.view(), info); },
               [&] { return values_residual<T>(t.moments(), values_of(w)); });
    trial.time_checked_lapack(
        [&] {
          return returning_info([&] {
            R *const d = w.on_host.data(), *const e = beside.data();
            return lapack::call<R>(lapack::pick<R>(ssterf_, dsterf_), r.n, d, e, lapack::info);
          });
        },
        w.from_host());
    return;
  }
  trial.describe({{"n", r.n}},
                 2 * volume(r.n, r.n, r.n) / (is_complex<T> ? 12 : 3));  // Its products are real.
  trial.time([&] { stedc(trial.exec, w.view(), r.e.view(), r.a.view(), info); },
             [&] {
               return pairs_residual([&](const Vectors& x) { return t * x; }, unchanged, unchanged, t.norm(),
                                     values_of(w), whole(r.a.result()));
             });
  trial.time_checked_lapack(
      [&] {
        require_countable_workspace<int>(r.n);
        return with_queried_workspace<T, int>([&](auto... work) {
          return xstedc<T>('I', r.n, w.on_host.data(), beside.data(), r.a.on_host(), work..., lapack::info);
        });
      },
      w.from_host());
}

template <class Run>
bool add(std::initializer_list<const char*> names, const char* summary, Run run) {
  for (const char* name : names) add_routine(name, summary, Routine::Shape::Square, run);
  return true;
}

const bool added =
    add({"hetrd", "sytrd"}, "Tridiagonal reduction of order n", [](auto& trial) { reduce(trial); }) &&
    add({"ungtr", "orgtr"}, "The Q of hetrd", [](auto& trial) { form_q(trial); }) &&
    add({"unmtr", "ormtr"}, "The Q of hetrd times k vectors, with side and op",
        [](auto& trial) { apply_q(trial); }) &&
    add({"stedc"}, "Eigenpairs of hetrd's tridiagonal matrix",
        [](auto& trial) { diagonalize(trial, Job::Vectors); }) &&
    add({"sterf"}, "Eigenvalues of hetrd's tridiagonal matrix",
        [](auto& trial) { diagonalize(trial, Job::Values); });

}  // namespace
}  // namespace gabbro::tester::for_hetrd
