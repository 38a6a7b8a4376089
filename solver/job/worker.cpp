#include "job/worker.hpp"

#include <fmt/format.h>

#include "files/lock.hpp"
#include "game/rank.hpp"
#include "job/certificate.hpp"
#include "platform/machine.hpp"
#include "tablebase/cache.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kProofsKept = 1000;
/// Once a unit is answered its lesser proofs are seldom of use, and every merge reads them.
constexpr std::size_t kProofsKeptWhenDone = 64;

fs::path beside(fs::path file, std::string_view extension) {
  return file.replace_extension(extension);
}

void notice(const Settings& settings, const std::string& text) {
  if (settings.on_notice) settings.on_notice(text);
}

/// What an earlier run of the task left in `file`.
std::optional<UnitResult> earlier(const fs::path& file, const Task& task) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    UnitResult result = read_unit_result(file);
    if (result.task.name() == task.name()) return result;
  } catch (const BadFile&) {
    // The work is done again.
  }
  return std::nullopt;
}

/// The shorter of `seconds` and what is left of `run`.
std::optional<double> within(const Budget& run, std::optional<double> seconds = std::nullopt) {
  if (run.deadline == Budget::kNever) return seconds;
  return std::min(seconds.value_or(Budget::kNever), std::max(1e-6, run.deadline - run.seconds()));
}

/// One worker on a node builds the table, on all its cores, while the others wait to map it.
/// False if that was stopped.
bool share_table(Settings settings, int pits, const Request& request, const Budget& run) {
  const Seeds seeds = settings.tablebase_seeds.value_or(0);
  if (seeds == 0 || settings.cache_dir.empty()) return true;
  const fs::path file = table_file(settings.cache_dir, settings.rules, pits);
  const auto cached = [&] {
    try {
      return table_info(file).max_seeds >= seeds;
    } catch (const Failure&) {
      return false;
    }
  };
  if (cached()) return true;
  std::error_code reported_by_the_build;
  fs::create_directories(settings.cache_dir, reported_by_the_build);
  const FileLock lock(beside(file, ".lock"), [&] { return !run.expired(); });
  if (run.expired()) return false;
  settings.threads = 0;
  try {
    return cached() || build_table(settings, pits, seeds,
                                   {.seconds = within(run),
                                    .cancel = request.cancel,
                                    .on_progress = request.on_progress});
  } catch (const Failure& failure) {
    notice(settings, std::string(failure.what()) + "; each worker builds a table of its own");
    return true;
  }
}

/// The table counts in every worker's limit, though the machine holds it once.
std::uint64_t fair_memory(const Settings& settings, int pits) {
  const auto usable = static_cast<double>(usable_memory());
  const double share = std::min(1.0, static_cast<double>(settings.threads) / usable_cores());
  if (settings.threads == 0 || share == 1) return 0;
  const double table = std::min(usable, board_count(pits, settings.tablebase_seeds.value_or(0)));
  return table + std::max(share * (usable - table) / 2, 64e6);
}

Status prove(Engine& engine, const Unit& unit, const fs::path& checkpoint, Request request,
             const Settings& settings, UnitResult& result) {
  const auto& [position, target] = unit.task.leaf.question;
  engine.learn(unit.hints);
  engine.learn(result.proofs);
  request.detail = Detail::BestMove;
  request.at_least = target;
  request.checkpoint = checkpoint;
  std::uint64_t nodes_before = 0;
  try {
    nodes_before = clear_if_damaged(checkpoint, settings, position);
  } catch (const std::exception& trouble) {
    notice(settings, std::string(trouble.what()) + "; the unit runs without it");
    request.checkpoint.clear();
  }
  const Result solved = engine.solve(position, request);
  result.nodes = std::max(result.nodes, nodes_before) + solved.nodes;
  result.microseconds += solved.seconds * 1e6;
  result.proofs = proofs_after(
      settings.rules, position,
      engine.proofs(solved.status == Status::Done ? kProofsKeptWhenDone : kProofsKept));
  result.proofs.insert(result.proofs.begin(), {position, solved.bounds, result.nodes});
  return solved.status;
}

/// A hint may have spared the search that the parts now need.
Status write_unit_parts(Engine& engine, const Unit& unit, const UnitResult& result,
                        const ShelfLabel& label, ShelfDraft draft, const Request& request) {
  const Lemma lemma = lemma_of(result);
  draft.start(label);
  const std::uint64_t nodes = std::max(result.nodes, unit.hints.empty() ? 0 : unit.task.most_nodes);
  if (!engine.certify(header_for(unit.task.rules, lemma.board, label), lemma,
                      static_cast<double>(nodes), request, draft)) {
    return request.cancel && *request.cancel ? Status::Cancelled : Status::OutOfBudget;
  }
  draft.commit();
  return Status::Done;
}

/// A book unit's checkpoint has the format of a result.
Status fill_book(Engine& engine, const fs::path& checkpoint, const Request& request,
                 UnitResult& result) {
  const Task task = result.task;
  if (auto saved = earlier(checkpoint, task);
      saved && saved->entries.size() > result.entries.size()) {
    result = std::move(*saved);
    result.task = task;
  }
  engine.expect(task.book_positions.front(), task.book_positions.size());
  const Budget budget(request);
  double saved_at = 0;
  // Later turns first: their values shorten the search of the earlier ones.
  for (auto next = task.book_positions.rbegin(); next != task.book_positions.rend(); ++next) {
    if (result.entries.contains(*next)) continue;
    Request one{.detail = task.best_only ? Detail::BestMove : Detail::AllMoves,
                .cancel = request.cancel,
                .on_progress = request.on_progress};
    if (request.seconds) one.seconds = std::max(1e-6, *request.seconds - budget.seconds());
    const Result solved = engine.solve(*next, one);
    result.nodes += solved.nodes;
    result.microseconds += solved.seconds * 1e6;
    if (solved.status == Status::Done) result.entries.emplace(*next, BookEntry::of(solved));
    if (solved.status == Status::Cancelled ||
        budget.seconds() >= saved_at + request.checkpoint_seconds) {
      write_unit_result(checkpoint, result);
      saved_at = budget.seconds();
    }
    if (solved.status != Status::Done) return solved.status;
  }
  return Status::Done;
}

}  // namespace

Status Worker::run(const fs::path& file, Request request, const Budget& run) {
  const Unit unit = read_unit(file);
  const Task& task = unit.task;
  const fs::path result_file = beside(file, ".result");
  const fs::path checkpoint = beside(file, ".checkpoint");
  const fs::path parts = beside(file, ".parts");
  if (file == result_file || file == checkpoint || file == parts) {
    throw InputError(file.string() + " would be replaced by its own result: name it NAME.unit");
  }
  const int pits = task.leaf.question.position.pits();
  const ShelfLabel label = parts_label(task.job, task.rules, pits, task.table_seeds);
  UnitResult result = earlier(result_file, task).value_or(UnitResult{task});
  if (task.certify ? parts_of(result, label, parts, true).has_value() : result.complete()) {
    return Status::Done;
  }
  result.task = task;
  const bool first_run = !fs::exists(checkpoint);

  Settings settings = given_;
  settings.rules = task.rules;
  settings.tablebase_seeds = task.table_seeds;
  if (!share_table(settings, pits, request, run)) {
    if (request.cancel && *request.cancel) return Status::Cancelled;
    notice(settings,
           "the time ran out before the endgame table was built: allow more, or build it "
           "beforehand with kalah tablebase build");
    return Status::OutOfBudget;
  }
  if (settings.memory == 0) settings.memory = fair_memory(settings, pits);
  const bool book = !task.book_positions.empty();
  const std::tuple serves(task.rules, pits, task.table_seeds, book);
  if (!engine_ || engine_serves_ != serves)
    engine_.emplace(settings, Tuning{.lowest_best_move = book});
  engine_serves_ = serves;
  engine_->begin_unit(pits, task.most_nodes > 0 ? task.most_nodes : UINT64_MAX, task.certify);
  request.seconds = within(run, request.seconds);
  const Status status = book ? fill_book(*engine_, checkpoint, request, result)
                             : prove(*engine_, unit, checkpoint, request, settings, result);
  if (status == Status::Cancelled) return status;
  if (status == Status::Done && task.certify) {
    request.seconds = within(run);
    const Status written =
        write_unit_parts(*engine_, unit, result, label, ShelfDraft(parts, first_run), request);
    if (written != Status::Done) return written;
  }

  // Another run of the unit may have finished meanwhile.
  const auto other = earlier(result_file, task);
  if (!other || !other->complete()) write_unit_result(result_file, result);
  std::error_code ignored;
  if (status == Status::Done) fs::remove(checkpoint, ignored);
  return status;
}

Seeds default_table_seeds(const Position& position) {
  constexpr double kLargestTable = 3e9;
  Seeds seeds = position.seeds_in_pits() * 2 / 5;
  while (board_count(position.pits(), seeds) > kLargestTable) --seeds;
  return seeds;
}

}  // namespace kalah::internal
