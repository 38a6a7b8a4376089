#include "solve/pie.hpp"

#include <fmt/format.h>

#include <map>

#include "game/values.hpp"
#include "platform/budget.hpp"

namespace kalah::internal {
namespace {

constexpr std::size_t kMostTurns = 100'000;
/// The turns whose positions are at hand together. The rest are kept as moves alone.
constexpr std::size_t kTurnsAtOnce = 4096;

Bounds after_swap_choice(Bounds kept) { return negated(with_choice_of_sides(kept)); }

class PieSolve {
 public:
  PieSolve(Engine& engine, Workspace& workspace, const Position& start, const Request& request)
      : engine_(engine),
        loan_(workspace),
        request_(request),
        budget_(request),
        result_{.rules = workspace.settings.rules,
                .position = start,
                .bounds = exactly(-kMaxSeeds),
                .pie_after = request.pie_after} {}

  Result run() {
    std::vector<Pit> moves;
    list_turns(result_.position, moves);
    result_.openings.shrink_to_fit();
    solve_turns();
    for (const auto& [pit, first] : first_moves_) result_.moves.push_back(first.move);
    const Opening& fairest = result_.openings[fairest_];
    result_.best_move = fairest.turn.front();
    if (!result_.bounds.exact()) result_.estimate = fairest_guess_;

    bool done = request_.at_least ? decides(result_.bounds, *request_.at_least) : all_exact_;
    if (done && !request_.at_least && request_.detail == Detail::Full) {
      done = play_out(fairest);
    }
    result_.status = done                  ? Status::Done
                     : budget_.cancelled() ? Status::Cancelled
                                           : Status::OutOfBudget;
    result_.seconds = budget_.seconds();
    return std::move(result_);
  }

 private:
  struct FirstMove {
    MoveResult move;
    Margin guess;  ///< The likely value of its best turn.
  };

  Step next_step(const Position& position, Pit pit, bool first) const {
    return first ? play_first(result_.rules, position, pit, request_.pie_after)
                 : play(result_.rules, position, pit);
  }
  Step last_step(std::span<const Pit> turn) const {
    Step step{.next = result_.position};
    for (const Pit& pit : turn) step = next_step(step.next, pit, &pit == turn.data());
    return step;
  }

  void list_turns(const Position& position, std::vector<Pit>& moves) {
    for (const Pit pit : legal_moves(result_.rules, position)) {
      const Step step = next_step(position, pit, moves.empty());
      moves.push_back(pit);
      if (step.extra_turn && !game_over(result_.rules, step.next)) {
        list_turns(step.next, moves);
      } else {
        add_turn(moves);
      }
      moves.pop_back();
    }
  }

  void add_turn(const std::vector<Pit>& moves) {
    constexpr std::size_t kHeapOverhead = 16;
    bytes_ += sizeof(Opening) + kHeapOverhead + moves.size() * sizeof(Pit);
    if (result_.openings.size() == kMostTurns) {
      throw InputError(fmt::format(
          "the pie rule values every first turn, and this game has more than the limit of {}",
          kMostTurns));
    }
    if (!loan_.resize(static_cast<double>(bytes_))) {
      throw InputError(
          "the pie rule values every first turn, and this game has too many for the "
          "memory limit");
    }
    result_.openings.push_back({moves});
  }

  /// The request for one of `parts` positions that share the time left.
  Request part(Detail detail, std::size_t parts) const {
    Request each{.detail = detail,
                 .depth = request_.depth,
                 .cancel = request_.cancel,
                 .on_progress = request_.on_progress};
    if (request_.seconds) {
      each.seconds = std::max(1e-6, (budget_.deadline - budget_.seconds()) / parts);
    }
    return each;
  }

  /// Finds a perfect game. Its value is known, so each move needs only to be shown to keep that.
  bool play_out(const Opening& opening) {
    result_.line = opening.turn;
    Step step = last_step(opening.turn);
    if (definition(result_.rules).can_cycle()) {  // There a move must also make progress.
      const Result rest = engine_.solve(step.next, part(Detail::Full, 1));
      result_.line.insert(result_.line.end(), rest.line.begin(), rest.line.end());
      result_.line_repeats = rest.line_repeats;
      result_.nodes += rest.nodes;
      return rest.status == Status::Done;
    }
    for (Margin value = opening.bounds.lower; !game_over(result_.rules, step.next);) {
      Request request = part(Detail::BestMove, 1);
      request.at_least = value = step.extra_turn ? value : -value;
      const Result next = engine_.solve(step.next, request);
      result_.nodes += next.nodes;
      if (next.status != Status::Done || !next.best_move) return false;
      joined(next.bounds, exactly(value), step.next);
      result_.line.push_back(*next.best_move);
      step = play(result_.rules, step.next, *next.best_move);
    }
    return true;
  }

  void solve_turns() {
    const std::size_t turns = result_.openings.size();
    while (answered_ < turns && !budget_.expired()) {
      // Under a time limit, what one turn leaves goes to the rest.
      std::vector<Position> positions(
          std::min(request_.seconds ? 1 : kTurnsAtOnce, turns - answered_));
      for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = last_step(result_.openings[answered_ + i].turn).next;
      }
      const Request each = part(Detail::BestMove, std::min<std::size_t>(turns - answered_, 1000));
      engine_.solve_all(positions, each, [&](std::size_t, const Result& reply) { take(reply); });
    }
    while (answered_ < turns) {
      take({.bounds =
                trivial_bounds(result_.rules, last_step(result_.openings[answered_].turn).next)});
    }
  }

  /// Takes the result after the next turn in the list.
  void take(const Result& reply) {
    Opening& opening = result_.openings[answered_];
    const Step last = last_step(opening.turn);
    opening.bounds = for_mover(last, reply.bounds);
    result_.nodes += reply.nodes;
    result_.threads = std::max(result_.threads, reply.threads);
    result_.tablebase_seeds = std::max(result_.tablebase_seeds, reply.tablebase_seeds);
    for (const Source& source : reply.sources) {
      if (std::ranges::count(result_.sources, source) == 0) result_.sources.push_back(source);
    }
    all_exact_ = all_exact_ && reply.bounds.exact();

    const Bounds bounds = after_swap_choice(opening.bounds);
    const Margin guess = reply.estimate ? -std::abs(*reply.estimate) : bounds.lower;
    const Pit pit = opening.turn.front();
    const MoveResult move{pit, bounds, opening.turn.size() > 1 || last.extra_turn, opening.turn};
    FirstMove& first = first_moves_.try_emplace(pit, FirstMove{move, guess}).first->second;
    first.move.bounds = better_of(first.move.bounds, bounds);
    if (guess > first.guess) first.move.turn = opening.turn;
    first.guess = std::max(first.guess, guess);
    result_.bounds = better_of(result_.bounds, bounds);
    if (std::pair(guess, bounds.exact()) >
        std::pair(fairest_guess_, result_.openings[fairest_].bounds.exact())) {
      fairest_ = answered_;
      fairest_guess_ = guess;
    }
    ++answered_;
  }

  Engine& engine_;
  Workspace::Loan loan_;
  const Request& request_;
  const Budget budget_;
  Result result_;
  std::size_t bytes_ = 0;
  std::size_t answered_ = 0;
  std::map<Pit, FirstMove> first_moves_;
  std::size_t fairest_ = 0;
  Margin fairest_guess_ = -kMaxSeeds - 1;
  bool all_exact_ = true;
};

}  // namespace

Result solve_with_pie(Engine& engine, Workspace& workspace, const Position& start,
                      const Request& request) {
  if (!is_start(start)) {
    throw InputError("the pie rule applies only to a start position, not to " + start.to_string());
  }
  return PieSolve(engine, workspace, start, request).run();
}

}  // namespace kalah::internal
