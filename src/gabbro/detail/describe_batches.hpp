// From the arguments of a batched call to descriptors.
#pragma once

#include <gabbro/batch.hpp>
#include <gabbro/detail/entries/batched_steps.hpp>

namespace gabbro::detail {

/// Stands for `infos` where a call leaves it out.
struct NoInfos {};
template <>
struct ViewTraits<NoInfos, false> : FormTraits<int> {
  static constexpr int rank = 1;
};

template <class View>
Infos describe_infos([[maybe_unused]] const View& infos) {
  if constexpr (std::is_same_v<View, NoInfos>) {
    return std::nullopt;
  } else {
    return describe(infos);
  }
}

template <class Form>
auto describe_inputs(const Form& form) {
  return describe_batch(form).as_input();
}

/// Calls call(context, pivots or taus with a row for each matrix). They are only read if Entry is const.
template <class Entry, class Exec, class ABatch, class Steps, class Call>
void with_steps(const char* routine, [[maybe_unused]] const char* name, const Exec& exec,
                [[maybe_unused]] const ABatch& As, const Steps& steps, [[maybe_unused]] const Infos& infos,
                const Call& call) {
  const auto context = context_for(routine, exec);
  const auto as_entries = [](const auto& given) {
    if constexpr (std::is_const_v<Entry>) {
      return given.as_input();
    } else {
      return given;
    }
  };
  if constexpr (ViewTraits<Steps>::rank == 2 && Kokkos::is_view<Steps>::value) {
    call(context, as_entries(describe(steps)));
  } else {
    with_steps_in_rows<Exec, ScalarOf<ABatch>, Entry>(routine, name, context, describe_inputs(As),
                                                      as_entries(describe_batch(steps)), infos,
                                                      [&](Matrix<Entry> rows) { call(context, rows); });
  }
}

}  // namespace gabbro::detail

#define GABBRO_REQUIRE_INFOS(routine) GABBRO_REQUIRE_OUTPUT(routine, "infos", Exec, InfoView, int, 1, 1, "1")
