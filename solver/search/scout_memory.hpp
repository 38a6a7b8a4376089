#pragma once

#include <atomic>

#include "eval/network.hpp"
#include "game/board.hpp"
#include "search/busy_boards.hpp"

namespace kalah::internal {

/// What a scout found about one question, for the player to move there.
struct Scouted {
  Score slack;
  Score cost;
  Score reach;  ///< How far it looked.
};

/// The latest scouts' findings, and apart from them the furthest. The search that follows a scout
/// meets the same questions and would scout them again, on a large board hours later. They are only
/// guesses, so a collision or a race costs only time.
class ScoutMemory {
 public:
  static constexpr std::uint64_t kLeastBytes = 1 << 20;

  std::uint64_t bytes() const { return latest_.bytes(); }
  /// Forgets the latest findings. `bytes` is rounded down to a power of two.
  void resize(std::uint64_t bytes) { latest_ = Table(bytes); }

  /// Only a question of some `cost` can have had a far scout.
  std::optional<Scouted> find(std::uint64_t key, Margin beta, Score cost) const {
    const std::uint64_t hash = hash_of(key, beta);
    Entry entry = latest_.load(hash);
    if (cost >= kFarCost) {
      const Entry far = furthest_.load(hash);
      if (far.check == check_of(hash) && (entry.check != far.check || entry.reach < far.reach)) {
        entry = far;
      }
    }
    if (entry.check != check_of(hash)) return std::nullopt;
    return Scouted{entry.slack, entry.cost, entry.reach};
  }
  void store(std::uint64_t key, Margin beta, const Scouted& found) const {
    const std::uint64_t hash = hash_of(key, beta);
    const Entry entry{check_of(hash), narrow(found.slack), narrow(found.cost), narrow(found.reach)};
    latest_.store(hash, entry);
    if (found.reach >= kFarReach && found.reach >= furthest_.load(hash).reach) {
      furthest_.store(hash, entry);
    }
  }

  /// Where large scouts are under way, so that another thread can start beside them.
  mutable BusyBoards busy;

 private:
  struct Entry {
    std::uint16_t check;
    std::int16_t slack;
    std::int16_t cost;
    std::int16_t reach;
  };

  class Table {
   public:
    explicit Table(std::uint64_t bytes)
        : bits_(std::bit_width(bytes / sizeof(Entry)) - 1), slots_(this->bytes()) {}

    std::uint64_t bytes() const { return sizeof(Entry) << bits_; }
    Entry load(std::uint64_t hash) const {
      return std::bit_cast<Entry>(slot(hash).load(std::memory_order_relaxed));
    }
    void store(std::uint64_t hash, Entry entry) const {
      slot(hash).store(std::bit_cast<std::uint64_t>(entry), std::memory_order_relaxed);
    }

   private:
    std::atomic<std::uint64_t>& slot(std::uint64_t hash) const {
      return slots_.data<std::atomic<std::uint64_t>>()[hash >> (64 - bits_)];
    }

    int bits_;
    Memory slots_;
  };

  /// In bits, which have the unit of seeds.
  static constexpr Score kFarReach = 12 * kSeed;
  static constexpr Score kFarCost = 20 * kSeed;

  static std::uint64_t hash_of(std::uint64_t key, Margin beta) {
    return (key * 521 + beta) * kGoldenRatio;
  }
  /// Never 0, which marks an empty slot.
  static std::uint16_t check_of(std::uint64_t hash) { return hash >> 16 | 1; }
  static std::int16_t narrow(Score score) {
    return static_cast<std::int16_t>(std::clamp(score, -32767, 32767));
  }

  Table latest_{kLeastBytes};
  Table furthest_{kLeastBytes};
};

}  // namespace kalah::internal
