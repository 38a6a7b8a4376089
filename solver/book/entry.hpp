// What a book knows of one position.
#pragma once

#include <limits>
#include <map>

#include "kalah/kalah.hpp"

namespace kalah::internal {

/// The stores do not affect play, so values here leave them out, and one entry serves every
/// position with the same pits. It holds either every legal move's value or the best move's alone.
class BookEntry {
 public:
  BookEntry() { values_.fill(kUnknown); }
  /// Every move's value if `result` proves them all. Throws Failure unless it proves a best move.
  static BookEntry of(const Result& result);

  Pit best_move() const { return best_move_; }
  Margin value() const { return values_.at(best_move_ - 1); }
  std::optional<Margin> value(Pit pit) const {
    if (values_.at(pit - 1) == kUnknown) return std::nullopt;
    return values_[pit - 1];
  }
  bool knows_all_moves(const Position& position) const;
  BookEntry best_only() const;

  void set_value(Pit pit, Margin value) { values_.at(pit - 1) = value; }
  void set_best_move(Pit pit) { best_move_ = pit; }
  void choose_lowest_best_move();

  friend bool operator==(const BookEntry&, const BookEntry&) = default;

 private:
  static constexpr std::int16_t kUnknown = std::numeric_limits<std::int16_t>::min();

  std::uint8_t best_move_ = 0;
  std::array<std::int16_t, kMaxPits> values_{};
};

/// By position with empty stores, which is also the order of a file.
using BookEntries = std::map<Position, BookEntry>;

/// Finds the entry of a position, whatever its stores.
using EntryLookup = std::function<std::optional<BookEntry>(const Position&)>;
EntryLookup lookup_in(const BookEntries& entries);

/// The value of a move, without the stores of `position`, if the move ends the game or leads to a
/// position that `find` knows.
std::optional<Margin> value_from_child(Rules rules, const Position& position, Pit pit,
                                       const EntryLookup& find);

/// All that `find` knows of a position, with the best line as far as it knows that.
std::optional<Result> book_result(Rules rules, const Position& position, const EntryLookup& find);

}  // namespace kalah::internal
