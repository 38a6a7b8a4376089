#pragma once

#include "cycles/cycles.hpp"
#include "search/knowledge.hpp"
#include "solve/engine.hpp"

namespace kalah::internal {

/// Answers "is this position's value at least `target`?" with bounds that decide it, or gives up.
using Ask = std::function<std::optional<Bounds>(const Position& position, Margin target)>;

/// One position's moves and what is proven of each. The methods that ask return false, or nothing,
/// when `ask` gives up; called again, they go on from there. Any method may throw
/// Contradiction.
class MoveValues {
 public:
  struct Option {
    Pit pit = 0;
    Step step{};
    Bounds bounds{};  ///< Like `guess`, for the player who chooses.
    Score guess = 0;
    int proof_depth = 0;  ///< How soon `bounds.lower` is collected, where a look-ahead proved it.
  };

  MoveValues(const Knowledge& knowledge, const Cycles* cycles, const Oracle& oracle,
             const Position& position);

  const Position& position() const { return position_; }
  Bounds bounds() const;
  /// The move that the oracle names, if it knows the position.
  std::optional<Pit> advice() const { return advice_; }
  bool used_oracle() const { return used_oracle_; }
  /// The move with the highest proven lower bound.
  const Option& surest() const;
  Option& option(Pit pit);
  /// Puts the likeliest move first, after the guesses changed.
  void sort();

  /// Decides whether the value is at least `target`.
  bool decide(Margin target, const Ask& ask);
  /// Closes in on the value from the best guess.
  bool settle(const Ask& ask);
  bool settle(Option& option, const Ask& ask);
  /// A move that reaches `value`, the position's own; with `lowest`, the lowest-numbered.
  std::optional<Pit> move_reaching(Margin value, bool lowest, const Ask& ask);

  std::vector<Option> options;
  /// If set, it may put the open moves in a better order for a target than that of their guesses.
  std::function<void(std::vector<Option*>& open, Margin target)> arrange;

 private:
  void narrow(Option& option, Bounds bounds) const;
  bool decide(Option& option, Margin target, const Ask& ask) const;
  Margin next_target(Bounds bounds, Score guess) const;

  Position position_;
  Margin step_;
  Bounds known_;
  std::optional<Pit> advice_;
  bool used_oracle_ = false;
};

}  // namespace kalah::internal
