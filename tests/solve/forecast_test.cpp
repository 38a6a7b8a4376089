#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "solve/engine.hpp"

using namespace kalah;
using namespace kalah::internal;

TEST_CASE("a search's share done never falls, and watching it changes no node") {
  const Settings settings{.rules = Rules::Standard, .threads = 1, .tablebase_seeds = 12};
  const Position start = Position::start(6, 4);
  std::vector<double> shares;
  const auto watch = [&](const Progress& progress) {
    // Forecasts begin after half a second, however fast the machine is.
    if (progress.seconds < 0.6) std::this_thread::sleep_for(std::chrono::milliseconds(600));
    if (!progress.seconds_left) return;
    CHECK(*progress.seconds_left > 0);
    shares.push_back(progress.fraction);
  };
  const Result watched = Engine(settings).solve(
      start, {.detail = Detail::BestMove, .at_least = 10, .on_progress = watch});
  CHECK(watched.nodes ==
        Engine(settings).solve(start, {.detail = Detail::BestMove, .at_least = 10}).nodes);
  REQUIRE(shares.size() > 1);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.front() < shares.back());
  CHECK(shares.back() < 1);
}
