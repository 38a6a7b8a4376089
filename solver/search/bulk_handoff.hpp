// Which of a search's questions go to the bulk prover, and as what claims.
#pragma once

#include "search/bulk_prover.hpp"
#include "search/ordering.hpp"

namespace kalah::internal {

/// One thread's.
template <int Pits>
class BulkHandoff {
 public:
  explicit BulkHandoff(const Knowledge& knowledge) : knowledge_(knowledge) {}

  /// Whether the network finds the question after `move` small and one-sided.
  bool takes(const TreeNode<Pits>& node, const OpenMove& move) const {
    return move.cost < easy_below_ && std::abs(move.slack) >= clear_from_ &&
           node.seeds <= BulkProver::kMostSeeds;
  }

  struct Outcome {
    std::optional<Margin> result;  ///< As a frame's. None if the bulk prover gave up.
    int nodes;
  };
  /// Tries to bear out that the mover reaches `beta`, or that it does not.
  Outcome attempt(const TreeNode<Pits>& node, Margin beta, bool succeeds, Score cost) {
    const Bounds sides =
        on_possible_values({beta, beta - 1}, node.seeds, knowledge_.rule_set.value_step());
    const Margin margin = succeeds ? sides.lower : sides.upper;
    if (!prover_) prover_ = BulkProver::make(knowledge_.endgames());
    // Greedy moves make a proof some times larger than the network expects, and seldom more.
    const int most_nodes = 64 + (12 << std::max(0, cost) / kBit);
    const auto [proven, nodes] =
        prover_->attempt({static_cast<std::uint64_t>(node.board.own.word),
                          static_cast<std::uint64_t>(node.board.other.word), succeeds,
                          succeeds ? margin : -margin, most_nodes});
    return {proven ? std::optional(margin) : std::nullopt, nodes};
  }
  /// The winner's moves, after an attempt with a result.
  std::span<const BulkChoice> choices() { return prover_->choices(); }

 private:
  const Knowledge& knowledge_;
  const Score easy_below_ = knowledge_.guide.is_wide() ? 29 * kBit / 4 : 13 * kBit / 2;
  const Score clear_from_ = knowledge_.guide.is_wide() ? 4 * kSeed : 5 * kSeed;
  std::unique_ptr<BulkProver> prover_;  ///< Made when it is first needed.
};

}  // namespace kalah::internal
