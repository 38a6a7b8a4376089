// What a solve would cost, told without building a table or proving anything.
#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal {

struct Prospect {
  struct Move {
    Pit pit = 0;
    double value = 0;  ///< A guess.
    double nodes = 0;  ///< To decide the request's `at_least`, or else its share of the whole.
  };

  Rules rules = Rules::EmptyCapture;
  Position position{};
  Seeds table_seeds = 0;
  double nodes = 0;
  std::vector<Move> moves{};  ///< By pit. None where the rules have no network.
};

/// Reads the request's `detail`, `at_least` and `cancel`. Without a size in `settings`, the table
/// is the one that the solve would choose. Throws InputError where play can cycle.
Prospect prospect(const Settings& settings, const Position& position, const Request& request);

}  // namespace kalah::internal
