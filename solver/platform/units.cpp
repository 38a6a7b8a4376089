#include "platform/units.hpp"

#include <fmt/format.h>

namespace kalah::internal {

std::string format_bytes(double bytes) {
  if (bytes < 1024) return fmt::format("{:.0f} byte{}", bytes, bytes == 1 ? "" : "s");
  for (const char prefix : {'K', 'M', 'G', 'T', 'P'}) {
    bytes /= 1024;
    if (bytes < 1024) return fmt::format("{:.1f} {}iB", bytes, prefix);
  }
  return fmt::format("{:.3g} EiB", bytes / 1024);
}

std::string format_duration(double seconds) {
  constexpr double kDay = 86400;
  constexpr double kYear = 365.25 * kDay;
  if (seconds < 100) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 3 : 1);
  if (seconds >= 2 * kYear) return fmt::format("{:.3g} years", seconds / kYear);
  if (seconds >= 4 * kDay) return fmt::format("{:.3g} days", seconds / kDay);
  const auto whole = static_cast<int>(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace kalah::internal
