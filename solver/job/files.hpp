// The files of a job. docs/long-solves.md gives their layout.
#pragma once

#include "book/plan.hpp"
#include "files/container.hpp"
#include "job/proof_tree.hpp"

namespace kalah::internal {

inline constexpr FileKind kPlanFile{"PLAN", 3, "the plan of a job"};
inline constexpr FileKind kUnitFile{"UNIT", 3, "a unit of a job"};
inline constexpr FileKind kUnitResultFile{"RSLT", 3, "the result of a unit"};

/// What a job is to find out: a value and a best move, one bound, or a book.
struct Goal {
  Rules rules = Rules::EmptyCapture;
  Position position{};
  std::optional<Margin> at_least{};
  std::optional<BookPlan> book{};  ///< It starts at `position`.

  /// Throws InputError if no job can have this goal.
  void check() const;
  /// The same for the same goal, however it is split.
  std::uint64_t id() const;
  std::string to_string() const;
};

struct Plan {
  Goal goal{};
  Splitting splitting{};
  std::optional<int> grain{};
  std::vector<Branch> branches{};  ///< Parents first.
  std::set<Question> issued{};     ///< The units of this round.
  std::vector<Proof> proofs{};     ///< What was known before the job.
};

/// What a unit is asked, which its result repeats.
struct Task {
  std::uint64_t job = 0;
  Rules rules = Rules::EmptyCapture;
  Seeds table_seeds = 0;
  std::uint32_t round = 0;
  std::uint32_t rank = 0;  ///< Its place in the round's queue.
  Leaf leaf{};             ///< For a book: the start, and no target.
  std::vector<Position> book_positions{};
  bool best_only = false;
  std::uint64_t most_nodes = 0;  ///< 0: no limit.
  bool certify = false;

  /// The stem of its files, the same in whichever round it is asked.
  std::string name() const;
};

struct Unit {
  Task task{};
  std::vector<Proof> hints{};
};

struct UnitResult {
  Task task{};
  std::uint64_t nodes = 0;
  std::uint64_t microseconds = 0;
  std::vector<Proof> proofs{};  ///< The first is of the position asked about.
  BookEntries entries{};

  /// Whether it answers the whole task. If not, the time or the nodes ran out.
  bool complete() const;
};

/// Those of the proofs that could be met after `start`, with empty stores: all that a file holds.
std::vector<Proof> proofs_after(Rules rules, const Position& start, std::span<const Proof> proofs);

// A reader throws BadFile for anything unsound.
void write_plan(const std::filesystem::path& file, const Plan& plan);
Plan read_plan(const std::filesystem::path& file);
void write_unit(const std::filesystem::path& file, const Unit& unit);
Unit read_unit(const std::filesystem::path& file);
void write_unit_result(const std::filesystem::path& file, const UnitResult& result);
UnitResult read_unit_result(const std::filesystem::path& file);

}  // namespace kalah::internal
