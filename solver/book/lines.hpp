// The games that lead to a book's positions.
#pragma once

#include "book/file.hpp"

namespace kalah::internal {

struct BookLine {
  std::size_t index = 0;  ///< Of the record.
  Position start{};
  std::vector<Pit> moves{};
  int turn = 1;         ///< The turn that is being played in `position`.
  Position position{};  ///< With the stores that `moves` leave.
};

/// The starts of the plans, each once, those with most seeds in play first.
std::vector<Position> book_starts(const BookFile& book);

/// Visits each position once, with the shortest way to it inside the book from the first start that
/// has one; of equally short ways, the lowest pits. Throws Failure if a position has none.
void for_each_line(const BookFile& book, const std::function<void(const BookLine&)>& visit);

}  // namespace kalah::internal
