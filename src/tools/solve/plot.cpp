#include <algorithm>
#include <cmath>
#include <sstream>

#include "report.hpp"

namespace gabbro::solve {
namespace {

constexpr int width = 720, height = 440, left = 76, right = 690, top = 44, bottom = 388;

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text)
    safe += c == '<'   ? "&lt;"
            : c == '>' ? "&gt;"
            : c == '&' ? "&amp;"
                       : std::string(1, c < ' ' || c > '~' ? '?' : c);
  return safe;
}

/// 1, 2 or 5 times a power of ten, for at most eight intervals.
int tick_for(int span) {
  for (int power = 1;; power *= 10) {
    for (const int digit : {1, 2, 5}) {
      if (span / (digit * power) <= 8) return digit * power;
    }
  }
}

}  // namespace

std::string plot(const std::string& title, const std::vector<double>& history) {
  // In decades. A residual of zero is drawn on the floor, and one that is no number on the ceiling.
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const double residual : history) {
    if (residual > 0 && std::isfinite(residual))
      low = std::min(low, std::log10(residual)), high = std::max(high, std::log10(residual));
  }
  const int floor = low <= high ? static_cast<int>(std::ceil(low)) - 1 : -1;
  const int ceiling = low <= high ? static_cast<int>(std::ceil(high)) : 0;
  const int steps = std::max(static_cast<int>(history.size()) - 1, 1);
  const auto x = [&](int step) { return left + (right - left) * (static_cast<double>(step) / steps); };
  const auto y = [&](double decade) {
    return bottom - (bottom - top) * std::fmax(0, std::fmin(1, (decade - floor) / (ceiling - floor)));
  };

  std::ostringstream svg;
  const auto text = [&](double at_x, double at_y, const char* anchor, const auto& words,
                        const char* style = "") {
    svg << "<text x='" << at_x << "' y='" << at_y << "' text-anchor='" << anchor << "'" << style << ">"
        << words << "</text>\n";
  };
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' viewBox='0 0 " << width << ' ' << height
      << "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n";
  text((left + right) / 2.0, 26, "middle", escaped(title), " font-size='15'");
  text((left + right) / 2.0, bottom + 40, "middle", "step");
  text(-(top + bottom) / 2.0, 20, "middle", "residual norm", " transform='rotate(-90)'");
  for (int decade = ceiling; decade >= floor; decade -= tick_for(ceiling - floor)) {
    svg << "<path d='M" << left << ' ' << y(decade) << 'H' << right << "' stroke='#ddd'/>\n";
    text(left - 8, y(decade) + 4, "end", "1e" + std::to_string(decade));
  }
  for (int step = 0; step <= steps; step += tick_for(steps)) {
    svg << "<path d='M" << x(step) << ' ' << top << 'V' << bottom << "' stroke='#ddd'/>\n";
    text(x(step), bottom + 18, "middle", step);
  }
  svg << "<path d='M" << left << ' ' << top << 'V' << bottom << 'H' << right
      << "' fill='none' stroke='#444'/>\n";
  svg << "<polyline fill='none' stroke='#1f5fa8' stroke-width='1.8' stroke-linejoin='round' points='";
  for (int step = 0; step < static_cast<int>(history.size()); ++step)
    svg << x(step) << ',' << y(std::log10(history[step])) << ' ';
  svg << "'/>\n";
  if (!history.empty())
    svg << "<circle r='3' fill='#1f5fa8' cx='" << x(static_cast<int>(history.size()) - 1) << "' cy='"
        << y(std::log10(history.back())) << "'/>\n";
  svg << "</svg>\n";
  return svg.str();
}

}  // namespace gabbro::solve
