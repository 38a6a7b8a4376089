#include "solve/forecast.hpp"

#include <cmath>
#include <numeric>

namespace kalah::internal {
namespace {

/// A table of x times the boards leaves x to the minus this of the nodes.
constexpr double kTableExponent = 0.45;
/// The share of the nodes so far that a sample may take, and the fewest and most paths in one.
constexpr double kSampleShare = 0.04;
constexpr double kFewestPaths = 8;
constexpr double kMostPaths = 4000;
/// A sample follows the likeliest proof, and a solve also tries moves and values that fail.
constexpr double kWrongTries = 1.5;
constexpr double kScoutNodes = 256;
/// The time left is worked out anew ever less often.
constexpr double kFirstRenewalSeconds = 0.5;
constexpr double kRenewalSpacing = 1.05;
/// Of the work so far, what is taken to be left once a forecast has run out.
constexpr double kLeastLeft = 0.02;

}  // namespace

double forecast_nodes(Rules rules, const Position& position) {
  // Fitted to the atlas: the doublings that a seed adds, by pits. Captures shorten a game.
  constexpr std::array<double, kMaxPits> kDoublings{0.02, 0.06, 0.11, 0.18, 0.27,
                                                    0.29, 0.30, 0.31, 0.34, 0.37};
  const RuleSet& rule_set = definition(rules);
  const double length = rule_set.hoarding_is_safe()                  ? 1.35
                        : rule_set.capture == Capture::IfFacingSeeds ? 1.04
                                                                     : 1;
  const Seeds seeds = position.seeds_in_pits();
  return std::min(board_count(position.pits(), seeds),
                  std::exp2(7 + length * kDoublings[position.pits() - 1] * seeds));
}

double move_cost(const MoveValues::Option& move, Margin target, const Cost& cost) {
  if (decides(move.bounds, target)) return 0;
  return cost(move.step.next, move.step.extra_turn ? target : 1 - target);
}

std::vector<double> costs_by_move(const MoveValues& root, const Request& request, Margin step,
                                  const Cost& cost) {
  const auto likely = [&](const MoveValues::Option& move, Bounds within) {
    const Margin steps = (move.guess - within.lower * kSeed + step * kSeed / 2) / (step * kSeed);
    return std::clamp(within.lower + steps * step, within.lower, within.upper);
  };
  const MoveValues::Option& best = root.options.front();
  const Margin value = likely(best, root.bounds());
  std::vector<double> nodes;
  nodes.reserve(root.options.size());
  for (const MoveValues::Option& move : root.options) {
    const auto of = [&](Margin target) { return move_cost(move, target, cost); };
    if (request.at_least) {
      nodes.push_back(&move == &best || value < *request.at_least ? of(*request.at_least) : 0);
    } else if (request.detail == Detail::BestMove) {
      nodes.push_back(of(value + step) + (&move == &best ? of(value) : 0));
    } else {
      const Margin own = likely(move, move.bounds);
      nodes.push_back(of(own) + of(own + step));
    }
  }
  return nodes;
}

Forecast::Forecast(Knowledge& knowledge, const MoveValues& root, const Request& request)
    : knowledge_(knowledge),
      root_(root),
      request_(request),
      spent_before_(knowledge.nodes_spent),
      next_renewal_(kFirstRenewalSeconds) {}

void Forecast::sample(Budget& budget) {
  const double paths = std::min(
      kMostPaths, kSampleShare * nodes_so_far() * knowledge_.visits_each_node() / kNodesEachPath);
  if (paths < kFewestPaths || !knowledge_.guide.learned()) return;
  const double all = scouted() + 1;
  const double sampled = total([&](const Position& position, Margin target) {
    const double share = outlook(knowledge_, position, target, kScoutNodes).nodes /
                         knowledge_.visits_each_node() / all;
    return sampled_nodes(knowledge_, position, target, 1 + share * paths, budget);
  });
  sampled_over_scouted_ = kWrongTries * sampled / all;
  if (nodes_in_all_ > 0) next_renewal_ = 0;
}

void Forecast::pause_for(const std::function<void()>& grow) {
  const Budget clock;
  grow();
  paused_seconds_ += clock.seconds();
}

Progress Forecast::completed(Progress progress) {
  const double nodes = nodes_so_far();
  if (!knowledge_.guide.learned()) {
    progress.fraction = nodes / (nodes + forecast_nodes(knowledge_.rules, root_.position()));
    return progress;
  }
  if (progress.seconds >= next_renewal_) {
    next_renewal_ = kRenewalSpacing * progress.seconds + kFirstRenewalSeconds;
    nodes_in_all_ = nodes + nodes_left();
  }
  if (nodes_in_all_ == 0 || nodes == 0) return progress;
  const double left = std::max(nodes_in_all_ - nodes, kLeastLeft * nodes);
  progress.fraction = share_done_ = std::max(share_done_, nodes / (nodes + left));
  progress.seconds_left = left * (progress.seconds - paused_seconds_) / nodes;
  return progress;
}

double Forecast::total(const Cost& cost) const {
  const std::vector<double> nodes =
      costs_by_move(root_, request_, knowledge_.rule_set.value_step(), cost);
  return std::reduce(nodes.begin(), nodes.end()) / knowledge_.visits_each_node();
}

double Forecast::scouted() const {
  return total([this](const Position& position, Margin target) {
    return outlook(knowledge_, position, target, kScoutNodes).nodes;
  });
}

double Forecast::nodes_left_with_table(double boards_each_node) const {
  // Solves n = nodes_left() * (boards / (boards_each_node * n))^kTableExponent.
  const double boards = board_count(knowledge_.pits, knowledge_.endgames().max_seeds());
  const double scaled = nodes_left() * std::pow(boards / boards_each_node, kTableExponent);
  return std::pow(scaled, 1 / (1 + kTableExponent));
}

}  // namespace kalah::internal
