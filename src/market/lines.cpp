#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <market/lines.hpp>
#include <utility>

namespace gabbro::detail::market {
namespace {

constexpr std::size_t chunk = 1 << 16, longest_line = 1 << 24;
constexpr double greatest_deflation = 1032;

}  // namespace

Lines::Lines(const std::string& path) : path_(path), most_bytes_(HUGE_VAL) {
  gzFile file = gzopen(path.c_str(), "rbe");
  if (file == nullptr) throw Error(sentence(path, ": it cannot be opened: ", std::strerror(errno)));
  file_.reset(file, gzclose);
  refill();
  std::error_code is_not_plain;
  const auto size = static_cast<double>(std::filesystem::file_size(path, is_not_plain));
  if (!is_not_plain) most_bytes_ = gzdirect(file) != 0 ? size : greatest_deflation * size;

  const std::string_view start(buffer_.data(), end_);
  if (constexpr std::string_view tar = "ustar";
      start.size() > 512 && start.substr(257, tar.size()) == tar && start.find('\0') < 257)
    fail_at(1, "this is a tar archive; unpack it with 'tar xf', and name the .mtx file inside");
  if (start.substr(0, 3) == "\xEF\xBB\xBF") begin_ = 3;
  if (start.substr(0, 2) == "\xFF\xFE" || start.substr(0, 2) == "\xFE\xFF") {
    encoding_ = start[0] == '\xFF' ? Encoding::LittleEndian : Encoding::BigEndian;
    begin_ = 1, end_ = narrow(buffer_.data(), end_);
  }
}

std::optional<std::string_view> Lines::next() {
  for (std::size_t seen = 0;;) {
    if (begin_ < end_ && std::exchange(follows_return_, false) && buffer_[begin_] == '\n') ++begin_;
    const char *const first = buffer_.data() + begin_, *const last = buffer_.data() + end_;
    const char* const stop =
        std::find_if(first + seen, last, [](char c) { return c <= '\r' && (c == '\n' || c == '\r'); });
    seen = stop - first;
    if (stop != last) {
      follows_return_ = *stop == '\r', begin_ += seen + 1, ++number_;
      return std::string_view(first, seen);
    }
    if (seen > longest_line) fail_at(number_ + 1, "the line is longer than ", longest_line, " bytes");
    if (refill()) continue;
    if (seen == 0) return std::nullopt;
    begin_ = end_, ++number_;
    return std::string_view(buffer_.data(), seen);
  }
}

bool Lines::refill() {
  if (begin_ > 0) std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
  end_ -= std::exchange(begin_, 0);
  buffer_.resize(std::max(buffer_.size(), end_ + chunk));
  const std::size_t added = narrow(buffer_.data() + end_, read(buffer_.data() + end_, chunk));
  end_ += added;
  return added > 0;
}

std::size_t Lines::read(char* to, std::size_t bytes) {
  const int count = gzread(file_.get(), to, static_cast<unsigned>(bytes));
  const int system_error = errno;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw Error(sentence(path_, ": it cannot be read: ", std::strerror(system_error)));
  if (status != Z_OK)
    fail_at(number_ + 1, "the gzip data is ", status == Z_BUF_ERROR ? "cut short" : "damaged",
            " at or after this line");
  return count;
}

/// UTF-16 to ASCII, in place. Only a comment may hold anything else.
std::size_t Lines::narrow(char* text, std::size_t bytes) const {
  if (encoding_ == Encoding::Bytes) return bytes;
  if (bytes % 2 != 0) fail_at(number_ + 1, "the UTF-16 text ends in the middle of a character");
  const int low = encoding_ == Encoding::LittleEndian ? 0 : 1;
  for (std::size_t k = 0; k < bytes / 2; ++k) text[k] = text[2 * k + 1 - low] == 0 ? text[2 * k + low] : '?';
  return bytes / 2;
}

}  // namespace gabbro::detail::market
