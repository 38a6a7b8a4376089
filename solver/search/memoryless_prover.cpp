#include "search/memoryless_prover.hpp"

#include "search/ordering.hpp"

namespace kalah::internal {
namespace {

template <int Pits>
class MemorylessSearch {
 public:
  MemorylessSearch(const Knowledge& knowledge, std::uint64_t most_nodes, Budget& budget)
      : tree_(knowledge),
        ordering_(knowledge, knowledge.evaluator, tree_, nullptr),
        most_nodes_(most_nodes),
        budget_(budget) {}

  Holding run(const Board<Pits>& board, Margin beta) {
    TreeNode<Pits> root{};
    tree_.locate(board, root);
    const std::optional<Pit> pit = move_reaching(root, beta, true, 0);
    return {pit && !stopped_, pit.value_or(0), nodes_};
  }

 private:
  static constexpr std::uint64_t kNodesEachPoll = 1024;

  bool visit() {
    stopped_ = stopped_ || nodes_ == most_nodes_ ||
               (++nodes_ % kNodesEachPoll == 0 && !budget_.keep_going(0));
    return !stopped_;
  }

  /// 0 if the tables answer without naming the move. Means nothing once the search has stopped.
  std::optional<Pit> move_reaching(const TreeNode<Pits>& node, Margin beta, bool holder_moves,
                                   Score slack) {
    if (!visit()) return std::nullopt;
    // The holder must not know how the search came here.
    if (holder_moves) slack = 0;
    Branches<Pits> branches;
    if (tree_.expand(node, beta, slack, branches) >= beta) return 0;
    ordering_.sort(node, beta, slack, branches, [this] { return visit(); });
    for (const OpenMove& open : branches.open()) {
      const TreeMove<Pits>& move = branches.moves[open.index];
      const auto next = move_reaching(move.node, move.next_target(beta), holder_moves == move.again,
                                      move.again ? open.slack : -open.slack);
      if (next.has_value() == move.again) return move.pit;
    }
    return std::nullopt;
  }

  const Tree<Pits> tree_;
  const Ordering<Pits> ordering_;
  const std::uint64_t most_nodes_;
  Budget& budget_;
  std::uint64_t nodes_ = 0;
  bool stopped_ = false;
};

/// The move of which the tables promise most.
Pit surest_by_tables(const Knowledge& knowledge, const Position& position) {
  return std::ranges::max(legal_moves(knowledge.rules, position), {}, [&](Pit pit) {
    const Step step = play(knowledge.rules, position, pit);
    return for_mover(step, knowledge.known(step.next)).lower;
  });
}

}  // namespace

Holding prove_memoryless(const Knowledge& knowledge, const Position& position, Margin margin,
                         std::uint64_t most_nodes, Budget& budget) {
  if (game_over(knowledge.rules, position)) return {knowledge.known(position).lower >= margin};
  Holding holding = with_pits(position.pits(), [&]<int Pits>() {
    return MemorylessSearch<Pits>(knowledge, most_nodes, budget)
        .run(Board<Pits>::of(position), margin - store_lead(position));
  });
  if (holding.proven && holding.pit == 0) holding.pit = surest_by_tables(knowledge, position);
  budget.nodes += holding.nodes;
  return holding;
}

}  // namespace kalah::internal
