// What is true of the game, whatever a certificate says: the rules of docs/rules.md, and two tables
// that follow from them. The lemmas are in docs/certificates.md. Pits count from 0 here.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

constexpr int kMaxPits = 10, kMaxSeeds = 255;
// As wide as a vector register. Pits past the end of the row stay empty, and there is always one.
using Row = std::array<std::uint8_t, 16>;

// No board has more seeds than a byte can count.
inline int seeds(const Row& row) { return std::reduce(row.begin(), row.end(), std::uint8_t{0}); }
inline Row operator+(const Row& a, const Row& b) {
  using Pits [[gnu::vector_size(sizeof(Row))]] = std::uint8_t;
  return std::bit_cast<Row>(std::bit_cast<Pits>(a) + std::bit_cast<Pits>(b));
}

inline void progress(const char* what, std::uint64_t done, std::uint64_t all = 0) {
  thread_local auto last = std::chrono::steady_clock::now();
  if (std::chrono::steady_clock::now() - last < std::chrono::seconds(1)) return;
  last = std::chrono::steady_clock::now();
  const std::string of = all ? " of " + std::to_string(all) : "";
  std::fprintf(stderr, "%s: %s%s\n", what, std::to_string(done).c_str(), of.c_str());
}

struct Board {
  Row mine{}, theirs{};
  int total() const { return seeds(mine) + seeds(theirs); }
  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
  auto operator<=>(const Board&) const = default;
};

// The outcome of a move, as its maker sees it.
struct Move : Board {
  int stored = 0, spilled = 0;       // So many seeds went to the store, and fell in the other row.
  bool again = false;                // The last seed fell in the store.
  int lone = kMaxPits, facing = -1;  // The last seed's pit and the one opposite, if it may capture.
  Board next() const { return again ? Board{mine, theirs} : Board{theirs, mine}; }
};

struct Game {
  std::string rules;
  int pits = 0;
  bool has(const char* word) const { return rules.find(word) != std::string::npos; }
  bool captures_empty = has("empty-capture"), captures = captures_empty || has("standard");
  bool relay = has("relay") || has("avalanche"), skip_origin = has("skip-origin");
  bool seed_stays = has("seed-stays"), play_on = has("play-on");
  bool emptier_takes = has("emptier-takes"), leftovers_void = has("leftovers-void");
  bool has_solitaire = !captures && !relay && !emptier_takes && !leftovers_void;  // Lemma 3.

  // The places are the mover's pits, the mover's store (number `pits`), then the other's pits.
  std::uint8_t& pit(Board& both, int place) const {
    return place < pits ? both.mine[place] : both.theirs[place - pits - 1];
  }
  // What taking a handful out of one place and sowing it adds to each pit, modulo 256.
  struct Sowing : Board {
    int last, stored = 0, spilled = 0;
  };
  std::vector<std::array<Sowing, kMaxSeeds + 1>> sowings{};  // By the place and the handful.

  void lay_out(int length) {
    pits = length;
    sowings.resize(2 * pits + 1);
    for (int origin = 0; origin <= 2 * pits; ++origin) {
      if (origin == pits) continue;
      Sowing sown{{}, origin};
      for (Sowing& entry : sowings[origin]) {  // Each has one seed more than the one before.
        entry = sown;
        --pit(sown, origin);
        do {
          sown.last = sown.last == 2 * pits ? 0 : sown.last + 1;
        } while (skip_origin && sown.last == origin);
        sown.last == pits ? ++sown.stored : ++pit(sown, sown.last);
        if (sown.last > pits) ++sown.spilled;
      }
    }
  }

  Move play(const Board& board, int place) const {
    Move move{board};
    do {
      const Sowing& sown = sowings[place][pit(move, place)];
      move.mine = move.mine + sown.mine, move.theirs = move.theirs + sown.theirs;
      move.stored += sown.stored, move.spilled += sown.spilled;
      place = sown.last;
    } while (relay && place != pits && pit(move, place) > 1);
    move.again = place == pits;
    if (!captures || place >= pits || move.mine[place] > 1) return move;
    move.lone = place, move.facing = pits - 1 - place;
    if (move.theirs[move.facing] == 0 && !captures_empty) return move;
    move.stored += std::exchange(move.theirs[move.facing], 0);
    if (!seed_stays) move.stored += std::exchange(move.mine[place], 0);
    return move;
  }

  bool over(const Board& b) const { return !seeds(b.mine) || (!seeds(b.theirs) && !play_on); }
  // What the owner of `own` gets at the end.
  int leftovers(const Row& own, const Row& other) const {
    return leftovers_void ? 0 : seeds(emptier_takes ? other : own);
  }
  int end_gain(Board b) const { return leftovers(b.mine, b.theirs) - leftovers(b.theirs, b.mine); }
};

// Numbers all rows from 0, by their seeds and then by their running totals, the last first. A move
// that stores nothing only carries seeds to higher pits (lemma 1), so it lowers the row's number.
struct Rows {
  int pits;
  // fewer[p][n] is the number of ways to put fewer than n seeds in the pits 0 to p.
  std::array<std::array<std::size_t, kMaxSeeds + kMaxPits + 1>, kMaxPits> fewer{};

  explicit Rows(int length) : pits(length) {
    std::iota(fewer[0].begin(), fewer[0].end(), 0);
    for (int p = 0; p + 1 < pits; ++p) {
      std::partial_sum(fewer[p].begin(), fewer[p].end(), fewer[p + 1].begin());
    }
  }
  std::size_t up_to(int seeds) const { return fewer[pits - 1][seeds + 1]; }  // How many rows.

  std::size_t id(const Row& row) const {
    std::size_t id = 0;
    for (int pit = 0, total = 0; pit < pits; ++pit) id += fewer[pit][total += row[pit]];
    return id;
  }
  Row row(std::size_t id) const {
    Row totals{};
    for (int pit = pits - 1; pit >= 0; --pit) {
      totals[pit] = std::ranges::upper_bound(fewer[pit], id) - fewer[pit].begin() - 1;
      id -= fewer[pit][totals[pit]];
    }
    std::adjacent_difference(&totals[0], &totals[pits], &totals[0]);
    return totals;
  }
};

// A gain that a player is sure of, whoever is to move: lemmas 2 to 4.
class Floor {
 public:
  Floor(const Game& game, int limit) : game_(game), yields_(rows_.up_to(limit)) {
    for (std::size_t id = 0; id < yields_.size(); ++id) {  // Every move leads to an earlier row.
      if (id % (1 << 20) == 0) progress("solitaire rows", id, yields_.size());
      const Row row = rows_.row(id);
      for (int pit = 0; pit < game.pits; ++pit) {
        if (row[pit] == 0) continue;
        const Move move = game.play({row, {}}, pit);
        yields_[id] = std::max<int>(yields_[id], move.stored + yields_[rows_.id(move.mine)]);
      }
    }
  }

  int gain(const Row& own, int total) const {
    if (!game_.has_solitaire) return -total;
    if (const std::size_t id = rows_.id(own); id < yields_.size()) return 2 * yields_[id] - total;
    int yield = 0;
    for (int pit = 0; pit < game_.pits; ++pit) yield += std::min<int>(own[pit], game_.pits - pit);
    return 2 * yield - total;
  }

 private:
  const Game& game_;
  Rows rows_{game_.pits};
  std::vector<std::uint8_t> yields_;
};

// The mover's gain under perfect play, for every board of up to `limit` seeds. A move leaves fewer
// seeds, or lowers the number of one row and keeps the other: so small totals and rows come first.
class Endgames {
 public:
  static double bytes(const Rows& rows, int limit) {
    double boards = 1;  // The binomial coefficient C(limit + 2 pits, 2 pits).
    for (int i = 1; i <= 2 * rows.pits; ++i) boards *= 1.0 * (limit + i) / i;
    const double slack = 6.0 * kBand * (rows.up_to(limit / 2) + kBand) + 2.0 * rows.up_to(limit);
    return (boards + slack) * (limit > INT8_MAX ? 2 : 1);
  }

  Endgames(const Game& game, int limit) : game_(game), first_{0} {
    for (std::size_t id = 0; id < rows_.up_to(limit); id += kBand) {
      const auto partners = std::min(id + kBand, rows_.up_to(limit - seeds(rows_.row(id))));
      first_.push_back(first_.back() + kBand * partners);
    }
    limit > INT8_MAX ? allocate(wide_, 2 * first_.back()) : allocate(narrow_, 2 * first_.back());
    for (int total = 0; total <= limit; ++total) {
      // A thread writes only the boards of its own `few`, and reads only those and smaller totals.
#pragma omp parallel for schedule(dynamic)
      for (int few = total / 2; few >= 0; --few) fill(few, total - few);
      progress("endgame seeds", total, limit);
    }
  }

  int gain(const Board& b) const { return get(slot(rows_.id(b.mine), rows_.id(b.theirs), true)); }

 private:
  static constexpr std::size_t kBand = 16, kTile = 256;
  // For speed, each move of a row is played beforehand, against an empty row.
  struct Plan {
    Move move;
    int pit;
    bool foreseen;             // There is no relay or capture after a spill.
    std::size_t left, captor;  // What remains of the row if the facing pit is empty, and if not.
  };
  struct Side {
    std::size_t id;
    Row row;
    std::vector<Plan> plans{};
    // At [k], the row with k seeds more, dealt round it from its first pit; and with pit k emptied.
    std::vector<std::size_t> spilled{id};
    std::array<std::size_t, kMaxPits> emptied{};
  };

  // It is read all over, which is quicker in huge pages.
  template <class Gain>
  static void allocate(std::vector<Gain>& table, std::size_t size) {
    table.reserve(size);
    const std::size_t skip =
        -std::bit_cast<std::uintptr_t>(table.data()) % (1 << 21) / sizeof(Gain);
    if (size > skip) madvise(table.data() + skip, (size - skip) * sizeof(Gain), MADV_HUGEPAGE);
    table.resize(size);
  }

  Side side(std::size_t id, int other_seeds) const {
    Side side{id, rows_.row(id)};
    Row more = side.row;
    for (int k = 0; k < other_seeds; ++k) {
      ++more[k % game_.pits];
      side.spilled.push_back(rows_.id(more));
    }
    for (int pit = 0; pit < game_.pits; ++pit) {
      side.emptied[pit] = rows_.id(without(side.row, pit));
      if (side.row[pit] == 0) continue;
      const Move move = game_.play({side.row, {}}, pit);
      const bool foreseen = move.spilled == 0 || (!game_.relay && move.facing < 0);
      const Row captor = without(move.mine, game_.seed_stays ? kMaxPits : move.lone);
      side.plans.push_back({move, pit, foreseen, rows_.id(move.mine), rows_.id(captor)});
    }
    return side;
  }
  static Row without(Row row, int pit) { return row[pit] = 0, row; }

  // Solves the boards with rows of `few` and `many` seeds, a cache's worth of the former at a time.
  void fill(int few, int many) {
    for (auto next = rows_.up_to(few - 1); next < rows_.up_to(few);) {
      std::vector<Side> tile;
      while (next < rows_.up_to(few) && tile.size() < kTile) tile.push_back(side(next++, many));
      for (auto id = rows_.up_to(many - 1); id < rows_.up_to(many); ++id) {
        const Side high = side(id, few);
        for (const Side& low : tile) {
          if (low.id > id) break;
          set(slot(id, low.id, true), solve(high, low));
          set(slot(id, low.id, false), solve(low, high));
        }
      }
    }
  }

  int solve(const Side& mover, const Side& other) const {
    const Board board{mover.row, other.row};
    if ((mover.id == 0 || other.id == 0) && game_.over(board)) return game_.end_gain(board);
    int best = -kMaxSeeds;
    for (const auto& [move, pit, foreseen, left, captor] : mover.plans) {
      if (!foreseen) [[unlikely]] {
        const Move real = game_.play(board, pit);
        best = std::max(best, real.stored + (real.again ? 1 : -1) * gain(real.next()));
      } else if (move.facing >= 0 && other.row[move.facing] > 0) {
        const int reply = get(slot(captor, other.emptied[move.facing], false));
        best = std::max(best, other.row[move.facing] + !game_.seed_stays - reply);
      } else {
        const int next = get(slot(left, other.spilled[move.spilled], move.again));
        best = std::max(best, move.stored + (2 * move.again - 1) * next);
      }
    }
    return best;
  }

  // Each pair of rows has two slots, one for either to move. They are filed under the higher row,
  // and a band of such rows is interleaved so that a step in either row stays near in memory.
  std::size_t slot(std::size_t a, std::size_t b, bool a_moves) const {
    const std::size_t high = std::max(a, b), low = a + b - high;
    return 2 * (first_[high / kBand] + low * kBand + high % kBand) + ((a > b) == a_moves);
  }
  int get(std::size_t at) const { return wide_.empty() ? narrow_[at] : wide_[at]; }
  void set(std::size_t at, int gain) { wide_.empty() ? narrow_[at] = gain : wide_[at] = gain; }

  const Game& game_;
  Rows rows_{game_.pits};
  std::vector<std::size_t> first_;  // How many pairs are filed under earlier bands.
  std::vector<std::int8_t> narrow_;
  std::vector<std::int16_t> wide_;  // In use instead if a gain may not fit a byte.
};
