#include "estimate/guess.hpp"

#include "estimate/lookahead.hpp"

namespace kalah::internal {

std::vector<MoveGuess> guess_moves(const Evaluator& evaluator, const Position& position,
                                   int depth) {
  const Rules rules = evaluator.rules();
  const Tablebase no_table(rules, position.pits());
  const auto lookahead = Lookahead::make(evaluator, no_table, Horizon::Guess,
                                         std::size_t{256} << std::clamp(depth, 0, 14));
  std::vector<MoveGuess> guesses;
  for (const Pit pit : legal_moves(rules, position)) {
    const auto score = lookahead->score(position, pit, depth, Lookahead::kLowest, nullptr);
    guesses.push_back({pit, static_cast<double>(*score) / kSeed});
  }
  std::stable_sort(guesses.begin(), guesses.end(),
                   [](const MoveGuess& a, const MoveGuess& b) { return a.value > b.value; });
  return guesses;
}

std::vector<MoveGuess> guess_moves(Rules rules, const Position& position, int depth) {
  return guess_moves({rules, trained_network(rules, position.pits())}, position, depth);
}

}  // namespace kalah::internal
