// Arithmetic on proven bounds.
#pragma once

#include <algorithm>

#include "kalah/kalah.hpp"

namespace kalah::internal {

inline Margin store_lead(const Position& position) {
  return position.own_store() - position.other_store();
}

/// The distance between neighbouring values. Only where play can be endless do seeds go unstored.
constexpr Margin value_step(Rules rules) { return rules == Rules::Beach ? 1 : 2; }

constexpr Bounds exactly(Margin value) { return {value, value}; }
constexpr Bounds shifted(Bounds bounds, Margin by) {
  return {bounds.lower + by, bounds.upper + by};
}
constexpr Bounds negated(Bounds bounds) { return {-bounds.upper, -bounds.lower}; }
/// All that two proofs about one value say together.
constexpr Bounds intersection(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
}
/// Bounds on the better of two values.
constexpr Bounds better_of(Bounds a, Bounds b) {
  return {std::max(a.lower, b.lower), std::max(a.upper, b.upper)};
}
/// Whether the bounds answer "is the value at least `target`?".
constexpr bool decides(Bounds bounds, Margin target) {
  return bounds.lower >= target || bounds.upper < target;
}

/// What the stores and the seeds left say without any search. Exact if the game is over.
inline Bounds trivial_bounds(const Position& position) {
  const Seeds seeds = position.seeds_in_pits();
  if (!position.over()) return shifted({-seeds, seeds}, store_lead(position));
  Seeds own = 0;
  for (Pit pit = 1; pit <= position.pits(); ++pit) own += position.own(pit);
  return exactly(store_lead(position) + 2 * own - seeds);
}

/// Bounds on `step.next`, as the player who made the move sees them (and the reverse).
inline Bounds for_mover(const Step& step, Bounds bounds) {
  return step.extra_turn ? bounds : negated(bounds);
}

/// The same pits with empty stores. Its value is less by `store_lead(position)`.
Position without_stores(const Position& position);

}  // namespace kalah::internal
