// The passes over a matrix's elements. Their peer is a plain copy of as many bytes as they read and write.
#include <sstream>

#include "../routine.hpp"

namespace gabbro::tester::for_helpers {
namespace {

/// Of X = Y, in units of the rounding of Precision.
template <class Precision, class T, class U>
double difference(const Meaning<T>& x, const Meaning<U>& y) {
  const auto p = y.signs();
  return scaled_residual<Precision>(x * p, y * p, 1, y.reach());
}

/// The share of the elements of an m x n matrix that are in its `uplo` part.
double share(Uplo uplo, Size size) {
  const Index order = std::min(size.m, size.n);
  const double outside = volume(order, uplo == Uplo::Lower ? size.n : size.m) - volume(order, order + 1) / 2;
  return uplo == Uplo::General || order == 0 ? 1 : 1 - outside / volume(size.m, size.n);
}

template <class T>
Operand<T>& described(Trial<T>& trial, Uplo uplo = Uplo::General) {
  trial.describe({{"m", trial.size.m}, {"n", trial.size.n}}, 0, uplo);
  return trial.matrix(trial.size.m, trial.size.n, Role::General);
}

template <class T>
void run_lacpy(Trial<T>& trial) {
  const Uplo uplo = trial.options.part;
  auto& a = described(trial, uplo);
  auto& b = trial.matrix(trial.size.m, trial.size.n);
  trial.time([&] { lacpy(trial.exec, uplo, a.view(), b.view()); },
             [&] { return difference<T>(triangle(b.result(), uplo), triangle(a.original(), uplo)); });
  trial.time_copy(a, share(uplo, trial.size));
}

template <class T>
void run_laset(Trial<T>& trial) {
  const Uplo uplo = trial.options.part;
  auto& a = described(trial, uplo);
  auto identity = triangle(a.original(), Uplo::Lower, Diag::Unit);
  identity.is_diagonal = true;
  trial.time([&] { laset(trial.exec, uplo, 0, 1, a.view()); },
             [&] { return difference<T>(triangle(a.result(), uplo), identity); });
  trial.time_copy(a, share(uplo, trial.size) / 2);
}

template <class T>
void run_geadd(Trial<T>& trial) {
  const T alpha = some_scalar<T>(0.75, -0.5), beta = some_scalar<T>(-1.25, 0.25);
  auto& a = described(trial);
  auto& b = trial.matrix(trial.size.m, trial.size.n);
  trial.time([&] { geadd(trial.exec, alpha, a.view(), beta, b.view()); },
             [&] {
               const auto x = whole(a.original()), y = whole(b.original());
               const auto p = x.signs();
               return scaled_residual<T>(whole(b.result()) * p, combine(alpha, x * p, beta, y * p), 1,
                                         x.reach() + y.reach());
             });
  trial.time_copy(a, 1.5);
}

template <class T>
void run_transpose(Trial<T>& trial) {
  const Op op = trial.options.op_a == Op::ConjTrans ? Op::ConjTrans : Op::Trans;
  auto& a = described(trial);
  auto& b = trial.matrix(trial.size.n, trial.size.m);
  trial.time([&] { transpose(trial.exec, a.view(), b.view(), op); },
             [&] { return difference<T>(whole(b.result()), whole(a.original()).with(op)); });
  trial.time_copy(a);
}

template <class T>
void run_symmetrize(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  auto& a = described(trial, uplo);
  trial.time([&] { symmetrize(trial.exec, uplo, a.view()); },
             [&] { return difference<T>(whole(a.result()), symmetric(a.original(), uplo, true)); });
  trial.time_copy(a, 0.5);
}

/// Whichever way is timed, the check is of the round trip from double precision.
template <class T>
void run_conversion([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] bool narrows,
                    [[maybe_unused]] bool is_triangular) {
  if constexpr (sizeof(Real<T>) == 8) {
    const auto& exec = trial.exec;
    const Uplo uplo = is_triangular ? trial.options.uplo : Uplo::General;
    auto& a = described(trial, uplo);
    auto& b = trial.matrix(trial.size.m, trial.size.n);
    const auto layout = a.view().layout();
    const Kokkos::View<detail::Twin<T>**, Kokkos::LayoutStride, Exec::memory_space> single("single", layout);
    const auto info = trial.info();
    const auto narrow = [&] {
      is_triangular ? lat2s(exec, uplo, a.view(), single, info) : lag2s(exec, a.view(), single, info);
    };
    const auto widen = [&] {
      is_triangular ? lat2d(exec, uplo, single, b.view()) : lag2d(exec, single, b.view());
    };
    a.restore(Operand<T>::Copy::Gabbro), narrow();
    trial.time(
        [&] { narrows ? narrow() : widen(); },
        [&] { return widen(), difference<float>(triangle(b.result(), uplo), triangle(a.original(), uplo)); });
    trial.time_copy(a, 0.75 * share(uplo, trial.size));
  }
}

/// To the host and back.
template <class T>
void run_copy(Trial<T>& trial) {
  auto& a = described(trial);
  auto& b = trial.matrix(trial.size.m, trial.size.n);
  const Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace> on_host("host", trial.size.m, trial.size.n);
  trial.time([&] { copy(trial.exec, a.view(), on_host), copy(trial.exec, on_host, b.view()); },
             [&] { return difference<T>(whole(b.result()), whole(a.original())); });
}

/// The check is that a comma stands between any two elements of a row, and a semicolon between rows.
template <class T>
void run_print(Trial<T>& trial) {
  auto& a = described(trial);
  std::ostringstream out;
  trial.time([&] { out.str(""), print(trial.exec, out, a.view()); },
             [&] {
               const std::string text = out.str();
               const Index marks =
                   std::count_if(text.begin(), text.end(), [](char c) { return c == ',' || c == ';'; });
               return marks == std::abs(trial.size.m * trial.size.n - 1) ? 0 : HUGE_VAL;
             });
}

enum class Kind { General, Triangular, Symmetric, Hermitian };

template <class T>
void run_norm(Trial<T>& trial, Kind kind) {
  const Options& o = trial.options;
  const Uplo uplo = kind == Kind::General ? Uplo::General : o.uplo;
  auto& a = trial.matrix(trial.size.m, trial.size.n, Role::General);
  trial.describe({{"m", trial.size.m}, {"n", trial.size.n}}, 0, uplo, o.norm);
  const Kokkos::View<Real<T>, Exec::memory_space> norm("norm");
  trial.time(
      [&] {
        if (kind == Kind::General) lange(trial.exec, o.norm, a.view(), norm);
        if (kind == Kind::Triangular) lantr(trial.exec, o.norm, uplo, o.diag, a.view(), norm);
        if (kind == Kind::Symmetric) lansy(trial.exec, o.norm, uplo, a.view(), norm);
        if (kind == Kind::Hermitian) lanhe(trial.exec, o.norm, uplo, a.view(), norm);
      },
      [&] {
        const auto given = kind >= Kind::Symmetric
                               ? symmetric(a.original(), uplo, kind == Kind::Hermitian)
                               : triangle(a.original(), uplo, kind == Kind::General ? Diag::NonUnit : o.diag);
        const double expected = given.norm(o.norm);
        const double found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), norm)();
        return scaled_error<T>(std::fabs(found - expected), std::max(trial.size.m, trial.size.n), expected);
      });
  trial.time_copy(a, share(uplo, trial.size) / 2);
}

using Shape = Routine::Shape;
bool add_conversion(const char* name, const char* summary, bool narrows, bool is_triangular) {
  return add_routine(
      name, summary, Shape::Any, [=](auto& trial) { run_conversion(trial, narrows, is_triangular); }, "dz");
}
bool add_norm(const char* name, const char* summary, Kind kind) {
  return add_routine(name, summary, kind >= Kind::Symmetric ? Shape::Square : Shape::Any,
                     [=](auto& trial) { run_norm(trial, kind); });
}

const bool added =
    add_routine("lacpy", "Copy of m x n, or with -L or -U of that part", Shape::Any,
                [](auto& trial) { run_lacpy(trial); }) &&
    add_routine("laset", "Filling of m x n, or with -L or -U of that part", Shape::Any,
                [](auto& trial) { run_laset(trial); }) &&
    add_routine("geadd", "Sum of two m x n", Shape::Any, [](auto& trial) { run_geadd(trial); }) &&
    add_routine("transpose", "Transpose of m x n", Shape::Any, [](auto& trial) { run_transpose(trial); }) &&
    add_routine("symmetrize", "One triangle of order n to the other", Shape::Square,
                [](auto& trial) { run_symmetrize(trial); }) &&
    add_routine("copy", "Copy of m x n to the host and back", Shape::Any,
                [](auto& trial) { run_copy(trial); }) &&
    add_routine("print", "Text of m x n", Shape::Any, [](auto& trial) { run_print(trial); }) &&
    add_conversion("lag2s", "Conversion of m x n from d or z to single precision", true, false) &&
    add_conversion("lag2d", "The same back", false, false) &&
    add_conversion("lat2s", "Conversion of a triangle from d or z to single precision", true, true) &&
    add_conversion("lat2d", "The same back", false, true) &&
    add_norm("lange", "Norm of m x n, with --norm", Kind::General) &&
    add_norm("lantr", "Norm of a trapezoid, with --norm", Kind::Triangular) &&
    add_norm("lansy", "Norm of a symmetric matrix, with --norm", Kind::Symmetric) &&
    add_norm("lanhe", "Norm of a Hermitian matrix, with --norm", Kind::Hermitian);

}  // namespace
}  // namespace gabbro::tester::for_helpers
