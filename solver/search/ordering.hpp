// The order in which the prover tries moves. Any move that answers the question will do, so what
// counts is its chance of doing so against the cost of finding out. The constants were tuned for
// time on openings and middle games.
#pragma once

#include <cmath>

#include "search/tree.hpp"

namespace kalah::internal {

/// Chances and costs are held as their log2, in Score's units: integers give every machine the same
/// order.
inline constexpr Score kBit = kSeed;

/// About log2(1 + 2^x).
inline Score soft_positive(Score x) {
  const Score near = std::max(0, 5 * kBit - std::abs(x));
  return std::max(0, x) + near * near / (25 * kBit);
}

/// The odds against a move halve with each seed by which it is expected to beat the target.
inline Score chance_to_fail(const OpenMove& move) { return -soft_positive(move.slack); }

/// About log2(chance / nodes), though warier of failure than that, and more so where the cost is
/// the wide network's.
inline Score learned_priority(const OpenMove& move, bool wide) {
  constexpr int kSafe = 2 * kSeed;
  constexpr int kBend = 3 * kSeed;
  // A hyperbola: nothing to lose well above kSafe, and a steady loss below it.
  const std::int64_t lead = move.slack - kSafe;
  const auto doubt =
      static_cast<Score>(std::sqrt(static_cast<float>(lead * lead + kBend * kBend)) - lead);
  return -move.cost - (wide ? 11 : 7) * doubt / 16;
}

/// Without the network, a proof is cheap when seeds leave the board and the opponent has few moves.
template <int Pits>
Score plain_priority(const TreeMove<Pits>& move) {
  const Board<Pits>& next = move.node.board;
  const Score freedom = 32 * next.other.filled_pits() - 96 * next.own.filled_pits();
  return 96 * move.stored + 32 * move.pit + (move.again ? 192 : freedom);
}

/// Enough to swap moves that look alike, and too little to put a bad one first.
inline Score priority_noise(std::uint64_t key) {
  return static_cast<Score>(key * kGoldenRatio >> 59);
}

/// Highest first; equals keep their order.
[[gnu::always_inline]] inline void sort_by_priority(std::span<OpenMove> moves) {
  for (std::size_t i = 1; i < moves.size(); ++i) {
    const OpenMove next = moves[i];
    std::size_t at = i;
    for (; at > 0 && moves[at - 1].priority < next.priority; --at) moves[at] = moves[at - 1];
    moves[at] = next;
  }
}

/// One thread's ordering.
template <int Pits>
class Ordering {
 public:
  using Node = TreeNode<Pits>;

  /// Without `scouted`, scouts neither recall nor leave anything. With `for_bulk` every move gets
  /// the network's guesses, by which the easy ones go to the bulk prover. No scout looks further
  /// than `longest_reach`.
  Ordering(const Knowledge& knowledge, const Evaluator& evaluator, const Tree<Pits>& tree,
           const ScoutMemory* scouted, bool for_bulk = false, Score longest_reach = INT32_MAX)
      : longest_reach_(
            std::min(longest_reach, evaluator.is_wide() ? kLongestWideReach : kLongestReach)),
        scouted_(scouted),
        for_bulk_(for_bulk),
        scouted_above_(for_bulk ? kScoutedAboveBulk : kScoutedAbove),
        knowledge_(knowledge),
        evaluator_(evaluator),
        tree_(tree),
        table_seeds_(knowledge.planned_table_seeds.value_or(tree.table_seeds)),
        step_(knowledge.rule_set.value_step()),
        confidence_(knowledge.rule_set.hoarding_is_safe() ? 2 : 1) {}

  /// `slack` is by how much the node's mover is expected to beat `beta`. `visit()` counts each node
  /// that is scouted, and returns whether the order is still wanted.
  [[gnu::always_inline]] void sort(const Node& node, Margin beta, Score slack,
                                   Branches<Pits>& branches, const auto& visit) const {
    const std::span<OpenMove> open = branches.open();
    if (open.size() < (for_bulk_ ? 1 : 2)) return;
    const bool learned = for_bulk_ || (evaluator_.learned() && slack > -kLearnedWithin &&
                                       node.seeds > tree_.table_seeds + kLearnedAbove);
    if (learned) {
      ask_network(node, beta, branches);
    } else {
      for (OpenMove& move : open) move.priority = plain_priority(branches.moves[move.index]);
    }
    arrange(open, branches);
    if (learned && open.size() > 1 && open[0].cost > scouted_above_ &&
        open[0].slack > -kLearnedWithin - extra_care(open[0].cost)) {
      evaluator_.is_wide() ? scout_in_steps(beta, branches, visit)
                           : scout_rivals(beta, branches, visit);
    }
  }

  /// The network's opinion of a question, after scouting ever further until `visit()` says no.
  Scouted forecast(const Node& node, Margin beta, const auto& visit) const {
    const Opinion opinion = opinion_of(node, beta);
    Scouted guess{confidence_ * (opinion.margin - border_of(node, beta)), opinion.cost, 0};
    Scouted found = guess;
    for (; guess.reach <= std::min(longest_reach_, opinion.cost); guess.reach += 3 * kBit) {
      const std::optional<Scouted> further = scout_replies(node, beta, guess, visit);
      if (!further) break;
      found = *further;
    }
    return found;
  }

 private:
  /// Boards this near the endgame table have subtrees too small to pay for the network.
  static constexpr Seeds kLearnedAbove = 6;
  /// Where the mover is expected to fall this far short, all moves are searched in any order.
  static constexpr Score kLearnedWithin = 2 * kSeed;
  /// Cheaper moves are not worth scouting.
  static constexpr Score kScoutedAbove = 6 * kBit;
  static constexpr Score kScoutedAboveBulk = 8 * kBit;
  /// Moves whose priority is this near the best are its rivals.
  static constexpr Score kRivalsWithin = 5 * kBit / 2;
  /// A costlier move is scouted even if it has no rival.
  static constexpr Score kCostlyAbove = 12 * kBit;
  /// A cost this far above the guess calls for a closer look.
  static constexpr Score kSurprise = 2 * kBit;
  /// The furthest that a scout looks. The wide network's costs are higher, and fall faster.
  static constexpr Score kLongestReach = 22 * kBit;
  static constexpr Score kLongestWideReach = 32 * kBit;
  /// What an earlier scout found will do if it looked nearly as far.
  static constexpr Score kReachForgiven = kBit;
  /// Threads split a scout of this reach between them.
  static constexpr Score kSharedReach = 4 * kBit;
  /// The slack of a question that the tables answer.
  static constexpr Score kSure = 8 * kSeed;

  /// Puts moves in the order in which they are tried, once their priorities are set.
  [[gnu::always_inline]] void arrange(std::span<OpenMove> moves,
                                      const Branches<Pits>& branches) const {
    if (knowledge_.shuffled) {
      for (OpenMove& move : moves) {
        move.priority += priority_noise(branches.moves[move.index].node.key);
      }
    }
    sort_by_priority(moves);
  }

  /// Halfway between the last margin that fails and the next.
  Score border_of(const Node& node, Margin beta) const {
    return on_possible_values(exactly(beta), node.seeds, step_).lower * kSeed - step_ * kSeed / 2;
  }
  [[gnu::always_inline]] Opinion opinion_of(const Node& node, Margin beta) const {
    return evaluator_.opinion(node.board, node.seeds, (beta + node.seeds + 1) / 2,
                              std::min(table_seeds_, node.seeds - 1));
  }

  [[gnu::always_inline]] void ask_network(const Node& node, Margin beta,
                                          Branches<Pits>& branches) const {
    const Score border = border_of(node, beta);
    for (OpenMove& open : branches.open()) {
      const TreeMove<Pits>& move = branches.moves[open.index];
      const Opinion opinion = opinion_of(move.node, move.next_target(beta));
      const Score margin = move.stored * kSeed + (move.again ? opinion.margin : -opinion.margin);
      open.slack = confidence_ * (margin - border);
      open.cost = opinion.cost;
      open.priority = learned_priority(open, evaluator_.is_wide());
    }
  }

  /// How much less the network is believed about a move of this cost. On large boards it can be ten
  /// seeds and five bits wrong.
  static Score extra_care(Score cost) { return std::max(0, cost - kCostlyAbove) / 2; }

  /// Five bits of reach make a scout 16 times as large. So five for every four bits of cost keep
  /// the scouts' share of the work level; with more, they take over a large solve.
  Score reach_for(Score cost) const {
    return std::min(longest_reach_, std::max(cost - scouted_above_,
                                             cost - kScoutedAboveBulk + extra_care(cost) / 2));
  }

  /// Takes a closer look at the moves that might come first: the costlier they are, the closer, and
  /// the more of them. If the best proves far costlier than was thought, it looks again.
  [[gnu::noinline]] void scout_rivals(Margin beta, Branches<Pits>& branches,
                                      const auto& visit) const {
    const std::span<OpenMove> open = branches.open();
    for (;;) {
      const OpenMove first = open[0];
      const Score care = extra_care(first.cost);
      if (care == 0 && open[1].priority <= first.priority - kRivalsWithin) return;
      const Score reach = reach_for(first.cost);
      Score best = INT32_MIN;
      std::size_t count = 0;
      for (Score bar = first.priority;
           count < open.size() && open[count].priority > bar - kRivalsWithin - care; ++count) {
        if (!scout(branches.moves[open[count].index], beta, reach, open[count], visit)) return;
        best = std::max(best, open[count].priority);
        if (care > 0) bar = std::min(first.priority, best);
      }
      arrange(open.first(count), branches);
      if (care == 0 || open[0].cost < first.cost + kSurprise || open[0].slack <= -kLearnedWithin) {
        return;
      }
    }
  }

  /// The same for the wide network. Its costs are those of a search without scouts, and fall a
  /// hundredfold as they look further. So it looks further by steps, at ever fewer rivals, for as
  /// long as the cost that it finds is worth that.
  [[gnu::noinline]] void scout_in_steps(Margin beta, Branches<Pits>& branches,
                                        const auto& visit) const {
    constexpr Score kFirstReach = 4 * kBit;
    constexpr Score kStep = 3 * kBit;
    constexpr Score kWorthAbove = 9 * kBit;
    const std::span<OpenMove> open = branches.open();
    std::array<OpenMove, Pits> guesses{};
    for (const OpenMove& move : open) guesses[move.index] = move;
    for (Score reach = 0; open[0].slack > -kLearnedWithin - extra_care(open[0].cost);) {
      const Score wanted = std::min(longest_reach_, (open[0].cost - kWorthAbove) * 15 / 16);
      if (wanted <= (reach == 0 ? 0 : reach + kReachForgiven)) return;
      reach = std::min(wanted, reach == 0 ? kFirstReach : reach + kStep);
      const Score within = 2 * kBit + extra_care(open[0].cost) / 2;
      if (open[1].priority <= open[0].priority - within) return;
      Score bar = open[0].priority - within;
      std::size_t count = 0;
      for (; count < open.size() && open[count].priority > bar; ++count) {
        OpenMove move = guesses[open[count].index];
        if (!scout(branches.moves[move.index], beta, reach, move, visit)) return;
        open[count] = move;
        if (count == 0) bar = std::min(bar, open[0].priority - within);
      }
      arrange(open.first(count), branches);
    }
  }

  /// Replaces the guesses about a move by those that follow from its replies, and from what the
  /// tables know of them. It goes on into replies that bear at least 2^-reach of the cost. False if
  /// `visit` cut it short.
  bool scout(const TreeMove<Pits>& move, Margin parent_beta, Score reach, OpenMove& guess,
             const auto& visit) const {
    const Margin beta = move.next_target(parent_beta);
    std::optional<Scouted> found =
        scouted_ ? scouted_->find(move.node.key, beta, guess.cost) : std::nullopt;
    if (!found || found->reach + kReachForgiven < reach) {
      if (!visit()) return false;
      const bool shared = scouted_ && reach >= kSharedReach;
      if (shared) scouted_->busy.enter(move.node.key);
      found = scout_replies(move.node, beta,
                            {move.again ? guess.slack : -guess.slack, guess.cost, reach}, visit);
      if (shared) scouted_->busy.leave(move.node.key);
      if (!found) return false;
      if (scouted_) scouted_->store(move.node.key, beta, *found);
    }
    guess.slack = move.again ? found->slack : -found->slack;
    guess.cost = found->cost;
    guess.priority = learned_priority(guess, evaluator_.is_wide());
    return true;
  }

  std::optional<Scouted> scout_replies(const Node& node, Margin beta, const Scouted& guess,
                                       const auto& visit) const {
    Score slack = guess.slack;
    Score cost = 0;
    Branches<Pits> branches;
    if (tree_.expand(node, beta, 0, branches) >= beta) {
      slack = std::max(slack, kSure);
    } else if (branches.count == 0) {
      slack = std::min(slack, -kSure);
    } else {
      const std::span<OpenMove> replies = branches.open();
      ask_network(node, beta, branches);
      sort_by_priority(replies);
      Score reached = 0;                  // The chance that all the replies before this one fail.
      std::array<Score, Pits> put_off{};  // The reach of replies that another thread is in.
      for (OpenMove& reply : replies) {
        const Score left = guess.reach - std::max(kBit, guess.cost - (reached + reply.cost));
        const TreeMove<Pits>& move = branches.moves[reply.index];
        if (scouted_ && left >= kSharedReach && scouted_->busy.has(move.node.key)) {
          put_off[reply.index] = left;
        } else if (left > 0 && !scout(move, beta, left, reply, visit)) {
          return {};
        }
        reached += chance_to_fail(reply);
      }
      for (OpenMove& reply : replies) {
        const Score left = put_off[reply.index];
        if (left > 0 && !scout(branches.moves[reply.index], beta, left, reply, visit)) return {};
      }
      sort_by_priority(replies);
      reached = 0;
      slack = replies[0].slack;
      for (const OpenMove& reply : replies) {
        cost += soft_positive(reached + reply.cost - cost);
        reached += chance_to_fail(reply);
        slack = std::max(slack, reply.slack);
      }
    }
    return Scouted{slack, cost, guess.reach};
  }

  Score longest_reach_;
  const ScoutMemory* scouted_;
  const bool for_bulk_;
  const Score scouted_above_;
  const Knowledge& knowledge_;
  const Evaluator& evaluator_;
  const Tree<Pits>& tree_;
  const Seeds table_seeds_;
  const Margin step_;
  const int confidence_;  ///< Multiplies a guessed slack: without captures it is easier to guess.
};

}  // namespace kalah::internal
