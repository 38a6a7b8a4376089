// Arithmetic on proven bounds.
#pragma once

#include <algorithm>

#include "game/unsound.hpp"
#include "kalah/kalah.hpp"

namespace kalah::internal {

inline Margin store_lead(const Position& position) {
  return position.own_store() - position.other_store();
}

/// The mover's first.
std::pair<Seeds, Seeds> row_totals(const Position& position);

constexpr Bounds exactly(Margin value) { return {value, value}; }
constexpr Bounds shifted(Bounds bounds, Margin by) {
  return {bounds.lower + by, bounds.upper + by};
}
constexpr Bounds negated(Bounds bounds) { return {-bounds.upper, -bounds.lower}; }
/// Crossed if they have no value in common.
constexpr Bounds intersection(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
}
constexpr bool crossed(Bounds bounds) { return bounds.lower > bounds.upper; }

/// Two things that were taken as proven cannot both be true.
class Contradiction : public Unsound {
 public:
  /// `subject` is what they are about.
  Contradiction(const std::string& subject, Bounds crossed_bounds);
};

/// All that two proofs about `position`, or about one of its moves, say together.
inline Bounds joined(Bounds a, Bounds b, const Position& position) {
  const Bounds both = intersection(a, b);
  if (crossed(both)) throw Contradiction(position.to_string(), both);
  return both;
}

/// Moves bounds on the margin of a board of `seeds` in to the nearest values that it can have.
constexpr Bounds on_possible_values(Bounds bounds, Seeds seeds, Margin step) {
  const int mask = step - 1;
  return {bounds.lower + ((bounds.lower + seeds) & mask),
          bounds.upper - ((bounds.upper + seeds) & mask)};
}

/// Bounds on the better of two values.
constexpr Bounds better_of(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::max(a.upper, b.upper)};
}
/// What a position is worth to a player who may choose either side of it.
constexpr Bounds with_choice_of_sides(Bounds bounds) {
  return {std::max({0, bounds.lower, -bounds.upper}), std::max(bounds.upper, -bounds.lower)};
}
/// Whether the bounds answer "is the value at least `target`?".
constexpr bool decides(Bounds bounds, Margin target) {
  return bounds.lower >= target || bounds.upper < target;
}

/// What the stores and the seeds left say without any search. Exact if the game is over.
Bounds trivial_bounds(Rules rules, const Position& position);

/// What a move does to the margin.
struct Gain {
  Seeds stored;  ///< Captures included.
  bool again;

  /// The mover's margin, given that of the next board.
  template <typename Number>
  constexpr Number back_up(Number margin) const {
    return stored + (again ? margin : -margin);
  }
  constexpr Bounds back_up(Bounds bounds) const {
    return shifted(again ? bounds : negated(bounds), stored);
  }
  /// The question "at least how much?" for the next board that answers the mover's. Where values
  /// are `step` apart and `target` is one of them, so is the result.
  constexpr Margin next_target(Margin target, Margin step = 1) const {
    return again ? target - stored : stored - target + step;
  }
};

/// Bounds on `step.next`, as the player who made the move sees them (and the reverse).
inline Bounds for_mover(const Step& step, Bounds bounds) {
  return step.extra_turn ? bounds : negated(bounds);
}

/// The first move of a game.
Step play_first(Rules rules, const Position& start, Pit pit, PieAfter pie_after);
bool is_start(const Position& position);

/// The same pits with empty stores. Its value is less by `store_lead(position)`.
Position without_stores(const Position& position);

}  // namespace kalah::internal
