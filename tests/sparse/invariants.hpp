// What the Matrix Market reader promises of any file at all.
#pragma once

#include <cctype>
#include <sparse/market/reader.hpp>

namespace gabbro::test {

enum class Verdict { Read, Refused, Broken };

/// A file is read, sparse or dense, into entries that lie inside the matrix; or is refused in one line that
/// names a line of it.
inline Verdict judge_reader(const std::string& path) {
  constexpr double free_bytes = 1 << 24;
  try {
    detail::market::Reader reader(path, free_bytes);
    const auto& header = reader.header();
    const auto entries = reader.read<double>(true, false);
    for (Index k = 0; k < entries.size(); ++k) {
      const Index i = entries.rows.at(k), j = entries.cols.at(k);
      if (i < 0 || i >= header.rows || j < 0 || j >= header.cols) return Verdict::Broken;
    }
    const auto dense = detail::market::Reader(path, free_bytes)
                           .read<float>(header.field == detail::market::Field::Complex, true);
    return dense.size() == header.rows * header.cols ? Verdict::Read : Verdict::Broken;
  } catch (const Error& error) {
    const std::string message = error.what();
    const bool has_place = message.rfind(path + ":", 0) == 0 && std::isdigit(message[path.size() + 1]) != 0;
    return has_place && message.find('\n') == std::string::npos ? Verdict::Refused : Verdict::Broken;
  }
}

}  // namespace gabbro::test
