// The Matrix Market reader, on the host.
#include <gtest/gtest.h>

#include <complex>
#include <gabbro/detail/sparse_output.hpp>
#include <random>
#include <sparse/market/reader.hpp>

#include "folder.hpp"
#include "invariants.hpp"

namespace gabbro::test {
namespace {

using namespace std::complex_literals;
using Columns = std::vector<std::complex<double>>;
using detail::market::Reader;

class MarketReader : public testing::Test {
 protected:
  static Columns read_path(const std::string& path) {
    const auto entries = Reader(path).read<double>(true, true);
    Columns columns;
    for (Index k = 0; k < entries.size(); ++k) columns.emplace_back(entries[k].real, entries[k].imag);
    return columns;
  }
  Columns read(const std::string& kind, const std::string& rest) const {
    return read_path(folder.file("%%MatrixMarket matrix " + kind + "\n" + rest));
  }
  double number(const std::string& word) const {
    return read("array real general", "1 1\n" + word)[0].real();
  }

  /// From the line number on.
  std::string refusal(const std::string& text) const {
    const std::string path = folder.file(text);
    try {
      Reader(path, 0x1p30).read<float>(text.find("complex") != std::string::npos, false);
    } catch (const Error& error) {
      return std::string(error.what()).substr(path.size() + 1);
    }
    return "it was read";
  }
  std::string refusal(const std::string& kind, const std::string& rest) const {
    return refusal("%%MatrixMarket matrix " + kind + "\n" + rest);
  }

  std::string gzipped(const std::string& text) const {
    detail::market::Output output(folder / "a.gz");
    output.write(text), output.commit();
    return text_of(folder / "a.gz");
  }

  Folder folder;
};

TEST_F(MarketReader, MirrorsEachSymmetry) {
  EXPECT_EQ(read("coordinate real symmetric", "2 2 2\n1 1 4\n2 1 5\n"), (Columns{4, 5, 5, 0}));
  EXPECT_EQ(read("coordinate integer skew-symmetric", "2 2 1\n2 1 3\n"), (Columns{0, 3, -3, 0}));
  EXPECT_EQ(read("coordinate complex hermitian", "2 2 1\n2 1 1 2\n"), (Columns{0, 1. + 2i, 1. - 2i, 0}));
  EXPECT_EQ(read("coordinate complex symmetric", "2 2 1\n1 2 1 2\n"), (Columns{0, 1. + 2i, 1. + 2i, 0}));
  EXPECT_EQ(read("coordinate pattern general", "2 2 1\n1 2\n"), (Columns{0, 0, 1, 0}));
  EXPECT_EQ(read("coordinate real symmetric", "3 3 2\n2 1 1\n1 3 2\n"), (Columns{0, 1, 2, 1, 0, 0, 2, 0, 0}));
  EXPECT_EQ(read("array real general", "1 3\n1\n2\n3\n"), (Columns{1, 2, 3}));
  EXPECT_EQ(read("array real skew-symmetric", "3 3\n1\n2\n3\n"), (Columns{0, 1, 2, -1, 0, 3, -2, -3, 0}));
  EXPECT_EQ(read("array complex hermitian", "2 2\n1 0\n2 3\n4 0\n"), (Columns{1, 2. + 3i, 2. - 3i, 4}));
  EXPECT_EQ(read("array real general", "0 3\n"), Columns());
}

TEST_F(MarketReader, TakesAVector) {
  EXPECT_EQ(read_path(folder.file("%%MatrixMarket vector coordinate real general\n3\n3 7\n1 5\n")),
            (Columns{5, 0, 7}));
  EXPECT_EQ(read_path(folder.file("%%MatrixMarket vector array real general\n2\n5\n7\n")), (Columns{5, 7}));
}

TEST_F(MarketReader, TellsTheUserToUnpackAnArchive) {
  std::string archive = "bcsstk01/bcsstk01.mtx";
  archive.resize(257), archive += "ustar", archive.resize(512);
  archive += "%%MatrixMarket matrix array real general\n1 1\n1\n";
  for (const std::string& file : {archive, gzipped(archive)})
    EXPECT_NE(refusal(file).find("this is a tar archive; unpack it"), std::string::npos) << refusal(file);
}

TEST_F(MarketReader, TakesNumbersAsTheyAreWritten) {
  for (const char* word :
       {"1.5", "+1.5", "1.5D+00", "15d-1", ".15E1", "0.15+001", "1,5", "1,500e0", "001.50"})
    EXPECT_EQ(number(word), 1.5) << word;
  EXPECT_EQ(read("array\u00a0complex general", "1\u00a01\n\u00a02\u00a0\u00a03\n"), Columns{2. + 3i});
  EXPECT_EQ(number("-2.5-100"), -2.5e-100);
  EXPECT_EQ(number("4.9e-324"), 4.9e-324);
  EXPECT_TRUE(number("-1e-999") == 0 && std::signbit(number("-1e-999")));
  EXPECT_EQ(number("-Inf"), -HUGE_VAL);
  EXPECT_EQ(read("coordinate real general", "1 1 1\n1.000e+00 +1 7\n"), Columns{7});
  EXPECT_EQ(read("array real general", "2 1\n1,250\n0,5\n"), (Columns{1.25, 0.5}));
}

TEST_F(MarketReader, NamesTheLineAndTheCause) {
  const std::string real = "coordinate real general";
  EXPECT_EQ(refusal(""), "1: the file is empty");
  EXPECT_EQ(refusal("1,2,3\n"),
            "1: a Matrix Market file starts with %%MatrixMarket, but this one with '1,2,3'");
  EXPECT_EQ(refusal("coordinate real", ""),
            "1: the banner must be '%%MatrixMarket matrix' and then a format, a field and a symmetry");
  EXPECT_EQ(refusal("coordinate quaternion general", ""),
            "1: the field is 'quaternion' but must be real, integer, complex or pattern");
  EXPECT_EQ(refusal("array pattern general", ""), "1: an array cannot be a pattern");
  EXPECT_EQ(refusal(real, "% nothing\n"), "2: the file ends before the sizes of the matrix");
  EXPECT_EQ(refusal(real, "2 2\n"),
            "2: the sizes must be rows, columns and entries, but the line has 2 words");
  EXPECT_EQ(refusal(real, "2 -2 0\n"), "2: the number of columns is -2 but must not be negative");
  EXPECT_EQ(refusal(real, "1.000 2 0\n"),
            "2: the number of rows is '1.000' but must be a whole number, without separators");
  EXPECT_EQ(refusal("array real symmetric", "2 3\n"),
            "2: the matrix is 2 x 3, but a symmetric one must be square");
  EXPECT_EQ(refusal(real, "2 2 1\n\n0 1 5\n"), "4: the row is 0 but must be from 1 to 2");
  EXPECT_EQ(refusal(real, "2 2 1\r\n1 3 5\r\n"), "3: the column is 3 but must be from 1 to 2");
  EXPECT_EQ(refusal(real, "2 2 1\n1 1.5 5\n"),
            "3: the column is '1.5' but must be a whole number, without separators");
  EXPECT_EQ(refusal(real, "2 2 1\n1 1 5 6\n"),
            "3: an entry of this coordinate real file has 3 numbers, but the line has 4");
  EXPECT_EQ(refusal(real, "2 2 2\n1 1 5\n"),
            "3: the file ends after 1 of the 2 entries that its header promises");
  EXPECT_EQ(refusal(real, "2 2 1\n1 1 5\n2 2 5\n"),
            "4: the file has more than the 1 entries that its header promises");
  for (const std::string word :
       {"5x", "1-2", "1e", "--1", "+-1", "0x10", "1,", "1.5,2", "1,2,3", "+", "475%"})
    EXPECT_EQ(refusal(real, "2 2 1\n1 1 " + word), "3: '" + word + "' is not a number");
  EXPECT_EQ(refusal(real, "2 2 1\n1 1 1e39\n"), "3: '1e39' is too large for single precision");
  EXPECT_EQ(refusal(real, "2 2 2\n1 1 1,250\n2 2 7\n"),
            "3: the comma in '1,250' may mark decimals or thousands; write a point, or no separator");
  EXPECT_EQ(refusal(real, "2 2 2\n1 1 1,5\n2 2 1.250\n"),
            "4: '1.250' is in a file whose numbers have both points and commas");
  EXPECT_EQ(refusal("array integer general", "1 1\n1.5\n"),
            "3: '1.5' is not a whole number, but the banner says integer");
  EXPECT_EQ(refusal("coordinate real skew-symmetric", "2 2 1\n1 1 5\n"),
            "3: the diagonal of a skew-symmetric matrix must be zero");
  EXPECT_EQ(refusal("array complex hermitian", "1 1\n1 5\n"),
            "3: the diagonal of a hermitian matrix must be real");
  EXPECT_EQ(refusal("coordinate real symmetric", "2 2 2\n1 2 5\n2 1 5\n"),
            "4: (2, 1) and (1, 2) are both given, but a symmetric file has only one of them; if it lists the "
            "whole matrix, call it general");
  EXPECT_THROW(Reader(folder / "missing"), Error);
  EXPECT_THROW(Reader(folder / "."), Error);
}

TEST_F(MarketReader, RefusesAtOnceWhatNothingCanHold) {
  EXPECT_EQ(refusal("coordinate real general", "9 9 9000000000000\n1 1 1\n"),
            "2: the header promises 9000000000000 entries, but the file is too short for them");
  EXPECT_EQ(refusal("array real general", "4294967296 4294967296\n"),
            "2: no memory can hold a matrix of 4294967296 x 4294967296");
  EXPECT_EQ(refusal("coordinate real general", "2000000000 9 1\nnot reached\n"),
            "2: reading this 2000000000 x 9 matrix with 1 entries takes 59.6 GiB of memory, but 1 GiB are "
            "available");
  EXPECT_EQ(refusal(gzipped("%%MatrixMarket matrix array real general\n100000 100\n1\n")),
            "2: the header promises 10000000 entries, but the file is too short for them");
}

TEST_F(MarketReader, NoticesDamagedGzip) {
  std::string text = "%%MatrixMarket matrix array real general\n30000 1\n";
  for (int k = 0; k < 30000; ++k) text += std::to_string(k * 7919) + "\n";
  std::string packed = gzipped(text);
  EXPECT_EQ(refusal(packed), "it was read");
  EXPECT_NE(refusal(packed.substr(0, packed.size() - 5)).find("the gzip data is cut short"),
            std::string::npos);
  packed[packed.size() - 6] ^= 1;  // in the checksum
  EXPECT_NE(refusal(packed).find("the gzip data is damaged"), std::string::npos);
}

/// One random matrix, saved in a random way.
class Saved {
 public:
  explicit Saved(unsigned seed) : bits_(seed) {
    const int field = below(3), symmetry = below(4), rows = 1 + below(seed % 50 == 0 ? 150 : 6);
    const int cols = symmetry == 0 ? 1 + below(6) : rows;
    const bool is_array = below(3) == 0;
    matrix.resize(rows * cols);
    std::vector<std::string> lines;
    for (int k = 0; k < rows * cols; ++k) {
      const int i = k % rows, j = k / rows;
      if (symmetry > 0 && i < j + (symmetry == 2 ? 1 : 0)) continue;
      for (int repeat = is_array ? 1 : below(3); repeat > 0; --repeat) {
        const double unit = field == 1 ? 1 : 0.0625;
        const std::complex value(unit * (below(200) - 100),
                                 field == 2 && (symmetry != 3 || i != j) ? unit * below(50) : 0);
        matrix[k] += value;
        if (symmetry > 0 && i != j)
          matrix[j + i * rows] += symmetry == 1 ? value : symmetry == 2 ? -value : conj(value);
        lines.push_back((is_array ? "" : word(i + 1) + word(j + 1)) + real(value.real()) +
                        (field == 2 ? real(value.imag()) : ""));
      }
    }
    if (!is_array) std::shuffle(lines.begin(), lines.end(), bits_);
    lines.insert(lines.begin(), word(rows) + word(cols) + (is_array ? "" : word(lines.size())));
    namespace market = detail::market;
    text = "%%MatrixMarket" + space() + "matrix " + market::format_names[is_array ? 1 : 0] + space() +
           market::field_names[field] + " " + market::symmetry_names[symmetry];
    const std::string ending = pick({"\n", "\r\n", "\r"});
    for (const auto& line : lines) {
      text.append(ending).append(pick({"", "", ending, "% 1 1 1" + ending, " \t" + ending}));
      text.append(pick({"", space()})).append(line);
    }
    text += pick({"", ending, ending + ending});
    if (below(2) == 0)
      std::transform(text.begin(), text.end(), text.begin(), [](char c) { return std::toupper(c); });
    encode(below(6));
  }

  Columns matrix;
  std::string text;

 private:
  int below(int n) { return static_cast<int>(bits_() % n); }
  std::string pick(const std::vector<std::string>& choices) { return choices[bits_() % choices.size()]; }
  std::string space() { return pick({" ", "\t", "   "}); }
  std::string word(std::size_t n) { return pick({"", "+", "0"}) + std::to_string(n) + space(); }
  std::string real(double x) {
    char digits[40];
    std::snprintf(digits, sizeof(digits), std::array{"%.4f", "%+.8e", "%.17g"}[below(3)], x);
    std::string spelled = digits;
    if (below(2) == 0) std::replace(spelled.begin(), spelled.end(), 'e', 'D');
    return spelled + space();
  }
  void encode(int how) {
    if (how == 0) text = "\xEF\xBB\xBF" + text;
    if (how != 1 && how != 2) return;
    std::string wide = how == 1 ? "\xFF\xFE" : "\xFE\xFF";
    for (const char c : text) wide += how == 1 ? std::string{c, 0} : std::string{0, c};
    text = wide;
  }

  std::mt19937 bits_;
};

TEST_F(MarketReader, GivesTheSameMatrixHoweverItIsSaved) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Saved saved(seed);
    ASSERT_EQ(read_path(folder.file(seed % 20 == 0 ? gzipped(saved.text) : saved.text)), saved.matrix)
        << "seed " << seed;
  }
}

TEST_F(MarketReader, KeepsItsPromisesOnAMangledFile) {
  std::mt19937 bits(1);
  int read_count = 0;
  for (unsigned seed = 1; seed < 3000; ++seed) {
    std::string text = Saved(seed).text.substr(0, 2000);
    const std::size_t place = bits() % text.size();
    text.replace(place, bits() % 3, std::string(bits() % 3, " \n%-+.,e09\0"[bits() % 11]));
    const Verdict verdict = judge_reader(folder.file(text));
    ASSERT_NE(verdict, Verdict::Broken) << "seed " << seed;
    read_count += verdict == Verdict::Read ? 1 : 0;
  }
  EXPECT_TRUE(read_count > 300 && read_count < 2700) << read_count;
}

}  // namespace
}  // namespace gabbro::test
