// The order in which the prover tries moves. Any move that answers the question will do, so what
// counts is its chance of doing so against the cost of finding out. The constants were tuned for
// node counts on random openings.
#pragma once

#include <cmath>

#include "eval/evaluator.hpp"

namespace kalah::internal {

/// Without the network, a proof is cheap when seeds leave the board and the opponent has few moves.
template <int Pits>
Score plain_priority(const Board<Pits>& next, int pit, Seeds stored, bool again) {
  const Score freedom = 32 * next.other.filled_pits() - 96 * next.own.filled_pits();
  return 96 * stored + 32 * pit + (again ? 192 : freedom);
}

/// About log2(chance / nodes). `slack` is by how much the move is expected to beat the target.
inline Score learned_priority(Score cost, Score slack, int pit) {
  constexpr int kSafe = 2 * kSeed;
  constexpr int kBend = 3 * kSeed;
  // A hyperbola: nothing to lose well above kSafe, and a steady loss below it.
  const std::int64_t lead = slack - kSafe;
  const auto doubt =
      static_cast<Score>(std::sqrt(static_cast<float>(lead * lead + kBend * kBend)) - lead);
  return 6 * pit - cost - 7 * doubt / 16;
}

/// Enough to swap moves that look alike, and too little to put a bad one first.
inline Score priority_noise(std::uint64_t key) {
  return static_cast<Score>(key * 0x9E3779B97F4A7C15U >> 59);
}

/// Boards this near the endgame table have subtrees too small to pay for the network.
inline constexpr Seeds kLearnedAbove = 6;
/// Where the mover is expected to fall this far short, all moves are searched in any order.
inline constexpr Score kLearnedWithin = 3 * kSeed;

}  // namespace kalah::internal
