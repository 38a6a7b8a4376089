#include "solve/move_values.hpp"

#include <algorithm>

namespace kalah::internal {

MoveValues::MoveValues(const Knowledge& knowledge, const Cycles* cycles, const Oracle& oracle,
                       const Position& position)
    : position_(position),
      step_(knowledge.rule_set.value_step()),
      known_(knowledge.known(position)) {
  options.reserve(position.pits());
  const bool over = game_over(knowledge.rules, position);
  for (Pit pit = 1; pit <= position.pits() && !over; ++pit) {
    if (position.own(pit) == 0) continue;
    options.push_back({pit, play(knowledge.rules, position, pit)});
    knowledge.prefetch(options.back().step.next);
  }

  const std::optional<Result> told = oracle && !over ? oracle(position) : std::nullopt;
  if (told) {
    used_oracle_ = true;
    advice_ = told->best_move;
    for (const MoveResult& move : told->moves) narrow(option(move.pit), move.bounds);
    if (advice_) narrow(option(*advice_), told->bounds);
  }
  for (Option& move : options) {
    const Position& next = move.step.next;
    if (told) narrow(move, {.upper = told->bounds.upper});
    narrow(move, for_mover(move.step, knowledge.known(next)));
    if (move.bounds.exact()) continue;
    if (const auto child = oracle ? oracle(next) : std::nullopt) {
      used_oracle_ = true;
      const Bounds bounds = for_mover(move.step, child->bounds);
      narrow(move, cycles ? cycles->collected(position, move.step, bounds) : bounds);
    }
    const Score score = store_lead(next) * kSeed + with_pits(next.pits(), [&]<int Pits>() {
                          return knowledge.guide(Board<Pits>::of(next));
                        });
    move.guess = move.step.extra_turn ? score : -score;
  }
  sort();
}

void MoveValues::narrow(Option& option, Bounds bounds) const {
  option.bounds = joined(option.bounds, bounds, position_);
}

void MoveValues::sort() {
  for (Option& move : options) {
    move.guess = std::clamp(move.guess, move.bounds.lower * kSeed, move.bounds.upper * kSeed);
  }
  std::sort(options.begin(), options.end(), [](const Option& a, const Option& b) {
    return std::pair(-a.guess, a.pit) < std::pair(-b.guess, b.pit);
  });
}

Bounds MoveValues::bounds() const {
  if (options.empty()) return known_;
  Bounds best = options.front().bounds;
  for (const Option& move : options) best = better_of(best, move.bounds);
  // What is known of the position itself names no move, so it serves only as a check.
  joined(best, known_, position_);
  return best;
}

const MoveValues::Option& MoveValues::surest() const {
  return *std::min_element(options.begin(), options.end(), [](const Option& a, const Option& b) {
    return std::pair(-a.bounds.lower, a.proof_depth) < std::pair(-b.bounds.lower, b.proof_depth);
  });
}

MoveValues::Option& MoveValues::option(Pit pit) {
  for (Option& move : options) {
    if (move.pit == pit) return move;
  }
  throw Failure("pit " + std::to_string(pit) + " is no legal move in " + position_.to_string());
}

bool MoveValues::decide(Option& option, Margin target, const Ask& ask) const {
  if (decides(option.bounds, target)) return true;
  const auto answer = ask(option.step.next, option.step.extra_turn ? target : 1 - target);
  if (answer) narrow(option, for_mover(option.step, *answer));
  return answer.has_value();
}

bool MoveValues::decide(Margin target, const Ask& ask) {
  if (decides(bounds(), target)) return true;
  std::vector<Option*> open;
  for (Option& move : options) {
    if (!decides(move.bounds, target)) open.push_back(&move);
  }
  if (arrange) arrange(open, target);
  for (Option* move : open) {
    if (decides(bounds(), target)) break;
    if (!decide(*move, target, ask)) return false;
  }
  return true;
}

/// The possible value above the lower bound that is nearest to the guess.
Margin MoveValues::next_target(Bounds bounds, Score guess) const {
  const int steps = (guess - bounds.lower * kSeed + step_ * kSeed / 2) / (step_ * kSeed);
  return std::clamp(bounds.lower + steps * step_, bounds.lower + step_, bounds.upper);
}

bool MoveValues::settle(const Ask& ask) {
  while (!bounds().exact()) {
    if (!decide(next_target(bounds(), options.front().guess), ask)) return false;
  }
  return true;
}

bool MoveValues::settle(Option& option, const Ask& ask) {
  while (!option.bounds.exact()) {
    if (!decide(option, next_target(option.bounds, option.guess), ask)) return false;
  }
  return true;
}

std::optional<Pit> MoveValues::move_reaching(Margin value, bool lowest, const Ask& ask) {
  if (!lowest && !decide(value, ask)) return std::nullopt;
  for (Pit pit = 1; pit <= position_.pits(); ++pit) {
    if (position_.own(pit) == 0) continue;
    if (lowest && !decide(option(pit), value, ask)) return std::nullopt;
    if (option(pit).bounds.lower < value) continue;
    joined(bounds(), exactly(value), position_);
    return pit;
  }
  throw Contradiction(position_.to_string(), {value, bounds().upper});
}

}  // namespace kalah::internal
