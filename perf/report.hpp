// The tester's output: a table for people, or JSON for programs.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "options.hpp"

namespace gabbro::tester {

/// One size of one routine. Times are in seconds.
struct Row {
  std::string routine, backend;
  char precision = 'd';
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::pair<std::string, Index>> extents;
  double flops = 0;
  double time = 0;
  std::vector<std::pair<std::string, double>> peers;  ///< NaN where a peer has no such routine.
  std::vector<std::pair<std::string, double>> stages;
  std::vector<std::pair<std::string, double>> figures;  ///< what else the trial found, such as a rank
  std::string vendor_routine;                           ///< where the vendor has several
  std::optional<Index> received_messages,
      most_received_bytes;              ///< by all ranks, and by the one that gets the most
  std::optional<Index> received_bytes;  ///< by all devices or ranks together
  std::optional<double> residual;
  int info = 0;

  bool has_failed(double tolerance) const { return info != 0 || (residual && !(*residual <= tolerance)); }
};

void print_row(const Row& row, const Options& options, bool is_first);

/// Throws UsageError if anything that has been printed is lost, as on a full disk.
void flush_report();

}  // namespace gabbro::tester
