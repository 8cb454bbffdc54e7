#include "report.hpp"

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace gabbro::tester {
namespace {

const char* status(const Row& row, const Options& options) {
  return row.has_failed(options.tolerance) ? "failed" : row.residual ? "ok" : "unchecked";
}

double gflops(const Row& row) { return row.flops / row.time / 1e9; }

void print_json(const Row& row, const Options& options) {
  nlohmann::ordered_json object{
      {"routine", row.routine}, {"precision", std::string(1, row.precision)}, {"backend", row.backend}};
  if (!options.label.empty()) object["label"] = options.label;
  for (const auto& [name, value] : row.settings) object[name] = value;
  for (const auto& [name, value] : row.extents) object[name] = value;
  object["time_ms"] = row.time * 1e3;
  object["gflops"] = gflops(row);
  for (const auto& [name, time] : row.peers)
    object[name + "_ms"] = time * 1e3, object[name + "_ratio"] = time / row.time;
  for (const auto& [name, time] : row.stages) object["stages_ms"][name] = time * 1e3;
  if (!row.vendor_routine.empty()) object["vendor_routine"] = row.vendor_routine;
  for (const auto& [name, value] : row.figures) object[name] = value;
  if (row.received_bytes) object["received_bytes"] = *row.received_bytes;
  if (row.received_messages) object["received_messages"] = *row.received_messages;
  if (row.most_received_bytes) object["most_received_bytes"] = *row.most_received_bytes;
  object["residual"] = row.residual ? nlohmann::ordered_json(*row.residual) : nullptr;
  object["info"] = row.info;
  object["status"] = status(row, options);
  std::puts(object.dump().c_str());
}

void print_heading(const Row& row) {
  std::printf("%% %s, precision %c, on %s", row.routine.c_str(), row.precision, row.backend.c_str());
  for (const auto& [name, value] : row.settings) std::printf(", %s %s", name.c_str(), value.c_str());
  std::printf("\n%%");
  int width = 7;
  for (const auto& extent : row.extents) std::printf("%*s ", std::exchange(width, 8), extent.first.c_str());
  std::printf("%11s %10s", "gabbro ms", "Gflop/s");
  for (const auto& peer : row.peers) std::printf(" %8s ms %6s", peer.first.c_str(), "ratio");
  for (const auto& stage : row.stages) std::printf(" %13s", stage.first.c_str());
  if (row.received_bytes) std::printf(" %10s", "MiB in");
  std::printf(" %10s  status\n", "residual");
}

void print_line(const Row& row, const Options& options) {
  for (const auto& extent : row.extents) std::printf("%8lld ", static_cast<long long>(extent.second));
  std::printf("%11.4f %10.1f", row.time * 1e3, gflops(row));
  for (const auto& [name, time] : row.peers) {
    std::isnan(time) ? std::printf(" %11s %6s", "-", "-")
                     : std::printf(" %11.4f %6.2f", time * 1e3, time / row.time);
  }
  for (const auto& stage : row.stages) std::printf(" %13.4f", stage.second * 1e3);
  if (row.received_bytes) std::printf(" %10.1f", static_cast<double>(*row.received_bytes) / (1 << 20));
  row.residual ? std::printf(" %10.2e", *row.residual) : std::printf(" %10s", "-");
  std::printf("  %s", status(row, options));
  if (!row.vendor_routine.empty()) std::printf("  vendor=%s", row.vendor_routine.c_str());
  for (const auto& [name, value] : row.figures) std::printf("  %s=%g", name.c_str(), value);
  row.info != 0 ? std::printf(" (info %d)\n", row.info) : std::printf("\n");
}

}  // namespace

void print_row(const Row& row, const Options& options, bool is_first) {
  if (options.json) {
    print_json(row, options);
  } else {
    if (is_first) print_heading(row);
    print_line(row, options);
  }
  flush_report();
}

void flush_report() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw UsageError("the report cannot be written to the standard output");
}

}  // namespace gabbro::tester
