// Heuristic opinions, for those who plan work. Nothing here is proven.
#pragma once

#include "eval/evaluator.hpp"

namespace kalah::internal {

struct MoveGuess {
  Pit pit = 0;
  double value = 0;  ///< The final store difference expected by the player who moves.
};

/// Every legal move after looking `depth` moves ahead (at least 1), likeliest best first. The
/// answer depends on the arguments alone.
std::vector<MoveGuess> guess_moves(Rules rules, const Position& position, int depth);
std::vector<MoveGuess> guess_moves(const Evaluator& evaluator, const Position& position, int depth);

}  // namespace kalah::internal
