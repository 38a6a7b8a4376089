#include "search/outlook.hpp"

#include "search/ordering.hpp"
#include "search/prover.hpp"

namespace kalah::internal {
namespace {

/// The nodes that a search visits for a cost that the network names.
double nodes_for(const Knowledge& knowledge, Score cost) {
  const double excess = knowledge.guide.is_wide()               ? 1.5
                        : knowledge.rule_set.hoarding_is_safe() ? 18
                        : knowledge.suits_bulk()                ? 40
                                                                : 6;
  return excess * std::exp2(1.0 * cost / kBit);
}

/// What a scout asks before each node.
struct ScoutLimit {
  double most_nodes;
  const Budget& budget;
  mutable std::uint64_t nodes = 0;

  bool operator()() const {
    return static_cast<double>(++nodes) <= most_nodes && (nodes % 1024 != 0 || !budget.expired());
  }
};

template <int Pits>
class Sampler {
 public:
  Sampler(Knowledge& knowledge, Budget& budget)
      : knowledge_(knowledge), tree_(knowledge), budget_(budget) {}

  double run(const Position& position, Margin beta, bool succeeds, double paths) {
    TreeNode<Pits> node;
    tree_.locate(Board<Pits>::of(position), node);
    return walk(node, beta, succeeds, paths);
  }

 private:
  static constexpr double kSmallQuestion = kNodesEachPath / 4;
  static constexpr double kScoutedEachPath = 200;
  static constexpr double kSearchedOverGuessed = 2;

  double walk(const TreeNode<Pits>& node, Margin beta, bool succeeds, double paths) {
    Branches<Pits> branches;
    if (tree_.expand(node, beta, 0, branches) >= beta || branches.count == 0) return 1;
    if (budget_.expired()) return 1;
    Ordering<Pits>(knowledge_, knowledge_.guide, tree_, &scouted_, true)
        .sort(node, beta, 0, branches,
              ScoutLimit{succeeds ? paths * kScoutedEachPath : 0, budget_});
    const auto moves = branches.open().first(succeeds ? 1 : branches.count);
    const auto weight = [](const OpenMove& move) { return std::exp2(0.8 * move.cost / kBit); };
    double all = 0;
    for (const OpenMove& move : moves) all += weight(move);

    // A move with less than one path's share gets a whole one by that chance.
    double nodes = 1;
    double lot = std::ldexp(static_cast<double>(node.board.hash() >> 11), -53);
    for (const OpenMove& open : moves) {
      const double share = paths * weight(open) / all;
      if (share < 1 && (lot -= share) >= 0) continue;
      if (share < 1) lot += 1;
      const TreeMove<Pits>& move = branches.moves[open.index];
      const Margin next = move.next_target(beta);
      const double guess = nodes_for(knowledge_, open.cost);
      nodes += (guess > kSmallQuestion
                    ? walk(move.node, next, succeeds == move.again, std::max(1.0, share))
                    : search(move.node, next, guess)) /
               std::min(1.0, share);
    }
    return nodes;
  }

  double search(const TreeNode<Pits>& node, Margin beta, double guess) {
    if (knowledge_.planned_table_seeds) return kSearchedOverGuessed * guess;
    const std::uint64_t before = budget_.nodes;
    const auto most =
        static_cast<std::uint64_t>(kNodesEachPath * 20 / knowledge_.visits_each_node());
    prove(knowledge_, node.board.position(), beta, {.nodes = most}, budget_);
    return static_cast<double>(budget_.nodes - before);
  }

  Knowledge& knowledge_;
  const Tree<Pits> tree_;
  Budget& budget_;
  ScoutMemory scouted_;
};

}  // namespace

Outlook outlook(const Knowledge& knowledge, const Position& position, Margin target,
                double most_nodes, const Budget& budget) {
  constexpr Score kSure = 16 * kSeed;
  if (const auto known = knowledge.answer(position, target)) {
    return {known->lower >= target ? kSure : -kSure, 0};
  }
  return with_pits(position.pits(), [&]<int Pits>() {
    const Tree<Pits> tree(knowledge);
    TreeNode<Pits> node;
    tree.locate(Board<Pits>::of(position), node);
    const Scouted found =
        Ordering<Pits>(knowledge, knowledge.guide, tree, nullptr)
            .forecast(node, target - store_lead(position), ScoutLimit{most_nodes, budget});
    return Outlook{found.slack, nodes_for(knowledge, found.cost)};
  });
}

Score priority(const Outlook& outlook) {
  const auto cost = static_cast<Score>(kBit * std::log2(outlook.nodes + 1));
  return learned_priority({.index = 0, .priority = 0, .slack = outlook.slack, .cost = cost}, true);
}

double sampled_nodes(Knowledge& knowledge, const Position& position, Margin target, double paths,
                     Budget& budget) {
  const Outlook seen = outlook(knowledge, position, target, 200 * paths, budget);
  if (seen.nodes < paths * kNodesEachPath) return seen.nodes;
  return with_pits(position.pits(), [&]<int Pits>() {
    return Sampler<Pits>(knowledge, budget)
        .run(position, target - store_lead(position), seen.slack > 0, paths);
  });
}

}  // namespace kalah::internal
