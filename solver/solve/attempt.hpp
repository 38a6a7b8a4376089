// One request on one position, with all of a workspace's threads.
#pragma once

#include <cmath>

#include "solve/analysis.hpp"
#include "solve/deepen.hpp"
#include "solve/workspace.hpp"

namespace kalah::internal {

struct Attempt {
  Attempt(Workspace& given_workspace, const Position& position, const Request& given_request)
      : workspace(given_workspace),
        request(given_request),
        budget(request),
        time_limit(budget.deadline),
        threads(workspace.resources.threads),
        seeds(position.seeds_in_pits()),
        knowledge(workspace.knowledge(position.pits())),
        growth(workspace.growth(position.pits())),
        analysis(workspace.method, knowledge, workspace.oracle, position, request,
                 workspace.tuning.lowest_best_move) {
    budget.most_nodes = workspace.most_nodes;
  }

  /// Keeps back the time that a new table takes to write, up to half of all.
  void spend_until(double share) {
    budget.deadline =
        share * std::max(time_limit / 2, time_limit - workspace.save_seconds(knowledge));
  }
  double seconds_left() const { return budget.deadline - budget.seconds(); }

  /// The limits of a look-ahead of about `nodes`, or of as many as the request allows.
  Deepening deepening(std::optional<double> nodes = {}) const {
    const double allowed = nodes.value_or(std::pow(3.0, std::min(request.depth.value_or(40), 40)));
    const double most = std::min(allowed, seconds_left() / kNodeSeconds);
    return {.depth = request.depth.value_or(INT32_MAX),
            .nodes = static_cast<std::uint64_t>(std::min(allowed, 1e18)),
            .memory = static_cast<std::size_t>(
                std::clamp<double>(8 * most, 4096, workspace.lookahead_bytes())),
            .threads = threads};
  }

  /// A guess proves nothing, so it gets one node for 200 expected, and no more than a second's.
  Deepening guessing_for(double nodes) const { return deepening(std::min(nodes / 200, 3e6)); }

  /// Whether that answers everything.
  bool answer_from_tables() {
    return analysis.run([&](auto... question) { return knowledge.answer(question...); }, budget);
  }

  Workspace& workspace;
  const Request& request;
  Budget budget;
  double time_limit;
  const int threads;
  const Seeds seeds;
  Knowledge& knowledge;
  Growth& growth;
  Analysis analysis;
};

/// Method::solve() for games that always end.
bool solve_forward(Attempt& attempt);

}  // namespace kalah::internal
