#include "job/job.hpp"

#include <fmt/format.h>

#include <fstream>

#include "book/file.hpp"
#include "files/atomic_file.hpp"
#include "files/lock.hpp"
#include "game/values.hpp"
#include "job/book_parts.hpp"
#include "job/certificate.hpp"
#include "solve/checkpoint.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlan = "plan";
constexpr std::string_view kQueue = "queue.txt";
constexpr std::string_view kUnits = "units";
constexpr std::string_view kBook = "result.book";
constexpr std::string_view kLock = ".lock";

std::vector<fs::path> files_in(const fs::path& folder) {
  if (!fs::exists(folder)) return {};
  std::vector<fs::path> files(fs::directory_iterator(folder), {});
  std::ranges::sort(files);
  return files;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Failure(fmt::format("cannot make {}: {}", folder.string(), error.message()));
}

fs::path plan_file(const fs::path& folder) {
  if (fs::exists(folder / kPlan)) return folder / kPlan;
  throw InputError(fmt::format("{} holds no job: `kalah job split` makes one", folder.string()));
}

bool holds_unit(const fs::path& file, const Task& task) {
  try {
    const Task old = read_unit(file).task;
    return old.name() == task.name() && old.table_seeds == task.table_seeds &&
           old.round == task.round && old.rank == task.rank && old.most_nodes == task.most_nodes &&
           old.certify == task.certify;
  } catch (const Failure&) {
    return false;
  }
}

/// A plan with all the results that there are for it.
class Job {
 public:
  Job(fs::path folder, Plan plan, const std::atomic<bool>* cancel = nullptr,
      bool check_bits = false)
      : folder_(std::move(folder)),
        plan_(std::move(plan)),
        check_bits_(check_bits),
        status_{.goal = plan_.goal} {
    go_on_ = [cancel] {
      if (cancel && *cancel) throw Failure("interrupted: the same command goes on from here");
    };
    if (goal().book) {
      book_.emplace(goal().rules, *goal().book, go_on_);
    } else {
      tree_.emplace(goal().rules, goal().position, plan_.splitting, go_on_);
      tree_->restore(plan_.branches);
      tree_->learn(plan_.proofs, "the checkpoint that the job began with");
    }
    for (const fs::path& file : files_in(folder_ / kUnits)) {
      if (file.extension() != ".result") continue;
      if (const auto result = read_own(file)) take(*result, file);
    }
    if (book_) parts_ = book_->open_parts(plan_.splitting.units);
  }

  /// Units come before the files that list them, so a merge may be killed at any point.
  void write_round() {
    make_folder(folder_ / kUnits);
    std::set<std::string> needed;
    std::string queue;
    for (const Task& task : next_tasks()) {
      const fs::path file = fs::path(kUnits) / (task.name() + ".unit");
      go_on_();
      if (!holds_unit(folder_ / file, task)) {
        write_unit(folder_ / file, {task, tree_ ? tree_->hints(task.leaf.question.position)
                                                : std::vector<Proof>{}});
      }
      needed.insert(task.name());
      queue += file.string() + '\n';
    }
    write_plan(folder_ / kPlan, plan_);
    if (book_ && parts_.empty()) {
      const BookHeader header{goal().rules, goal().position.pits(), {*goal().book}};
      write_book(folder_ / kBook, header,
                 planned_entries(header.rules, header.plans, lookup_in(book_->entries())));
    }
    AtomicFile list(folder_ / kQueue);
    list.write(queue);
    list.commit();

    for (const fs::path& file : files_in(folder_ / kUnits)) {
      // A checkpoint stays until there is a result: a later round may ask for its unit again.
      const bool stale = file.extension() == ".unit" ||
                         (file.extension() == ".checkpoint" && answered_.contains(file.stem()));
      std::error_code ignored;
      if (stale && !needed.contains(file.stem())) fs::remove(file, ignored);
    }
  }

  JobStatus status() {
    JobStatus status = status_;
    status.certify = plan_.splitting.certify;
    status.unit_nodes = plan_.splitting.unit_nodes.value_or(0);
    Result& result = status.result;
    if (tree_) {
      result = tree_->result(goal().at_least);
      status.done = result.status == Status::Done;
    } else {
      status.done = parts_.empty();
      result = book_result(goal().rules, goal().position, lookup_in(book_->entries()))
                   .value_or(Result{.rules = goal().rules,
                                    .position = goal().position,
                                    .bounds = trivial_bounds(goal().rules, goal().position)});
      status.book_positions = book_->positions();
      status.book_positions_left = book_->positions_left();
      if (status.done && fs::exists(folder_ / kBook)) status.book = folder_ / kBook;
    }
    result.nodes = status_.result.nodes;
    result.seconds = status_.result.seconds;
    result.tablebase_seeds = plan_.splitting.table_seeds;
    if (status.done) return status;
    status.left_out.insert(status.left_out.end(), unused_parts_.begin(), unused_parts_.end());
    status.units_left = std::ranges::count_if(queued_units(folder_), [&](const fs::path& file) {
      const auto found = answered_.find(file.stem());
      return found == answered_.end() || !found->second;
    });
    return status;
  }

  void write_certificate(const fs::path& file, Result& result) const {
    join_parts(goal(), tree_.value(), shelf_, label_, file, result, go_on_);
  }

  void save_checkpoint(const fs::path& file) {
    if (!tree_) throw InputError("a job that makes a book has no checkpoint");
    Checkpoint checkpoint = fs::exists(file) ? checkpoint_of(file, goal().rules, goal().position)
                                             : Checkpoint{goal().rules, goal().position};
    checkpoint.nodes = std::max(checkpoint.nodes, status().result.nodes);
    CostlyProofs all(SIZE_MAX);
    for (const Proof& proof : checkpoint.proofs) all.record(proof);
    for (const Proof& proof : proofs_after(goal().rules, goal().position, tree_->proofs()))
      all.record(proof);
    checkpoint.proofs = all.costliest(Checkpoint::kMostProofs);
    write_checkpoint(file, checkpoint);
  }

 private:
  const Goal& goal() const { return plan_.goal; }

  std::optional<UnitResult> read_own(const fs::path& file) {
    try {
      UnitResult result = read_unit_result(file);
      const Task& task = result.task;
      if (task.job == goal().id() && task.rules == goal().rules &&
          task.leaf.question.position.pits() == goal().position.pits() &&
          task.book_positions.empty() == !goal().book) {
        return result;
      }
      status_.left_out.push_back(fmt::format("{} is a result of another job", file.string()));
    } catch (const Failure& failure) {
      status_.left_out.emplace_back(failure.what());
    }
    return std::nullopt;
  }

  void take(const UnitResult& result, const fs::path& file) {
    if (book_) book_->learn(result.entries, file.string());
    if (tree_) tree_->learn(result.proofs, file.string());
    // A second copy of a result is checked against the first, but its work is not counted.
    const auto [answered, first] = answered_.emplace(result.task.name(), false);
    answered->second |= plan_.splitting.certify ? take_parts(result, file) : result.complete();
    if (!first) return;
    if (tree_) tree_->record(result.task.leaf, result.nodes, !result.complete());
    status_.finished.push_back({result.task.round, result.task.rank, result.nodes});
    status_.rounds = std::max(status_.rounds, result.task.round);
    status_.result.nodes += result.nodes;
    status_.result.seconds += result.microseconds / 1e6;
  }

  bool take_parts(const UnitResult& result, fs::path file) {
    file.replace_extension(".parts");
    std::optional<Shelf> parts;
    try {
      parts = parts_of(result, label_, file, check_bits_);
    } catch (const Failure& failure) {
      unused_parts_.emplace_back(failure.what());
      return false;
    }
    if (!parts) {
      if (!result.complete() || !result.task.certify) return false;
      unused_parts_.push_back(file.string() + " is missing, damaged or for another table");
      // A merge that reads no bits would take it for sound again.
      std::error_code absent;
      if (check_bits_) fs::rename(file, file.string() + ".damaged", absent);
      return false;
    }
    shelf_.add(*parts);
    const auto [board, prover_moves, gain] = lemma_of(result);
    const Proof proof{board, sure_of(gain, prover_moves)};
    tree_->learn({&proof, 1}, file.string(), true);
    return true;
  }

  std::vector<Task> next_tasks() {
    std::vector<Task> tasks;
    const auto add = [&](Leaf leaf) -> Task& {
      return tasks.emplace_back(Task{goal().id(), goal().rules, plan_.splitting.table_seeds,
                                     status_.rounds + 1, static_cast<std::uint32_t>(tasks.size()),
                                     std::move(leaf)});
    };
    for (const std::vector<Position>& part : parts_) {
      Task& task = add({{without_stores(goal().position)}});
      task.book_positions = part;
      task.best_only = goal().book->best_only;
    }
    if (!tree_) return tasks;
    const auto issued = std::exchange(plan_.issued, {});
    for (const Leaf& leaf : tree_->next_round(goal().at_least, issued, plan_.grain)) {
      plan_.issued.insert(leaf.question);
      Task& task = add(leaf);
      task.most_nodes = tree_->unit_nodes();
      task.certify = plan_.splitting.certify;
    }
    plan_.splitting.unit_nodes = tree_->unit_nodes();
    plan_.branches = tree_->branches();
    return tasks;
  }

  fs::path folder_;
  Plan plan_;
  const bool check_bits_;  // Whether to read the proofs in the units' parts.
  const ShelfLabel label_ =
      parts_label(goal().id(), goal().rules, goal().position.pits(), plan_.splitting.table_seeds);
  Shelf shelf_;
  std::vector<std::string> unused_parts_;  // Why each is.
  JobStatus status_;
  std::function<void()> go_on_;
  std::optional<ProofTree> tree_;
  std::optional<BookParts> book_;
  std::vector<std::vector<Position>> parts_;
  std::map<std::string, bool> answered_;  // By a unit's name: whether its result is complete.
};

JobStatus advance(const fs::path& folder, Plan plan, const std::atomic<bool>* cancel,
                  const fs::path& certificate = {}) {
  if (plan.goal.book && (plan.splitting.certify || !certificate.empty())) {
    throw InputError("a job that makes a book has no certificate");
  }
  if (!certificate.empty() && !plan.splitting.certify) {
    throw InputError(fmt::format(
        "the units of {} write no certificate: repeat its split with --certify", folder.string()));
  }
  Job job(folder, std::move(plan), cancel, !certificate.empty());
  job.write_round();
  JobStatus status = job.status();
  if (status.done && !certificate.empty()) job.write_certificate(certificate, status.result);
  return status;
}

}  // namespace

JobStatus split_job(const fs::path& folder, const Goal& goal, const Splitting& splitting,
                    std::span<const Proof> proofs, const std::atomic<bool>* cancel) {
  goal.check();
  make_folder(folder);
  const auto foreign = [](const fs::path& file) {
    const std::string name = file.filename();
    return !name.starts_with('.') && name != kPlan && name != kQueue && name != kUnits;
  };
  if (!fs::exists(folder / kUnits) && std::ranges::any_of(files_in(folder), foreign)) {
    throw InputError(fmt::format("{} is not empty, and holds no job", folder.string()));
  }
  const FileLock lock(folder / kLock);
  Plan plan = fs::exists(folder / kPlan) ? read_plan(folder / kPlan) : Plan{goal};
  if (plan.goal.id() != goal.id()) {
    throw InputError(
        fmt::format("{} holds another job: {}", folder.string(), plan.goal.to_string()));
  }
  const Splitting before = std::exchange(plan.splitting, splitting);
  plan.splitting.certify |= before.certify;
  if (before.units != splitting.units) {
    plan.grain.reset();
    plan.issued.clear();
  } else if (!splitting.unit_nodes) {
    plan.splitting.unit_nodes = before.unit_nodes;
  }
  if (!proofs.empty()) plan.proofs = proofs_after(goal.rules, goal.position, proofs);
  return advance(folder, std::move(plan), cancel);
}

JobStatus merge_job(const fs::path& folder, const std::atomic<bool>* cancel,
                    const fs::path& certificate) {
  const fs::path file = plan_file(folder);
  const FileLock lock(folder / kLock);
  return advance(folder, read_plan(file), cancel, certificate);
}

JobStatus job_status(const fs::path& folder) {
  return Job(folder, read_plan(plan_file(folder))).status();
}

void save_job_checkpoint(const fs::path& folder, const fs::path& file) {
  Job(folder, read_plan(plan_file(folder))).save_checkpoint(file);
}

std::vector<fs::path> queued_units(const fs::path& folder) {
  std::ifstream queue(plan_file(folder).replace_filename(kQueue));
  std::vector<fs::path> files;
  for (std::string line; queue >> line;) files.push_back(folder / line);
  return files;
}

}  // namespace kalah::internal
