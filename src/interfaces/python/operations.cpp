// The Operations of one scalar. One matrix goes to the dense routines and several to the batched ones. A tiny
// one on the host goes to gabbro::serial, which launches nothing.
#include <gabbro/detail/entries/batched_orgqr.hpp>
#include <gabbro/gabbro.hpp>

#include "elementwise.hpp"
#include "place.hpp"

namespace gabbro::python {
namespace {

template <class Exec, class T>
class OperationsOn final : public Operations {
  using R = detail::Real<T>;
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

 public:
  explicit OperationsOn(const Exec& exec) : exec_(exec) {}

  void copy(const Stack& a, const Stack& b, Uplo part) const override {
    if (a.data == b.data && part == Uplo::General) return;
    if (b.count != 1 || b.rows * b.cols < least_launched || a.row_stride == 0 || a.col_stride == 0 ||
        a.data == b.data)
      return copy_part<T>(exec_, a, b, part);
    detail::assign(context(), detail::triangle(Typed<T>(a).first, part),
                   Typed<T>(b).first);  // which transposes in tiles
  }
  void clear(const Stack& a, bool is_identity) const override {
    set_diagonal(exec_, a, T(is_identity ? 1 : 0));
  }
  void add_to_pivots(const Stack& from, int shift, const Stack& to) const override {
    shift_pivots(exec_, from, shift, to);
  }

  void gemm(Op op_a, Op op_b, const Stack& a, const Stack& b, const Stack& c) const override {
    if (c.count == 1)
      return gabbro::gemm(exec_, op_a, op_b, T(1), one<const T>(a), one<const T>(b), T(0), one(c));
    batched::gemm(exec_, op_a, op_b, T(1), all<const T>(a), all<const T>(b), T(0), all(c));
  }

  void trsm(Uplo uplo, Op op, Diag diag, const Stack& a, const Stack& b) const override {
    if (b.count == 1) return gabbro::trsm(exec_, Side::Left, uplo, op, diag, T(1), one<const T>(a), one(b));
    batched::trsm(exec_, Side::Left, uplo, op, diag, T(1), all<const T>(a), all(b));
  }

  void potrf(Uplo uplo, const Stack& a, int* infos) const override {
    if (is_tiny(a)) return void(*infos = serial::potrf(uplo, one(a)));
    a.count == 1 ? gabbro::potrf(exec_, uplo, one(a), number(infos))
                 : batched::potrf(exec_, uplo, all(a), numbers(infos, a));
  }

  void potrs(Uplo uplo, const Stack& a, const Stack& b) const override {
    b.count == 1 ? gabbro::potrs(exec_, uplo, one<const T>(a), one(b))
                 : batched::potrs(exec_, uplo, all<const T>(a), all(b));
  }

  void getrf(const Stack& a, const Stack& pivots, int* infos) const override {
    if (is_tiny(a)) return void(*infos = serial::getrf(one(a), vector<int>(pivots)));
    if (a.count == 1) return gabbro::getrf(exec_, one(a), vector<int>(pivots), number(infos));
    batched::getrf(exec_, all(a), vectors<int>(pivots), numbers(infos, a));
  }

  void getrs(Op op, const Stack& a, const Stack& pivots, const Stack& b) const override {
    if (b.count == 1) return gabbro::getrs(exec_, op, one<const T>(a), vector<const int>(pivots), one(b));
    batched::getrs(exec_, op, all<const T>(a), vectors<const int>(pivots), all(b));
  }

  void gesv(const Stack& a, const Stack& pivots, const Stack& b, int* infos) const override {
    if (is_tiny(a) && b.cols <= tiny) return void(*infos = serial::gesv(one(a), vector<int>(pivots), one(b)));
    if (a.count == 1) return gabbro::gesv(exec_, one(a), vector<int>(pivots), one(b), number(infos));
    batched::gesv(exec_, all(a), vectors<int>(pivots), all(b), numbers(infos, a));
  }

  void invert(const Stack& a, const Stack& x, const Stack& pivots, int* infos) const override {
    if (a.rows == 1) return invert_in_registers<T, 1>(exec_, a, x, infos);
    if (a.rows == 2) return invert_in_registers<T, 2>(exec_, a, x, infos);
    if (a.rows == 3) return invert_in_registers<T, 3>(exec_, a, x, infos);
    if (a.rows == tiny) return invert_in_registers<T, tiny>(exec_, a, x, infos);
    copy(a, x, Uplo::General), getrf(x, pivots, infos);
    if (x.count == 1) return gabbro::getri(exec_, one(x), vector<const int>(pivots), number(infos));
    batched::getri(exec_, all(x), vectors<const int>(pivots), numbers(infos, x));
  }

  void gbsv(Index kl, Index ku, const Stack& ab, const Stack& pivots, const Stack& b,
            int* infos) const override {
    if (ab.count == 1)
      return gabbro::gbsv(exec_, kl, ku, one(ab), vector<int>(pivots), one(b), number(infos));
    batched::gbsv(exec_, kl, ku, all(ab), vectors<int>(pivots), all(b), numbers(infos, ab));
  }

  void geqrf(const Stack& a, const Stack& tau) const override {
    if (is_tiny(a)) return void(serial::geqrf(one(a), vector<T>(tau)));
    a.count == 1 ? gabbro::geqrf(exec_, one(a), vector<T>(tau))
                 : batched::geqrf(exec_, all(a), vectors<T>(tau));
  }

  void orgqr(const Stack& a, const Stack& tau, const Stack& q) const override {
    if (a.count == 1)
      return detail::orgqr(context(), Typed<const T>(a).first, Typed<const T>(tau).first, Typed<T>(q).first);
    clear(q, true);
    detail::batched_orgqr(context(), detail::describe_batch(all<const T>(a)),
                          detail::describe(vectors<T>(tau)), detail::describe_batch(all(q)));
  }

  void heevd(Job job, Uplo uplo, const Stack& a, int itype, const std::optional<Stack>& b, const Stack& w,
             int* infos) const override {
    if (b && a.count == 1)
      return gabbro::hegvd(exec_, itype, job, uplo, one(a), one(*b), vector<R>(w), number(infos));
    if (b) return batched::hegvd(exec_, itype, job, uplo, all(a), all(*b), vectors<R>(w), numbers(infos, a));
    if (is_tiny(a)) return void(*infos = serial::heevd(job, uplo, one(a), vector<R>(w)));
    if (a.count == 1) return gabbro::heevd(exec_, job, uplo, one(a), vector<R>(w), number(infos));
    batched::heevd(exec_, job, uplo, all(a), vectors<R>(w), numbers(infos, a));
  }

  Index heevdx(Job job, const Range& range, Uplo uplo, const Stack& a, int itype,
               const std::optional<Stack>& b, const Stack& w, const Stack& z, int* info) const override {
    if (b)
      return gabbro::hegvdx(exec_, itype, job, range, uplo, one<const T>(a), one(*b), vector<R>(w), one(z),
                            number(info));
    return gabbro::heevdx(exec_, job, range, uplo, one<const T>(a), vector<R>(w), one(z), number(info));
  }

  void gesvd(const Stack& a, const Stack& s, const Stack& u, const Stack& vh, int* infos) const override {
    if (is_tiny(a))
      return void(*infos = serial::gesvd(one(TinyCopy(*this, a).stack), vector<R>(s), one(u), one(vh)));
    if (a.count == 1)
      return gabbro::gesvd(exec_, one<const T>(a), vector<R>(s), one(u), one(vh), number(infos));
    if (u.count == 0) return batched::gesvd(exec_, all<const T>(a), vectors<R>(s), numbers(infos, a));
    batched::gesvd(exec_, all<const T>(a), vectors<R>(s), all(u), all(vh), numbers(infos, a));
  }

  void gelsd(const Stack& a, const Stack& b, const Stack& s, double rcond, int* ranks,
             int* infos) const override {
    if (is_tiny(a) && b.cols <= tiny) {
      const Ranked found = serial::gelsd(one(TinyCopy(*this, a).stack), one(b), vector<R>(s), rcond);
      return void((*ranks = static_cast<int>(found.rank), *infos = found.info));
    }
    if (a.count == 1)
      return gabbro::gelsd(exec_, one<const T>(a), one(b), vector<R>(s), rcond, number(ranks), number(infos));
    batched::gelsd(exec_, all<const T>(a), all(b), vectors<R>(s), rcond, numbers(ranks, a),
                   numbers(infos, a));
  }

  void determinants(const Stack& lu, const Stack& pivots, void* values, void* logarithms) const override {
    find_determinants(exec_, lu, pivots, static_cast<T*>(values), static_cast<R*>(logarithms));
  }
  void find_zeros(const Stack& a, int* infos) const override { find_zero_diagonals<T>(exec_, a, infos); }
  void spoil(const Stack& a, const int* infos, Index count) const override {
    spoil_failed<T>(exec_, a, infos, count);
  }
  std::optional<Failure> first_failure(const int* infos, Index count) const override {
    return find_failure(exec_, infos, count);
  }
  bool is_finite(const Stack& a) const override { return is_all_finite<T>(exec_, a); }

 private:
  static bool is_tiny(const Stack& a) {
    return is_host<Exec> && a.count == 1 && !a.empty() && std::max(a.rows, a.cols) <= tiny;
  }

  /// For the routines of gabbro::serial that destroy their input.
  struct TinyCopy {
    std::array<T, tiny * tiny> elements;
    Stack stack;

    TinyCopy(const OperationsOn& operations, const Stack& a)
        : stack{elements.data(), 1, a.rows, a.cols, 0, 1, a.rows} {
      operations.copy(a, stack, Uplo::General);
    }
  };

  detail::ContextFor<Exec> context() const { return detail::ContextFor<Exec>(exec_); }

  template <class V = T>
  static View<V**> one(const Stack& a) {
    return View<V**>(static_cast<V*>(a.data),
                     Kokkos::LayoutStride(a.rows, a.row_stride, a.cols, a.col_stride));
  }
  template <class V = T>
  static View<V***> all(const Stack& a) {
    return View<V***>(static_cast<V*>(a.data),
                      Kokkos::LayoutStride(a.count, a.stride, a.rows, a.row_stride, a.cols, a.col_stride));
  }
  template <class V>
  static View<V*> vector(const Stack& x) {
    return View<V*>(static_cast<V*>(x.data), Kokkos::LayoutStride(x.rows, x.row_stride));
  }
  template <class V>
  static View<V**> vectors(const Stack& x) {
    return View<V**>(static_cast<V*>(x.data), Kokkos::LayoutStride(x.count, x.stride, x.rows, x.row_stride));
  }
  // NOLINTBEGIN(readability-non-const-parameter): the Views write
  static auto number(int* x) {
    return Kokkos::View<int, typename Exec::memory_space, Kokkos::MemoryUnmanaged>(x);
  }
  static auto numbers(int* x, const Stack& a) {
    return Kokkos::View<int*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>(x, a.count);
  }
  // NOLINTEND(readability-non-const-parameter)

  Exec exec_;
};

using BuiltReal = std::conditional_t<GABBRO_IS_DOUBLE != 0, double, float>;
using Built = std::conditional_t<GABBRO_IS_COMPLEX != 0, Kokkos::complex<BuiltReal>, BuiltReal>;

}  // namespace

template <class T, class Exec>
std::unique_ptr<Operations> make_operations(const Exec& exec) {
  return std::make_unique<OperationsOn<Exec, T>>(exec);
}

template std::unique_ptr<Operations> make_operations<Built>(const Kokkos::DefaultHostExecutionSpace&);
#if GABBRO_HAS_GPU
template std::unique_ptr<Operations> make_operations<Built>(const Kokkos::DefaultExecutionSpace&);
#endif

}  // namespace gabbro::python
