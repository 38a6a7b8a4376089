// Each game is one random path down the tree that the prover would search for a question near the
// start's value. A position's margin is labelled by a short look-ahead. Its cost is one node plus
// each child's cost times the chance that the children before it all fail.
//
// Each game counts its costs down to a table size of its own, the horizon, which may lie above the
// real table.
#include "train/self_play.hpp"

#include <cmath>

#include "game/move.hpp"

namespace kalah::train {
namespace {

using namespace internal;

/// A margin's label looks a move further after those that seem this near to the best.
constexpr Score kRivalMargin = 3 * kSeed;
/// The boards of the least and the largest table that a horizon stands for.
constexpr double kFewestBoards = 1e6;
constexpr double kMostBoards = 1e11;
/// The network's typical error, in seeds, as the scale of a logistic curve. It grows with the
/// board.
constexpr double kDoubt = 0.6;
constexpr double kDoubtEachSeed = 0.03;
/// How far a cost label trusts the rest of its own path over the network.
constexpr double kPathWeight = 0.3;
/// Under `no-capture`, the share of a child's nodes that its costliest sibling does not visit too.
constexpr double kUnshared = 0.6;

/// A start with a few seeds moved; more than the two of the published fair boards.
Position random_start(Rules rules, int pits, std::mt19937_64& random) {
  constexpr std::array<int, kMaxPits> kMostByPits{14, 14, 14, 14, 9, 8, 7, 5, 4, 4};
  constexpr std::array<int, kMaxPits> kMostWithoutCaptures{14, 14, 14, 18, 9, 6, 4, 3, 3, 2};
  const int most =
      (definition(rules).hoarding_is_safe() ? kMostWithoutCaptures : kMostByPits)[pits - 1];
  // The larger of two draws: the long solves are those that count.
  const auto fewer = static_cast<int>(random() % (most - 1));
  std::vector<Seeds> counts(2 * pits, most - std::min<int>(fewer, random() % (most - 1)));
  for (int moved = 4 + static_cast<int>(random() % 4); moved > 0; --moved) {
    Seeds& from = counts[random() % counts.size()];
    if (from == 0) continue;
    --from;
    ++counts[random() % counts.size()];
  }
  return {std::span(counts).first(pits), std::span(counts).last(pits)};
}

template <int Pits>
class SelfPlay {
 public:
  SelfPlay(const Evaluator& evaluator, const Tablebase& table, const Solitaire& solitaire,
           std::mt19937_64& random)
      : evaluator_(evaluator),
        table_(table),
        solitaire_(solitaire),
        rules_(definition(evaluator.rules())),
        random_(random) {}

  void play_game(const std::set<Position>& excluded, std::vector<Sample>& samples) {
    auto board = Board<Pits>::of(random_start(evaluator_.rules(), Pits, random_));
    const Seeds seeds = board.seeds();
    horizon_ = random_horizon(seeds);
    if (is_over(rules_, board) || seeds <= horizon_) return;
    Seeds need = std::clamp<Seeds>(
        std::lround((evaluator_(board) / double{kSeed} + seeds) / 2 + 6 * uniform() - 2.5), 1,
        seeds);
    path_.clear();
    while (path_.size() < 200) {
      const std::span<Child> children = children_of(board, need);
      Visit& visit = path_.emplace_back(Visit{board, need, margin_of(children)});
      const Child* followed = pick(children);
      for (const Child& child : children) {
        if (&child == followed) continue;
        visit.other_nodes += child.reached * child.nodes;
        visit.costliest_other = std::max(visit.costliest_other, child.reached * child.nodes);
      }
      if (!followed) break;
      visit.reached = followed->reached;
      visit.cost = followed->cost;
      board = followed->move.next;
      need = followed->need;
    }

    double cost_below = 0;
    for (auto visit = path_.rbegin(); visit != path_.rend(); ++visit) {
      const double nodes =
          visit->reached * std::exp2(std::lerp(visit->cost, cost_below, kPathWeight));
      const double all = visit->other_nodes + nodes;
      const double least = 1 + std::max(visit->costliest_other, nodes);
      cost_below = std::log2(rules_.hoarding_is_safe() ? std::lerp(least, all, kUnshared) : all);
      if (excluded.contains(visit->board.position())) continue;
      const Seeds left = visit->board.seeds();
      // The look-ahead asks for margins without a question.
      const Seeds asks = random_() % 5 != 0;
      samples.push_back({network_input<WideNetwork>(rules_, visit->board, asks * left,
                                                    asks * visit->need, asks * (left - horizon_)),
                         static_cast<float>(visit->margin) / kSeed,
                         static_cast<float>(cost_below)});
    }
  }

 private:
  struct Child {
    Move<Pits> move;
    Seeds need = 0;  ///< For the mover of the next board.
    bool exact = false;
    Score margin = 0;   ///< For the player who makes the move.
    double chance = 0;  ///< That this move answers the question with yes.
    double cost = 0;
    double nodes = 0;  ///< 0 if no search is needed.
    double reached = 0;
  };

  /// A board on the path, and what its cost is made of.
  struct Visit {
    Board<Pits> board;
    Seeds need;
    Score margin;
    double other_nodes = 1;
    double costliest_other = 0;
    double reached = 0;  ///< Of the move that was followed, as is the cost.
    double cost = 0;
  };

  double uniform() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }

  Seeds random_horizon(Seeds seeds) {
    const Seeds real = table_.max_seeds();
    if (rules_.hoarding_is_safe()) return real - static_cast<Seeds>(random_() % (real / 2 + 1));
    const double boards = kFewestBoards * std::pow(kMostBoards / kFewestBoards, uniform());
    Seeds horizon = 0;
    while (board_count(Pits, horizon + 1) < boards && horizon < 0.6 * seeds) ++horizon;
    return horizon;
  }

  std::optional<Score> exact_margin(const Board<Pits>& board) const {
    if (is_over(rules_, board)) return payout(rules_, board).margin() * kSeed;
    if (board.seeds() <= table_.max_seeds()) return table_.probe(board) * kSeed;
    return std::nullopt;
  }
  static Score backed_up(const Gain& move, Score next) {
    return move.stored * kSeed + (move.again ? next : -next);
  }
  Score one_move_ahead(const Board<Pits>& board) const {
    Score best = INT32_MIN;
    for (Pit pit = 1; pit <= Pits; ++pit) {
      if (board.own[pit] == 0) continue;
      const Move<Pits> move = make_move(rules_, board, pit);
      const auto exact = exact_margin(move.next);
      best = std::max(best, backed_up(move, exact ? *exact : evaluator_(move.next)));
    }
    return best;
  }
  Score margin_of(std::span<const Child> children) const {
    const Score first = std::ranges::max(children, {}, &Child::margin).margin;
    Score best = INT32_MIN;
    for (const Child& child : children) {
      const bool further = !child.exact && child.margin > first - kRivalMargin;
      best = std::max(
          best, further ? backed_up(child.move, one_move_ahead(child.move.next)) : child.margin);
    }
    return best;
  }

  Child child_of(const Move<Pits>& move, Seeds need) const {
    const Seeds seeds = move.next.seeds();
    const Seeds left = need - move.stored;
    Child child{move, move.again ? left : seeds - left + 1};
    const Margin target = 2 * child.need - seeds;
    const auto exact = exact_margin(move.next);
    const Bounds sure =
        is_over(rules_, move.next) ? exactly(*exact / kSeed) : solitaire_.bounds(move.next);
    const bool searched = seeds > horizon_ && !decides(sure, target);
    Opinion opinion{};
    if (searched) {
      opinion = evaluator_.opinion(move.next, seeds, child.need, horizon_);
      child.cost = std::clamp(static_cast<double>(opinion.cost) / kSeed, 0.0, 80.0);
      child.nodes = std::exp2(child.cost);
    } else {
      opinion.margin = exact ? *exact : evaluator_(move.next);
    }
    child.exact = exact.has_value();
    child.margin = backed_up(move, exact.value_or(opinion.margin));

    const double slack = static_cast<double>(opinion.margin) / kSeed - target + 1;
    const double doubt = kDoubt + kDoubtEachSeed * seeds;
    const double yes = decides(sure, target) ? sure.lower >= target
                       : exact && !searched
                           ? slack > 0
                           : 1 / (1 + std::exp(-std::clamp(slack / doubt, -20.0, 20.0)));
    child.chance = move.again ? yes : 1 - yes;
    return child;
  }

  /// In the order that costs least, each with its chance of being searched.
  std::span<Child> children_of(const Board<Pits>& board, Seeds need) {
    std::size_t count = 0;
    const auto price = [](const Child& child) { return child.nodes / (child.chance + 1e-12); };
    for (Pit pit = 1; pit <= Pits; ++pit) {
      if (board.own[pit] == 0) continue;
      const Child child = child_of(make_move(rules_, board, pit), need);
      std::size_t at = count++;
      for (; at > 0 && price(child) < price(children_[at - 1]); --at)
        children_[at] = children_[at - 1];
      children_[at] = child;
    }
    double reached = 1;
    for (Child& child : std::span(children_).first(count)) {
      child.reached = reached;
      reached *= 1 - child.chance;
    }
    return std::span(children_).first(count);
  }

  /// Mostly goes where the nodes are, and sometimes anywhere, so that bad moves are learned too.
  const Child* pick(std::span<const Child> children) {
    const bool explore = random_() % 5 == 0;
    const Child* picked = nullptr;
    double total = 0;
    for (const Child& child : children) {
      if (child.nodes == 0) continue;
      const double weight = explore ? 1 : (child.reached + 1e-6) * std::sqrt(child.nodes);
      total += weight;
      if (uniform() * total <= weight) picked = &child;
    }
    return picked;
  }

  const Evaluator& evaluator_;
  const Tablebase& table_;
  const Solitaire& solitaire_;
  const RuleSet rules_;
  std::mt19937_64& random_;
  Seeds horizon_ = 0;
  std::array<Child, Pits> children_{};
  std::vector<Visit> path_;
};

}  // namespace

void add_samples(const Evaluator& evaluator, const Tablebase& table, const Solitaire& solitaire,
                 const std::set<Position>& excluded, std::mt19937_64& random, std::size_t count,
                 std::vector<Sample>& samples) {
  with_pits(table.layout().pits(), [&]<int Pits>() {
    SelfPlay<Pits> self_play(evaluator, table, solitaire, random);
    for (const std::size_t wanted = samples.size() + count; samples.size() < wanted;) {
      self_play.play_game(excluded, samples);
    }
  });
}

}  // namespace kalah::train
