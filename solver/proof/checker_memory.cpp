#include "proof/checker_memory.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "game/rank.hpp"

namespace kalah::internal {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr double kProgramBytes = 16 * kMebibyte;
/// The checker counts lemmas in whole batches.
constexpr std::uint64_t kLemmasEachBatch = 1 << 15;
constexpr double kBatchBytes = 5 * kMebibyte;
/// A seed more in the endgames saves more steps than larger parts do, so they get most.
constexpr double kTablesShare = 0.9;
constexpr double kSolitaireRoom = 0.1;
/// A part must hold a line of play, with the moves beside it.
constexpr double kLeastRoom = 512;
constexpr double kFormatsRoom = 1e12;

double endgame_bytes(int pits, Seeds seeds) {
  const double padding = 96.0 * (rows_up_to(pits, seeds / 2) + 16) + 2.0 * rows_up_to(pits, seeds);
  return (board_count(pits, seeds) + padding) * (seeds > INT8_MAX ? 2 : 1);
}

}  // namespace

std::uint64_t fit_to_checker(CertificateHeader& header, bool fixed, std::uint64_t memory,
                             int parts) {
  const int pits = header.position.pits();
  const double usable = std::floor(memory / kMebibyte) * kMebibyte - kProgramBytes;
  Seeds& solitaire = header.solitaire_seeds;
  Seeds& endgames = header.endgame_seeds;
  const auto tables = [&] { return endgame_bytes(pits, endgames) + rows_up_to(pits, solitaire); };
  while (solitaire > 0 && rows_up_to(pits, solitaire) > kSolitaireRoom * usable) --solitaire;
  while (!fixed && endgames > 0 && tables() > kTablesShare * usable) --endgames;
  // Whether a table of fixed size fits must not depend on how far the solitaire has grown.
  const double least = (endgame_bytes(pits, endgames) + kMebibyte / 2) / (1 - kSolitaireRoom);
  if (fixed ? usable < least : usable < kMebibyte) {
    throw InputError(
        fmt::format("the checker's memory must be at least {}M, for endgames of {} seeds",
                    std::ceil((least + kProgramBytes) / kMebibyte), endgames));
  }

  const int row_bytes =
      (std::bit_width(rows_up_to(pits, header.position.seeds_in_pits()) - 1) + 7) / 8;
  const double each_step = 1.2 * (2 * row_bytes + 3) + 1.1;
  const double spare = usable - tables();
  // What a second part would take can go to the lemmas instead.
  const double room = std::clamp(spare / each_step / std::max(parts, 2), kLeastRoom, kFormatsRoom);
  header.room = std::min(header.room.value_or(UINT64_MAX), static_cast<std::uint64_t>(room));
  const double batches = (spare - each_step * static_cast<double>(*header.room + 1)) / kBatchBytes;
  return (static_cast<std::uint64_t>(batches) + 1) * kLemmasEachBatch - 1;
}

}  // namespace kalah::internal
