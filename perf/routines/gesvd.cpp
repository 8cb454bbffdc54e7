#include "../queried.hpp"
#include "../reflector_trial.hpp"
#include "../spectrum.hpp"
#include "../wide.hpp"

namespace gabbro::tester::for_gesvd {

GABBRO_LAPACK(gesdd, gesdd)

/// The Frobenius norm of A - U diag(s) VH, in O(m n k). Samples could not tell two good results apart.
template <class T>
double approximation_error(detail::Matrix<T> a, detail::Matrix<T> u, const Real<T>* s, detail::Matrix<T> vh,
                           double unit) {
  double squares = 0;
  Kokkos::parallel_reduce(
      "gabbro-tester::approximation", Range(0, a.rows * a.cols),
      KOKKOS_LAMBDA(Index e, double& sum) {
        const Index i = e % a.rows, j = e / a.rows;
        Wide x = widen(a(i, j));
        for (Index k = 0; k < u.cols; ++k)
          x -= widen(u(i, k)) * static_cast<double>(s[k]) *
               detail::conjugate_if(vh.conjugated, widen(vh(k, j)));
        x *= 1 / unit;
        sum += x.real() * x.real() + x.imag() * x.imag();
      },
      squares);
  return unit * std::sqrt(squares);
}

namespace {

using vendor::SvdMethod;

template <class R>
Values values_of(Tau<R>& vector) {
  const R* const values = vector.fetched();
  return {values, values + vector.count()};
}

/// Column-major results that start as zeros, for a peer or a check. A vendor returns V and not VH.
template <class T>
struct Triplets {
  Tau<Real<T>> s;
  Operand<T> u, v;

  Triplets(Index m, Index n)
      : s(std::min(m, n)),
        u(1, m, s.count(), Layout::ColumnMajor, 1),
        v(1, n, s.count(), Layout::ColumnMajor, 1) {}
  vendor::Svd<T> of(Job job, const Operand<T>& a) const {
    return {job, a.on_device(), s.row.data(), u.on_device(), v.on_device()};
  }
};

template <class T>
Operator times(const Meaning<T>& a) {
  return [a](const Vectors& x) { return a * x; };
}

/// 0 if the values are finite and descend to no less than 0, and otherwise infinity.
double misorder(const Values& s) {
  return s.empty() || s.back() >= 0 ? disorder({s.rbegin(), s.rend()}) : HUGE_VAL;
}

/// Of A V = U diag(s) and U^H U = I, relative to the 2-norm. With A^H, and U and V traded, it is the other
/// half.
template <class T>
double side_residual(const Operator& a, const Values& s, const Meaning<T>& u, const Meaning<T>& v) {
  if (s.empty()) return 0;
  const Index terms = std::max(u.batch.first.rows, v.batch.first.rows);
  const auto p = u.signs();
  return std::max({misorder(s), scaled_residual<T>(a(v * p), u * (Tridiagonal{s} * p), terms, s[0]),
                   scaled_residual<T>(u.with(Op::ConjTrans) * (u * p), p, 2 * terms, 2)});
}

template <class T>
double triplets_residual(const Operator& a, const Operator& adjoint, const Values& s, const Meaning<T>& u,
                         const Meaning<T>& v) {
  return std::max(side_residual(a, s, u, v), side_residual(adjoint, s, v, u));
}

/// The values of a decomposition with vectors, and its residual. Nothing in O(m n) would show that a small
/// singular value is wrong, so values alone are compared with these.
struct Reference {
  Values s;
  double residual;

  template <class T>
  double residual_of(const Values& found, Index terms) const {
    double error = 0;
    for (std::size_t k = 0; k < s.size(); ++k) error = std::max(error, std::abs(found[k] - s[k]));
    return std::max({residual, misorder(found), scaled_error<T>(error, terms, s.empty() ? 0 : s[0])});
  }
};

template <class T>
Reference reference_for(Operand<T>& a) {
  const auto given = whole(a.original());
  const Index m = given.batch.first.rows, n = given.batch.first.cols;
  Tau<Real<T>> s(std::min(m, n));
  const Operand<T> u(1, m, s.count(), Layout::ColumnMajor, 1), vh(1, s.count(), n, Layout::ColumnMajor, 1);
  a.restore(Operand<T>::Copy::Gabbro);
  const int info = gesvd(Exec(), a.view(), s.view(), u.view(), vh.view());
  const Values values = values_of(s);
  return {values, info != 0 ? HUGE_VAL
                            : triplets_residual(times(given), times(given.with(Op::ConjTrans)), values,
                                                whole(u.result()), whole(vh.result()).with(Op::ConjTrans))};
}

template <class T>
using Check = std::function<double(const Values& s, const Meaning<T>& u, const Meaning<T>& v)>;

/// Gives the row the fastest of the vendor's methods that passes the check.
template <class T>
void time_vendor_svd(Trial<T>& trial, const Operand<T>& a, const Check<T>& check) {
  const Job job = trial.options.job;
  // Above this, the slow methods take up to minutes.
  const bool tries_all = std::min(trial.size.m, trial.size.n) <= 2048;
  double best = std::nan("");
  const char* best_name = "none";
  for (const SvdMethod method : {SvdMethod::Polar, SvdMethod::QR, SvdMethod::Jacobi}) {
    const bool is_slow = method == SvdMethod::Jacobi || (method == SvdMethod::QR && job == Job::Vectors);
    if (is_slow && !tries_all && !std::isnan(best)) break;
    const char* const name = method == SvdMethod::Polar ? "Xgesvdp"
                             : method == SvdMethod::QR  ? "Xgesvd"
                                                        : "gesvdj";
    Triplets<T> found(trial.size.m, trial.size.n);
    const double taken = trial.checked_time(name, Operand<T>::Copy::Device,
                                            [&] { return vendor::Peer<T>::gesvd(method, found.of(job, a)); });
    if (std::isnan(taken)) continue;
    const double residual =
        check(values_of(found.s), whole(found.u.result()),
              whole(found.v.result()).with(method == SvdMethod::QR ? Op::ConjTrans : Op::NoTrans));
    trial.row.figures.emplace_back(name + std::string("_ms"), taken * 1e3);
    trial.row.figures.emplace_back(name + std::string("_residual"), residual);
    if (residual <= trial.options.tolerance && (std::isnan(best) || taken < best))
      best = taken, best_name = name;
  }
  trial.row.peers.emplace_back("vendor", best);
  trial.row.vendor_routine = best_name;
}

template <class T>
void decompose(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n), longer = std::max(m, n);
  const Index vectors = o.job == Job::Vectors ? k : 0;
  auto& a = trial.matrix(m, n, Role::General);
  auto& u = trial.matrix(m, vectors);
  auto& vh = trial.matrix(vectors, n);
  Tau<Real<T>> s(k);
  const auto info = trial.info();
  trial.describe({{"m", m}, {"n", n}},
                 4 * volume(k, k, k) / 3 + 2 * volume(k, k, vectors) + volume(longer - k, k, k + 2 * vectors),
                 o.job);

  std::optional<Reference> reference;
  const Check<T> check = [&](const Values& values, const Meaning<T>& left, const Meaning<T>& right) {
    const auto given = whole(a.original());
    if (vectors > 0)
      return triplets_residual(times(given), times(given.with(Op::ConjTrans)), values, left, right);
    if (!reference) reference = reference_for(a);
    return reference->template residual_of<T>(values, longer);
  };
  const auto call = [&] { gesvd(trial.exec, a.view(), s.view(), u.view(), vh.view(), info); };
  trial.time(call,
             [&] { return check(values_of(s), whole(u.result()), whole(vh.result()).with(Op::ConjTrans)); });
  trial.time_stages(call, {"qr", "reduce", "chase", "tridiagonal", "back_chase", "back_reduce", "back_qr"});
  // At the largest sizes, Gabbro's workspace and a peer's do not fit together.
  if (trial.runs_once) release_workspace(trial.exec);

  std::vector<int> integers(8 * k + 1);
  trial.time_checked_lapack(
      [&] {
        const Index reals = 7 * k + vectors * std::max(5 * k, 2 * (m + n));
        if (reals > std::numeric_limits<int>::max())
          throw vendor::Refusal("the size of its workspace overflows its integers");
        return with_queried_work<T>(reals, [&](auto... work) {
          return xgesdd<T>(vectors > 0 ? 'S' : 'N', m, n, a.on_host(), s.on_host.data(), u.on_host(),
                           vh.on_host(), work..., integers.data(), lapack::info);
        });
      },
      s.from_host());
  if constexpr (vendor::exists) {
    if (o.vendor && k > 0) time_vendor_svd(trial, a, check);
  }
}

template <class T>
void warm_up_and_decompose(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n);
  const Index order = trial.options.warmup_size.value_or(k);
  trial.runs_once = k > order;
  if (trial.runs_once) {
    Options options = trial.options;
    options.check = options.stage_times = false;
    if (!options.matrix.file.empty()) options.matrix = {};
    Trial<T> smaller(options, {m * order / k, n * order / k, order});
    smaller.runs_once = true;
    decompose(smaller);
    // The SVD takes a copy of A, at most so many squares, and lower terms.
    const Index squares = options.job == Job::Vectors ? 7 : 1;
    detail::ContextFor(trial.exec).reserve((m * n + (squares * k + 4096) * k) * Index{sizeof(T)});
  }
  decompose(trial);
}

/// Multiplies by the upper or lower bidiagonal matrix.
Operator bidiagonal(Uplo uplo, const Values& d, const Values& e) {
  return [=](const Vectors& x) {
    const auto given = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
    Vectors y("product", d.size());
    const auto product = Kokkos::create_mirror_view(y);
    const std::size_t down = uplo == Uplo::Lower ? 1 : 0;
    for (std::size_t i = 0; i < d.size(); ++i) product(i) = d[i] * given(i);
    for (std::size_t i = 0; i < e.size(); ++i) product(i + down) += e[i] * given(i + 1 - down);
    Kokkos::deep_copy(y, product);
    return y;
  };
}

/// Of the bidiagonal form of the matrix.
template <class T>
void decompose_bidiagonal(Trial<T>& trial) {
  const Options& o = trial.options;
  const Index n = trial.size.n;
  auto& u = trial.matrix(n, n, Role::General);
  auto& vh = trial.matrix(n, n);
  Tau<Real<T>> d(n), e(n - 1), s(n);
  const Tau<T> tauq(n), taup(n);
  u.restore(Operand<T>::Copy::Gabbro);
  gebrd(trial.exec, u.view(), d.view(), e.view(), tauq.view(), taup.view());
  trial.restore_vectors = [&] { Kokkos::deep_copy(s.row, d.row); };
  const auto info = trial.info();
  const bool has_vectors = o.job == Job::Vectors;
  // Its products are real.
  trial.describe({{"n", n}}, volume(n, n, has_vectors ? n : 1) * 4 / (is_complex<T> ? 12 : 3), o.job, o.uplo);

  const StridedView<T**> none;
  trial.time(
      [&] {
        bdsdc(trial.exec, o.uplo, s.view(), e.view(), has_vectors ? u.view() : none,
              has_vectors ? vh.view() : none, info);
      },
      [&] {
        const Values found = values_of(s), diagonal = values_of(d), beside = values_of(e);
        if (!has_vectors) {
          trial.restore_vectors();
          if (bdsdc(trial.exec, o.uplo, s.view(), e.view(), u.view(), vh.view()) != 0) return HUGE_VAL;
        }
        const Values all = values_of(s);
        const Uplo other = o.uplo == Uplo::Lower ? Uplo::Upper : Uplo::Lower;
        const Reference reference{
            all, triplets_residual(bidiagonal(o.uplo, diagonal, beside), bidiagonal(other, diagonal, beside),
                                   all, whole(u.result()), whole(vh.result()).with(Op::ConjTrans))};
        return reference.residual_of<T>(found, n);
      });
}

template <class T>
void approximate(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, order = std::min(m, n), k = std::min(trial.size.k, order);
  auto& a = trial.matrix(m, n, Role::General);
  auto& u = trial.matrix(m, k);
  auto& vh = trial.matrix(k, n);
  Tau<Real<T>> s(k), estimate(1);
  const auto info = trial.info();
  Randomized sampling;
  sampling.oversampling = static_cast<int>(std::min<Index>(sampling.oversampling, order - k));
  trial.describe({{"m", m}, {"n", n}, {"k", k}},
                 volume(m, n, k + sampling.oversampling, 2 * sampling.power_steps + 2));

  const auto given = whole(a.original());
  const double norm = std::max(given.norm(Norm::Frobenius), std::numeric_limits<double>::min());
  double error = 0;
  // How far x is above a multiple of y, in roundings of A.
  const auto excess = [&](double x, double factor, double y) {
    return std::isfinite(x) ? scaled_error<T>(std::max(x - factor * y, 0.0), std::max(m, n), norm) : HUGE_VAL;
  };
  trial.time(
      [&] {
        gesvd_randomized(trial.exec, a.view(), s.view(), u.view(), vh.view(), sampling,
                         Kokkos::subview(estimate.row, 0, 0), info);
      },
      [&] {
        error =
            approximation_error(a.original().first, u.result().first, s.row.data(), vh.result().first, norm);
        Tau<Real<T>> all(order);
        if (gesvd(trial.exec, a.view(), all.view()) != 0) return HUGE_VAL;
        const Values spectrum = values_of(all);
        double optimum = 0;
        for (Index i = k; i < order; ++i) optimum = std::hypot(optimum, spectrum[i]);
        trial.row.figures = {{"error", error / norm}, {"optimal_error", optimum / norm}};
        const double estimated = *estimate.fetched();
        const auto left = whole(u.result());
        const auto p = left.signs();
        // The result is U U^H A, so only one of the two equations holds.
        return std::max({side_residual(times(given.with(Op::ConjTrans)), values_of(s),
                                       whole(vh.result()).with(Op::ConjTrans), left),
                         scaled_residual<T>(left.with(Op::ConjTrans) * (left * p), p, 2 * std::max(m, n), 2),
                         excess(error, 1.25, optimum), excess(estimated, 4, error),
                         excess(error, 4, estimated)});
      });

  if constexpr (vendor::exists) {
    if (!trial.options.vendor || k == 0) return;
    const Triplets<T> found(m, n);
    trial.time_vendor(
        [&](auto peer) { return peer.gesvd_randomized(found.of(Job::Vectors, a), k, sampling); }, false);
    if (!trial.row.residual || std::isnan(trial.row.peers.back().second)) return;
    const double of_peer =
        approximation_error(a.original().first, found.u.result().first.first_cols(k), found.s.row.data(),
                            found.v.result().first.first_cols(k).adjoint(), norm);
    trial.row.figures.emplace_back("vendor_error", of_peer / norm);
    trial.row.residual = std::max(trial.row.residual.value_or(0), excess(error, 1.03, of_peer));
  }
}

using Shape = Routine::Shape;
const bool added =
    add_routine("gesvd", "Thin SVD of m x n, with -JV or -JN", Shape::Any,
                [](auto& trial) { warm_up_and_decompose(trial); }) &&
    add_routine("bdsdc", "SVD of gebrd's bidiagonal matrix, with -JV or -JN", Shape::Square,
                [](auto& trial) { decompose_bidiagonal(trial); }) &&
    add_routine("gesvd_randomized", "The k leading singular triplets of m x n; the size is m,n,k", Shape::Any,
                [](auto& trial) { approximate(trial); });

}  // namespace
}  // namespace gabbro::tester::for_gesvd
