// A file that appears whole or not at all.
#pragma once

#include <string>
#include <string_view>

struct gzFile_s;

namespace gabbro::detail::market {

/// It is written beside its place, and takes that at commit. A device, a pipe, and a file that the process
/// has open as its output, are written directly. A path that ends in .gz is compressed. Each failure throws
/// gabbro::Error.
class Output {
 public:
  explicit Output(const std::string& path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  /// Whether this path would be written beside its place.
  static bool has_draft(const std::string& path);

  void write(std::string_view text);
  void commit();

 private:
  void discard();
  [[noreturn]] void fail();

  std::string path_, target_, draft_;
  int descriptor_ = -1;
  gzFile_s* file_ = nullptr;
};

}  // namespace gabbro::detail::market
