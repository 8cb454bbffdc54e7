// A text file, plain or gzipped, a line at a time.
#pragma once

#include <gabbro/detail/require.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace gabbro::detail::market {

class Lines {
 public:
  explicit Lines(const std::string& path);

  /// Without its ending. It lasts until the next call.
  std::optional<std::string_view> next();

  Index number() const { return number_; }
  /// The most text that there can be. That of a pipe is infinite.
  double max_bytes() const { return max_bytes_; }

  template <class... Words>
  [[noreturn]] void fail_at(Index line, const Words&... words) const {
    throw Error(sentence(path_, ":", line, ": ", words...));
  }
  template <class... Words>
  [[noreturn]] void fail(const Words&... words) const {
    fail_at(number_, words...);
  }

 private:
  /// Keeps what is unread, and returns whether any more has come.
  bool refill();
  std::size_t read(char* to, std::size_t bytes);
  /// The same, from UTF-16 to UTF-8.
  std::size_t decode(char* to, std::size_t bytes);

  std::string path_;
  std::shared_ptr<gzFile_s> file_;
  std::shared_ptr<void> decoder_;
  std::string encoded_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0, end_ = 0;
  Index number_ = 0;
  double max_bytes_;
  bool follows_return_ = false;
};

}  // namespace gabbro::detail::market
