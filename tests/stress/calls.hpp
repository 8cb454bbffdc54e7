// One call of each dense and batched routine that queues its work, for tests of what all of them promise.
#pragma once

#include <functional>
#include <support/batches.hpp>
#include <support/orthogonal.hpp>

namespace gabbro::test {

/// Operands on which every routine succeeds. All are bands of rows of one column-major table.
template <class Exec, class T>
class Operands {
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space>;

 public:
  static constexpr int few = 5;  ///< the right-hand sides of a narrow solve, and the matrices of a batch
  const int n, small = n / few;

  /// With `ld`, the table's columns are so far apart.
  explicit Operands(int order, Index ld = 0)
      : n(order),
        ld_(std::max<Index>(ld, rows())),
        memory_(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("operands")),
                ld_ * (n - 1) + rows()) {
    store(given());
    Kokkos::deep_copy(pivots_, to_device<Exec>(unswapped()));
  }

  Dense<T> given() const {
    const auto a = tame<T>(n, n), block = tame<T>(small, small);
    return random<T>(rows(), n).map([&](int i, int j, T x) {
      if (i >= 3 * n + 2 * small) return T(0.02F) + x * Real<T>(0.01) / Real<T>(n);  // tau
      return i < 2 * n ? a(i % n, j) : i >= 3 * n && i < 3 * n + small ? block(i - 3 * n, j % small) : x;
    });
  }
  void store(const Dense<T>& values) const { copy(Exec(), on_host(values), table()); }
  Dense<T> fetch() const {
    Dense<T> values(rows(), n);
    Kokkos::fence();
    copy(Exec(), table(), on_host(values));
    Exec().fence();
    return values;
  }
  /// Queues the return of everything to what another's is.
  void reset(const Exec& exec, const Operands& other) const {
    lacpy(exec, Uplo::General, other.table(), table());
    Kokkos::deep_copy(exec, pivots_, other.pivots_);
  }

  View<T**> table() const { return band(0, rows(), n); }
  View<T**> a() const { return band(0, n, n); }
  View<T**> second() const { return band(n, n, n); }  ///< another like A
  View<T**> b(int cols) const { return band(2 * n, n, cols); }
  View<T*> x() const { return View<T*>(memory_.data() + 2 * n, Kokkos::LayoutStride(n, 1)); }
  View<T*> tau(int k = 0) const {
    return View<T*>(memory_.data() + 3 * n + 2 * small + k, Kokkos::LayoutStride(n, ld_));
  }
  batched::RawBatch<T> as() const { return batch(3 * n); }
  batched::RawBatch<T> bs() const { return batch(3 * n + small); }
  batched::RawBatch<T> cs() const { return batch(0); }
  View<T**> taus(int k = 0) const {
    return View<T**>(tau(k).data(), Kokkos::LayoutStride(few, small * ld_, small, ld_));
  }
  View<Real<T>**> values() const {
    return View<Real<T>**>(d.data(), Kokkos::LayoutStride(few, small, small, 1));
  }
  View<int*> ranks() const { return View<int*>(pivots_.data(), Kokkos::LayoutStride(few, 1)); }

  /// Of A, or of its blocks on the diagonal. As reals, they are the real parts.
  template <class S = T>
  View<S*> diagonal() const {
    const Index step = (ld_ + 1) * (std::is_same_v<S, T> || !is_complex<T> ? 1 : 2);
    return View<S*>(reinterpret_cast<S*>(memory_.data()), Kokkos::LayoutStride(n, step));
  }
  template <class S = T>
  View<S**> diagonals() const {
    const auto all = diagonal<S>();
    return View<S**>(all.data(), Kokkos::LayoutStride(few, small * all.stride(0), small, all.stride(0)));
  }
  /// The band storage of the second matrix, or of its blocks, with so many rows above the diagonal and two
  /// below.
  View<T**> ab(int above) const {
    return View<T**>(memory_.data() + n - above, Kokkos::LayoutStride(above + 3, 1, n, ld_ + 1));
  }
  batched::RawBatch<T> bands(int above) const {
    return batched::strided(ab(above).data(), above + 3, small, ld_ + 1, small * (ld_ + 1), few);
  }
  View<int*> ipiv() const { return View<int*>(pivots_.data(), Kokkos::LayoutStride(n, 1)); }
  auto rank() const { return Kokkos::subview(infos, 0); }
  View<int**> ipivs() const {
    return View<int**>(pivots_.data() + n, Kokkos::LayoutStride(few, small, small, 1));
  }

  Kokkos::View<Real<T>*, typename Exec::memory_space> d{"d", static_cast<std::size_t>(n)}, e{"e", d.size()};
  Kokkos::View<Real<T>, typename Exec::memory_space> number{"number"};
  Kokkos::View<int, typename Exec::memory_space> info{"info"};
  Kokkos::View<int*, typename Exec::memory_space> infos{"infos", few};

 private:
  int rows() const { return 3 * n + 2 * small + 2; }
  View<T**> band(Index top, Index m, Index cols) const {
    return View<T**>(memory_.data() + top, Kokkos::LayoutStride(m, 1, cols, ld_));
  }
  batched::RawBatch<T> batch(Index top) const {
    return batched::strided(memory_.data() + top, small, small, ld_, small * ld_, few);
  }
  static auto on_host(const Dense<T>& values) {
    return Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace>(values.raw().data, values.rows,
                                                                    values.cols);
  }
  std::vector<int> unswapped() const {
    std::vector<int> rows(pivots_.size());
    for (int k = 0; k < 2 * n; ++k) rows[k] = 1 + (k < n ? k : (k - n) % small);
    return rows;
  }

  Index ld_;
  Kokkos::View<T*, typename Exec::memory_space> memory_;
  Kokkos::View<int*, typename Exec::memory_space> pivots_{"pivots", 2 * static_cast<std::size_t>(n)};
};

/// How often, at the least, a call on large operands launches a kernel whose teams wait for each other.
enum class Waits { Never, Once, Every64Columns };

template <class Exec, class T>
struct Call {
  const char* name;
  Waits waits;
  std::function<void(const Exec&, const Operands<Exec, T>&)> queue;
};

/// What a call makes of the given operands.
template <class Exec, class T>
Dense<T> result_of(const Call<Exec, T>& call, const Operands<Exec, T>& given,
                   const Operands<Exec, T>& buffer) {
  buffer.reset(Exec(), given);
  call.queue(Exec(), buffer);
  return buffer.fetch();
}

template <class Exec, class T>
std::vector<Call<Exec, T>> every_call() {
  using O = const Operands<Exec, T>&;
  using E = const Exec&;
  static constexpr auto lower = Uplo::Lower, upper = Uplo::Upper;
  static constexpr auto plain = Op::NoTrans, adjoint = Op::ConjTrans;
  static constexpr auto left = Side::Left, right = Side::Right;
  static constexpr auto stored = Diag::NonUnit;
  static constexpr auto never = Waits::Never, once = Waits::Once, often = Waits::Every64Columns;
  return {
      {"gemm", never, [](E e, O o) { gemm(e, plain, adjoint, 1, o.a(), o.second(), 1, o.b(o.n)); }},
      {"gemv", never, [](E e, O o) { gemv(e, adjoint, 1, o.a(), o.tau(), 2, o.x()); }},
      {"herk", never, [](E e, O o) { herk(e, lower, plain, 1, o.b(o.n), 1, o.a()); }},
      {"hemm", never, [](E e, O o) { hemm(e, left, upper, 1, o.a(), o.second(), 2, o.b(o.n)); }},
      {"trmm", never, [](E e, O o) { trmm(e, right, lower, plain, stored, 2, o.a(), o.b(o.n)); }},
      {"trsm", once, [](E e, O o) { trsm(e, left, lower, plain, stored, 2, o.a(), o.b(o.n)); }},
      {"trsv", once, [](E e, O o) { trsv(e, upper, plain, stored, o.a(), o.x()); }},
      {"trtri", never, [](E e, O o) { trtri(e, lower, stored, o.a(), o.info); }},
      {"potrf", once, [](E e, O o) { potrf(e, lower, o.a(), o.info); }},
      {"potrs", never, [](E e, O o) { potrs(e, lower, o.a(), o.b(o.few)); }},
      {"posv", never, [](E e, O o) { posv(e, upper, o.a(), o.x(), o.info); }},
      {"potri", never, [](E e, O o) { potri(e, upper, o.a(), o.info); }},
      {"pocon", never, [](E e, O o) { pocon(e, lower, o.a(), 1, o.number); }},
      {"hegst", never, [](E e, O o) { hegst(e, 1, lower, o.a(), o.second()); }},
      {"hegst 2", never, [](E e, O o) { hegst(e, 2, upper, o.a(), o.second()); }},
      {"getrf", often, [](E e, O o) { getrf(e, o.b(o.n), o.ipiv(), o.info); }},
      {"getrf_nopiv", once, [](E e, O o) { getrf_nopiv(e, o.a(), o.info); }},
      {"getrs", never, [](E e, O o) { getrs(e, adjoint, o.a(), o.ipiv(), o.b(o.n)); }},
      {"gesv", never, [](E e, O o) { gesv(e, o.a(), o.ipiv(), o.b(o.n), o.info); }},
      {"getri", never, [](E e, O o) { getri(e, o.a(), o.ipiv(), o.info); }},
      {"gecon", never, [](E e, O o) { gecon(e, Norm::One, o.a(), 1, o.number); }},
      {"hetrf", often, [](E e, O o) { hetrf(e, lower, o.b(o.n), o.ipiv(), o.info); }},
      {"hetrs", never, [](E e, O o) { hetrs(e, upper, o.a(), o.ipiv(), o.b(o.few)); }},
      {"sysv", never, [](E e, O o) { sysv(e, upper, o.a(), o.ipiv(), o.b(o.few), o.info); }},
      {"geqrf", often, [](E e, O o) { geqrf(e, o.a(), o.tau()); }},
      {"gelqf", never, [](E e, O o) { gelqf(e, o.a(), o.tau()); }},
      {"orgqr", never, [](E e, O o) { orgqr(e, o.a(), o.tau()); }},
      {"ormql", never, [](E e, O o) { ormql(e, right, adjoint, o.a(), o.tau(), o.b(o.n)); }},
      {"gels", never, [](E e, O o) { gels(e, plain, o.a(), o.b(o.few), o.info); }},
      {"gehrd", often, [](E e, O o) { gehrd(e, 1, o.n, o.a(), o.tau()); }},
      {"orghr", never, [](E e, O o) { orghr(e, 1, o.n, o.a(), o.tau()); }},
      {"gebrd", often, [](E e, O o) { gebrd(e, o.a(), o.d, o.e, o.tau(), o.tau(1)); }},
      {"ormbr", never, [](E e, O o) { ormbr(e, Vect::P, left, plain, o.a(), o.tau(), o.b(o.few)); }},
      {"hetrd", once, [](E e, O o) { hetrd(e, upper, o.a(), o.d, o.e, o.tau()); }},
      {"unmtr", never, [](E e, O o) { unmtr(e, left, upper, plain, o.a(), o.tau(), o.b(o.few)); }},
      {"heevd", once, [](E e, O o) { heevd(e, Job::Vectors, lower, o.a(), o.d, o.info); }},
      {"heevd values", never, [](E e, O o) { heevd(e, Job::Values, upper, o.a(), o.d, o.info); }},
      {"hegvdx", never,
       [](E e, O o) {
         hegvdx(e, 3, Job::Vectors, Range::indices(1, o.small), lower, o.a(), o.second(), o.d, o.b(o.n),
                o.info);
       }},
      {"gesvd", once, [](E e, O o) { gesvd(e, o.a(), o.d, o.second(), o.b(o.n), o.info); }},
      {"gesvd values", never, [](E e, O o) { gesvd(e, o.b(o.few), o.d, o.info); }},
      {"gesvd_randomized", never,
       [](E e, O o) {
         gesvd_randomized(e, o.a(), Kokkos::subview(o.d, std::pair(0, int{o.few})), o.b(o.few), o.b(0), {},
                          o.number, o.info);
       }},
      {"geqp3", often, [](E e, O o) { geqp3(e, o.b(o.n), o.ipiv(), o.tau()); }},
      {"pstrf", often, [](E e, O o) { pstrf(e, upper, o.a(), o.ipiv(), {}, o.rank(), o.info); }},
      {"gelsd", never, [](E e, O o) { gelsd(e, o.a(), o.b(o.few), o.d, -1, o.rank(), o.info); }},
      {"gelsy", never, [](E e, O o) { gelsy(e, o.a(), o.b(o.few), o.ipiv(), -1, o.rank(), o.info); }},
      {"gtsv", never, [](E e, O o) { gtsv(e, o.tau(), o.diagonal(), o.tau(1), o.b(o.few), o.info); }},
      {"gtsv_nopiv", never,
       [](E e, O o) { gtsv_nopiv(e, o.tau(), o.diagonal(), o.tau(1), o.b(o.n), o.info); }},
      {"gtsv_periodic", never,
       [](E e, O o) { gtsv_periodic(e, o.tau(), o.diagonal(), o.tau(1), o.x(), o.info); }},
      {"gttrf", never, [](E e, O o) { gttrf(e, o.tau(), o.diagonal(), o.tau(1), o.x(), o.ipiv(), o.info); }},
      {"gttrs", never,
       [](E e, O o) { gttrs(e, adjoint, o.tau(), o.diagonal(), o.tau(1), o.tau(), o.ipiv(), o.b(o.n)); }},
      {"ptsv", never, [](E e, O o) { ptsv(e, o.template diagonal<Real<T>>(), o.tau(), o.b(o.few), o.info); }},
      {"gbsv", never, [](E e, O o) { gbsv(e, 2, 1, o.ab(3), o.ipiv(), o.x(), o.info); }},
      {"gbtrs_nopiv", never, [](E e, O o) { gbtrs_nopiv(e, adjoint, 2, 1, o.ab(1), o.x()); }},
      {"pbsv", never, [](E e, O o) { pbsv(e, lower, o.ab(0), o.x(), o.info); }},
      {"trcon", never, [](E e, O o) { trcon(e, Norm::Inf, upper, stored, o.a(), o.number); }},
      {"lange", never, [](E e, O o) { lange(e, Norm::Frobenius, o.a(), o.number); }},
      {"transpose", never, [](E e, O o) { transpose(e, o.a(), o.a()); }},
      {"batched::trsm", once,
       [](E e, O o) { batched::trsm(e, left, upper, plain, stored, 2, o.as(), o.bs()); }},
      {"batched::posv", once, [](E e, O o) { batched::posv(e, lower, o.as(), o.bs(), o.infos); }},
      {"batched::gesv", never, [](E e, O o) { batched::gesv(e, o.as(), o.ipivs(), o.bs(), o.infos); }},
      {"batched::gesv_nopiv", once, [](E e, O o) { batched::gesv_nopiv(e, o.as(), o.bs(), o.infos); }},
      {"batched::getri", never, [](E e, O o) { batched::getri(e, o.as(), o.ipivs(), o.infos); }},
      {"batched::geqrf", never, [](E e, O o) { batched::geqrf(e, o.as(), o.taus()); }},
      {"batched::gels", never, [](E e, O o) { batched::gels(e, plain, o.as(), o.bs(), o.infos); }},
      {"batched::heevd", never,
       [](E e, O o) { batched::heevd(e, Job::Vectors, lower, o.bs(), o.values(), o.infos); }},
      {"batched::hegvd", never,
       [](E e, O o) { batched::hegvd(e, 1, Job::Vectors, upper, o.bs(), o.as(), o.values(), o.infos); }},
      {"batched::gesvd", never,
       [](E e, O o) { batched::gesvd(e, o.bs(), o.values(), o.as(), o.cs(), o.infos); }},
      {"batched::gelsd", never,
       [](E e, O o) { batched::gelsd(e, o.as(), o.bs(), o.values(), -1, o.ranks(), o.infos); }},
      {"batched::gtsv", never,
       [](E e, O o) { batched::gtsv(e, o.taus(), o.diagonals(), o.taus(1), o.bs(), o.infos); }},
      {"batched::gtsv_nopiv", never,
       [](E e, O o) { batched::gtsv_nopiv(e, o.taus(), o.diagonals(), o.taus(1), o.bs(), o.infos); }},
      {"batched::gtsv_periodic", never,
       [](E e, O o) { batched::gtsv_periodic(e, o.taus(), o.diagonals(), o.taus(1), o.bs(), o.infos); }},
      {"batched::ptsv", never,
       [](E e, O o) { batched::ptsv(e, o.template diagonals<Real<T>>(), o.taus(), o.bs(), o.infos); }},
      {"batched::gbsv", never,
       [](E e, O o) { batched::gbsv(e, 2, 1, o.bands(3), o.ipivs(), o.bs(), o.infos); }},
      {"batched::pbsv", never, [](E e, O o) { batched::pbsv(e, lower, o.bands(0), o.bs(), o.infos); }},
  };
}

}  // namespace gabbro::test
