#pragma once

#include "book/file.hpp"
#include "book/task.hpp"

namespace kalah::internal {

struct BookSample {
  std::size_t leaves = 32;  ///< At most.
  std::uint64_t seed = 0;
};

struct BookCheck {
  Status status = Status::Done;
  std::size_t leaves = 0;  ///< Positions whose values do not follow from the rest of the book.
  std::size_t solved = 0;  ///< Those of them that a new search confirmed.
};

/// Checks every checksum and record, that the book holds just what its plans say, that each value
/// agrees with the children, and solves a sample of the leaves again. Throws Failure at a fault.
BookCheck verify_book(const BookFile& book, Settings settings, BookSample sample,
                      const BookControl& control = {});

}  // namespace kalah::internal
