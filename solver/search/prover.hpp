// The search that proves values. It has no horizon: every leaf is a finished game, a table's value
// or bound, or an earlier proof, and guesses decide only the order of moves.
#pragma once

#include "search/knowledge.hpp"

namespace kalah::internal {

/// What a question may cost. When any limit is reached the question is dropped; whatever was
/// proven on the way stays in the tables, so asking again loses little.
struct Effort {
  int threads = 1;
  std::uint64_t nodes = UINT64_MAX;
  int depth = INT32_MAX;  ///< The longest line, in moves.
};

struct Answer {
  std::optional<Bounds> bounds;  ///< They decide the question. None if it was dropped.
  bool too_deep = false;
};

/// Is the value of `position` at least `target`? Not where play can cycle.
Answer prove(Knowledge& knowledge, const Position& position, Margin target, const Effort& effort,
             Budget& budget);

}  // namespace kalah::internal
