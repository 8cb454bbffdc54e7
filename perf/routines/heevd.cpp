#include "../queried.hpp"
#include "../reflector_trial.hpp"
#include "../spectrum.hpp"

namespace gabbro::tester::for_heevd {

GABBRO_LAPACK(syevd, heevd)
GABBRO_LAPACK(syevr, heevr)
GABBRO_LAPACK(sygvd, hegvd)
GABBRO_LAPACK(sygvx, hegvx)

namespace {

struct Form {
  bool is_pair, is_subset;
};

/// The most that the condition of B can be.
constexpr double b_condition = 4;

/// B has the shape of A's spectrum, so that a pair deflates as much as its A does.
MatrixKind kind_of_b(const MatrixKind& of_a) {
  MatrixKind kind;
  if (of_a.has_spectrum())
    kind.entries = of_a.entries, kind.spectrum = of_a.spectrum, kind.condition = b_condition;
  return kind;
}

template <class R>
Values first_values(Tau<R>& w, Index count) {
  const R* const values = w.fetched();
  return {values, values + count};
}

template <class T>
double vectors_residual(int itype, const Meaning<T>& a, const Meaning<T>& b, const Values& w,
                        const Meaning<T>& z) {
  const Operator by_a = [&](const Vectors& x) { return a * x; };
  const Operator by_b = [&](const Vectors& x) { return b * x; };
  const double norm = spectral_norm(a) * (itype == 0 ? 1 : b_condition);
  if (itype == 0) return pairs_residual(by_a, unchanged, unchanged, norm, w, z);
  if (itype == 1) return pairs_residual(by_a, by_b, by_b, norm, w, z);
  if (itype == 2)
    return pairs_residual([&](const Vectors& x) { return a * (b * x); }, unchanged, by_b, norm, w, z);
  return pairs_residual([&](const Vectors& x) { return b * (a * x); }, unchanged,
                        [&](const Vectors& x) { return inverse_times(by_b, x); }, norm, w, z);
}

/// That w holds the lowest eigenvalues. Nothing in O(n^2) shows that of a subset or of a pair, so the library
/// supplies the standard form and the whole spectrum, and that is checked in turn. A and B are overwritten.
template <class T>
double lowest_residual(int itype, Uplo uplo, Operand<T>& a, Operand<T>& b, const Values& w) {
  const Exec exec;
  const Index n = a.original().first.rows;
  a.restore(Operand<T>::Copy::Gabbro), b.restore(Operand<T>::Copy::Gabbro);
  if (itype != 0) {
    if (potrf(exec, uplo, b.view()) != 0) return HUGE_VAL;
    hegst(exec, itype, uplo, a.view(), b.view());
  }
  const Moments moments = moments_of(symmetric(a.result(), uplo, true));
  if (static_cast<Index>(w.size()) == n) return values_residual<T>(moments, w);

  Tau<Real<T>> spectrum(n);
  if (heevd(exec, Job::Values, uplo, a.view(), spectrum.view()) != 0) return HUGE_VAL;
  const Values all = first_values(spectrum, n);
  double error = 0;
  for (std::size_t k = 0; k < w.size(); ++k) error = std::max(error, std::abs(w[k] - all[k]));
  return std::max({disorder(w), values_residual<T>(moments, all), scaled_error<T>(error, n, moments.unit)});
}

/// LAPACK's divide and conquer has no form for a subset, so that goes to heevr or hegvx.
template <class T>
vendor::Checked lapack_eigensolver(const vendor::Eigenproblem<T>& p, Real<T>* w, ColumnMajor<T> z) {
  using R = Real<T>;
  const char job = p.job == Job::Vectors ? 'V' : 'N';
  const int n = p.a.rows;
  if (!p.lowest) {
    if (p.job == Job::Vectors) require_countable_workspace<int>(n);
    return with_queried_workspace<T, int>([=](auto... work) {
      return p.itype == 0 ? xheevd<T>(job, p.uplo, n, p.a, w, work..., lapack::info)
                          : xhegvd<T>(p.itype, job, p.uplo, n, p.a, p.b, w, work..., lapack::info);
    });
  }
  const auto integers = std::make_shared<std::vector<int>>(6 * Index{n} + 1);
  if (p.itype == 0) {
    return with_queried_workspace<T, int>([=](auto... work) {
      int found = 0;
      return xheevr<T>(job, 'I', p.uplo, n, p.a, R(0), R(0), 1, *p.lowest, R(0), &found, w, z,
                       integers->data(), work..., lapack::info);
    });
  }
  const auto reals = std::make_shared<std::vector<R>>(7 * Index{n});
  auto* const work = &lapack::work<T>(n);
  const auto solve = [=](auto... rwork) {
    int found = 0;
    return xhegvx<T>(p.itype, job, 'I', p.uplo, n, p.a, p.b, R(0), R(0), 1, *p.lowest, R(0), &found, w, z,
                     *work, rwork..., integers->data() + n, integers->data(), lapack::info);
  };
  return returning_info([=] { return is_complex<T> ? solve(reals->data()) : solve(); });
}

template <class T>
bool is_large(const Trial<T>& trial) {
  return trial.size.n > trial.options.warmup_size.value_or(trial.size.n);
}

double multiply_adds(const Options& o, Form form, Index n, Index vectors) {
  const double standard = 2 * volume(n, n, n) / 3 + volume(n, n, vectors);
  if (!form.is_pair) return standard;
  return standard + volume(n, n, n) * (o.factored ? 3 : 4) / 6 + volume(n, n, vectors) / 2;
}

template <class T>
void solve(Trial<T>& trial, Form form) {
  const Options& o = trial.options;
  const Index n = trial.size.n, order_of_b = form.is_pair ? n : 0;
  const Index count =
      form.is_subset
          ? std::min<Index>(n, std::max<Index>(1, std::llround(o.fraction * static_cast<double>(n))))
          : n;
  const Index vectors = o.job == Job::Vectors ? count : 0;
  const int itype = form.is_pair ? o.itype : 0;
  auto& a = trial.matrix(n, n, Role::General);
  auto& b = trial.matrix(order_of_b, order_of_b);
  generate(b.original(), kind_of_b(o.matrix), Role::PositiveDefinite, 2);
  auto& z = form.is_subset ? trial.matrix(n, vectors) : a;
  Tau<Real<T>> w(n);
  std::vector<std::pair<std::string, Index>> extents{{"n", n}};
  if (form.is_subset) extents.emplace_back("k", count);
  if (form.is_pair) extents.emplace_back("itype", itype);
  trial.describe(extents, multiply_adds(o, form, n, vectors), o.job, o.uplo);
  if (o.stages) trial.row.settings.emplace_back("stages", std::to_string(*o.stages));
  if (o.factored) trial.row.settings.emplace_back("B", "factored");

  // This is the entry of the four public calls, which have no argument for the stages.
  detail::Eigenproblem<T> problem{o.uplo, a.result().first.as_input(), itype, b.result().first.as_input(),
                                  b.result().first};
  if (o.stages) problem.stages = *o.stages == 1 ? detail::Stages::One : detail::Stages::Two;
  const auto info = trial.info();
  std::optional<Operand<T>> factor;
  if (o.factored) {
    factor.emplace(trial.kept_copy(b));
    potrf(trial.exec, o.uplo, factor->view(), info);
    problem.factor = factor->result().first.as_input(), problem.to_factor = {};
  }
  const auto range = form.is_subset ? gabbro::Range::indices(1, count) : gabbro::Range::all();
  const auto call = [&] {
    detail::solve_eigenproblem(o.routine.c_str(), trial.exec, o.job, range, problem, w.column(),
                               z.result().first, !form.is_subset, info.data());
  };
  trial.time(call, [&] {
    const Values values = first_values(w, count);
    const double of_vectors =
        vectors == 0 ? 0
                     : vectors_residual(itype, symmetric(a.original(), o.uplo, true),
                                        symmetric(b.original(), o.uplo, true), values, whole(z.result()));
    return vectors == n ? of_vectors : std::max(of_vectors, lowest_residual(itype, o.uplo, a, b, values));
  });
  trial.time_stages(call, {"standard_form", "reduce", "chase", "tridiagonal", "back_chase", "back_reduce"});
  // At the largest sizes, Gabbro's workspace and a peer's do not fit together.
  if (is_large(trial)) release_workspace(trial.exec);

  const auto lowest = form.is_subset ? std::optional<int>(count) : std::nullopt;
  trial.time_checked_lapack(
      [&] {
        return lapack_eigensolver<T>({itype, o.job, o.uplo, a.on_host(), b.on_host(), lowest},
                                     w.on_host.data(), z.on_host());
      },
      w.from_host());
  // A GPU's peers leave even a subset of the vectors in A.
  const auto move_vectors = [&] {
    using Entries = Kokkos::View<T*, Exec::memory_space>;
    const Index size = a.on_device().ld * vectors;
    if (form.is_subset)
      Kokkos::deep_copy(Entries(z.on_device().data, size), Entries(a.on_device().data, size));
  };
  const vendor::Eigenproblem<T> on_device{itype, o.job, o.uplo, a.on_device(), b.on_device(), lowest};
  trial.time_vendor([&](auto peer) { return peer.eigensolver(on_device, w.row.data()).then(move_vectors); });
  trial.time_magma([&](auto magma, auto mode) {
    return magma.eigensolver(mode, on_device, w.row.data()).then(move_vectors);
  });
}

/// Loads every contender's kernels with a smaller problem, and allocates Gabbro's workspace for the real one.
template <class T>
void warm_up(const Trial<T>& trial, Form form, Index order) {
  Options options = trial.options;
  options.check = options.stage_times = false;
  if (!options.matrix.file.empty()) options.matrix = {};
  Trial<T> smaller(options, {order, order, order});
  smaller.runs_once = true;
  solve(smaller, form);
  // The solvers take at most 3 n^2 elements, and lower terms.
  const Index n = trial.size.n;
  detail::ContextFor(trial.exec).reserve((3 * n + 4096) * n * Index{sizeof(T)});
}

template <class T>
void run(Trial<T>& trial, Form form) {
  trial.runs_once = is_large(trial);
  if (trial.runs_once) warm_up(trial, form, trial.options.warmup_size.value_or(0));
  solve(trial, form);
}

bool add(const char* name, const char* alias, const char* summary, Form form) {
  const auto trial_of = [form](auto& trial) { run(trial, form); };
  return add_routine(name, summary, Routine::Shape::Square, trial_of) &&
         add_routine(alias, summary, Routine::Shape::Square, trial_of);
}

const bool added =
    add("heevd", "syevd", "Hermitian eigenproblem of order n, with -JV or -JN", {false, false}) &&
    add("heevdx", "syevdx", "The lowest --fraction of a Hermitian eigenproblem", {false, true}) &&
    add("hegvd", "sygvd", "Generalized Hermitian eigenproblem, with --itype and --factored", {true, false}) &&
    add("hegvdx", "sygvdx", "The lowest --fraction of a generalized Hermitian eigenproblem", {true, true});

}  // namespace
}  // namespace gabbro::tester::for_heevd
