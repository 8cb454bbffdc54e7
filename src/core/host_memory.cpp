#include <algorithm>
#include <cmath>
#include <core/host_memory.hpp>
#include <filesystem>
#include <fstream>

namespace gabbro::detail {
namespace {

/// The number after `key` in a file, or its first word if the key is empty.
double read_number(const std::filesystem::path& path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double value = 0;
  return file >> value ? value : otherwise;
}

/// What this process' control groups leave it. That is how Slurm and containers limit a job.
double free_in_control_groups() {
  double free = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_v1 = line.find(":memory:") != std::string::npos;
    if (!is_v1 && line.rfind("0::", 0) != 0) continue;
    const std::filesystem::path root = is_v1 ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      const double limit =
          read_number(root / group / (is_v1 ? "memory.limit_in_bytes" : "memory.max"), "", HUGE_VAL);
      // The file cache counts against the limit too, but gives way.
      free =
          std::min(free, limit - read_number(root / group / "memory.stat", is_v1 ? "total_rss" : "anon", 0));
      if (group.empty()) break;
    }
  }
  return free;
}

}  // namespace

double free_host_bytes() {
  return std::min(1024 * read_number("/proc/meminfo", "MemAvailable:", HUGE_VAL), free_in_control_groups());
}

}  // namespace gabbro::detail
