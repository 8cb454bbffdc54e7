#include <algorithm>
#include <charconv>
#include <cmath>
#include <gabbro/detail/require.hpp>
#include <gabbro/detail/sparse_output.hpp>
#include <sparse/market/writer.hpp>

namespace gabbro::detail::market {
namespace {

constexpr const char* routine = "sparse::write_matrix_market";

/// Calls f(i, j, value).
template <class R, class F>
void for_each_entry(const Header& header, const Entries<R>& entries, const F& f) {
  for (Index k = 0; k < entries.size(); ++k)
    entries.is_dense ? f(k % header.rows, k / header.rows, entries[k])
                     : f(entries.rows[k], entries.cols[k], entries[k]);
}

template <class R>
std::optional<Value<R>> find(const Header& header, const Entries<R>& entries, Index i, Index j) {
  if (entries.is_dense) return entries[i + j * header.rows];
  const auto [first, last] = std::equal_range(entries.rows.begin(), entries.rows.end(), i);
  const auto columns = entries.cols.begin(), end = columns + (last - entries.rows.begin());
  const auto found = std::lower_bound(columns + (first - entries.rows.begin()), end, j);
  return found != end && *found == j ? std::optional(entries[found - columns]) : std::nullopt;
}

/// Throws unless the file would say what the matrix is.
template <class R>
void check_entry(const Header& header, const Entries<R>& entries, Index i, Index j, const Value<R>& value) {
  const auto holds = [&](bool is_so, const char* name) {
    require(is_so, routine, "A is to be written as ", name, ", but its entry (", i + 1, ", ", j + 1,
            "), counted from 1, does not fit that");
  };
  const bool is_pattern = header.field == Field::Pattern;
  holds(is_pattern || header.field == Field::Complex || value.imag == 0, name_of(header.field));
  holds(header.field != Field::Integer || (std::isfinite(value.real) && value.real == std::floor(value.real)),
        "integer");
  if (header.symmetry == Header::Symmetry::General) return;
  const auto across = find(header, entries, j, i);
  const Value<R> is = across.value_or(Value<R>{0, 0}), must_be = value.mirrored(header.symmetry);
  const auto same = [](R x, R y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  holds(is_pattern ? across.has_value() : same(is.real, must_be.real) && same(is.imag, must_be.imag),
        name_of(header.symmetry));
}

/// The shortest digits that read back to it, and a space.
template <class Number, class... Format>
void append(std::string& text, Number number, Format... format) {
  char digits[400];
  text.append(digits, std::to_chars(digits, digits + sizeof(digits), number, format...).ptr);
  text += ' ';
}

}  // namespace

template <class R>
void write(const std::string& path, Index rows, Index cols, const Entries<R>& entries,
           const sparse::MarketOptions& options) {
  Header header{entries.is_dense ? Header::Format::Array : Header::Format::Coordinate,
                options.field.value_or(entries.is_complex ? Field::Complex : Field::Real), options.symmetry,
                rows, cols};
  check_option(routine, "field", static_cast<int>(header.field), static_cast<int>(Field::Pattern));
  check_option(routine, "symmetry", static_cast<int>(header.symmetry),
               static_cast<int>(Header::Symmetry::Hermitian));
  require(fault_of(header).empty(), routine, fault_of(header));
  for_each_entry(header, entries, [&](Index i, Index j, const Value<R>& value) {
    check_entry(header, entries, i, j, value);
    header.entries += i >= first_row(header.symmetry, j) ? 1 : 0;
  });
  // The format calls only a complex matrix Hermitian.
  if (header.symmetry == Header::Symmetry::Hermitian && header.field != Field::Complex)
    header.symmetry = Header::Symmetry::Symmetric;

  Output output(path);
  output.write(sentence("%%MatrixMarket matrix ", name_of(header.format), " ", name_of(header.field), " ",
                        name_of(header.symmetry), "\n", rows, " ", cols,
                        entries.is_dense ? "" : sentence(" ", header.entries), "\n"));
  std::string line;
  for_each_entry(header, entries, [&](Index i, Index j, const Value<R>& value) {
    if (i < first_row(header.symmetry, j)) return;
    line.clear();
    if (!entries.is_dense) append(line, i + 1), append(line, j + 1);
    if (header.field == Field::Integer) append(line, value.real, std::chars_format::fixed);
    if (header.field == Field::Real || header.field == Field::Complex) append(line, value.real);
    if (header.field == Field::Complex) append(line, value.imag);
    line.back() = '\n';
    output.write(line);
  });
  output.commit();
}

template void write(const std::string&, Index, Index, const Entries<float>&, const sparse::MarketOptions&);
template void write(const std::string&, Index, Index, const Entries<double>&, const sparse::MarketOptions&);

}  // namespace gabbro::detail::market
