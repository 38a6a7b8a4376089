#include "job/until_done.hpp"

#include <thread>

#include "files/lock.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kPause(50);

/// Runs `work` under the lock, unless another process holds it.
bool unless_taken(const fs::path& file, const std::function<void()>& work) {
  bool taken = false;
  const FileLock lock(lock_for(file), [&] { return !(taken = true); });
  if (!taken) work();
  return !taken;
}

bool was_run_since_queued(const fs::path& unit) {
  std::error_code absent;
  const auto answered = fs::last_write_time(fs::path(unit).replace_extension(".result"), absent);
  return !absent && answered >= fs::last_write_time(unit, absent);
}

}  // namespace

Status work_until_done(const fs::path& folder, Worker& worker, const Request& request,
                       const Budget& run, const std::function<void(const JobStatus&)>& on_merge) {
  std::string trouble;
  // Merges that changed nothing. After one, a unit is run even if it seems to have its result.
  for (int stuck = 0; !run.expired();) {
    const std::vector<fs::path> queue = queued_units(folder);
    bool worked = false;
    bool others_work = false;
    for (const fs::path& unit : queue) {
      if (run.expired()) break;
      others_work |= !unless_taken(unit, [&] {
        if (stuck == 0 && was_run_since_queued(unit)) return;
        try {
          worker.run(unit, request, run);
        } catch (const Failure& failure) {
          // If it is gone, a merge has found it needless. The others go on in any case.
          if (fs::exists(unit)) trouble = std::string(": ") + failure.what();
        }
        worked = true;
      });
    }
    if (run.expired() || queued_units(folder) != queue) continue;
    bool done = false;
    const bool merged = (worked || !others_work) && unless_taken(folder / "merge", [&] {
                          const JobStatus status = merge_job(folder, request.cancel);
                          on_merge(status);
                          done = status.done;
                          stuck = !others_work && queued_units(folder) == queue ? stuck + 1 : 0;
                        });
    if (done) return Status::Done;
    if (stuck > 2) throw Failure("no unit of " + folder.string() + " was finished" + trouble);
    if (!merged) std::this_thread::sleep_for(kPause);
  }
  return run.cancelled() ? Status::Cancelled : Status::OutOfBudget;
}

}  // namespace kalah::internal
