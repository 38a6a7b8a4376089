// Puts a request's questions to the prover, and grows the tables as the work mounts.
#include <fmt/format.h>

#include "platform/team.hpp"
#include "search/prover.hpp"
#include "solve/attempt.hpp"
#include "solve/forecast.hpp"

namespace kalah::internal {
namespace {

/// The shares of a time limit by which the prover stops asking for the value, and then for easy
/// bounds. The rest goes to the look-ahead, for a move and an estimate.
struct TimePlan {
  double first_tables;
  double value;
  double bounds;
};
constexpr TimePlan kWithinReach{0.85, 0.85, 0.92};
/// A forecast can be far too high, so even a hopeless value is tried for a while.
constexpr TimePlan kHopeless{0.5, 0.175, 0.7};
/// With little time and no hope of the value, a good move is worth more than loose bounds.
constexpr TimePlan kHopelessAndHurried{0.5, 0.025, 0.1};
constexpr double kHurriedSeconds = 3;
/// A forecast from the size alone is often ten times too high, and seldom this many.
constexpr double kHopelessFrom = 30;

/// The network's forecast costs about a thousand nodes, so smaller solves go without.
constexpr double kNodesWorthAForecast = 16'000;
/// A forecast is believed only up to this many times the work so far.
constexpr double kMostAhead = 32;
/// What a request costs, in forecasts of the value. The value takes two questions, a bound one.
constexpr double kCostOfABound = 0.5;
constexpr double kCostOfEveryMove = 4;

/// Deeper guesses pay while little is invested in the moves that they may displace: when the
/// forecast has grown so many times since the last guess, and is so many times the work so far.
constexpr double kGrowthWorthAGuess = 8;
constexpr double kLeadWorthAGuess = 4;
/// The root's moves that are guessed so far above a target are scouted, each in one node for so
/// many spent, within these limits.
constexpr Margin kRivalsAbove = 1;
constexpr double kNodesEachRootScout = 100;
constexpr double kLeastRootScout = 1000;
constexpr double kMostRootScout = 3e6;
/// The move in hand keeps its place against one that looks a little cheaper.
constexpr Score kLeadOfTheBegun = 2 * kSeed;
/// What an easy bound may cost at first. It doubles whenever neither end moves.
constexpr std::uint64_t kFirstNodesEachBound = 1024;

class ForwardSolve {
 public:
  explicit ForwardSolve(Attempt& attempt)
      : attempt_(attempt),
        growth_(attempt.growth),
        request_(attempt.request),
        budget_(attempt.budget),
        knowledge_(attempt.knowledge),
        analysis_(attempt.analysis),
        spent_before_(knowledge_.nodes_spent),
        forecast_(forecast_nodes(knowledge_.rules, analysis_.root.position())),
        remaining_(knowledge_, analysis_.root, request_) {
    if (knowledge_.guide.is_wide()) {
      analysis_.root.arrange = [this](auto& open, Margin target) { arrange(open, target); };
    }
    if (!request_.on_progress) return;
    budget_.on_progress = [this](const Progress& progress) {
      request_.on_progress(searching_ ? remaining_.completed(progress) : progress);
    };
  }
  ForwardSolve(const ForwardSolve&) = delete;
  ~ForwardSolve() {
    budget_.on_progress = request_.on_progress;
    analysis_.root.arrange = nullptr;
  }

  bool run() {
    const TimePlan& plan = time_plan();
    attempt_.spend_until(plan.first_tables);
    growth_.prepare(attempt_.seeds, budget_);
    attempt_.spend_until(plan.value);
    for (node_limit_ = std::max(spent_before_ + kFirstNodes, growth_.due_at);;) {
      if (analysis_.run(asker(), budget_)) return true;
      if (too_deep_ || budget_.expired()) break;
      if (!request_.depth) remaining_.sample(budget_);
      const double expected = nodes_expected();
      const double nodes =
          std::max({2.0 * knowledge_.nodes_spent, expected, growth_.nodes_expected});
      remaining_.pause_for([&] { growth_.grow(attempt_.seeds, nodes, budget_); });
      attempt_.spend_until(plan.value);  // A larger table takes longer to save.
      node_limit_ = growth_.due_at = 2 * knowledge_.nodes_spent;
      guess_anew_for(expected);
    }
    attempt_.spend_until(plan.bounds);
    narrow_bounds();
    return attempt_.answer_from_tables();
  }

 private:
  double nodes_so_far() const {
    return static_cast<double>(knowledge_.nodes_spent - spent_before_);
  }

  const TimePlan& time_plan() const {
    const double affordable = attempt_.time_limit * attempt_.threads / kNodeSeconds;
    // A bound far from the value may be easy on any board.
    if (request_.at_least || forecast_ <= kHopelessFrom * affordable) return kWithinReach;
    return attempt_.time_limit < kHurriedSeconds ? kHopelessAndHurried : kHopeless;
  }

  /// What this request is taken to cost yet.
  double nodes_expected() {
    // Where hoarding is safe, the network expects far too little of a small table.
    const bool informed = knowledge_.guide.learned() && !knowledge_.rule_set.hoarding_is_safe() &&
                          nodes_so_far() >= kNodesWorthAForecast;
    const double cost = request_.at_least                     ? kCostOfABound
                        : request_.detail == Detail::BestMove ? 1
                                                              : kCostOfEveryMove;
    return std::min(
        informed ? remaining_.nodes_left_with_table(growth_.boards_each_node()) : cost * forecast_,
        kMostAhead * nodes_so_far());
  }

  void guess_anew_for(double nodes) {
    if (nodes < kGrowthWorthAGuess * guessed_for_ || nodes < kLeadWorthAGuess * nodes_so_far())
      return;
    guessed_for_ = static_cast<std::uint64_t>(nodes);
    deepen_guesses(knowledge_, analysis_.root, request_.detail != Detail::BestMove,
                   attempt_.guessing_for(nodes), budget_);
  }

  /// Of the moves that should reach the target, the cheapest to prove goes first.
  void arrange(std::vector<MoveValues::Option*>& open, Margin target) {
    const double scouted = nodes_so_far() / kNodesEachRootScout;
    const auto rivals = static_cast<std::size_t>(std::ranges::count_if(
        open, [&](const auto* move) { return move->guess > (target + kRivalsAbove) * kSeed; }));
    if (rivals < 2 || scouted < kLeastRootScout || budget_.expired()) return;
    std::array<Score, kMaxPits + 1> priorities{};
    parallel_for(attempt_.threads, rivals, [&](std::size_t i, int) {
      const Step& step = open[i]->step;
      Outlook seen = outlook(knowledge_, step.next, step.extra_turn ? target : 1 - target,
                             std::min(scouted, kMostRootScout), budget_);
      if (!step.extra_turn) seen.slack = -seen.slack;
      priorities[open[i]->pit] = priority(seen) + (open[i]->pit == begun_ ? kLeadOfTheBegun : 0);
    });
    std::ranges::stable_sort(std::span(open).first(rivals), std::greater(),
                             [&](const auto* move) { return priorities[move->pit]; });
  }

  /// With the value out of reach, proves the easy bounds far from it, working inwards.
  void narrow_bounds() {
    MoveValues& root = analysis_.root;
    const Margin step = knowledge_.rule_set.value_step();
    std::array<bool, 2> open{true, true};
    for (std::uint64_t allowance = kFirstNodesEachBound;
         (open[0] || open[1]) && !budget_.expired();) {
      bool moved = false;
      for (int end = 0; end < 2 && !root.bounds().exact(); ++end) {
        if (!open[end]) continue;
        node_limit_ = knowledge_.nodes_spent + allowance;
        too_deep_ = false;
        moved |= root.decide(end == 0 ? root.bounds().lower + step : root.bounds().upper, asker());
        open[end] = !too_deep_;
      }
      if (root.bounds().exact()) return;
      if (moved) continue;
      allowance *= 2;
      growth_.grow(attempt_.seeds, 2.0 * knowledge_.nodes_spent, budget_);
    }
  }

  /// Proves until `nodes_spent` reaches `node_limit_`.
  std::optional<Bounds> ask(const Position& position, Margin target) {
    if (const auto known = knowledge_.answer(position, target)) return known;
    describe(position, target);
    if (knowledge_.nodes_spent >= node_limit_ || budget_.expired()) return std::nullopt;
    searching_ = true;
    const Answer answer = prove(knowledge_, position, target,
                                {attempt_.threads, node_limit_ - knowledge_.nodes_spent,
                                 request_.depth ? *request_.depth - 1 : INT32_MAX},
                                budget_);
    searching_ = false;
    too_deep_ = answer.too_deep;
    // An answer may have been cheap only because its parts were known: it stands for them all.
    if (answer.bounds && !request_.checkpoint.empty()) {
      knowledge_.learn({position, *answer.bounds, knowledge_.nodes_spent});
    }
    return answer.bounds;
  }
  Ask asker() {
    return [this](const Position& position, Margin target) { return ask(position, target); };
  }

  void describe(const Position& position, Margin target) {
    budget_.progress.bounds = analysis_.root.bounds();
    budget_.progress.activity = "finding a perfect game";
    for (const MoveValues::Option& option : analysis_.root.options) {
      if (option.step.next != position) continue;
      begun_ = option.pit;
      budget_.progress.activity = fmt::format("is pit {} worth at least {:+}?", option.pit,
                                              option.step.extra_turn ? target : 1 - target);
    }
  }

  Attempt& attempt_;
  Growth& growth_;
  const Request& request_;
  Budget& budget_;
  Knowledge& knowledge_;
  Analysis& analysis_;
  const std::uint64_t spent_before_;
  const double forecast_;
  Forecast remaining_;
  Pit begun_ = 0;  ///< The root's move that was last asked about.
  bool searching_ = false;
  std::uint64_t node_limit_ = 0;
  std::uint64_t guessed_for_ = kFirstNodes;
  bool too_deep_ = false;
};

}  // namespace

bool solve_forward(Attempt& attempt) { return ForwardSolve(attempt).run(); }

}  // namespace kalah::internal
