// Batches in each form that the routines take, and the sizes that reach each of their kernels.
#pragma once

#include <sstream>

#include "suites.hpp"

namespace gabbro::test {

template <class T>
using Matrices = std::vector<Dense<T>>;

template <class Exec, class T>
Kokkos::View<T*, typename Exec::memory_space> to_device(const std::vector<T>& values) {
  Kokkos::View<T*, typename Exec::memory_space> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// The order of each matrix of a test's batches, and their form.
struct Plan {
  std::vector<int> orders;
  int turn;  ///< from which a test picks its options, and each operand its layout
  bool varies = false;
  bool interleaves = false;  ///< every operand, whatever the turn

  int count() const { return static_cast<int>(orders.size()); }
  int largest() const { return *std::max_element(orders.begin(), orders.end()); }
  /// From one column to more than a pass through scratch takes.
  int right_hand_sides() const { return std::array{1, 2, 3, 5, 9, 35, 70}[turn % 7]; }

  /// f(order, a seed) for each matrix.
  template <class F>
  auto make(const F& f) const {
    std::vector<decltype(f(0, 0))> batch;
    batch.reserve(orders.size());
    for (int b = 0; b < count(); ++b) batch.push_back(f(orders[b], turn * 1000 + b));
    return batch;
  }
};

/// Calls f(plan) for orders around each size class and tile, `turns` times each, then for orders that vary,
/// and then for interleaved batches that fill a team and a part of the next.
template <class F>
void for_each_plan(int turns, const F& f) {
  int turn = 0;
  const auto run = [&](const std::vector<int>& sizes, bool varies, int repeats, bool interleaves = false) {
    for (int repeat = 0; repeat < repeats && !testing::Test::HasFailure(); ++repeat) {
      const Plan plan{sizes, turn++, varies, interleaves};
      SCOPED_TRACE(testing::Message() << "turn " << plan.turn << ": " << plan.count()
                                      << (varies ? " of up to " : " of ") << plan.largest());
      f(plan);
    }
  };
  for (const int n :
       {0, 1, 2, 3, 4, 5, 8, 9, 12, 13, 16, 17, 24, 25, 31, 32, 33, 48, 49, 64, 65, 97, 130, 200})
    run(std::vector<int>(n < 5 ? 301 : n < 17 ? 37 : n < 66 ? 5 : 2, n), false, n < 66 ? turns : 3);
  for (const int bound : {4, 7, 16, 32, 45, 70}) {
    std::vector<int> sizes(bound < 17 ? 41 : 9);
    for (std::size_t b = 0; b < sizes.size(); ++b)
      sizes[b] = (bound + static_cast<int>(b * b * 3)) % (bound + 1);
    run(sizes, true, turns);
  }
  run({0, 1, 7, 400}, true, 1);
  for (const int n : {13, 31, 33, 49, 70, 161})
    run(std::vector<int>(n < 49 ? 19 : n < 161 ? 9 : 2, n), false, n < 161 ? turns : 3, true);
}

/// Matrices in an execution space's memory, with poison around them, in a layout or as pointers.
template <class Exec, class T>
class Held {
 public:
  /// Each `operand` of a call goes through the forms at a pace of its own.
  Held(const Plan& plan, const Matrices<T>& matrices, int operand = 0)
      : Held(matrices, plan.interleaves ? 4 : (plan.turn + plan.turn / 6 * operand) % 6, plan.varies) {}

  /// Forms 0 to 4 are the batch_storages, and 5 is pointers.
  Held(const Matrices<T>& matrices, int form, bool varies)
      : stored_(padded(matrices), form == 5 ? Storage::OddColumns : batch_storages[form]),
        batch_(stored_.shape()) {
    std::vector<std::uintptr_t> addresses;
    for (const auto& a : matrices) {
      addresses.push_back(
          reinterpret_cast<std::uintptr_t>(batch_.uniform(static_cast<Index>(rows_.size())).data));
      rows_.push_back(a.rows), cols_.push_back(a.cols);
    }
    if (form == 5) {
      array_ = to_device<Exec>(addresses);
      batch_ = batched::pointers(reinterpret_cast<T**>(array_.data()), batch_.first.rows, batch_.first.cols,
                                 batch_.first.col_stride, batch_.count)
                   .batch;
    }
    if (varies) {
      ms_ = to_device<Exec>(rows_), ns_ = to_device<Exec>(cols_);
      batch_ = batched::variable(batched::RawBatch<T>{batch_}, ms_, ns_).batch;
    }
  }

  /// One type for all forms, so that a test is compiled once.
  batched::VariableBatch<T> form() const { return {batch_}; }

  Matrices<T> fetch() const {
    auto matrices = stored_.fetch_all();
    for (std::size_t b = 0; b < matrices.size(); ++b) {
      const auto own = matrices[b].leading(rows_[b], cols_[b]);
      EXPECT_TRUE(equal(matrices[b], padded(own, matrices[b].rows, matrices[b].cols)))
          << "beyond matrix " << b;
      matrices[b] = own;
    }
    return matrices;
  }

 private:
  static Dense<T> padded(const Dense<T>& a, int m, int n) {
    return Dense<T>(m, n).map(
        [&](int i, int j, T /*zero*/) { return i < a.rows && j < a.cols ? a(i, j) : poison<T>(); });
  }
  static Matrices<T> padded(Matrices<T> matrices) {
    int m = 0, n = 0;
    for (const auto& a : matrices) m = std::max(m, a.rows), n = std::max(n, a.cols);
    for (auto& a : matrices) a = padded(a, m, n);
    return matrices;
  }

  Stored<Exec, T> stored_;
  detail::Batch<T> batch_;
  std::vector<int> rows_, cols_;
  Kokkos::View<int*, typename Exec::memory_space> ms_, ns_;
  Kokkos::View<std::uintptr_t*, typename Exec::memory_space> array_;
};

/// Pivots that start out wrong, with one column to spare.
template <class Exec>
class Pivots {
 public:
  using Rows = std::vector<std::vector<int>>;

  Pivots(int count, int steps) : view_("pivots", count, steps + 1) { Kokkos::deep_copy(view_, unset); }
  Pivots(const Rows& rows, int steps) : Pivots(static_cast<int>(rows.size()), steps) {
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view_);
    for (std::size_t b = 0; b < rows.size(); ++b) {
      for (std::size_t k = 0; k < rows[b].size(); ++k) mirror(b, k) = rows[b][k];
    }
    Kokkos::deep_copy(view_, mirror);
  }

  const auto& all() const { return view_; }

  /// Those that have been written.
  Rows fetch() const {
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view_);
    Rows rows(view_.extent(0));
    for (std::size_t b = 0; b < rows.size(); ++b) {
      for (std::size_t k = 0; k < view_.extent(1); ++k) {
        if (mirror(b, k) != unset) rows[b].push_back(mirror(b, k));
      }
    }
    return rows;
  }

 private:
  static constexpr int unset = -77;
  Kokkos::View<int**, typename Exec::memory_space> view_;
};

/// Whether op(A) X = B, to within 30 eps of the size of its terms.
template <class T>
testing::AssertionResult is_solution(const Dense<T>& a, const Dense<T>& x, const Dense<T>& b,
                                     Op op = Op::NoTrans) {
  return near(product(a, x, op), b, 30 * eps<T> * std::max(a.rows, 1) * a.largest() * x.largest());
}

/// Whether `factors` and `pivots` are a partially pivoted LU of A. In double precision the pivots must be
/// LAPACK's.
template <class T>
testing::AssertionResult is_pivoted_lu(const Dense<T>& a, const Dense<T>& factors,
                                       const std::vector<int>& pivots) {
  const int order = std::min(a.rows, a.cols);
  std::vector<int> expected(order);
  lapack::getrf(Dense<T>(a).raw(), expected.data());
  if (pivots.size() != expected.size() || (sizeof(Real<T>) == 8 && pivots != expected))
    return testing::AssertionFailure() << "the pivots are " << testing::PrintToString(pivots);
  auto swapped = a;
  for (int k = 0; k < order; ++k) {
    if (pivots[k] <= k || pivots[k] > a.rows)
      return testing::AssertionFailure() << "pivot " << k << " is " << pivots[k];
    for (int j = 0; j < a.cols; ++j) std::swap(swapped(k, j), swapped(pivots[k] - 1, j));
  }
  const auto l = factors.leading(a.rows, order).triangle(Uplo::Lower, T(0), Diag::Unit);
  if (l.largest() > (is_complex<T> ? 1.4143 : 1.0001))
    return testing::AssertionFailure() << "L has an entry of " << l.largest();
  return agrees(product(l, factors.leading(order, a.cols).triangle(Uplo::Upper, T(0))), swapped,
                order * order);
}

}  // namespace gabbro::test
