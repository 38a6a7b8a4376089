#include "proof/parts.hpp"

#include <condition_variable>
#include <map>

#include "files/container.hpp"
#include "platform/team.hpp"

namespace kalah::internal {
namespace {

/// A part is made before those that it cites, and waits in memory until they are in the file. Each
/// cites only later boards of the game, so none waits for ever.
class PartsWriter {
 public:
  PartsWriter(const StrategySource& source, const PartsEffort& effort, PartsOutput output,
              const Lemma* lemma)
      : source_(source), effort_(effort), output_(output), top_{lemma} {}

  void run() {
    run_team(effort_.threads, [this](int) {
      try {
        while (Task* const task = take()) finish(*task, fetch_or_make(*task));
      } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): another thread has the cause.
      } catch (...) {
        over_ = true;
        throw;
      }
    });
  }

 private:
  struct Stopped {};
  struct Task {
    const Lemma* lemma = nullptr;
    bool started = false;
    bool written = false;
    std::size_t awaited = 0;
    std::unique_ptr<Part> part{};
    std::vector<Task*> citers{};
  };

  /// The newest first, which keeps few parts waiting. Null at the end.
  Task* take() {
    while (!over_) {
      effort_.on_steps(steps_);
      std::unique_lock lock(mutex_);
      if (queue_.empty()) changed_.wait_for(lock, std::chrono::milliseconds(20));
      if (queue_.empty()) continue;
      Task* const task = queue_.back();
      queue_.pop_back();
      if (!std::exchange(task->started, true)) return task;
    }
    return nullptr;
  }

  Part fetch_or_make(const Task& task) {
    if (auto part = source_.shelf ? source_.shelf->read(task.lemma, claims_) : std::nullopt) {
      for (Lemma& given : part->given) given = delegate(given);
      steps_ += part->steps;
      return std::move(*part);
    }
    Part part = make(task);
    const std::lock_guard lock(mutex_);
    if (output_.draft) output_.draft->add(part, claims_);
    return part;
  }

  Part make(const Task& task) {
    Part part;
    if (task.lemma) part.lemma = *task.lemma;
    ShownBounds shown(source_.knowledge.index, 0, effort_.bytes / effort_.threads);
    Budget unlimited;
    const auto on_steps = [&] {
      if (over_) throw Stopped{};
      shown.make_room(1, unlimited);
      effort_.on_steps(steps_ += kStepsEachReport);
    };
    write_strategy(source_, shown, part, on_steps,
                   [this](const Lemma& lemma) { return delegate(lemma); });
    steps_ += part.steps % kStepsEachReport;
    part.pad();
    return part;
  }

  Lemma delegate(const Lemma& needed) {
    const Lemma lemma = source_.shelf ? source_.shelf->covering(needed).value_or(needed) : needed;
    const std::lock_guard lock(mutex_);
    auto found = tasks_.lower_bound(lemma);
    if (found == tasks_.end() || !found->first.covers(lemma)) {
      if (tasks_.size() == effort_.most_lemmas) {
        throw Failure("the proof has more parts than a checker can list in that much memory");
      }
      found = tasks_.try_emplace(lemma).first;
      found->second.lemma = &found->first;
    }
    // One that is deep in the queue comes to the front too.
    if (!found->second.started) queue_.push_back(&found->second);
    changed_.notify_one();
    return found->first;
  }

  void finish(Task& task, Part part) {
    const std::lock_guard lock(mutex_);
    for (const Lemma& given : part.given) {
      Task& cited = tasks_.at(given);
      if (cited.written) continue;
      cited.citers.push_back(&task);
      ++task.awaited;
    }
    task.part = std::make_unique<Part>(std::move(part));
    if (task.awaited == 0) write(task);
  }

  void write(Task& task) {
    if (output_.file) output_.file->add(std::move(*task.part));
    task.part.reset();
    task.written = true;
    for (Task* const citer : std::exchange(task.citers, {})) {
      if (--citer->awaited == 0) write(*citer);
    }
    if (&task != &top_) return;
    over_ = true;
    changed_.notify_all();
  }

  const StrategySource& source_;
  const PartsEffort& effort_;
  const PartsOutput output_;
  const std::uint64_t claims_ = checksum(source_.header.text());
  std::atomic<std::uint64_t> steps_ = 0;
  std::atomic<bool> over_ = false;

  std::mutex mutex_;  ///< Guards the output, and all below.
  std::condition_variable changed_;
  Task top_;
  std::map<Lemma, Task> tasks_;
  std::vector<Task*> queue_{&top_};
};

}  // namespace

void write_parts(const StrategySource& source, const PartsEffort& effort, PartsOutput output,
                 const Lemma* lemma) {
  PartsWriter(source, effort, output, lemma).run();
}

}  // namespace kalah::internal
