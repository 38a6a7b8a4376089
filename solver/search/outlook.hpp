// What a question will cost. This orders the moves at the root, sizes the tables, splits jobs and
// gives the time left. It needs a network, and it proves nothing.
#pragma once

#include "search/knowledge.hpp"

namespace kalah::internal {

struct Outlook {
  Score slack;   ///< By how much the mover is expected to beat the target.
  double nodes;  ///< What prove() still needs, as Knowledge::nodes_visited counts.
};

/// On "is the value at least `target`?", by a scout of up to `most_nodes`. It tells well
/// which of two questions is cheaper, but can be fifty times too high on a large one.
Outlook outlook(const Knowledge& knowledge, const Position& position, Margin target,
                double most_nodes, const Budget& budget = Budget());
/// Of moves with these outlooks by a wide network, the highest is best tried first.
Score priority(const Outlook& outlook);

/// The same nodes by Knuth's estimator. It follows about `paths` random ways down the proof that
/// the search would try, and searches the small question at the end of each. With a planned table
/// it takes the scout's word for that.
double sampled_nodes(Knowledge& knowledge, const Position& position, Margin target, double paths,
                     Budget& budget);

/// About the nodes that one of those paths takes.
inline constexpr double kNodesEachPath = 20'000;

}  // namespace kalah::internal
