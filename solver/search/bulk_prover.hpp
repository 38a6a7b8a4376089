// Proves easy claims near the endgame table, many boards at a time.
//
// Most of a proof lies after a blunder, where nearly any greedy move of the side ahead will do. So
// that side, the *leader*, plays its greediest move and the *trailer* every move, breadth first in
// vector lanes. Where a leaf falls short, the leader's last move gives way to its next best.
#pragma once

#include "tablebase/tablebase.hpp"

namespace kalah::internal {

/// "The leader gains a margin of `target` from this board", which is in play and not in the table.
struct BulkClaim {
  std::uint64_t own;  ///< The words of the rows, the mover's first.
  std::uint64_t other;
  bool leader_moves;
  Margin target;
  int most_nodes;  ///< After about so many it is given up.
};

struct BulkOutcome {
  bool proven;  ///< If the claim is not, nothing is known.
  int nodes;
};

/// The leader's move on one board of a proof.
struct BulkChoice {
  std::uint64_t own;
  std::uint64_t other;
  Margin target;
  Pit pit;
};

/// One thread's. It knows no transpositions.
class BulkProver {
 public:
  static constexpr int kMostPits = 8;
  static constexpr Seeds kMostSeeds = 127;
  static constexpr std::size_t kBytes = 340 << 10;

  /// Whether it serves this game on this processor. Without captures it would gain nothing.
  static bool suits(const RuleSet& rules, int pits);
  /// The game must suit it. `table` may grow between attempts.
  static std::unique_ptr<BulkProver> make(const Tablebase& table);
  virtual ~BulkProver() = default;

  /// The outcome is the same in every instruction set.
  virtual BulkOutcome attempt(const BulkClaim& claim) = 0;
  /// Those of the last attempt, which must have proven its claim.
  virtual std::span<const BulkChoice> choices() = 0;
};

}  // namespace kalah::internal
