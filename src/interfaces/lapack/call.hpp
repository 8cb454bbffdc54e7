// A call that is Gabbro's to take, on the device or the host. It is passed on after all if Gabbro cannot.
#pragma once

#include <optional>
#include <utility>

#include "stage.hpp"
#include "work.hpp"

namespace gabbro::drop_in {

using Rules = std::initializer_list<Rule>;

template <class T>
class Call {
 public:
  /// `forward` passes the call on.
  Call(Routine& routine, Index size, std::function<void()> forward)
      : routine_(routine), size_(size), forward_(std::move(forward)) {}

  /// Checks the rules, and then calls compute(stage) unless `is_empty`. Returns false if the call was passed
  /// on instead.
  template <class Compute>
  bool run(int& info, Rules rules, bool is_empty, const Compute& compute) const {
    return serve(info, rules, {0, true}, is_empty, staged(compute));
  }

  /// The same for a routine that has an `lwork`. It also returns false for a query or a wrong argument.
  template <class Compute, class Arrays = Work<T>>
  bool run(int& info, Rules rules, const Arrays& work, bool is_empty, const Compute& compute) const {
    if (work.is_query() && routine_.passes_on(0)) {
      forward_();
      if (info == 0) work.raise_answer();
    } else if (serve(info, rules, work.rule(), is_empty || work.is_query(), staged(compute)) && info >= 0) {
      work.answer();
      return !work.is_query();
    }
    return false;
  }

  /// For the routines of gabbro::offload, which move the arrays themselves: compute(a stage on the host, a
  /// list of instances) returns their Result.
  template <class Compute>
  void offload(int& info, Rules rules, bool is_empty, const Compute& compute) const {
    serve(info, rules, {0, true}, is_empty, [&](Place place) {
      const bool is_on_device = place == Place::Device;
      OnHost<T> stage(routine_);
      std::optional<DeviceBuffer> turn;
      if (is_on_device) turn.emplace();
      const offload::Result result =
          is_on_device ? compute(stage, std::vector<Device>(1)) : compute(stage, std::vector<Host>(1));
      stage.finish();
      info = result.info;
      if (!is_on_device || !result.finished_on_host) return place;
      routine_.warn("the device has failed, or has no memory left");
      return Place::Host;
    });
  }

 private:
  static constexpr bool has_gpu = !std::is_same_v<Device, Host>;

  bool pass_on() const {
    if (routine_.next() == nullptr)
      routine_.give_up("Gabbro cannot take the call, and the program has no other LAPACK");
    forward_();
    return false;
  }

  /// run_at(place) does the work, and returns where it ended.
  template <class RunAt>
  bool serve(int& info, Rules rules, Rule last, bool is_empty, const RunAt& run_at) const {
    const auto broken =
        std::find_if(rules.begin(), rules.end(), [](const Rule& rule) { return !rule.holds; });
    if (const Rule rule = broken != rules.end() ? *broken : last; !rule.holds) {
      if (routine_.passes_on(0)) return pass_on();  // It may be more lenient.
      info = -rule.position;
      routine_.refuse(rule.position);
      return true;
    }
    info = 0;
    if (is_empty) return true;
    const auto succeeds_at = [&](Place place) {
      const auto work = [&] { routine_.count(run_at(place)); };
      return attempt(routine_, std::cref(work));
    };
    const Place best = has_gpu && size_ >= routine_.threshold() ? Place::Device : Place::Host;
    if (succeeds_at(best)) return true;
    return (best == Place::Device && routine_.next() == nullptr && succeeds_at(Place::Host)) || pass_on();
  }

  template <class Compute>
  auto staged(const Compute& compute) const {
    return [this, &compute](Place place) {
      if (place == Place::Device) {
        run_on_device(compute);
      } else {
        OnHost<T> stage(routine_);
        compute(stage);
        stage.finish();
      }
      return place;
    };
  }

  /// The caller's arrays are whole until the results come back, so only a failure of that is final.
  template <class Compute>
  void run_on_device([[maybe_unused]] const Compute& compute) const {
    if constexpr (has_gpu) {
      OnDevice<T> stage(routine_);
      try {
        compute(stage);
        stage.exec.fence();
      } catch (const Overlap&) {
        stage.exec.fence();
        throw;
      } catch (const std::exception& error) {
        stage.exec.fence();
        throw Error(error.what());
      }
      try {
        stage.finish();
      } catch (const std::exception& error) {
        throw DeviceFailure(error.what());
      }
    }
  }

  Routine& routine_;
  Index size_;
  std::function<void()> forward_;
};

}  // namespace gabbro::drop_in
