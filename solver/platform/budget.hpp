#pragma once

#include <chrono>
#include <limits>
#include <thread>

#include "kalah/kalah.hpp"

namespace kalah::internal {

/// One request's time, its cancellation and its count of nodes. Long work asks it often, from any
/// thread, whether to go on; on the thread that made it, asking also reports progress now and then.
class Budget {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  explicit Budget(const Request& request = {})
      : deadline(request.seconds.value_or(kNever)),
        on_progress(request.on_progress),
        cancel_(request.cancel) {}

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  bool cancelled() const { return cancel_ && cancel_->load(std::memory_order_relaxed); }
  bool expired() const {
    return cancelled() || nodes.load(std::memory_order_relaxed) >= most_nodes ||
           seconds() >= deadline;
  }
  bool on_own_thread() const { return std::this_thread::get_id() == owner_; }

  /// `fraction` is the share of the current activity that is done.
  bool keep_going(double fraction) {
    if (on_own_thread() && on_progress && seconds() >= progress.seconds + kReportSeconds) {
      progress.fraction = fraction;
      progress.seconds = seconds();
      progress.nodes = nodes.load(std::memory_order_relaxed);
      on_progress(progress);
    }
    return !expired();
  }

  double deadline;  ///< In seconds from the start. Set between parallel regions.
  std::function<void(const Progress&)> on_progress;
  Progress progress;  ///< The owner keeps its activity and bounds up to date.
  std::atomic<std::uint64_t> nodes = 0;
  std::uint64_t most_nodes = UINT64_MAX;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kReportSeconds = 0.02;

  const std::atomic<bool>* cancel_;
  Clock::time_point start_ = Clock::now();
  std::thread::id owner_ = std::this_thread::get_id();
};

}  // namespace kalah::internal
