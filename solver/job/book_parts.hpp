// A book as lists of positions that are solved apart.
#pragma once

#include "book/plan.hpp"

namespace kalah::internal {

/// The rules must be free of cycles.
class BookParts {
 public:
  /// `go_on` is called often, and may throw to stop.
  BookParts(Rules rules, const BookPlan& plan, std::function<void()> go_on)
      : rules_(rules), plan_(plan), go_on_(std::move(go_on)) {}

  /// Throws Failure if the entries contradict earlier ones.
  void learn(const BookEntries& entries, const std::string& source);
  /// Works out what follows from the entries, and lists what must still be solved in at most
  /// `parts` lists: none once the book is whole. A repertoire's later turns wait for its earlier.
  std::vector<std::vector<Position>> open_parts(std::size_t parts);

  /// As of the last open_parts().
  std::size_t positions() const { return positions_; }
  std::size_t positions_left() const { return positions_left_; }
  const BookEntries& entries() const { return entries_; }

 private:
  void check_against_children() const;

  Rules rules_;
  BookPlan plan_;
  std::function<void()> go_on_;
  BookEntries entries_;
  std::vector<std::string> sources_;
  std::map<Position, std::size_t> source_of_;
  std::size_t positions_ = 0;
  std::size_t positions_left_ = 0;
};

}  // namespace kalah::internal
