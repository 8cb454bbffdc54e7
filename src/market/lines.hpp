// A text file, plain or gzipped, a line at a time.
#pragma once

#include <core/require.hpp>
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
  double most_bytes() const { return most_bytes_; }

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
  std::size_t narrow(char* text, std::size_t bytes) const;

  enum class Encoding { Bytes, LittleEndian, BigEndian };

  std::string path_;
  std::shared_ptr<gzFile_s> file_;
  Encoding encoding_ = Encoding::Bytes;
  std::vector<char> buffer_;
  std::size_t begin_ = 0, end_ = 0;
  Index number_ = 0;
  double most_bytes_;
  bool follows_return_ = false;
};

}  // namespace gabbro::detail::market
