// What the tests of eigensolvers and SVDs share.
#pragma once

#include "orthogonal.hpp"

namespace gabbro::test {

GABBRO_LAPACK(sytrd, hetrd)
GABBRO_LAPACK(orgtr, ungtr)
extern "C" void zgesvd_();
extern "C" void dsterf_(const int& n, double* d, double* e, int& info);

template <class T>
Dense<T> hermitian_part(const Dense<T>& a) {
  return a.map([&](int i, int j, T x) {
    return i > j ? x : i < j ? detail::conjugate_if(true, a(j, i)) : scalar<T>(widen(x).real());
  });
}

template <class T, class R>
Dense<T> tridiagonal(const Dense<R>& d, const Dense<R>& e) {
  return Dense<T>(d.rows, d.rows).map([&](int i, int j, T zero) {
    return i == j ? scalar<T>(d(i, 0)) : std::abs(i - j) == 1 ? scalar<T>(e(std::min(i, j), 0)) : zero;
  });
}

template <class T>
Dense<T> random_unitary(int n, unsigned seed = 1) {
  auto q = random<T>(n, n, seed);
  Dense<T> tau(n, 1);
  lapack::factor(Factorization::QR, q.raw(), tau.entries.data());
  lapack::generate(Factorization::QR, q.raw(), tau.entries.data(), n);
  return q;
}

/// Q A Q^H with a random Q.
template <class T>
Dense<T> turned_at_random(const Dense<T>& a) {
  const auto q = random_unitary<T>(a.rows);
  return hermitian_part(product(product(q, a), q, Op::NoTrans, Op::ConjTrans));
}

template <class T>
Dense<T> turned_on_both_sides(const Dense<T>& a) {
  return product(product(random_unitary<T>(a.rows), a), random_unitary<T>(a.cols, 2));
}

template <class T, class F>
Dense<T> with_eigenvalues(int n, const F& value) {
  return turned_at_random(
      Dense<T>(n, n).map([&](int i, int j, T zero) { return i == j ? scalar<T>(value(i)) : zero; }));
}

/// By the reference LAPACK, in double precision from the tridiagonal matrix on.
template <class T>
Dense<Real<T>> eigenvalues_of(Dense<T> a) {
  const int n = a.rows;
  Dense<Real<T>> d(n, 1), e(n, 1);
  xhetrd<T>(Uplo::Lower, n, a.raw(), d.entries.data(), e.entries.data(), Dense<T>(n, 1).entries.data(),
            lapack::work<T>(n), lapack::info);
  std::vector<double> values(d.entries.begin(), d.entries.end()), beside(e.entries.begin(), e.entries.end());
  int info = 0;
  dsterf_(n, values.data(), beside.data(), info);
  EXPECT_EQ(info, 0);
  return d.map([&](int i, int /*j*/, Real<T> /*old*/) { return static_cast<Real<T>>(values[i]); });
}

/// Z diag(w).
template <class T>
Dense<T> times_values(const Dense<T>& z, const Dense<Real<T>>& w) {
  return z.map([&](int /*i*/, int j, T x) { return x * w(j, 0); });
}

/// Whether w ascends, and is the eigenvalues of A from number `first` on, counted from 0.
template <class T>
testing::AssertionResult are_eigenvalues(const Dense<Real<T>>& w, const Dense<T>& a, int first = 0) {
  if (!std::is_sorted(w.entries.begin(), w.entries.end()))
    return testing::AssertionFailure() << "w does not ascend";
  const auto all = eigenvalues_of(a);
  return near(w, placed(all, w.rows, 1, -first), 30 * eps<T> * std::sqrt(a.rows) * all.largest());
}

/// Whether A Z = Z diag(w) and Z^H Z = I, to 30 roundings of each element with allowance for its sum.
template <class T>
testing::AssertionResult are_eigenvectors(const Dense<T>& z, const Dense<Real<T>>& w, const Dense<T>& a) {
  if (auto result = has_orthonormal_columns(z); !result) return result << " in Z^H Z";
  const double norm = std::max(a.largest(), w.largest());
  return near(product(a, z), times_values(z, w), 30 * eps<T> * std::sqrt(a.rows) * norm) << " in A Z";
}

/// By the reference LAPACK's QR iteration, in double precision.
template <class T>
Dense<Real<T>> singular_values_of(const Dense<T>& given) {
  using Z = lapack::Z;
  auto a = Dense<Z>(given.rows, given.cols).map([&](int i, int j, Z /*zero*/) { return widen(given(i, j)); });
  const int count = std::min(a.rows, a.cols);
  std::vector<double> s(count), real_work(5 * count + 1);
  const auto call = [](auto&&... arguments) { return lapack::call<Z>(zgesvd_, arguments...); };
  EXPECT_EQ(call('N', 'N', a.rows, a.cols, a.raw(), s.data(), a.raw(), a.raw(),
                 lapack::work<Z>(a.rows + a.cols), real_work.data(), lapack::info),
            0);
  return Dense<Real<T>>(count, 1).map(
      [&](int i, int /*j*/, Real<T> /*zero*/) { return static_cast<Real<T>>(s[i]); });
}

/// An m x n matrix with singular values value(0), value(1), ... and random vectors.
template <class T, class F>
Dense<T> with_singular_values(int m, int n, const F& value) {
  return turned_on_both_sides(
      Dense<T>(m, n).map([&](int i, int j, T zero) { return i == j ? scalar<T>(value(i)) : zero; }));
}

/// Whether A = U diag(s) VH, where U and VH are orthonormal and s descends to no less than 0.
template <class T>
testing::AssertionResult is_svd_of(const Dense<T>& u, const Dense<Real<T>>& s, const Dense<T>& vh,
                                   const Dense<T>& a) {
  if (!std::is_sorted(s.entries.rbegin(), s.entries.rend()) || (s.rows > 0 && s.entries.back() < 0))
    return testing::AssertionFailure() << "s does not descend to 0";
  if (auto result = has_orthonormal_columns(u); !result) return result << " in U^H U";
  if (auto result = has_orthonormal_columns(turned(vh, Op::ConjTrans)); !result)
    return result << " in VH VH^H";
  return near(product(times_values(u.leading(a.rows, s.rows), s), vh.leading(s.rows, a.cols)), a,
              30 * eps<T> * std::sqrt(std::max(a.rows, a.cols)) * s.largest());
}

}  // namespace gabbro::test
