// Sizes and durations as people read them.
#pragma once

#include <string>

namespace kalah::internal {

std::string format_bytes(double bytes);       ///< `812 bytes`, `1.5 GiB`
std::string format_duration(double seconds);  ///< `0.250 s`, `2 h 05 min`, `12.5 days`, `3 years`

}  // namespace kalah::internal
