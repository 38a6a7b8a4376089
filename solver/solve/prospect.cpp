#include "solve/prospect.hpp"

#include <fmt/format.h>

#include <numeric>

#include "solve/attempt.hpp"
#include "solve/forecast.hpp"

namespace kalah::internal {
namespace {

/// A glance is enough to choose the table.
constexpr double kGlancePaths = 20;
/// Each question gets one path for so many nodes expected in all, up to a second's worth.
constexpr double kNodesEachSampled = 100 * kNodesEachPath;
constexpr double kMostPathsEach = 2000;

}  // namespace

Prospect prospect(const Settings& settings, const Position& position, const Request& request) {
  if (definition(settings.rules).can_cycle()) {
    throw InputError("play can cycle here: `kalah tablebase analyse --dry-run` forecasts that");
  }
  Workspace workspace(settings, {});
  Attempt attempt(workspace, position, request);
  Knowledge& knowledge = attempt.knowledge;
  MoveValues& root = attempt.analysis.root;
  Prospect found{settings.rules, position};
  if (const auto fixed = settings.tablebase_seeds;
      fixed && !Layout::addressable(position.pits(), *fixed)) {
    throw InputError(fmt::format("no machine holds a table of {} seeds", *fixed));
  }
  if (attempt.answer_from_tables()) return found;

  const auto sampled = [&](double paths) -> Cost {
    return [&, paths](const Position& asked, Margin target) {
      return sampled_nodes(knowledge, asked, target, paths, attempt.budget);
    };
  };
  const auto by_move = [&](double paths) {
    return costs_by_move(root, request, knowledge.rule_set.value_step(), sampled(paths));
  };
  const auto glance = [&](Seeds table_seeds) {
    if (table_seeds >= attempt.seeds) return 0.0;
    if (!knowledge.guide.learned()) return forecast_nodes(settings.rules, position);
    knowledge.planned_table_seeds = table_seeds;
    const std::vector<double> nodes = by_move(kGlancePaths);
    return std::reduce(nodes.begin(), nodes.end());
  };
  // Halving, since a larger table costs more and leaves fewer nodes to pay for it.
  Seeds& table = found.table_seeds = settings.tablebase_seeds.value_or(0);
  for (Seeds step = 128; !settings.tablebase_seeds && step > 0; step /= 2) {
    const Seeds more = table + step;
    if (more <= attempt.seeds && attempt.growth.would_build(more, HUGE_VAL) &&
        attempt.growth.would_build(more, glance(more - 1))) {
      table = more;
    }
  }
  found.nodes = glance(table);
  if (found.nodes == 0 || !knowledge.guide.learned()) return found;

  deepen_guesses(knowledge, root, true, attempt.guessing_for(found.nodes), attempt.budget);
  const double paths = std::clamp(found.nodes / kNodesEachSampled, kGlancePaths, kMostPathsEach);
  const std::vector<double> shares = by_move(paths);
  found.nodes = std::reduce(shares.begin(), shares.end());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const MoveValues::Option& move = root.options[i];
    const bool left_out = request.at_least && shares[i] == 0;
    found.moves.push_back(
        {move.pit, 1.0 * move.guess / kSeed,
         left_out ? move_cost(move, *request.at_least, sampled(paths)) : shares[i]});
  }
  std::ranges::sort(found.moves, {}, &Prospect::Move::pit);
  return found;
}

}  // namespace kalah::internal
