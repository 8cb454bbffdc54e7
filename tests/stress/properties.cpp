// Random problems against the reference LAPACK. Each is made with a norm of 1, and given at another scale.
#include <support/batches.hpp>

#include "draws.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Properties, EveryScalar);

/// A X = B for one matrix or a batch, and the check of a solver's X.
template <class Exec, class T>
class Systems {
 public:
  /// make(conditioning) gives an A, of which a solver may read the `part`.
  template <class Make>
  Systems(Draw& draw, int count, Uplo part, Op op, const Make& make)
      : op_(op),
        conditioning_(draw.conditioning<T>()),
        a_scale_(draw.scale<T>(conditioning_)),
        b_scale_(draw.scale_beside<T>(a_scale_, conditioning_)) {
    const int nrhs = draw.either() ? 1 : draw.order(70);
    Matrices<T> given_a, given_b;
    for (int s = 0; s < count; ++s) {
      const auto& a = a_.emplace_back(make(conditioning_));
      const auto& b =
          b_.emplace_back(product(a, draw.matrix<T>(op == Op::NoTrans ? a.cols : a.rows, nrhs), op));
      given_a.push_back(scaled(a, a_scale_).poisoned(part));
      given_b.push_back(placed(scaled(b, b_scale_), std::max(a.rows, a.cols), nrhs));
    }
    stored_a_.emplace(given_a, draw.placement()), stored_b_.emplace(given_b, draw.placement());
  }

  const Stored<Exec, T>& a() const { return *stored_a_; }
  const Stored<Exec, T>& b() const { return *stored_b_; }

  /// X must have a small residual, and be as near to the reference's as the conditioning allows.
  void expect_solved() const {
    SCOPED_TRACE(testing::Message() << a_.size() << " of " << a_[0].rows << " x " << a_[0].cols << " with "
                                    << b_[0].cols << " right-hand sides; condition 2^" << conditioning_
                                    << ", scales 2^" << a_scale_ << " and 2^" << b_scale_);
    a().fetch_all();  // which checks its padding
    const auto results = b().fetch_all();
    for (std::size_t s = 0; s < a_.size(); ++s) {
      const auto expected = least_squares(op_, a_[s], b_[s]);
      const auto x = scaled(results[s].leading(expected.rows, expected.cols), a_scale_ - b_scale_);
      const double terms = std::sqrt(std::max(a_[s].rows, a_[s].cols));
      const double row_sum = one_norm(turned(turned(a_[s], op_), Op::Trans));
      ASSERT_TRUE(near(product(a_[s], x, op_), b_[s], 30 * eps<T> * terms * row_sum * x.largest())) << s;
      ASSERT_TRUE(near(x, expected, std::ldexp(30 * eps<T> * terms * expected.largest(), conditioning_)));
    }
  }

 private:
  Op op_;
  int conditioning_, a_scale_, b_scale_;
  Matrices<T> a_, b_;
  std::optional<Stored<Exec, T>> stored_a_, stored_b_;
};

/// Half of the cases are one matrix for the plain routine.
struct Sizes {
  bool is_batch;
  int count, m, n;

  explicit Sizes(Draw& draw)
      : is_batch(draw.either()),
        count(is_batch ? draw.from(1, 19) : 1),
        m(draw.order(count > 4 ? 50 : 200)),
        n(draw.order(count > 4 ? 50 : 200)) {}
};

template <class Exec>
void expect_no_failure(const Infos<Exec>& infos) {
  EXPECT_EQ(infos.fetch(), std::vector<int>(infos.all().size(), 0));
}

TYPED_TEST(Properties, CholeskySolves) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const Uplo uplo = draw.one_of(triangles);
    const Systems<Exec, T> s(draw, sizes.count, uplo, Op::NoTrans,
                             [&](int c) { return draw.symmetric<T>(sizes.n, c, true, true); });
    const Infos<Exec> infos(sizes.count);
    sizes.is_batch ? batched::posv(exec, uplo, s.a().views(), s.b().views(), infos.all())
                   : posv(exec, uplo, s.a().view(), s.b().view(), infos.one());
    expect_no_failure(infos);
    s.expect_solved();
  });
}

TYPED_TEST(Properties, LuSolves) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const Op op = draw.one_of(ops);
    const Systems<Exec, T> s(draw, sizes.count, Uplo::General, op,
                             [&](int c) { return draw.general<T>(sizes.n, sizes.n, c); });
    const Infos<Exec> infos(sizes.count);
    const Pivots<Exec> pivots(sizes.count, sizes.n);
    const auto ipiv = Kokkos::subview(pivots.all(), 0, Kokkos::ALL);
    if (op == Op::NoTrans) {
      sizes.is_batch ? batched::gesv(exec, s.a().views(), pivots.all(), s.b().views(), infos.all())
                     : gesv(exec, s.a().view(), ipiv, s.b().view(), infos.one());
    } else if (sizes.is_batch) {
      batched::getrf(exec, s.a().views(), pivots.all(), infos.all());
      batched::getrs(exec, op, s.a().views(), pivots.all(), s.b().views());
    } else {
      getrf(exec, s.a().view(), ipiv, infos.one());
      getrs(exec, op, s.a().view(), ipiv, s.b().view());
    }
    expect_no_failure(infos);
    s.expect_solved();
  });
}

TYPED_TEST(Properties, IndefiniteSolves) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const int n = draw.order();
    const Uplo uplo = draw.one_of(triangles);
    const bool is_hermitian = draw.either();
    const Systems<Exec, T> s(draw, 1, uplo, Op::NoTrans,
                             [&](int c) { return draw.symmetric<T>(n, c, is_hermitian, false); });
    const Ipiv<Exec> ipiv(n);
    EXPECT_EQ(is_hermitian ? hesv(exec, uplo, s.a().view(), ipiv.view(), s.b().view())
                           : sysv(exec, uplo, s.a().view(), ipiv.view(), s.b().view()),
              0);
    s.expect_solved();
  });
}

TYPED_TEST(Properties, LeastSquaresSolves) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const Op op = draw.either() ? Op::NoTrans : Op::ConjTrans;
    const Systems<Exec, T> s(draw, sizes.count, Uplo::General, op,
                             [&](int c) { return draw.general<T>(sizes.m, sizes.n, c); });
    const Infos<Exec> infos(sizes.count);
    sizes.is_batch ? batched::gels(exec, op, s.a().views(), s.b().views(), infos.all())
                   : gels(exec, op, s.a().view(), s.b().view(), infos.one());
    expect_no_failure(infos);
    s.expect_solved();
  });
}

TYPED_TEST(Properties, TriangularSolves) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const Uplo uplo = draw.one_of(triangles);
    const Op op = draw.one_of(ops);
    // The R of a QR factorization has its matrix's singular values.
    const Systems<Exec, T> s(draw, sizes.count, uplo, op, [&](int c) {
      auto a = draw.general<T>(sizes.n, sizes.n, c);
      lapack::factor(Factorization::QR, a.raw(), std::vector<T>(sizes.n).data());
      return turned(band(a, -sizes.n, 0), uplo == Uplo::Upper ? Op::NoTrans : Op::Trans);
    });
    // X^T op(A)^T = B^T is the same system from the right.
    const bool is_right = op != Op::ConjTrans && draw.either();
    const auto b = is_right ? s.b().shape().transposed() : s.b().shape();
    const Side side = is_right ? Side::Right : Side::Left;
    const Op given = !is_right ? op : op == Op::Trans ? Op::NoTrans : Op::Trans;
    sizes.is_batch
        ? batched::trsm(exec, side, uplo, given, Diag::NonUnit, 1, s.a().views(), batched::RawBatch<T>{b})
        : trsm(exec, side, uplo, given, Diag::NonUnit, 1, s.a().view(), Stored<Exec, T>::view_of(b.first));
    s.expect_solved();
  });
}

TYPED_TEST(Properties, Products) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const int k = draw.order() - 1, a_scale = draw.scale<T>(0), c_scale = draw.scale_beside<T>(a_scale, 0);
    const Op op_a = draw.one_of(ops), op_b = draw.one_of(ops);
    const T alpha = draw.matrix<T>(1, 1)(0, 0), beta = draw.either() ? T(0) : draw.matrix<T>(1, 1)(0, 0);
    Matrices<T> a, b, c, expected;
    for (int s = 0; s < sizes.count; ++s) {
      a.push_back(scaled(turned(draw.matrix<T>(sizes.m, k), op_a), a_scale));
      b.push_back(scaled(turned(draw.matrix<T>(k, sizes.n), op_b), c_scale - a_scale));
      c.push_back(scaled(draw.matrix<T>(sizes.m, sizes.n), c_scale));
      lapack::gemm(op_a, op_b, alpha, a[s].raw(), b[s].raw(), beta, expected.emplace_back(c[s]).raw());
    }
    const Stored<Exec, T> x(a, draw.placement()), y(b, draw.placement()), z(c, draw.placement());
    sizes.is_batch ? batched::gemm(exec, op_a, op_b, alpha, x.views(), y.views(), beta, z.views())
                   : gemm(exec, op_a, op_b, alpha, x.view(), y.view(), beta, z.view());
    const auto results = z.fetch_all();
    for (int s = 0; s < sizes.count; ++s)
      ASSERT_TRUE(near(results[s], expected[s], std::ldexp(30 * eps<T> * (k + 1), c_scale)));
  });
}

TYPED_TEST(Properties, Inverses) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Sizes sizes(draw);
    const int n = sizes.n, conditioning = draw.conditioning<T>(), scale = draw.scale<T>(conditioning);
    const auto a = draw.general<T>(n, n, conditioning);
    const Stored<Exec, T> stored(Matrices<T>(sizes.count, scaled(a, scale)), draw.placement());
    const Infos<Exec> infos(sizes.count);
    const Pivots<Exec> pivots(sizes.count, n);
    const auto ipiv = Kokkos::subview(pivots.all(), 0, Kokkos::ALL);
    batched::getrf(exec, stored.views(), pivots.all(), infos.all());
    sizes.is_batch ? batched::getri(exec, stored.views(), pivots.all(), infos.all())
                   : getri(exec, stored.view(), ipiv, infos.one());
    expect_no_failure(infos);
    // LAPACK's inverse has a small residual on the left: X A = I.
    for (const auto& x : stored.fetch_all())
      ASSERT_TRUE(solves(turned(a, Op::Trans), turned(scaled(x, scale), Op::Trans), identity<T>(n)));
  });
}

TYPED_TEST(Properties, ReducesToHessenbergForm) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const int n = draw.order(), conditioning = draw.conditioning<T>(), scale = draw.scale<T>(conditioning);
    const auto given = draw.general<T>(n, n, conditioning);
    const Stored<Exec, T> a({scaled(given, scale)}, draw.placement()),
        tau({Dense<T>(n - 1, 1)}, draw.placement());
    gehrd(exec, 1, n, a.view(), tau.vector());
    auto q = a.fetch();
    const auto h = scaled(band(q, -n, 1), -scale);
    lapack::orghr(1, n, q.raw(), tau.fetch().entries.data());
    EXPECT_TRUE(has_orthonormal_columns(q));
    EXPECT_TRUE(is_rebuilt(product(product(q, h), q, Op::NoTrans, Op::ConjTrans), given));
  });
}

TYPED_TEST(Properties, ReducesToBidiagonalForm) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const int m = draw.order(), n = draw.order(), k = std::min(m, n), is_wide = m < n ? 1 : 0;
    const int conditioning = draw.conditioning<T>(), scale = draw.scale<T>(conditioning);
    const auto given = draw.general<T>(m, n, conditioning);
    const Stored<Exec, T> a({scaled(given, scale)}, draw.placement()), tauq(Dense<T>(k, 1)),
        taup(Dense<T>(k, 1));
    const Stored<Exec, Real<T>> d(Dense<Real<T>>(k, 1)), e(Dense<Real<T>>(k - 1, 1));
    gebrd(exec, a.view(), d.vector(), e.vector(), tauq.vector(), taup.vector());
    const auto reduced = a.fetch(), b = scaled(band(reduced.leading(k, k), is_wide - 1, is_wide), -scale);
    auto q = reduced.leading(m, k), p = reduced.leading(k, n);
    lapack::orgbr(Vect::Q, n, q.raw(), tauq.fetch().entries.data());
    lapack::orgbr(Vect::P, m, p.raw(), taup.fetch().entries.data());
    EXPECT_TRUE(has_orthonormal_columns(q));
    EXPECT_TRUE(is_rebuilt(product(product(q, b), p), given));
  });
}

}  // namespace
}  // namespace gabbro::test
