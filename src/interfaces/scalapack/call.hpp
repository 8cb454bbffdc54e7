// One call of a symbol, which Gabbro takes or passes on.
#pragma once

#include <interfaces/drop_in/process.hpp>

#include "stage.hpp"

namespace gabbro::drop_in {

template <class T>
class Call {
 public:
  using Rules = std::function<bool(const mpi::BlacsPlace&)>;

  /// `forward` passes the call on, and `rules` are those that ScaLAPACK has beyond valid operands. So a
  /// program meets the same errors whatever its size.
  Call(Routine& routine, std::function<void()> forward, Request request, const Rules& rules)
      : routine_(routine),
        forward_(std::move(forward)),
        request_(std::move(request)),
        taken_(decide(routine, request_,
                      [&](const mpi::BlacsPlace& place) { return rules(place) && !has_overlap(place); })) {}

  /// Null if it will be passed on.
  const Taken* taken() const { return taken_ ? &*taken_ : nullptr; }

  /// The caller's ipiv or tau, if the call is taken.
  template <class Value>
  std::optional<StagedVector<Value>> tied(int dimension, const Value* data) const {
    if (!taken_) return {};
    return StagedVector<Value>(*taken_, request_.operands.front(), dimension, data);
  }

  /// Sets info to compute(a RankSet, the matrices) and returns true, or passes the call on.
  template <class Compute>
  bool run(int& info, const Compute& compute) const {
    const auto work = [&] {
      const bool redistributes = Blocking::pays(request_, taken_->workers);
      info = redistributes && taken_->workers.grid.size() == 0 ? run_on<Host>(true, compute)
                                                               : run_on<Device>(redistributes, compute);
      routine_.count(Blocking::has_gpu ? Place::Device : Place::Host);
    };
    if (taken_ && attempt(routine_, std::cref(work))) return true;
    return pass_on(), false;
  }

  void pass_on() const {
    if (routine_.next() == nullptr)
      routine_.give_up("Gabbro cannot take the call, and the program has no ScaLAPACK in a shared library");
    const PassingOn inner_calls;
    forward_();
  }

 private:
  bool has_overlap(const mpi::BlacsPlace& place) const {
    for (const Operand& x : request_.operands) {
      for (const Operand& y : request_.operands) {
        if (&x != &y && x.intent != Intent::In &&
            detail::overlap({"", x.on<T>(place).parts[0]}, {"", y.on<T>(place).parts[0]}))
          return true;
      }
    }
    return false;
  }

  template <class Exec, class Compute>
  int run_on(bool redistributes, const Compute& compute) const {
    const std::string name(routine_.name());
    const Stage<Exec, T> stage(name.c_str(), request_, *taken_, redistributes);
    const int info = stage.compute(compute);
    return stage.finish(), info;
  }

  Routine& routine_;
  std::function<void()> forward_;
  Request request_;
  std::optional<Taken> taken_;
};

}  // namespace gabbro::drop_in
