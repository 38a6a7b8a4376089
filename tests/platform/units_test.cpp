#include "platform/units.hpp"

#include <doctest/doctest.h>

using namespace kalah::internal;

TEST_CASE("a duration is given in the unit that suits it") {
  constexpr double kDay = 86400;
  CHECK(format_duration(0.25) == "0.250 s");
  CHECK(format_duration(125) == "2 min 05 s");
  CHECK(format_duration(7500) == "2 h 05 min");
  CHECK(format_duration(12.5 * kDay) == "12.5 days");
  CHECK(format_duration(700 * kDay) == "700 days");
  CHECK(format_duration(3652.5 * kDay) == "10 years");
}
