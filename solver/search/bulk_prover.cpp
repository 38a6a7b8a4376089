#include "platform/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/bulk_prover.cpp"
#include <hwy/foreach_target.h>

#include "search/bulk_prover.hpp"
#include "search/lane_moves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kalah::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

bool has_lanes() { return false; }
BulkProver* new_bulk_prover(const Tablebase&) { return nullptr; }

#else

class LaneProver : public BulkProver {
 public:
  explicit LaneProver(const Tablebase& table)
      : table_(table),
        rules_(definition(table.layout().rules())),
        pits_(table.layout().pits()),
        mover_(rules_, pits_) {}

  BulkOutcome attempt(const BulkClaim& claim) override {
    const Seeds seeds = Row<kMostPits>{claim.own + claim.other}.total();
    laps_ = mover_.most_laps(seeds);
    leads_.done = leads_.end = kClaim + 1;
    trails_.done = trails_.end = leaves_.done = leaves_.end = 0;
    failed_[kClaim] = false;
    retries_ = {};
    (claim.leader_moves ? leads_ : trails_)
        .push(static_cast<std::int64_t>(claim.own), static_cast<std::int64_t>(claim.other),
              (claim.target + seeds) * kNeed + kClaim);

    int nodes = 0;
    while (!failed_[kClaim]) {
      const std::size_t boards = leads_.waiting() + trails_.waiting();
      if (boards + leaves_.waiting() == 0) return {true, nodes};
      // A round plays a move of the leader's on each board, and then all of the trailer's.
      const std::size_t fullest = std::max({leads_.end, trails_.end, leaves_.end});
      if (fullest + (pits_ + 1) * boards + leaves_.waiting() > kRoom) break;
      if (nodes + static_cast<int>(boards) > claim.most_nodes) break;
      // Each round's leaves are read a round later, when memory has brought them.
      const std::size_t arrived = leaves_.end;
      nodes += lead();
      nodes += trail();
      with_pits(pits_, [&]<int Pits>() {
        if constexpr (Pits <= kMostPits) locate<Pits>(arrived);
      });
      read_leaves(arrived);
    }
    return {false, nodes};
  }

  std::span<const BulkChoice> choices() override {
    choices_.clear();
    for (std::size_t at = kClaim + 1; at < leads_.end; ++at) {
      // A board comes after the leader's last one before it.
      failed_[at] = failed_[at] || failed_[leads_.note[at] & kParent];
      if (failed_[at]) continue;
      const auto own = static_cast<std::uint64_t>(leads_.own[at]);
      const auto other = static_cast<std::uint64_t>(leads_.other[at]);
      const auto need = static_cast<Margin>(leads_.note[at] >> kNeedShift);
      choices_.push_back({own, other, need - Row<kMostPits>{own + other}.total(),
                          static_cast<Pit>(priority_[at] % 8 + 1)});
    }
    return choices_;
  }

 private:
  static constexpr std::size_t kRoom = 4096;

  /// Added to the priority of a move that stores all that the leader needs.
  static constexpr std::int64_t kEnough = 1 << 20;

  /// The place in `leads_` that stands for the claim itself.
  static constexpr std::size_t kClaim = 0;

  /// A board's note holds, from the top: the margin that the leader needs plus the seeds, so that 0
  /// is sure; how many moves have failed there; in a leaf, whether the leader is to move; and the
  /// leader's last board before it.
  using Note = std::int64_t;
  static constexpr int kNeedShift = 32;
  static constexpr Note kNeed = Note{1} << kNeedShift;
  static constexpr Note kFailure = 1 << 17;
  static constexpr Note kLeaderMoves = 1 << 16;
  static constexpr Note kParent = kLeaderMoves - 1;
  static_assert(kRoom <= kParent);

  /// Boards in the order in which they were found. Those before `done` have been handled.
  struct Queue {
    alignas(64) std::int64_t own[kRoom + kMostLanes];
    alignas(64) std::int64_t other[kRoom + kMostLanes];
    alignas(64) std::int64_t note[kRoom + kMostLanes];
    std::size_t done;
    std::size_t end;

    std::size_t waiting() const { return end - done; }
    void push(std::int64_t own_row, std::int64_t other_row, std::int64_t its_note) {
      own[end] = own_row;
      other[end] = other_row;
      note[end++] = its_note;
    }
    HWY_INLINE void push(Rows own_rows, Rows other_rows, Rows notes, RowMask which) {
      const LanePicker picker(which);
      const std::size_t at = end;
      hn::StoreU(picker(own_rows), kRows, own + at);
      hn::StoreU(picker(other_rows), kRows, other + at);
      hn::StoreU(picker(notes), kRows, note + at);
      end = at + hn::CountTrue(kRows, which);
    }
  };

  /// The lanes from `at` on that hold a board before `end`.
  static HWY_INLINE RowMask filled(std::size_t at, std::size_t end) {
    return hn::FirstN(kRows, std::min(kRowLanes, end - at));
  }

  HWY_INLINE RowMask in_table(const LaneMove& move) const {
    return hn::Lt(row_sums(hn::Add(move.own, move.other)), hn::Set(kRows, table_.max_seeds() + 1));
  }

  /// Sends boards on by who is to move.
  HWY_INLINE void route(const LaneMove& move, Rows notes, RowMask which, Queue& same, Queue& next,
                        bool leaders_move) {
    const Rows zero = hn::Zero(kRows);
    const RowMask ended = hn::Or(hn::Eq(move.own, zero), hn::Eq(move.other, zero));
    const RowMask leaf = hn::Or(ended, in_table(move));
    const RowMask inner = hn::AndNot(leaf, which);
    same.push(move.own, move.other, notes, hn::And(inner, move.again));
    next.push(move.other, move.own, notes, hn::AndNot(move.again, inner));
    const Rows flag = hn::IfThenElseZero(leaders_move ? move.again : hn::Not(move.again),
                                         hn::Set(kRows, kLeaderMoves));
    leaves_.push(hn::IfThenElse(move.again, move.own, move.other),
                 hn::IfThenElse(move.again, move.other, move.own), hn::Or(notes, flag),
                 hn::And(leaf, which));
  }

  /// Moves that leave the opponent few and bad moves keep the proof small. The weights were tuned
  /// for that. No two pits have the same priority, and all are above 0.
  HWY_INLINE Rows priority_of(const LaneMove& move, Pit pit) const {
    alignas(16) static constexpr std::int8_t kOwnWeights[]{0,  3,  10, 25, 21, 15, 25, 57,
                                                           16, 16, 22, 0,  17, 1,  31, 80};
    alignas(16) static constexpr std::int8_t kOtherWeights[]{2,  66, 72, 85, 83, 79, 73, 88,
                                                             33, 52, 43, 23, 13, 17, 31, 80};
    const RowBytes rows =
        hn::Sub(hn::Add(mover_.weigh(move.own, kOwnWeights), hn::Set(kRowBytes, 127)),
                mover_.weigh(move.other, kOtherWeights));
    Rows score = hn::Add(row_sums(hn::BitCast(kRows, rows)), hn::ShiftLeft<5>(move.stored));
    score = hn::Add(score, hn::IfThenElseZero(move.again, hn::Set(kRows, 156)));
    score = hn::Add(score,
                    hn::IfThenElseZero(hn::Gt(move.stored, hn::Zero(kRows)), hn::Set(kRows, 68)));
    score = hn::Add(score, hn::IfThenElseZero(in_table(move), hn::Set(kRows, 408)));
    return hn::Add(hn::ShiftLeft<3>(score), hn::Set(kRows, 8 * (37 * pit / 2) + pit - 1));
  }

  /// Plays on each waiting board the leader's best move that it has not tried there. A line ends
  /// once the leader has stored all that it needs.
  int lead() {
    const std::size_t end = leads_.end;
    const auto boards_played = static_cast<int>(leads_.waiting());
    for (std::size_t at = leads_.done; at < end; ++at) {
      if (at < retries_.first || at >= retries_.second) priority_[at] = INT32_MAX;
      failed_[at] = false;
    }
    for (std::size_t at = std::exchange(leads_.done, end); at < end; at += kRowLanes) {
      const LaneBoards boards = mover_.boards(hn::LoadU(kRows, leads_.own + at),
                                              hn::LoadU(kRows, leads_.other + at), laps_);
      const Rows below = hn::LoadU(kRows, priority_ + at);
      Rows highest = hn::Zero(kRows);
      LaneMove best{highest, highest, highest, hn::FirstN(kRows, 0), hn::FirstN(kRows, 0)};
      const Rows need = hn::And(hn::LoadU(kRows, leads_.note + at), hn::Set(kRows, -kNeed));
      for (Pit pit = 1; pit <= pits_; ++pit) {
        const LaneMove move = mover_.play(boards, pit);
        const RowMask goes_on = hn::Gt(need, hn::ShiftLeft<kNeedShift + 1>(move.stored));
        const Rows priority =
            hn::Add(priority_of(move, pit), hn::IfThenZeroElse(goes_on, hn::Set(kRows, kEnough)));
        const RowMask better =
            hn::And(move.legal, hn::And(hn::Gt(priority, highest), hn::Lt(priority, below)));
        highest = hn::IfThenElse(better, priority, highest);
        best.own = hn::IfThenElse(better, move.own, best.own);
        best.other = hn::IfThenElse(better, move.other, best.other);
        best.stored = hn::IfThenElse(better, move.stored, best.stored);
        best.again = hn::Or(hn::And(better, move.again), hn::AndNot(better, best.again));
      }
      hn::StoreU(highest, kRows, priority_ + at);
      const Rows notes = hn::Sub(need, hn::ShiftLeft<kNeedShift + 1>(best.stored));
      const RowMask open = hn::And(filled(at, end), hn::Gt(notes, hn::Zero(kRows)));
      route(best, hn::Or(notes, hn::Iota(kRows, at)), open, leads_, trails_, true);
    }
    return boards_played;
  }

  /// Plays every move of the trailer's.
  int trail() {
    const std::size_t end = trails_.end;
    const auto boards_played = static_cast<int>(trails_.waiting());
    for (std::size_t at = std::exchange(trails_.done, end); at < end; at += kRowLanes) {
      const LaneBoards boards = mover_.boards(hn::LoadU(kRows, trails_.own + at),
                                              hn::LoadU(kRows, trails_.other + at), laps_);
      const Rows notes = hn::LoadU(kRows, trails_.note + at);
      const RowMask real = filled(at, end);
      for (Pit pit = 1; pit <= pits_; ++pit) {
        const LaneMove move = mover_.play(boards, pit);
        route(move, notes, hn::And(real, move.legal), trails_, leads_, false);
      }
    }
    return boards_played;
  }

  /// Replaces each new leaf's rows by its bit in the table and its seeds.
  template <int Pits>
  void locate(std::size_t first) {
    const Layout& layout = table_.layout();
    for (std::size_t at = first; at < leaves_.end; ++at) {
      const Ranked own = rank(Row<Pits>{static_cast<std::uint64_t>(leaves_.own[at])});
      const Ranked other = rank(Row<Pits>{static_cast<std::uint64_t>(leaves_.other[at])});
      const Seeds seeds = own.total + other.total;
      leaves_.other[at] = seeds;
      if (seeds <= table_.max_seeds()) [[likely]] {
        leaves_.own[at] = static_cast<std::int64_t>(layout.bit(own, other));
      } else {
        // A row is empty. If play goes on even so, the leader is taken to fail.
        const Margin worst = (leaves_.note[at] & kLeaderMoves) != 0 ? -seeds : seeds;
        leaves_.own[at] = is_over(rules_, own.total, other.total)
                              ? payout(rules_, own.total, other.total).margin()
                              : worst;
      }
    }
    for (std::size_t at = first; at < leaves_.end; ++at) {
      if (leaves_.other[at] <= table_.max_seeds()) table_.prefetch(leaves_.own[at]);
    }
  }

  void read_leaves(std::size_t end) {
    shortfalls_.clear();
    for (std::size_t at = std::exchange(leaves_.done, end); at < end; ++at) {
      const auto seeds = static_cast<Seeds>(leaves_.other[at]);
      const std::int64_t note = leaves_.note[at];
      const Margin margin = seeds <= table_.max_seeds() ? table_.probe(leaves_.own[at], seeds)
                                                        : static_cast<Margin>(leaves_.own[at]);
      if (((note & kLeaderMoves) != 0 ? margin : -margin) + seeds < note / kNeed) [[unlikely]] {
        fail(note & kParent);
      }
    }
    retries_.first = leads_.end;
    for (const std::size_t board : shortfalls_) {
      if (is_moot(board)) continue;
      priority_[leads_.end] = priority_[board];
      leads_.push(leads_.own[board], leads_.other[board], leads_.note[board] + kFailure);
    }
    retries_.second = leads_.end;
  }

  /// The move that was played on this board fails, and if it was the last there, the one before.
  void fail(std::size_t board) {
    for (; !std::exchange(failed_[board], true); board = leads_.note[board] & kParent) {
      if (board == kClaim) return;
      const Row<kMostPits> row{static_cast<std::uint64_t>(leads_.own[board])};
      if (leads_.note[board] % kNeed / kFailure + 1 < row.filled_pits()) {
        return shortfalls_.push_back(board);
      }
    }
  }
  /// Whether a move on the way to the board has been taken back.
  bool is_moot(std::size_t board) const {
    do {
      board = leads_.note[board] & kParent;
    } while (board != kClaim && !failed_[board]);
    return failed_[board];
  }

  const Tablebase& table_;
  const RuleSet rules_;
  const int pits_;
  const LaneMover mover_;
  int laps_ = 0;
  std::pair<std::size_t, std::size_t> retries_;  ///< The latest run of them in `leads_`.

  Queue leads_;
  Queue trails_;
  Queue leaves_;
  /// For each of `leads_`: what its move's priority must lie below, and once it is played, that.
  std::int64_t priority_[kRoom + kMostLanes];
  bool failed_[kRoom];
  std::vector<std::size_t> shortfalls_;
  std::vector<BulkChoice> choices_;
};

static_assert(sizeof(LaneProver) <= BulkProver::kBytes);

bool has_lanes() { return true; }
BulkProver* new_bulk_prover(const Tablebase& table) { return new LaneProver(table); }

#endif

}  // namespace kalah::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalah::internal {

HWY_EXPORT(has_lanes);
HWY_EXPORT(new_bulk_prover);

bool BulkProver::suits(const RuleSet& rules, int pits) {
  return rules.plays_in_lanes() && pits <= kMostPits && HWY_DYNAMIC_DISPATCH(has_lanes)();
}

std::unique_ptr<BulkProver> BulkProver::make(const Tablebase& table) {
  return std::unique_ptr<BulkProver>(HWY_DYNAMIC_DISPATCH(new_bulk_prover)(table));
}

}  // namespace kalah::internal
#endif
