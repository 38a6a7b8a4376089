// Solving one unit of a job, on any machine.
#pragma once

#include "platform/budget.hpp"
#include "solve/checkpoint.hpp"

namespace kalah::internal {

/// Runs units one after another. They share its endgame table, and nothing else.
class Worker {
 public:
  /// A unit gives the rules and the table's size. With no memory limit in `settings`, it takes the
  /// share of the machine that its threads are of the cores.
  explicit Worker(Settings settings) : given_(std::move(settings)) {}

  /// Solves `NAME.unit` into `NAME.result` beside it, and `NAME.parts` if it is to be certified,
  /// unless those are complete already.
  ///
  /// Of `request` it reads `seconds`, `checkpoint_seconds`, `cancel` and `on_progress`. When the
  /// time or the unit's nodes run out, the result holds what was proven; when it is cancelled or
  /// killed, the next run resumes from `NAME.checkpoint`.
  ///
  /// `request.seconds` limits the search alone. The deadline of `run` covers the building of the
  /// table and the writing of parts too; if it passes then, no result is written.
  Status run(const std::filesystem::path& file, Request request = {}, const Budget& run = Budget());

 private:
  Settings given_;
  std::optional<Engine> engine_;
  std::tuple<Rules, int, Seeds, bool> engine_serves_{};  ///< Pits, table, and whether a book.
};

/// A table that pays for itself in a job on `position`, and that a small node can hold.
Seeds default_table_seeds(const Position& position);

}  // namespace kalah::internal
