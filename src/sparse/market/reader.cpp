#include <algorithm>
#include <cmath>
#include <common/host_memory.hpp>
#include <iomanip>
#include <sparse/market/reader.hpp>
#include <utility>

namespace gabbro::detail::market {
namespace {

using Symmetry = Header::Symmetry;

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

template <class Option, class Names>
Option option_of(const Lines& lines, const char* what, std::string_view word, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found != names.end()) return static_cast<Option>(found - names.begin());
  std::string choices;
  for (const char* name : names)
    choices += (choices.empty() ? "" : name == names.back() ? " or " : ", ") + std::string(name);
  lines.fail("the ", what, " is ", shown(word), " but must be ", choices);
}

template <class R>
void put(Entries<R>& entries, const Header& header, Index i, Index j, const Value<R>& value) {
  const bool is_array = header.format == Header::Format::Array;
  if (entries.is_dense) {
    R* const parts = &entries.parts[(i + j * header.rows) * (entries.is_complex ? 2 : 1)];
    parts[0] = is_array ? value.real : parts[0] + value.real;  // A sum would lose the sign of a zero.
    if (entries.is_complex) parts[1] = is_array ? value.imag : parts[1] + value.imag;
  } else if (!is_array || !value.is_zero()) {
    entries.rows.push_back(i), entries.cols.push_back(j), entries.parts.push_back(value.real);
    if (entries.is_complex) entries.parts.push_back(value.imag);
  }
}

}  // namespace

Reader::Reader(const std::string& path, std::optional<double> free_bytes)
    : lines_(path), free_bytes_(free_bytes) {
  read_banner();
  read_sizes();
}

void Reader::read_banner() {
  auto line = lines_.next();
  while (line && line->find_first_not_of(" \t") == std::string_view::npos) line = lines_.next();
  if (!line) lines_.fail_at(1, "the file is empty");
  banner_line_ = lines_.number();
  const std::string banner = lowered(line->substr(std::min(line->find_first_not_of(" \t%"), line->size())));
  Words words;
  words.split(banner);
  if (words[0] != "matrixmarket")
    lines_.fail("a Matrix Market file starts with %%MatrixMarket, but this one with ", shown(*line));
  is_vector_ = words[1] == "vector";
  if (words.count != 5 || (words[1] != "matrix" && !is_vector_))
    lines_.fail("the banner must be '%%MatrixMarket matrix' and then a format, a field and a symmetry");

  // The words that other libraries write for two of the fields.
  const auto field = words[3] == "double" ? "real" : words[3] == "unsigned-integer" ? "integer" : words[3];
  header_.format = option_of<Header::Format>(lines_, "format", words[2], format_names);
  header_.field = option_of<Field>(lines_, "field", field, field_names);
  header_.symmetry = option_of<Symmetry>(lines_, "symmetry", words[4], symmetry_names);
  if (const std::string fault = fault_of(header_); !fault.empty()) lines_.fail(fault);
}

void Reader::read_sizes() {
  const bool is_array = header_.format == Header::Format::Array;
  const Words* const words = next_words();
  if (!words) lines_.fail("the file ends before the sizes of the matrix");
  size_line_ = lines_.number();
  const std::size_t extents = is_vector_ ? 1 : 2;
  is_uncounted_ = is_vector_ && !is_array && words->count == 1;
  if (words->count != extents + (is_array || is_uncounted_ ? 0 : 1)) {
    lines_.fail("the sizes must be ",
                is_vector_ ? (is_array ? "the length alone" : "the length, and perhaps the entries")
                           : (is_array ? "rows and columns" : "rows, columns and entries"),
                ", but the line has ", words->count, words->count == 1 ? " word" : " words");
  }
  const auto size = [&](std::size_t k, const char* what) {
    const Index value = numbers_.whole((*words)[k], what);
    if (value < 0) lines_.fail(what, " is ", value, " but must not be negative");
    return value;
  };
  header_.rows = size(0, "the number of rows"),
  header_.cols = is_vector_ ? 1 : size(1, "the number of columns");
  if (const std::string fault = fault_of(header_); !fault.empty()) lines_.fail(fault);
  if (std::max(header_.rows, header_.cols) > Index{1} << 48 ||
      (is_array && static_cast<double>(header_.rows) * static_cast<double>(header_.cols) > 0x1p60))
    lines_.fail("no memory can hold a matrix of ", header_.rows, " x ", header_.cols);

  // A word takes a character and a space.
  const double max_entries = lines_.max_bytes() / (2 * static_cast<double>(words_to_an_entry()));
  header_.entries = is_array ? array_size(header_)
                    : is_uncounted_
                        ? static_cast<Index>(std::min(static_cast<double>(header_.rows), max_entries))
                        : size(extents, "the number of entries");
  if (static_cast<double>(header_.entries) > max_entries)
    lines_.fail("the header promises ", header_.entries, " entries, but the file is too short for them");
}

const Words* Reader::next_words() {
  while (const auto line = lines_.next()) {
    words_.split(*line);
    if (words_.count > 0) return &words_;
  }
  return nullptr;
}

std::size_t Reader::words_to_an_entry() const {
  const int indices = header_.format == Header::Format::Array ? 0 : is_vector_ ? 1 : 2;
  return indices + (header_.field == Field::Pattern ? 0 : header_.field == Field::Complex ? 2 : 1);
}

Index Reader::read_index(std::string_view word, const char* what, Index extent) {
  const Index index = numbers_.whole(word, what);
  if (index < 1 || index > extent) lines_.fail(what, " is ", index, " but must be from 1 to ", extent);
  return index - 1;
}

template <class R>
Value<R> Reader::read_value(const Words& words) {
  if (header_.field == Field::Pattern) return {1, 0};
  const std::string_view last = words[words.count - 1];
  if (header_.field == Field::Complex)
    return {numbers_.real<R>(words[words.count - 2]), numbers_.real<R>(last)};
  const R value = numbers_.real<R>(last);
  if (header_.field == Field::Integer && value != std::floor(value))
    lines_.fail(shown(last), " is not a whole number, but the banner says integer");
  return {value, 0};
}

template <class R>
void Reader::check_diagonal(const Value<R>& value) const {
  if (header_.symmetry == Symmetry::SkewSymmetric && !value.is_zero())
    lines_.fail("the diagonal of a skew-symmetric matrix must be zero");
  if (header_.symmetry == Symmetry::Hermitian && value.imag != 0)
    lines_.fail("the diagonal of a hermitian matrix must be real");
}

/// A file that lists a whole symmetric matrix would otherwise have it doubled.
void Reader::check_one_side(Index i, Index j) {
  if (two_sided_.empty()) {
    if (one_sided_.empty() || (one_sided_[0].first < one_sided_[0].second) == (i < j))
      return void(one_sided_.emplace_back(i, j));
    two_sided_.insert(one_sided_.begin(), one_sided_.end());
  }
  two_sided_.emplace(i, j);
  if (two_sided_.count({j, i}) != 0) {
    lines_.fail("(", i + 1, ", ", j + 1, ") and (", j + 1, ", ", i + 1, ") are both given, but a ",
                name_of(header_.symmetry),
                " file has only one of them; if it lists the whole matrix, call it general");
  }
}

void Reader::check_memory(double entry_bytes, bool is_dense) const {
  // The entries as they are read, a copy in the execution space, the work of sorting, and the result.
  const auto rows = static_cast<double>(header_.rows);
  const double entries =
      static_cast<double>(header_.entries) * (header_.symmetry == Symmetry::General ? 1 : 2);
  const double needed = is_dense ? 3 * entry_bytes * rows * static_cast<double>(header_.cols) +
                                       (header_.format == Header::Format::Array ? 0 : 16 * entries)
                                 : (3 * entry_bytes + 64) * entries + 32 * rows;
  const double free = std::min(free_bytes_ ? *free_bytes_ : host_memory_bytes(), 0x1p50);
  if (needed > free) {
    refuse("reading this ", header_.rows, " x ", header_.cols, " matrix with ", header_.entries,
           " entries takes ", std::setprecision(3), needed / 0x1p30, " GiB of memory, but ", free / 0x1p30,
           " GiB are available");
  }
}

/// A few bytes can declare a matrix whose empty rows alone take gigabytes.
void Reader::check_proportion(bool is_dense) const {
  constexpr double spare_lines = 500000, lines_to_an_entry = 100, spare_zeros = 4e6;
  const auto rows = static_cast<double>(header_.rows), cols = static_cast<double>(header_.cols);
  const double entries =
      static_cast<double>(header_.entries) * (header_.symmetry == Symmetry::General ? 1 : 2);
  if (is_dense ? rows * (cols - std::max(entries, 1.0)) > spare_zeros
               : std::max(rows, cols) > spare_lines + lines_to_an_entry * entries) {
    refuse("the matrix is ", header_.rows, " x ", header_.cols, ", which is out of all proportion to its ",
           header_.entries, header_.entries == 1 ? " entry" : " entries", "; check the sizes on this line");
  }
}

template <class R>
Entries<R> Reader::read(bool is_complex, bool is_dense) {
  if (std::exchange(has_read_, true)) refuse("the matrix has been read already");
  if (header_.field == Field::Complex && !is_complex)
    lines_.fail_at(banner_line_, "the matrix is complex, but is being read into a real type");
  const int parts = is_complex ? 2 : 1;
  check_memory(parts * sizeof(R), is_dense);
  check_proportion(is_dense);

  const bool is_array = header_.format == Header::Format::Array,
             is_general = header_.symmetry == Symmetry::General;
  const Index most = is_dense || is_array ? 0 : header_.entries * (is_general ? 1 : 2);
  Entries<R> entries{is_complex, is_dense};
  entries.rows.reserve(most), entries.cols.reserve(most), entries.parts.reserve(most * parts);
  if (is_dense) entries.parts.resize(header_.rows * header_.cols * parts);

  Index i = first_row(header_.symmetry, 0) - 1, j = 0;
  for (Index k = 0; k < header_.entries || is_uncounted_; ++k) {
    const Words* const words = next_words();
    if (!words && is_uncounted_) break;
    if (!words)
      lines_.fail("the file ends after ", k, " of the ", header_.entries,
                  " entries that its header promises");
    if (words->count != words_to_an_entry()) {
      lines_.fail("an entry of this ", name_of(header_.format), " ", name_of(header_.field), " file has ",
                  words_to_an_entry(), " numbers, but the line has ", words->count);
    }
    if (!is_array) {
      i = read_index((*words)[0], "the row", header_.rows),
      j = is_vector_ ? 0 : read_index((*words)[1], "the column", header_.cols);
      if (!is_general && i != j) check_one_side(i, j);
    } else if (++i == header_.rows) {
      i = first_row(header_.symmetry, ++j);
    }
    const Value<R> value = read_value<R>(*words);
    if (i == j) check_diagonal(value);
    put(entries, header_, i, j, value);
    if (!is_general && i != j) put(entries, header_, j, i, value.mirrored(header_.symmetry));
  }
  if (next_words())
    lines_.fail("the file has more than the ", header_.entries, " entries that its header promises");
  numbers_.finish();
  one_sided_ = decltype(one_sided_)(), two_sided_.clear();
  return entries;
}

template Entries<float> Reader::read(bool, bool);
template Entries<double> Reader::read(bool, bool);

}  // namespace gabbro::detail::market
