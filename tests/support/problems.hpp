// Calls of the spectral and band routines as plain data, so that one set of checks serves the single, the
// batched and the in-kernel forms.
#pragma once

#include <functional>

#include "batches.hpp"
#include "spectra.hpp"

namespace gabbro::test {

struct Request {
  // clang-format off
  enum Routine {
    Heevd, Hegvd, Gesvd, GesvdValues, Gelsd, Gels, Geqrf, Polar,
    Gtsv, GtsvNopiv, GtsvPeriodic, Gttrf, Gttrs, Ptsv, Pttrf, Pttrs,
    Gbsv, Gbtrf, Gbtrs, GbsvNopiv, GbtrfNopiv, GbtrsNopiv, Pbsv, Pbtrf, Pbtrs
  } routine;
  // clang-format on
  Op op = Op::NoTrans;
  int kl = 0, ku = 0;
  Uplo uplo = Uplo::Lower;
  Job job = Job::Vectors;
  int itype = 1;
  double rcond = -1;

  static Request on(Uplo uplo, Routine routine, Job job = Job::Vectors, int itype = 1) {
    return {routine, Op::NoTrans, 0, 0, uplo, job, itype};
  }
};

/// The operands of one matrix, before or after a call. Those that the routine does not take are empty.
template <class T>
struct Problem {
  Dense<T> a{0, 0}, b{0, 0};
  Dense<T> u{0, 0}, vh{0, 0};                       ///< or the factors of polar; u is also a workspace
  Dense<T> dl{0, 1}, d{0, 1}, du{0, 1}, du2{0, 1};  ///< dl is also the e of ptsv, and d the tau of geqrf
  Dense<Real<T>> values{0, 1};                      ///< or the d of ptsv
  std::vector<int> pivots;
  int info = 0, rank = 0;
};
template <class T>
using Problems = std::vector<Problem<T>>;

enum class Level { Single, Batched, InKernel };

template <class T>
struct Solver {
  Level level;
  std::function<Problems<T>(const Request&, const Problems<T>&)> run;
};

template <class T>
Dense<T> unwritten(int m, int n = 1) {
  return Dense<T>(std::max(m, 0), n, poison<T>());
}

template <class T>
bool is_finite(const Dense<T>& a) {
  return std::all_of(a.entries.begin(), a.entries.end(),
                     [](const T& x) { return std::isfinite(magnitude(x)); });
}
template <class T>
bool is_all_nan(const Dense<T>& a) {
  return std::all_of(a.entries.begin(), a.entries.end(),
                     [](const T& x) { return std::isnan(widen(x).real()); });
}

/// Whether all operands have the same bits.
template <class T>
testing::AssertionResult is_same_problem(const Problem<T>& x, const Problem<T>& y) {
  using P = Problem<T>;
  int number = 0;
  for (const auto operand : {&P::a, &P::b, &P::u, &P::vh, &P::dl, &P::d, &P::du, &P::du2}) {
    if (auto result = equal(x.*operand, y.*operand); !result) return result << " in operand " << number;
    ++number;
  }
  if (x.pivots != y.pivots) return testing::AssertionFailure() << "the pivots differ";
  return equal(x.values, y.values) << " in the values";
}

/// The pivots of a batch, with one to spare for each matrix: by rows, interleaved or as pointers.
template <class Exec>
class HeldPivots {
 public:
  using Rows = std::vector<std::vector<int>>;
  static constexpr int unset = -77;

  HeldPivots(Rows rows, int form) : rows_(std::move(rows)), form_(form % 3) {
    for (const auto& row : rows_) length_ = std::max(length_, static_cast<Index>(row.size()) + 1);
    std::vector<int> host(count() * length_, unset);
    for_each_pivot(rows_, [&](int pivot, Index offset) { host[offset] = pivot; });
    buffer_ = to_device<Exec>(host);
    std::vector<std::uintptr_t> addresses(count());
    for (Index b = 0; b < count(); ++b)
      addresses[b] = reinterpret_cast<std::uintptr_t>(buffer_.data() + offset_of(b, 0));
    if (form_ == 2) array_ = to_device<Exec>(addresses);
  }

  auto views() const {
    return Kokkos::View<int**, Kokkos::LayoutStride, typename Exec::memory_space>(
        buffer_.data(),
        Kokkos::LayoutStride(count(), form_ == 1 ? 1 : length_, length_, form_ == 1 ? count() : 1));
  }
  batched::RawBatch<int> form() const {
    if (form_ != 2) return {detail::describe_batch(views())};
    return batched::pointers(reinterpret_cast<int**>(array_.data()), length_, 1, length_, count());
  }

  Rows fetch() const {
    std::vector<int> host(buffer_.size());
    Kokkos::fence();
    Kokkos::deep_copy(Kokkos::View<int*, Kokkos::HostSpace>(host.data(), host.size()), buffer_);
    auto rows = rows_;
    for_each_pivot(rows, [&](int& pivot, Index offset) { pivot = std::exchange(host[offset], unset); });
    EXPECT_TRUE(host == std::vector<int>(host.size(), unset)) << "a spare pivot was written";
    return rows;
  }

 private:
  Index count() const { return static_cast<Index>(rows_.size()); }
  /// Pointers run backwards, so that no stride could stand in for them.
  Index offset_of(Index b, Index k) const {
    return form_ == 1 ? b + k * count() : (form_ == 2 ? count() - 1 - b : b) * length_ + k;
  }
  template <class F>
  void for_each_pivot(Rows& rows, const F& f) const {
    for (Index b = 0; b < count(); ++b) {
      for (Index k = 0; k < static_cast<Index>(rows[b].size()); ++k) f(rows[b][k], offset_of(b, k));
    }
  }

  Rows rows_;
  int form_;
  Index length_ = 1;
  Kokkos::View<int*, typename Exec::memory_space> buffer_;
  Kokkos::View<std::uintptr_t*, typename Exec::memory_space> array_;
};

inline std::vector<int> unset_pivots(int count) {
  std::vector<int> pivots(count, HeldPivots<Host>::unset);
  return pivots;
}

/// Problems in an execution space's memory. Each operand is Held, in any form, or Stored, as a View.
template <class Exec, class T, bool IsHeld>
class Placed {
  template <class S>
  using Operand = std::conditional_t<IsHeld, Held<Exec, S>, Stored<Exec, S>>;
  using P = Problem<T>;

 public:
  Placed(const Plan& plan, const Problems<T>& problems)
      : a(place(plan, problems, &P::a, 0)),
        b(place(plan, problems, &P::b, 1)),
        u(place(plan, problems, &P::u, 2)),
        vh(place(plan, problems, &P::vh, 3)),
        dl(place(plan, problems, &P::dl, 2)),
        d(place(plan, problems, &P::d, 0)),
        du(place(plan, problems, &P::du, 3)),
        du2(place(plan, problems, &P::du2, 4)),
        values(place(plan, problems, &P::values, 5)),
        pivots(gather(problems, &P::pivots), plan.turn % (IsHeld ? 3 : 2)),
        infos(problems.size()),
        ranks(problems.size()) {}

  Problems<T> fetch() const {
    Problems<T> problems(infos.all().size());
    const auto scatter = [&](auto all, auto member) {
      for (std::size_t e = 0; e < problems.size(); ++e) problems[e].*member = std::move(all[e]);
    };
    scatter(all_of(a), &P::a), scatter(all_of(b), &P::b), scatter(all_of(u), &P::u);
    scatter(all_of(vh), &P::vh), scatter(all_of(dl), &P::dl), scatter(all_of(d), &P::d);
    scatter(all_of(du), &P::du), scatter(all_of(du2), &P::du2), scatter(all_of(values), &P::values);
    scatter(pivots.fetch(), &P::pivots), scatter(infos.fetch(), &P::info), scatter(ranks.fetch(), &P::rank);
    return problems;
  }

  Operand<T> a, b, u, vh, dl, d, du, du2;
  Operand<Real<T>> values;
  HeldPivots<Exec> pivots;
  Infos<Exec> infos, ranks;

 private:
  template <class Member>
  static std::vector<Member> gather(const Problems<T>& problems, Member P::*member) {
    std::vector<Member> all;
    all.reserve(problems.size());
    for (const auto& problem : problems) all.push_back(problem.*member);
    return all;
  }
  template <class S>
  static Operand<S> place(const Plan& plan, const Problems<T>& problems, Dense<S> P::*member, int operand) {
    if constexpr (IsHeld) {
      return {plan, gather(problems, member), operand};
    } else {
      return {gather(problems, member), batch_storages[(plan.turn + plan.turn / 5 * operand) % 5]};
    }
  }
  template <class S>
  static Matrices<S> all_of(const Held<Exec, S>& held) {
    return held.fetch();
  }
  template <class S>
  static Matrices<S> all_of(const Stored<Exec, S>& stored) {
    return stored.fetch_all();
  }
};

/// Calls f(given, result, position) for each problem of a batch, up to the first failure.
template <class T, class F>
void for_each_result(const Solver<T>& solver, const Request& request, const Problems<T>& given, const F& f) {
  const auto results = solver.run(request, given);
  for (std::size_t e = 0; e < given.size() && !testing::Test::HasFailure(); ++e) {
    SCOPED_TRACE(testing::Message() << "routine " << request.routine << ", op " << lapack::letter(request.op)
                                    << ", uplo " << lapack::letter(request.uplo) << ", matrix " << e
                                    << ": A is " << given[e].a.rows << " x " << given[e].a.cols << ", B "
                                    << given[e].b.rows << " x " << given[e].b.cols);
    f(given[e], results[e], static_cast<int>(e));
  }
}

}  // namespace gabbro::test
