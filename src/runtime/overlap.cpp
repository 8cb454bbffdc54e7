// Whether two strided arrays share memory.
//
// They do if a sum of multiples of their strides, each within its extent, equals the distance from the first
// byte of one to the last of the other. That is a bounded linear Diophantine equation. For blocks of one
// array it leaves each unknown only a value or two to try, however large they are.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <gabbro/detail/overlap.hpp>
#include <gabbro/detail/require.hpp>
#include <numeric>

namespace gabbro::detail {
namespace {

Index modulo(Index a, Index m) { return (a % m + m) % m; }

/// The least x >= 0 with a x = r modulo m, for coprime a and m, by Euclid's algorithm.
Index solve_congruence(Index a, Index r, Index m) {
  // Both pairs keep to factor * x = rest. Doubling multiplies without overflow.
  Index factor = m, rest = 0, next_factor = a % m, next_rest = r % m;
  while (next_factor != 0) {
    for (Index times = factor / next_factor, part = next_rest; times > 0; times /= 2, part = 2 * part % m)
      rest = modulo(rest - times % 2 * part, m);
    factor %= next_factor;
    std::swap(factor, next_factor), std::swap(rest, next_rest);
  }
  return rest;
}

/// The sum over some terms of stride * x, where each x is an integer from 0 to its `last`.
class Sum {
 public:
  void add(Index stride, Index last) {
    if (stride == 0 || last == 0) return;
    for (int k = 0; k < count_; ++k) {
      Term fine = terms_[k], coarse{stride, last};
      if (fine.stride > coarse.stride) std::swap(fine, coarse);
      const Index ratio = coarse.stride / fine.stride;
      if (coarse.stride % fine.stride != 0 || fine.last + 1 < ratio) continue;
      *this = without(k);  // The finer term fills the gaps of the coarser, so the two are one.
      return add(fine.stride, fine.last + ratio * coarse.last);
    }
    terms_[count_++] = {stride, last};
  }

  /// A depth-first search, which branches on the unknown with the fewest candidates.
  bool can_equal(Index total) const {
    if (count_ == 0) return total == 0;
    if (total < 0 || total > largest() || total % divisor() != 0) return false;
    if (count_ == 1) return true;
    int chosen = 0;
    Candidates fewest = candidates(0, total);
    for (int k = 1; k < count_ && fewest.count > 1; ++k) {
      const Candidates these = candidates(k, total);
      if (these.count < fewest.count) fewest = these, chosen = k;
    }
    const Sum others = without(chosen);
    for (Index turn = 0; turn < fewest.count; ++turn) {
      if (others.can_equal(total - (fewest.first + turn * fewest.step) * terms_[chosen].stride)) return true;
    }
    return false;
  }

 private:
  struct Term {
    Index stride, last;
  };
  struct Candidates {
    Index first, step, count;
  };

  Sum without(int k) const {
    Sum rest = *this;
    rest.terms_[k] = terms_[--rest.count_];
    return rest;
  }
  Index largest() const {
    Index sum = 0;
    for (int k = 0; k < count_; ++k) sum += terms_[k].stride * terms_[k].last;
    return sum;
  }
  Index divisor() const {
    Index common = 0;
    for (int k = 0; k < count_; ++k) common = std::gcd(common, terms_[k].stride);
    return common;
  }

  /// The values of unknown k that leave a remainder which is within the others' range, and a multiple of
  /// their greatest common divisor.
  Candidates candidates(int k, Index total) const {
    const Sum others = without(k);
    const Index stride = terms_[k].stride, common = divisor(), step = others.divisor() / common;
    const Index low = (std::max<Index>(total - others.largest(), 0) + stride - 1) / stride;
    const Index high = std::min(total / stride, terms_[k].last);
    const Index first = low + modulo(solve_congruence(stride / common, total / common, step) - low, step);
    return {first, step, first > high ? 0 : (high - first) / step + 1};
  }

  std::array<Term, 7> terms_{};  // three axes of each array, and the bytes of their elements
  int count_ = 0;
};

/// The first and last byte of an array.
struct Span {
  Index first, last;

  explicit Span(const Footprint& a) : first(a.address), last(a.address + a.element_size - 1) {
    const auto extend = [&](const Footprint::Axis& axis) {
      const Index reach = (axis.extent - 1) * axis.stride;
      first += std::min<Index>(reach, 0), last += std::max<Index>(reach, 0);
    };
    extend(a.rows), extend(a.cols), extend(a.matrices);
  }
  bool meets(const Span& other) const { return first <= other.last && other.first <= last; }
};

bool is_empty(const Footprint& a) {
  return a.rows.extent <= 0 || a.cols.extent <= 0 || a.matrices.extent <= 0 ||
         std::max(a.band.lowest, 1 - a.cols.extent) > std::min(a.band.highest, a.rows.extent - 1);
}

/// Whether the band leaves nothing out.
bool is_full(const Footprint& a) {
  return a.band.lowest <= 1 - a.cols.extent && a.band.highest >= a.rows.extent - 1;
}

/// Takes no notice of bands.
bool boxes_overlap(const Footprint& a, const Footprint& b) {
  if (!Span(a).meets(Span(b))) return false;
  Sum sum;
  sum.add(1, a.element_size + b.element_size - 2);
  for (const auto& axis : {a.rows, b.rows, a.cols, b.cols, a.matrices, b.matrices})
    sum.add(std::abs(axis.stride), axis.extent - 1);
  return sum.can_equal(Span(b).last - Span(a).first);
}

Index longer_side(const Footprint& a) { return std::max(a.rows.extent, a.cols.extent); }

std::array<Footprint, 2> halves(const Footprint& a) {
  const bool is_tall = a.rows.extent >= a.cols.extent;
  const auto axis = is_tall ? &Footprint::rows : &Footprint::cols;
  const Index half = (a.*axis).extent / 2, shift = is_tall ? -half : half;
  Footprint first = a, second = a;
  (first.*axis).extent = half, (second.*axis).extent -= half;
  second.address += half * (a.*axis).stride;
  second.band = {a.band.lowest + shift, a.band.highest + shift};
  return {first, second};
}

}  // namespace

/// A triangle is halved for as long as its box overlaps the other argument.
bool overlap(const Footprint& a, const Footprint& b) {
  if (is_empty(a) || is_empty(b) || !boxes_overlap(a, b)) return false;
  if (is_full(a) && is_full(b)) return true;
  const bool splits_a = is_full(b) || (!is_full(a) && longer_side(a) >= longer_side(b));
  const auto parts = halves(splits_a ? a : b);
  return overlap(parts[0], splits_a ? b : a) || overlap(parts[1], splits_a ? b : a);
}

bool coincide(const Footprint& a, const Footprint& b) {
  const auto is_same = [](const Footprint::Axis& x, const Footprint::Axis& y) {
    return x.extent == y.extent && (x.extent <= 1 || x.stride == y.stride);
  };
  return a.address == b.address && is_same(a.rows, b.rows) && is_same(a.cols, b.cols);
}

void check_overlap(const char* routine, std::initializer_list<Footprint> arguments) {
  for (const Footprint* b = arguments.begin(); b != arguments.end(); ++b) {
    const Span span(*b);
    for (const Footprint* a = arguments.begin(); a != b; ++a) {
      if (!(a->is_written || b->is_written) || !Span(*a).meets(span)) continue;
      const Footprint &output = b->is_written ? *b : *a, &other = b->is_written ? *a : *b;
      require(!overlap(*a, *b), routine, output.name, " is written, so it must not share elements with ",
              other.name);
    }
  }
}

void check_elementwise(const char* routine, const Footprint& a, const Footprint& b) {
  if (!coincide(a, b)) check_overlap(routine, {a, b});
}

}  // namespace gabbro::detail
