// The words of a line, and numbers as C, Fortran and people write them. No locale of the process matters.
#pragma once

#include <array>
#include <sparse/market/lines.hpp>

namespace gabbro::detail::market {

/// A word as an error message shows it.
std::string shown(std::string_view word);

/// The words before any that starts with %. Only the first few are kept, but all are counted.
struct Words {
  std::array<std::string_view, 6> first{};
  std::size_t count = 0;

  /// Replaces them with those of another line.
  void split(std::string_view line);
  std::string_view operator[](std::size_t k) const { return first[k]; }
};

/// Each call fails at the present line, if it must.
class Numbers {
 public:
  explicit Numbers(const Lines& lines) : lines_(lines) {}

  /// `what` is for the message.
  Index whole(std::string_view word, const char* what) {
    const Index value = plain_digits(word);
    return value >= 0 ? value : unusual_whole(word, what);
  }

  /// Rounded once, to the nearest R.
  template <class R>
  R real(std::string_view word);

  /// Fails if a comma might have stood between thousands, and no other number has shown that it does not.
  void finish() const;

 private:
  /// The number that up to 15 digits make, or -1 for anything else. Most words of a file are such.
  static Index plain_digits(std::string_view word) {
    if (word.empty() || word.size() > 15) return -1;
    Index value = 0;
    for (const char c : word) {
      if (c < '0' || c > '9') return -1;
      value = 10 * value + (c - '0');
    }
    return value;
  }
  Index unusual_whole(std::string_view word, const char* what);
  std::string respelled(std::string_view word);
  void note_point(std::string_view word);

  const Lines& lines_;
  bool has_points_ = false, has_commas_ = false, is_settled_ = false;
  Index doubtful_line_ = 0;
  std::string doubtful_word_;
};

}  // namespace gabbro::detail::market
