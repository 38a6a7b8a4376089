#pragma once

#include "eval/evaluator.hpp"
#include "game/board.hpp"
#include "search/busy_boards.hpp"
#include "search/costly_proofs.hpp"
#include "search/scout_memory.hpp"
#include "search/transposition.hpp"
#include "search/tuning.hpp"
#include "tablebase/cached_tablebase.hpp"
#include "tablebase/solitaire.hpp"

namespace kalah::internal {

/// All that is known about one board size under one rule set. Searches on any number of threads
/// may share it; it grows only between them.
class Knowledge {
 public:
  /// `memory` is the most that it will be allowed.
  Knowledge(const Settings& settings, const Tuning& tuning, int pits, int threads, double memory);

  const Tablebase& endgames() const { return tablebase.table(); }
  /// Boards with more seeds do not fit the transposition table's keys.
  Seeds keyed_seeds() const { return keyed_seeds_; }
  double bytes() const;
  bool suits_bulk() const { return suits_bulk_; }
  /// About `nodes_visited` over `nodes_spent`.
  double visits_each_node() const { return suits_bulk_ ? 7 : 1; }

  /// The bounds on a position's value that need no search.
  Bounds known(const Position& position) const;
  /// The same if they decide "is the value at least `target`?".
  std::optional<Bounds> answer(const Position& position, Margin target) const {
    const Bounds bounds = known(position);
    return decides(bounds, target) ? std::optional(bounds) : std::nullopt;
  }
  void prefetch(const Position& position) const;
  /// Throws Contradiction if the proof crosses what is known.
  void learn(const Proof& proof);
  /// Takes saved proofs on trust, and notes the file that they are from, if any.
  void import(std::span<const Proof> proofs, const std::filesystem::path& checkpoint = {});
  /// Holds what was imported against the endgame table, after that has grown.
  void check_imports() const;
  /// The scouts' memory grows with the transposition table, and takes the rest of `room`.
  static double transposition_bytes_within(double room);
  void grow_transpositions(std::uint64_t bytes, int threads, Budget& budget);
  /// Drops all that searches have found or were told. The endgame table stays.
  void forget_proofs();

  const Rules rules;
  const RuleSet rule_set;
  const int pits;
  const Evaluator evaluator;  ///< The small network, if there is one.
  const Evaluator guide;      ///< The best that there is.
  const bool shuffled;        ///< Whether the prover disturbs its ordering.
  const BoardIndex index;
  CachedTablebase tablebase;
  Solitaire solitaire;
  TranspositionTable transpositions;
  CostlyProofs costly_proofs;
  BusyBoards busy;
  ScoutMemory scouted;
  /// By every search so far. The second counts the bulk prover's nodes by their cost.
  std::atomic<std::uint64_t> nodes_visited = 0;
  std::atomic<std::uint64_t> nodes_spent = 0;
  /// Set where searches are only planned: the seeds of the endgame table that they will have.
  std::optional<Seeds> planned_table_seeds;
  std::vector<Source> sources;  ///< Whatever is proven from now on may rest on these.

 private:
  std::uint64_t key(const Position& position) const;

  Seeds keyed_seeds_;
  bool suits_bulk_;
  bool imported_ = false;
};

}  // namespace kalah::internal
