// A user's kernels, with a thread to each matrix.
#include "spectral.hpp"
#if GABBRO_HAS_KOKKOS_KERNELS
#include <KokkosBatched_SVD_Decl.hpp>
#endif

namespace gabbro::tester::small::for_serial {
namespace {

using InfoView = Kokkos::View<int*, Exec::memory_space>;
template <class Data>
using Local = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

/// Copies a 3 x 3 matrix to local arrays and the results back. An eigenproblem's vectors go to `us`.
template <class T, bool IsSvd, bool IsPeer>
struct ThreeByThree {
  Kokkos::View<T*[3][3], Exec> as, us, vhs;
  Kokkos::View<Real<T>* [3], Exec> values;
  InfoView infos;

  KOKKOS_FUNCTION void operator()(Index b) const {
    T a[9], u[9], vh[9];
    Real<T> s[3];
    const Local<T[3][3]> A(a), U(u), VH(vh);
    const Local<Real<T>[3]> S(s);
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) A(i, j) = as(b, i, j), U(i, j) = VH(i, j) = T(0);
    if constexpr (IsPeer) {
#if GABBRO_HAS_KOKKOS_KERNELS
      T work[3];
      infos(b) =
          KokkosBatched::SerialSVD::invoke(KokkosBatched::SVD_USV_Tag(), A, U, S, VH, Local<T[3]>(work));
#endif
    } else if constexpr (IsSvd) {
      infos(b) = serial::gesvd(A, S, U, VH);
    } else {
      infos(b) = serial::heevd(Job::Vectors, Uplo::Lower, A, S);
    }
    for (int i = 0; i < 3; ++i) {
      values(b, i) = S(i);
      for (int j = 0; j < 3; ++j) {
        us(b, i, j) = IsSvd || IsPeer ? U(i, j) : A(i, j);
        if constexpr (IsSvd) vhs(b, i, j) = VH(i, j);
      }
    }
  }
};

/// Works on a matrix of any order where it lies.
template <class T>
struct AnyOrder {
  StridedView<T***> as, us, vhs;
  StridedView<Real<T>**> values;
  InfoView infos;
  bool is_svd;

  KOKKOS_FUNCTION void operator()(Index b) const {
    const auto A = Kokkos::subview(as, b, Kokkos::ALL, Kokkos::ALL);
    const auto S = Kokkos::subview(values, b, Kokkos::ALL);
    infos(b) = is_svd ? serial::gesvd(A, S, Kokkos::subview(us, b, Kokkos::ALL, Kokkos::ALL),
                                      Kokkos::subview(vhs, b, Kokkos::ALL, Kokkos::ALL))
                      : serial::heevd(Job::Vectors, Uplo::Lower, A, S);
  }
};

/// Fills in the upper triangle, so that an SVD gets the same matrix as an eigensolver.
template <class T>
struct Mirror {
  Batch<T> batch;
  KOKKOS_FUNCTION void operator()(Index b, Index i, Index j) const {
    const auto a = batch.uniform(b);
    if (i < j) a(i, j) = narrow<T>(Kokkos::conj(widen(a(j, i))));
    if (i == j) a(i, i) = narrow<T>(widen(a(i, i)).real());
  }
};

template <class Kernel>
std::function<void()> launch(Index count, const Kernel& kernel) {
  return [=] { Kokkos::parallel_for("gabbro-tester::serial", Range(0, count), kernel); };
}

template <bool IsSvd, bool IsPeer, class T>
std::function<void()> three_by_three(const Operand<T>& a, const Operand<T>& u, const Operand<T>& vh,
                                     const Columns<Real<T>>& s, const InfoView& infos) {
  using Kernel = ThreeByThree<T, IsSvd, IsPeer>;
  const Index count = a.result().count;
  const auto view = [count](const Operand<T>& x) {
    return decltype(Kernel::as)(x.result().first.data, count);
  };
  return launch(count, Kernel{view(a), view(u), view(vh), decltype(Kernel::values)(s.data(), count), infos});
}

template <bool IsSvd, class T>
void solve(Trial<T>& trial) {
  const Index n = trial.size.n;
  BatchTrial<T> batch(trial, n, n);
  const Index count = batch.count;
  auto& a = batch.add(n, n, Role::General).data;
  if (!IsSvd) for_each_entry(a.original(), Mirror<T>{a.original()});
  auto& u = IsSvd ? batch.add(n, n).data : a;
  auto& vh = IsSvd ? batch.add(n, n).data : a;
  const bool is_interleaved = trial.options.layout(true) == Layout::Interleaved;
  const Columns<Real<T>> s(count, n, is_interleaved ? Layout::Interleaved : Layout::ColumnMajor);
  const StridedView<Real<T>**> values(
      s.data(), Kokkos::LayoutStride(count, s.batch().stride, n, s.batch().first.row_stride));
  batch.describe({{"n", n}},
                 IsSvd ? gesvd_multiply_adds(n, n, Job::Vectors) : heevd_multiply_adds(n, Job::Vectors));

  const auto residual = [&] {
    const auto given = whole(a.original());
    return IsSvd ? triplets_residual(given, gathered(s), whole(u.result()), whole(vh.result()))
                 : pairs_residual(0, given, given, gathered(s), whole(a.result()));
  };
  trial.time(n == 3
                 ? three_by_three<IsSvd, false>(a, u, vh, s, batch.infos)
                 : launch(count, AnyOrder<T>{a.views(), u.views(), vh.views(), values, batch.infos, IsSvd}),
             residual);
  const double of_matrix = volume(n, n, sizeof(T)), of_rest = volume(n, sizeof(Real<T>)) + sizeof(int);
  trial.time_copy(a, ((IsSvd ? 3 : 2) + of_rest / std::max(of_matrix, 1.0)) / 2);
  if constexpr (GABBRO_HAS_KOKKOS_KERNELS && !is_complex<T>) {
    if (n == 3) trial.time_peer("Kernels", three_by_three<IsSvd, true>(a, u, vh, s, batch.infos));
  }
  IsSvd ? time_lapack_gesdd(trial, Job::Vectors, a, u, vh, s)
        : time_lapack_heevd(trial, 0, Job::Vectors, Uplo::Lower, a, a, s);
}

/// Matrices of order 3 are a View<T*[3][3]> in the default layout, whatever the flags say.
template <bool IsSvd, class T>
void run(Trial<T>& trial) {
  refuse_variable(trial.options);
  Options options = trial.options;
  if (trial.size.n == 3) {
    options.layout_name = std::is_same_v<Exec::array_layout, Kokkos::LayoutLeft> ? "left" : "right";
    options.align = 1;
  }
  Trial<T> adjusted(options, trial.size);
  solve<IsSvd>(adjusted);
  trial.row = adjusted.row;
}

const bool added = add_routine("serial_heevd", "serial::heevd in a kernel, on --batch matrices of order n",
                               Routine::Shape::SquareBatch, [](auto& trial) { run<false>(trial); }) &&
                   add_routine("serial_gesvd", "The same for serial::gesvd", Routine::Shape::SquareBatch,
                               [](auto& trial) { run<true>(trial); });

}  // namespace
}  // namespace gabbro::tester::small::for_serial
