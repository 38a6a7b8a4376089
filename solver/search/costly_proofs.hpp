#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "kalah/kalah.hpp"

namespace kalah::internal {

/// Proven bounds on a position, stores included, and about how many nodes they cost.
struct Proof {
  Position position{};
  Bounds bounds{};
  std::uint64_t work = 0;
};

/// The proofs that cost the most, under their whole position. They are few and hold nearly all the
/// work, so they are what a checkpoint saves. Boards whose numbers are too wide for the
/// transposition table are looked up here. Thread-safe.
class CostlyProofs {
 public:
  static constexpr std::size_t kBytesEach = 96;

  explicit CostlyProofs(std::size_t capacity) : capacity_(capacity) {}

  /// Cheaper proofs would not be kept. This is what keeps the lock off the hot path.
  bool wants(std::uint64_t work) const {
    return work >= least_work_.load(std::memory_order_relaxed);
  }
  /// Keeps cheap proofs too while there is room, so that a resumed solve repeats little.
  void keep_cheap_proofs() { least_work_ = 8; }
  /// `proof.position` has empty stores. Throws Contradiction if it crosses an earlier proof.
  void record(const Proof& proof);
  void clear();
  Bounds find(const Position& position) const;
  std::vector<Proof> costliest(std::size_t most) const;

 private:
  static constexpr std::uint64_t kUsualLeastWork = 1024;

  struct Entry {
    Bounds bounds;
    std::uint64_t work = 0;
  };

  std::size_t capacity_;
  std::atomic<std::uint64_t> least_work_ = kUsualLeastWork;
  mutable std::mutex mutex_;
  std::map<Position, Entry> entries_;
};

}  // namespace kalah::internal
