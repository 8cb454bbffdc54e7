// Reading a Matrix Market file on the host.
#pragma once

#include <set>
#include <sparse/market/format.hpp>
#include <sparse/market/numbers.hpp>

namespace gabbro::detail::market {

class Reader {
 public:
  /// Reads the header. The tests pass `free_bytes`; by default the host is asked.
  explicit Reader(const std::string& path, std::optional<double> free_bytes = {});

  const Header& header() const { return header_; }

  /// Reads the rest, with both triangles. As coordinates, an array loses its zeros.
  template <class R>
  Entries<R> read(bool is_complex, bool is_dense);

  /// About the line with the sizes.
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    lines_.fail_at(size_line_, parts...);
  }

 private:
  void read_banner();
  void read_sizes();
  /// The next line that is neither blank nor a comment, or null. It lasts until the next call.
  const Words* next_words();
  std::size_t words_to_an_entry() const;
  Index read_index(std::string_view word, const char* what, Index extent);
  template <class R>
  Value<R> read_value(const Words& words);
  template <class R>
  void check_diagonal(const Value<R>& value) const;
  void check_one_side(Index i, Index j);
  void check_memory(double entry_bytes, bool is_dense) const;
  void check_proportion(bool is_dense) const;

  Lines lines_;
  Words words_;
  Numbers numbers_{lines_};
  std::optional<double> free_bytes_;
  Header header_;
  Index banner_line_ = 0, size_line_ = 0;
  bool is_vector_ = false;     ///< Its sizes and its entries leave out the column.
  bool is_uncounted_ = false;  ///< The file does not say how many entries it has.
  bool has_read_ = false;

  // Of a symmetric file, the entries off the diagonal. Only one that uses both triangles pays for the set.
  std::vector<std::pair<Index, Index>> one_sided_;
  std::set<std::pair<Index, Index>> two_sided_;
};

}  // namespace gabbro::detail::market
