#include "kokkos_variables.hpp"

#include <strings.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <gabbro/types.hpp>
#include <sstream>
#include <string>

namespace gabbro::drop_in {
namespace {

/// Like Kokkos, this reads a number from the start of the text.
bool is_between(const char* text, long min, long max) {
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  return end != text && value >= min && value <= max;
}

bool is_boolean(const char* text) {
  const auto words = {"1", "0", "true", "false", "yes", "no"};
  return std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return strcasecmp(text, word) == 0; });
}

/// The length of a list of GPUs, or 0 if one of them does not exist.
int count_listed(const char* text, int gpus) {
  std::istringstream list(text);
  int count = 0;
  for (std::string id; std::getline(list, id, ','); ++count) {
    if (!is_between(id.c_str(), 0, gpus - 1)) return 0;
  }
  return count;
}

template <class Predicate>
void require(const char* variable, const Predicate& is_valid) {
  const char* text = std::getenv(variable);
  if (text != nullptr && !is_valid(text))
    throw Error(std::string("Kokkos cannot start with ") + variable + "='" + text + "'");
}

}  // namespace

bool is_gpu_chosen() {
  return std::getenv("KOKKOS_DEVICE_ID") != nullptr || std::getenv("KOKKOS_MAP_DEVICE_ID_BY") != nullptr;
}

int check_kokkos_variables(int gpus) {
  int visible = gpus > 0 ? gpus : INT_MAX;
  if (gpus > 0)
    require("KOKKOS_VISIBLE_DEVICES",
            [&](const char* text) { return (visible = count_listed(text, gpus)) > 0; });
  require("KOKKOS_DEVICE_ID", [&](const char* text) { return is_between(text, 0, visible - 1); });
  require("KOKKOS_NUM_THREADS", [](const char* text) { return is_between(text, 1, INT_MAX); });
  require("KOKKOS_MAP_DEVICE_ID_BY",
          [](std::string_view text) { return text == "mpi_rank" || text == "random"; });
  for (const char* variable :
       {"KOKKOS_DISABLE_WARNINGS", "KOKKOS_PRINT_CONFIGURATION", "KOKKOS_TUNE_INTERNALS"})
    require(variable, is_boolean);
  if (const char* tools = std::getenv("KOKKOS_TOOLS_LIBS"))
    require("KOKKOS_PROFILE_LIBRARY", [&](std::string_view text) { return text == tools; });
  return visible;
}

}  // namespace gabbro::drop_in
