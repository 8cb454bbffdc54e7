// One call of a Fortran symbol, which goes to the program's own LAPACK, to the device, or to Gabbro's host
// kernels.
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
  template <class... Arguments>
  Call(Routine& routine, const Arguments&... arguments)
      : routine_(routine), forward_([](void* next, const void* const* addresses) {
          forward(next, addresses, std::index_sequence_for<Arguments...>(),
                  std::make_index_sequence<(std::size_t{std::is_same_v<Arguments, char>} + ...)>());
        }) {
    const void** slot = addresses_;
    ((*slot++ = address_of(arguments)), ...);
  }

  /// Checks the rules, and then calls compute(stage) unless `is_empty`. Returns false if the call was passed
  /// on instead.
  template <class Compute>
  bool run(int& info, Rules rules, bool is_empty, Index size, const Compute& compute) const {
    return serve(info, rules, {0, true}, is_empty, size, staged(compute));
  }

  /// The same for a routine that has an `lwork`.
  template <class Compute>
  void run(int& info, Rules rules, const Work<T>& work, bool is_empty, Index size,
           const Compute& compute) const {
    const bool is_query = work.is_query();
    const bool is_served =
        serve(info, rules, work.rule(), is_empty || is_query, is_query ? 0 : size, staged(compute));
    if (info >= 0 && is_served) work.answer();
    if (info == 0 && !is_served && is_query) work.raise_answer();
  }

  /// For the routines of gabbro::offload, which move the arrays themselves: compute(a stage on the host, a
  /// list of instances) returns their Result.
  template <class Compute>
  void offload(int& info, Rules rules, bool is_empty, Index size, const Compute& compute) const {
    serve(info, rules, {0, true}, is_empty, size, [&](Place place) {
      const bool is_on_device = place == Place::Device;
      OnHost<T> stage(routine_);
      std::optional<DeviceRoom> turn;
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

  template <class U>
  static const void* address_of(const U& argument) {
    if constexpr (std::is_pointer_v<U>) {
      return argument;
    } else {
      return &argument;
    }
  }

  template <std::size_t, class U>
  using Each = U;

  /// Fortran passes the length of each option after the last argument. A caller in C may have left them out.
  template <std::size_t... Argument, std::size_t... Option>
  static void forward(void* next, const void* const* addresses,
                      std::index_sequence<Argument...> /*arguments*/,
                      std::index_sequence<Option...> /*options*/) {
    using Symbol = void(Each<Argument, const void*>..., Each<Option, std::size_t>...);
    reinterpret_cast<Symbol*>(next)(addresses[Argument]..., (Option * 0 + 1)...);
  }

  /// No lock is held here, since that LAPACK's inner calls come back to the drop-in.
  bool pass_on() const {
    if (routine_.next() == nullptr)
      routine_.give_up("Gabbro cannot take the call, and the program has no other LAPACK");
    routine_.count(Place::ProgramsLapack);
    forward_(routine_.next(), addresses_);
    return false;
  }

  /// run_at(place) does the work, and returns where it ended.
  template <class RunAt>
  bool serve(int& info, Rules rules, Rule last, bool is_empty, Index size, const RunAt& run_at) const {
    if (routine_.passes_on(std::max<Index>(size, 0))) return pass_on();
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
    const Place best = has_gpu && size >= routine_.threshold() ? Place::Device : Place::Host;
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
  void (*forward_)(void* next, const void* const* addresses);
  const void* addresses_[14];
};

}  // namespace gabbro::drop_in
