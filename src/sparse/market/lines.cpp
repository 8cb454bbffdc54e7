#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <sparse/market/lines.hpp>
#include <utility>

namespace gabbro::detail::market {
namespace {

constexpr std::size_t chunk = 1 << 16, longest_line = 1 << 24;
constexpr double greatest_deflation = 1032;

}  // namespace

Lines::Lines(const std::string& path) : path_(path), max_bytes_(HUGE_VAL) {
  gzFile file = gzopen(path.c_str(), "rbe");
  if (file == nullptr) throw Error(sentence(path, ": it cannot be opened: ", std::strerror(errno)));
  file_.reset(file, gzclose);
  // The first byte of either of UTF-16's byte-order marks, which iconv then reads.
  if (const int first = gzungetc(gzgetc(file), file); first == 0xFF || first == 0xFE) {
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) fail_at(1, "this system cannot decode UTF-16");
    decoder_.reset(decoder, iconv_close);
  }
  refill();
  std::error_code is_not_plain;
  const auto size = static_cast<double>(std::filesystem::file_size(path, is_not_plain));
  if (!is_not_plain) max_bytes_ = gzdirect(file) != 0 ? size : greatest_deflation * size;

  const std::string_view start(buffer_.data(), end_);
  if (constexpr std::string_view tar = "ustar";
      start.size() > 512 && start.substr(257, tar.size()) == tar && start.find('\0') < 257)
    fail_at(1, "this is a tar archive; unpack it with 'tar xf', and name the .mtx file inside");
  if (start.substr(0, 3) == "\xEF\xBB\xBF") begin_ = 3;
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
  const std::size_t added =
      decoder_ ? decode(buffer_.data() + end_, chunk) : read(buffer_.data() + end_, chunk);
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

std::size_t Lines::decode(char* to, std::size_t bytes) {
  const std::size_t kept = encoded_.size();  // the start of a character
  encoded_.resize(bytes / 2);
  const std::size_t added = read(encoded_.data() + kept, encoded_.size() - kept);
  char* from = encoded_.data();
  std::size_t unread = kept + added, unwritten = bytes;
  if (iconv(decoder_.get(), &from, &unread, &to, &unwritten) == SIZE_MAX && (errno != EINVAL || added == 0))
    fail_at(number_ + 1, "the UTF-16 text is damaged at or after this line");
  encoded_ = std::string(from, unread);
  return unwritten == bytes && added > 0 ? decode(to, bytes) : bytes - unwritten;
}

}  // namespace gabbro::detail::market
