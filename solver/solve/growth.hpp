// When one board size's tables grow, and how far.
//
// Nobody knows in advance what a solve will cost, so the tables start small and grow in step with
// the nodes spent, helped by a forecast. Growth depends on node counts, not on the clock, so a
// single-threaded solve without a time limit is deterministic.
#pragma once

#include "search/knowledge.hpp"

namespace kalah::internal {

/// About how long one thread takes over a node. It plans work, and is the same on every machine.
inline constexpr double kNodeSeconds = 250e-9;

/// What a search may take before the tables first grow.
inline constexpr std::uint64_t kFirstNodes = 4096;

class Workspace;

class Growth {
 public:
  Growth(Workspace& workspace, Knowledge& knowledge)
      : workspace_(workspace), knowledge_(knowledge) {}

  /// Maps what the cache has, and builds a table of the size that the settings fix.
  void prepare(Seeds seeds, Budget& budget);
  /// Sizes all tables for about `nodes` in all, on positions of up to `seeds`.
  void grow(Seeds seeds, double nodes, Budget& budget);
  /// The boards that grow() gives the endgame table for each node.
  double boards_each_node() const;
  /// Whether a search that visits `nodes` has the time and the room for a table of `seeds`.
  bool would_build(Seeds seeds, double nodes) const;
  /// Grows an automatic endgame table towards `seeds`, as far as one thread builds in `seconds`.
  void grow_endgames(Seeds seeds, double seconds, double bytes, Budget& budget);

  /// Makes growth for about `nodes` due at once.
  void expect(double nodes) {
    nodes_expected = nodes;
    due_at = 0;
  }

  /// Both count as Knowledge::nodes_spent does.
  std::uint64_t due_at = 0;
  double nodes_expected = 0;

 private:
  void grow_transpositions(double nodes, double seconds, double room, Budget& budget);

  Workspace& workspace_;
  Knowledge& knowledge_;
  bool out_of_memory_ = false;
};

}  // namespace kalah::internal
