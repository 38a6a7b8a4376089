#include "solve/deepen.hpp"

#include <fmt/format.h>

#include "estimate/lookahead.hpp"
#include "platform/team.hpp"

namespace kalah::internal {
namespace {

/// Keeps the recursion within any thread's stack.
constexpr int kDeepest = 500;

}  // namespace

void deepen_guesses(const Knowledge& knowledge, MoveValues& root, bool every_move,
                    const Deepening& limits, Budget& budget) {
  const auto lookahead = Lookahead::make(knowledge.guide, knowledge.endgames(), Horizon::Guess,
                                         limits.memory, limits.threads);
  bool stopped = false;
  for (int depth = 1; depth <= std::min(limits.depth, kDeepest) && !stopped; ++depth) {
    budget.progress.activity = fmt::format("estimating at depth {}", depth);
    lookahead->met_horizon = false;
    Score best = Lookahead::kLowest;
    for (MoveValues::Option& option : root.options) {
      const Score alpha = every_move ? Lookahead::kLowest : best;
      const auto score = lookahead->score(root.position(), option.pit, depth, alpha, &budget);
      stopped = stopped || !score;
      if (stopped) {
        // An older guess must not overtake those of this iteration.
        if (best > Lookahead::kLowest) option.guess = std::min(option.guess, best - 1);
        continue;
      }
      option.guess = *score > alpha ? *score : std::min(option.guess, *score - 1);
      best = std::max(best,
                      std::clamp(*score, option.bounds.lower * kSeed, option.bounds.upper * kSeed));
    }
    root.sort();
    stopped = stopped || !lookahead->met_horizon || lookahead->nodes >= limits.nodes;
  }
  budget.nodes += lookahead->nodes;
}

void deepen_bounds(const Knowledge& knowledge, Analysis& analysis, const Deepening& limits,
                   Budget& budget) {
  MoveValues& root = analysis.root;
  const std::array lookaheads{
      Lookahead::make(knowledge.evaluator, knowledge.endgames(), Horizon::Floor, limits.memory / 2),
      Lookahead::make(knowledge.evaluator, knowledge.endgames(), Horizon::Ceiling,
                      limits.memory / 2)};
  for (int depth = 1; depth <= std::min(limits.depth, kDeepest); ++depth) {
    if (analysis.has_values() || budget.expired()) break;
    budget.progress.activity = fmt::format("proving bounds at depth {}", depth);
    budget.progress.bounds = root.bounds();
    // Each search writes its own end of the bounds.
    parallel_for(limits.threads, 2, [&](std::size_t end, int) {
      for (MoveValues::Option& option : root.options) {
        const Score alpha = end == 0 ? option.bounds.lower * kSeed : Lookahead::kLowest;
        const auto score =
            lookaheads[end]->score(root.position(), option.pit, depth, alpha, &budget);
        if (!score) return;
        if (end == 1) {
          option.bounds.upper = std::min(option.bounds.upper, *score / kSeed);
        } else if (*score > alpha) {
          option.bounds.lower = *score / kSeed;
          option.proof_depth = depth;
        }
      }
    });
    for (const MoveValues::Option& option : root.options) {
      if (crossed(option.bounds)) throw Contradiction(root.position().to_string(), option.bounds);
    }
  }
  root.sort();
  budget.nodes += lookaheads[0]->nodes + lookaheads[1]->nodes;
}

}  // namespace kalah::internal
