#pragma once

#include "book/plan.hpp"
#include "book/task.hpp"

namespace kalah::internal {

struct BookBuild {
  BookPlan plan{};
  /// A book that is there already is deepened: its values are used and its plans are kept.
  std::filesystem::path output{};
  std::vector<std::filesystem::path> sources{};  ///< More books to take values from.
  double save_seconds = 2;  ///< Progress is saved this often, or less often if saving is slow.
};

struct BookSummary {
  Status status = Status::Done;  ///< Unless Done, `output` is as it was and progress is saved.
  std::size_t reused = 0;        ///< Positions that earlier work had solved,
  std::size_t searched = 0;      ///< that the solver did,
  std::size_t backed_up = 0;     ///< and whose values followed from their children's.
  std::uint64_t nodes = 0;
  double seconds = 0;
};

/// Where a build keeps its progress until it is done.
std::filesystem::path partial_book(const std::filesystem::path& output);

BookSummary build_book(const Settings& settings, const BookBuild& build,
                       const BookControl& control = {});

}  // namespace kalah::internal
