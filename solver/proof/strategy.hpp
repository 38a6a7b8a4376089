// Reads a winning strategy off the tables of a finished search, in the order in which a checker
// walks it. The tables only choose its moves: every leaf is one that the checker values for itself.
#pragma once

#include "proof/shelf.hpp"
#include "proof/shown_bounds.hpp"

namespace kalah::internal {

struct StrategySource {
  const CertificateHeader& header;
  Knowledge& knowledge;
  const Solitaire& solitaire;  ///< Of the header's size. The solver's own may grow on the way.
  /// Searches where the tables have forgotten a move. It may grow them, and throws to stop.
  std::function<Bounds(const Position& position, Margin target)> ask;
  Pit first_move = 0;  ///< One that is known to reach the position's lower bound, or 0.
  std::span<const Opening> openings{};  ///< Under the pie rule: all of them, in order.
  /// A job's top tree names every move by this, and needs no tables: the units have valued its
  /// leaves.
  std::function<Pit(const Position& position, Margin target)> advise{};
  const Shelf* shelf = nullptr;  ///< Parts that are made already, and are cited where they fit.
};

/// Promises an earlier part that proves the lemma or more, and returns what that proves.
using Delegate = std::function<Lemma(const Lemma& lemma)>;

inline constexpr std::uint64_t kStepsEachReport = 4096;

/// Fills `part` with the proof of its lemma, or else of the header's claims. Throws Contradiction
/// if one is false. `shown` starts empty. `on_steps` is called after each kStepsEachReport, and may
/// throw. What does not fit the header's room, if it has one, goes to `delegate`.
void write_strategy(const StrategySource& source, ShownBounds& shown, Part& part,
                    const std::function<void()>& on_steps, const Delegate& delegate = {});

}  // namespace kalah::internal
