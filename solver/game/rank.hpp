// Numbering rows and boards without gaps.
#pragma once

#include <vector>

#include "game/board.hpp"

namespace kalah::internal {

/// kRankTerms[k][p] is C(p + k - 1, k): the number of rows of k + 1 pits that hold p - 1 seeds.
inline constexpr auto kRankTerms = [] {
  std::array<std::array<std::uint64_t, kMaxSeeds + 2>, kMaxPits> terms{};
  for (int k = 0; k < kMaxPits; ++k) {
    for (int p = 1; p <= kMaxSeeds + 1; ++p) {
      terms[k][p] = k == 0 ? 1 : terms[k][p - 1] + terms[k - 1][p];
    }
  }
  return terms;
}();

/// The number of rows that hold exactly `seeds`.
constexpr std::uint64_t row_count(int pits, Seeds seeds) { return kRankTerms[pits - 1][seeds + 1]; }

constexpr std::uint64_t rows_up_to(int pits, Seeds seeds) {
  std::uint64_t rows = 0;
  for (Seeds total = 0; total <= seeds; ++total) rows += row_count(pits, total);
  return rows;
}

/// The number of boards that hold at most `seeds`, which can be far beyond 64 bits.
constexpr double board_count(int pits, Seeds seeds) {
  double count = 1;
  for (int k = 1; k <= 2 * pits; ++k) count = count * (seeds + k) / k;
  return count;
}

/// A row's total, and its place among the rows of that total. Moving seeds towards the store
/// lowers the rank, which is why counter-clockwise games cannot cycle.
struct Ranked {
  Seeds total;
  std::uint64_t rank;
};

template <int Pits>
inline Ranked rank(Row<Pits> row) {
  const Row<Pits> sums = row.prefix_sums();
  std::uint64_t place = Pits > 1 ? sums[1] : 0;
#pragma GCC unroll 8
  for (int k = 2; k < Pits; ++k) place += kRankTerms[k][sums[k]];
  return {sums[Pits], place};
}

template <int Pits>
Row<Pits> unrank(Ranked ranked) {
  Row<Pits> row;
  Seeds sum = ranked.total;
  for (int k = Pits - 1; k > 0; --k) {
    Seeds before = sum;
    while (kRankTerms[k][before] > ranked.rank) --before;
    ranked.rank -= kRankTerms[k][before];
    row.add(k + 1, sum - before);
    sum = before;
  }
  row.add(1, sum);
  return row;
}

/// The row of the same total and the next rank; after the last, anything.
template <int Pits>
Row<Pits> successor(Row<Pits> row) {
  for (Pit pit = 2; pit <= Pits; ++pit) {
    if (row[pit] == 0) continue;
    row.add(pit - 1, row.take(1) + 1);
    row.add(pit, row.take(pit) - 1);
    break;
  }
  return row;
}

/// Where the block of boards with these row totals comes: by all seeds, then by the mover's.
constexpr std::size_t block_number(Seeds own, Seeds other) {
  return (own + other) * (own + other + 1) / 2 + own;
}

/// Gives every board its own number, block after block, for as many seeds as 63 bits allow.
class BoardIndex {
 public:
  explicit BoardIndex(int pits) : pits_(pits) {
    std::uint64_t next = 0;
    for (Seeds seeds = 0, most = max_seeds(63); seeds <= most; ++seeds) {
      for (Seeds own = 0; own <= seeds; ++own) {
        first_.push_back(next);
        next += row_count(pits, own) * row_count(pits, seeds - own);
      }
    }
  }

  /// The most seeds at which every board's number fits in `bits`, with room for rounding.
  Seeds max_seeds(int bits) const {
    const double room = 0.999 * static_cast<double>(std::uint64_t{1} << std::min(bits, 63));
    Seeds fits = 0;
    for (Seeds step = 128; step > 0; step /= 2) {
      if (board_count(pits_, fits + step) < room) fits += step;
    }
    return fits;
  }
  std::uint64_t operator()(Ranked own, Ranked other) const {
    return first_[block_number(own.total, other.total)] + own.rank * row_count(pits_, other.total) +
           other.rank;
  }

 private:
  int pits_;
  std::vector<std::uint64_t> first_;
};

}  // namespace kalah::internal
