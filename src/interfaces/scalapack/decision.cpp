#include "decision.hpp"

#include <interfaces/drop_in/environment.hpp>
#include <interfaces/drop_in/lookup.hpp>
#include <interfaces/drop_in/process.hpp>

namespace gabbro::drop_in {
namespace {

thread_local int calls_passed_on = 0;

struct ContextState {
  bool has_equal_thresholds;
  bool has_started = false;
  std::optional<Workers> workers{};
};

/// A program may have loaded its ScaLAPACK after the drop-in.
const mpi::Blacs& programs_blacs() {
  static const mpi::Blacs blacs = [] {
    mpi::Blacs found = mpi::Blacs::linked();
    const auto look_for = [](auto& function, const char* name) {
      if (function == nullptr)
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(find_in_program(name));
    };
    look_for(found.gridinfo, "Cblacs_gridinfo"), look_for(found.get, "Cblacs_get"),
        look_for(found.communicator_of, "Cblacs2sys_handle");
    return found;
  }();
  return blacs;
}

mpi::BlacsContext* context_of(Routine& routine, const Operand& first) {
  try {
    return programs_blacs().find(first.context);
  } catch (const Error& error) {
    return routine.warn(error.what()), nullptr;
  }
}

ContextState& state_of(mpi::BlacsContext& context) {
  if (!context.of_drop_in.has_value())
    context.of_drop_in = ContextState{
        mpi::find_difference(context.communicator, {{"", given_threshold().value_or(-1)}}) == nullptr};
  return *std::any_cast<ContextState>(&context.of_drop_in);
}

detail::SharedValues shared_values(const Routine& routine, const Request& request, bool is_wanted) {
  detail::SharedValues values;
  const auto add = [&](Index value) { values.emplace_back("", value); };
  add(is_wanted ? 1 : 0), add(static_cast<Index>(std::hash<std::string_view>()(routine.name())));
  for (const double option : request.options) add(static_cast<Index>(std::hash<double>()(option)));
  for (const Operand& x : request.operands) {
    for (const GivenAxis& axis : std::array{x.rows, x.cols}) {
      for (const int value : {axis.count, axis.start, axis.extent, axis.first_block, axis.block, axis.source})
        add(value);
    }
  }
  return values;
}

}  // namespace

PassingOn::PassingOn() { ++calls_passed_on; }
PassingOn::~PassingOn() { --calls_passed_on; }

std::optional<Taken> decide(Routine& routine, const Request& request,
                            const std::function<bool(const mpi::BlacsPlace&)>& is_sound) {
  const bool is_small = routine.passes_on(request.size);
  const Operand& first = request.operands.front();
  mpi::BlacsContext* const context = calls_passed_on > 0 ? nullptr : context_of(routine, first);
  if (context == nullptr) return {};
  ContextState& state = state_of(*context);
  const bool is_never_taken = routine.passes_on(std::numeric_limits<int>::max());
  if (state.has_equal_thresholds && (is_never_taken || (is_small && request.family == Family::Pblas)))
    return {};

  const auto is_valid = [&](const Operand& x) {
    return x.context == first.context && (x.type == 1 || request.family == Family::Pblas) &&
           x.is_valid(context->place);
  };
  const bool is_wanted = !is_small &&
                         std::all_of(request.operands.begin(), request.operands.end(), is_valid) &&
                         is_sound(context->place);
  if (mpi::find_difference(context->communicator, shared_values(routine, request, is_wanted)) != nullptr ||
      !is_wanted)
    return {};

  if (!std::exchange(state.has_started, true)) state.workers = Workers::among(context->grid());
  if (!state.workers || context->grid().ranks().min(start_kokkos() ? 1 : 0) == 0) return {};
  return Taken{context->place, context->grid(), *state.workers};
}

}  // namespace gabbro::drop_in
