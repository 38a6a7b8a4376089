#include "solve/engine.hpp"

#include <cmath>

#include "platform/team.hpp"
#include "solve/certify.hpp"
#include "solve/checkpoint.hpp"
#include "solve/forecast.hpp"
#include "solve/pie.hpp"
#include "solve/promise.hpp"
#include "solve/solve.hpp"

namespace kalah::internal {
namespace {

/// Up to this many nodes for each thread, positions are better solved side by side than together.
constexpr std::uint64_t kSmallSolve = 100'000;
/// The most results that wait for their turn to be handed over.
constexpr std::size_t kLongestRun = 4096;

/// The most positions of a batch that its forecast looks at.
constexpr std::size_t kMostForecast = 4096;

/// The nodes to size the tables for, for `count` batches like that of `positions` with `pits`. A
/// seed more in the table costs about as many times more as it saves, so the best table's cost, and
/// the search's with it, grow only as the root of the number of positions.
double forecast_batches(Rules rules, std::span<const Position> positions, int pits, Detail detail,
                        double count) {
  const std::size_t stride = positions.size() / kMostForecast + 1;
  double squares = 0;
  for (std::size_t i = 0; i < positions.size(); i += stride) {
    if (positions[i].pits() == pits) squares += std::pow(forecast_nodes(rules, positions[i]), 2);
  }
  return (detail == Detail::BestMove ? 1 : 2) *
         std::sqrt(squares * count * static_cast<double>(stride));
}

void check(const Request& request) {
  if (request.seconds && !(*request.seconds > 0)) throw InputError("the time must be above 0");
  if (request.depth && *request.depth < 1) throw InputError("the depth must be at least 1");
  if (!(request.checkpoint_seconds >= 0)) {
    throw InputError("the checkpoint interval cannot be negative");
  }
  if (request.at_least && std::abs(std::int64_t{*request.at_least}) > 1'000'000) {
    throw InputError("the bound to prove is far past the limit of 255 seeds");
  }
}

/// Lets out only what `action` found on an endgame table that can still be believed. One that turns
/// out damaged is dropped and `action` repeated: every value read from it before was checked. After
/// a change to it, or a contradiction, all that the tables hold is in doubt and is forgotten.
void trusting_tables(Workspace& workspace, int pits,
                     const std::function<void(Knowledge&)>& action) {
  Knowledge& knowledge = workspace.knowledge(pits);
  try {
    try {
      action(knowledge);
    } catch (const DamagedTable& damage) {
      knowledge.tablebase.discard(damage);
      action(knowledge);
    } catch (const Failure&) {
      knowledge.endgames().require_unchanged();  // If so, that is the cause.
      throw;
    }
    knowledge.endgames().require_unchanged();
  } catch (const Unsound&) {
    workspace.distrust(knowledge);
    throw;
  }
}

}  // namespace

class Engine::State : public Workspace {
 public:
  using Workspace::Workspace;

  double batches_expected = 1;
  bool size_was_given = false;  // By expect(), which knows better than a forecast.
  std::unique_ptr<PromiseKeeper> promise_keeper;

  /// A strategy's proof leaves nothing for a file, and knows no limit on depth.
  bool promise_would_answer(const Request& request) const {
    return promise_keeper && request.at_least &&
           *request.at_least <= promise_keeper->promise().margin && !request.pie &&
           !request.depth && request.checkpoint.empty() && request.certificate.empty();
  }

  /// Solves side by side as many of the positions as come easily, and stops early when the tables
  /// are due to grow. They all have the same number of pits. The threads overwrite `results`, and
  /// so share the cost of freeing the last ones.
  void solve_small(std::span<const Position> positions, const Request& request,
                   std::vector<Result>& results) {
    Knowledge& shared = knowledge(positions.front().pits());
    Seeds seeds = 0;
    for (const Position& position : positions) seeds = std::max(seeds, position.seeds_in_pits());
    Budget budget(request);
    Growth& sizes = growth(shared.pits);
    sizes.prepare(seeds, budget);
    method.grow(sizes, shared, seeds, kSmallSolve / 10, budget);

    results.resize(positions.size());
    const std::uint64_t until = std::min<std::uint64_t>(
        sizes.due_at, shared.nodes_spent + 10 * kSmallSolve * resources.threads);
    const std::uint64_t most = std::min<std::uint64_t>(kSmallSolve * resources.threads, 1'000'000);
    const bool timed = request.seconds.has_value();
    constexpr std::size_t kClaim = 16;
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> enough = false;
    run_team(positions.size() > 1 ? resources.threads : 1, [&](int) {
      // Positions that need no search are claimed several at a time.
      for (std::size_t claim = 1; !enough;) {
        const std::size_t first = next.fetch_add(claim);
        if (first >= positions.size()) return;
        for (Result& result :
             std::span(results).subspan(first).first(std::min(claim, positions.size() - first))) {
          const std::size_t index = &result - results.data();
          result = solve_alone(*this, shared, positions[index], request, timed ? 1024 : most);
          if (result.status != Status::Done || budget.cancelled() ||
              (result.nodes > 0 && shared.nodes_spent >= until)) {
            enough = true;
          }
          claim = result.nodes == 0 ? kClaim : 1;
        }
      }
    });
    results.resize(std::min<std::size_t>(next, positions.size()));
  }
};

Engine::Engine(Settings settings, Tuning tuning)
    : state_(std::make_unique<State>(std::move(settings), tuning)) {}

Engine::~Engine() = default;

Result Engine::solve(const Position& position, const Request& request) {
  check(request);
  PromiseKeeper* const keeper = promise_keeper(position);
  if (!keeper || !state_->promise_would_answer(request)) return search(position, request);
  Result held = keeper->solve(position, request);
  if (held.status == Status::Done) return held;
  Request rest = request;
  if (rest.seconds) *rest.seconds -= std::min(held.seconds, *rest.seconds / 2);
  Result result = search(position, rest);
  result.nodes += held.nodes;
  result.seconds += held.seconds;
  return result;
}

Result Engine::search(const Position& position, const Request& request) {
  state_->drop_distrusted();
  std::optional<AtomicFile> certificate;
  if (!request.certificate.empty()) {
    require_certifiable(state_->settings.rules);
    certificate.emplace(request.certificate);
  }
  std::optional<CheckpointKeeper> keeper;
  Request asked = request;
  if (!request.checkpoint.empty()) {
    trusting_tables(*state_, position.pits(), [&](Knowledge& knowledge) {
      keeper.emplace(request, knowledge, position, state_->settings.on_notice);
    });
    double& expected = state_->growth(position.pits()).nodes_expected;
    expected = std::max(expected, 2 * keeper->nodes_spent());
    asked.on_progress = [&](const Progress& progress) {
      keeper->save_if_due();
      if (request.on_progress) request.on_progress(progress);
    };
  }

  Result result;
  if (request.pie && !certificate) {
    result = solve_with_pie(*this, *state_, position, asked);
  } else {
    trusting_tables(*state_, position.pits(), [&](Knowledge&) {
      result = certificate ? solve_and_certify(*this, *state_, position, asked, *certificate)
                           : solve_together(*state_, position, asked);
    });
  }
  if (const auto failure = keeper ? keeper->save() : std::nullopt) {
    throw UnsavedResult(*failure, result);
  }
  return result;
}

void Engine::solve_all(std::span<const Position> positions, const Request& request,
                       const std::function<void(std::size_t, const Result&)>& on_result) {
  check(request);
  if (positions.size() > 1 && !(request.checkpoint.empty() && request.certificate.empty())) {
    throw InputError("a checkpoint or a certificate belongs to one position, not to many");
  }
  const bool one_by_one = request.pie || request.depth || !request.checkpoint.empty() ||
                          state_->promise_would_answer(request);
  std::size_t run_length = 64;
  std::vector<Result> results;
  const double batches = std::exchange(state_->batches_expected, 1);
  std::array<std::optional<double>, kMaxPits + 1> forecasts;
  double nodes = 0;
  for (std::size_t index = 0; index < positions.size();) {
    const int pits = positions[index].pits();
    std::size_t end = index + 1;
    while (end < std::min(positions.size(), index + run_length) && positions[end].pits() == pits)
      ++end;

    state_->drop_distrusted();
    if (nodes >= kSmallSolve && !request.depth && !state_->size_was_given) {
      std::optional<double>& forecast = forecasts.at(pits);
      if (!forecast) {
        forecast =
            forecast_batches(state_->settings.rules, positions, pits, request.detail, batches);
      }
      // It is believed once the whole, at its pace so far, would cost as much. The table then
      // grows in one step, before the transposition table has taken its room.
      const double share = static_cast<double>(index) / static_cast<double>(positions.size());
      Growth& growth = state_->growth(pits);
      if (nodes * batches / share >= *forecast && *forecast > 2 * growth.nodes_expected) {
        growth.expect(*forecast);
      }
    }
    if (!one_by_one && end - index > 1) {
      trusting_tables(*state_, pits, [&](Knowledge&) {
        state_->solve_small(positions.subspan(index, end - index), request, results);
      });
    } else {
      results.assign(1, {.status = Status::OutOfBudget});
    }
    run_length =
        std::clamp<std::size_t>(4 * results.size(), 4 * state_->resources.threads, kLongestRun);
    for (Result& result : results) {
      if (result.status != Status::Done) {
        const Result attempt = std::exchange(result, solve(positions[index], request));
        result.nodes += attempt.nodes;
        result.seconds += attempt.seconds;
      }
      nodes += static_cast<double>(result.nodes);
      // Positions that need no search would never notice.
      if (request.cancel && *request.cancel && index + 1 < positions.size())
        result.status = Status::Cancelled;
      const bool cancelled = result.status == Status::Cancelled;
      on_result(index++, result);
      if (cancelled) return;
    }
    if (index == positions.size() || positions[index].pits() != pits) {
      state_->save(state_->knowledge(pits), Budget(request));
    }
  }
}

void Engine::consult(Oracle oracle, const std::filesystem::path& book) {
  state_->oracle = std::move(oracle);
  state_->book = book;
}

void Engine::keep_promise(std::unique_ptr<PromiseKeeper> keeper) {
  state_->promise_keeper = std::move(keeper);
}

PromiseKeeper* Engine::promise_keeper(const Position& position) const {
  PromiseKeeper* const keeper = state_->promise_keeper.get();
  return keeper && keeper->concerns(position) ? keeper : nullptr;
}

void Engine::expect(const Position& position, std::uint64_t count) {
  // Related positions share most of their proofs.
  state_->growth(position.pits())
      .expect(forecast_nodes(state_->settings.rules, position) *
              std::sqrt(static_cast<double>(count)));
  state_->size_was_given = true;
}

void Engine::expect_batches(double count) { state_->batches_expected = count; }

void Engine::learn(std::span<const Proof> proofs) {
  if (proofs.empty()) return;
  state_->drop_distrusted();
  trusting_tables(*state_, proofs.front().position.pits(),
                  [&](Knowledge& knowledge) { knowledge.import(proofs); });
}

void Engine::begin_unit(int pits, std::uint64_t most_nodes, bool to_certify) {
  state_->drop_distrusted();
  state_->knowledge(pits).forget_proofs();
  state_->growth(pits).expect(0);
  state_->most_nodes = most_nodes;
  state_->keeps_whole_proof = to_certify;
}

bool Engine::certify(const CertificateHeader& header, const Lemma& lemma, double nodes,
                     const Request& request, ShelfDraft& draft) {
  state_->drop_distrusted();
  bool done = false;
  trusting_tables(*state_, lemma.board.pits(), [&](Knowledge&) {
    done = certify_lemma(*state_, header, lemma, nodes, request, draft);
  });
  return done;
}

std::vector<Proof> Engine::proofs(std::size_t most) const {
  const Knowledge* knowledge = state_->last_used();
  return knowledge ? knowledge->costly_proofs.costliest(most) : std::vector<Proof>{};
}

}  // namespace kalah::internal
