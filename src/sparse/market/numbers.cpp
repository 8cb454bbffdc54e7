#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <sparse/market/numbers.hpp>

namespace gabbro::detail::market {
namespace {

/// The bytes of the space at `text`, if one is there. A file from a web page may have UTF-8's no-break space.
int space_at(const char* text, const char* end) {
  if (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\v') return 1;
  return *text == '\xC2' && end - text > 1 && text[1] == '\xA0' ? 2 : 0;
}
bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <class Number>
std::errc parse(std::string_view word, Number& value) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

/// Whether the magnitude of a number that is not zero is under 1.
bool is_tiny(const std::string& number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  const auto point = static_cast<double>(std::min(number.find('.'), mark));
  const auto exponent = mark < number.size() ? std::strtoll(number.c_str() + mark + 1, nullptr, 10) : 0;
  return point - static_cast<double>(number.find_first_of("123456789")) + static_cast<double>(exponent) <= 0;
}

}  // namespace

std::string shown(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string text(word.substr(0, longest));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return "'" + text + (word.size() > longest ? "...'" : "'");
}

void Words::split(std::string_view line) {
  const char *next = line.data(), *const end = next + line.size();
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  std::size_t found = 0;
  while (next != end && *next != '%') {
    if (const int bytes = is_plain(*next) ? 0 : space_at(next, end); bytes > 0) {
      next += bytes;
      continue;
    }
    const char* const start = next;
    do {
      for (++next; next != end && is_plain(*next);) ++next;
    } while (next != end && space_at(next, end) == 0);
    if (found < first.size()) first[found] = std::string_view(start, next - start);
    ++found;
  }
  count = found;
}

Index Numbers::unusual_whole(std::string_view word, const char* what) {
  if (Index value = 0; parse(word, value) == std::errc()) return value;
  // NumPy and MATLAB write 12 as 1.200e+01. But 12.000 is twelve thousand in some locales.
  const std::size_t point = word.find('.');
  const bool may_be_grouped = point != std::string_view::npos && word.size() == point + 4 &&
                              std::all_of(word.begin() + point + 1, word.end(), is_digit);
  double value = 0;
  if (may_be_grouped || word.find(',') != std::string_view::npos ||
      parse(respelled(word), value) != std::errc() || value != std::floor(value) ||
      !(std::fabs(value) < 0x1p53)) {
    lines_.fail(what, " is ", shown(word), " but must be a whole number, without separators");
  }
  return static_cast<Index>(value);
}

template <class R>
R Numbers::real(std::string_view word) {
  const bool is_negative = word[0] == '-';
  if (const Index size = plain_digits(word.substr(is_negative ? 1 : 0)); size >= 0)
    return is_negative ? -static_cast<R>(size) : static_cast<R>(size);
  if (!has_points_ && word.find('.') != std::string_view::npos) note_point(word);
  R value = 0;
  if (parse(word, value) == std::errc()) return value;

  const std::string plain = respelled(word);
  const std::errc error = parse(plain, value);
  if (error == std::errc::invalid_argument) lines_.fail(shown(word), " is not a number");
  if (has_commas_ && has_points_) note_point(word);
  if (error == std::errc()) return value;
  if (!is_tiny(plain))
    lines_.fail(shown(word), " is too large for ", sizeof(R) == 4 ? "single" : "double", " precision");
  return plain[0] == '-' ? -R(0) : R(0);
}

void Numbers::note_point(std::string_view word) {
  has_points_ = true;
  if (has_commas_) lines_.fail(shown(word), " is in a file whose numbers have both points and commas");
}

/// Takes a leading plus, a decimal comma, and Fortran's exponents: 1.0D+00, and 1.0+100 without a letter.
std::string Numbers::respelled(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  std::string plain(word);
  const std::size_t letter = plain.find_first_of("dD"), sign = plain.find_first_of("+-", 1);
  if (letter != std::string::npos) plain[letter] = 'e';
  if (sign != std::string::npos && sign + 4 == plain.size() && is_digit(plain[sign - 1]) &&
      plain.find('.') < sign)
    plain.insert(sign, "e");

  const std::size_t comma = plain.find(',');
  if (comma != std::string::npos && comma + 1 < plain.size() && is_digit(plain[comma + 1])) {
    const std::size_t start = plain[0] == '-' ? 1 : 0;
    const bool may_be_grouped = comma > start && comma <= start + 3 && plain[start] != '0' &&
                                plain.size() == comma + 4 &&
                                std::all_of(plain.end() - 3, plain.end(), is_digit);
    if (may_be_grouped && !has_commas_) doubtful_line_ = lines_.number(), doubtful_word_ = word;
    has_commas_ = true, is_settled_ = is_settled_ || !may_be_grouped;
    plain[comma] = '.';
  }
  return plain;
}

void Numbers::finish() const {
  if (has_commas_ && !is_settled_) {
    lines_.fail_at(doubtful_line_, "the comma in ", shown(doubtful_word_),
                   " may mark decimals or thousands; write a point, or no separator");
  }
}

template float Numbers::real(std::string_view);
template double Numbers::real(std::string_view);

}  // namespace gabbro::detail::market
