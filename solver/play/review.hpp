// A game's moves against perfect play.
#pragma once

#include "play/adviser.hpp"

namespace kalah::internal {

enum class Outcome : std::uint8_t { Unproven, FirstWins, Draw, SecondWins };

/// Values are for the player who moved.
struct ReviewedMove {
  Stage stage{};  ///< Before the move.
  Choice played = 0;
  Bounds value{};
  std::optional<Margin> estimate{};  ///< Of `value`, while its bounds differ.
  Choice best = 0;                   ///< The move played, if no other is better.
  bool best_proven = false;
  Bounds best_value{};
  Bounds cost{};  ///< How much of the final store difference the move gave away.
  Outcome before = Outcome::Unproven;
  Outcome after = Outcome::Unproven;

  bool changed_result() const {
    return before != after && before != Outcome::Unproven && after != Outcome::Unproven;
  }
};

struct Review {
  Game game;
  Status status = Status::Done;
  std::vector<ReviewedMove> moves{};
  Bounds start{};  ///< The game's value for the first player before any move,
  Bounds end{};    ///< and after the last.
  std::uint64_t nodes = 0;
  double seconds = 0;

  bool exact() const;
  Bounds total_cost(Player player) const;
};

Outcome outcome(Bounds bounds, Player seen_by);

Review review_game(const Game& game, Adviser& adviser);

}  // namespace kalah::internal
