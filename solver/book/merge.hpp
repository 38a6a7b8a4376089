#pragma once

#include "book/file.hpp"

namespace kalah::internal {

/// All that the books know together. They must be for one game. Throws Failure, naming the books
/// and the position, where values contradict each other.
BookEntries merged_entries(std::span<const BookFile> books);

/// Writes one book with every plan of `inputs`, the same bytes in whatever order they come.
void merge_books(std::span<const std::filesystem::path> inputs,
                 const std::filesystem::path& output);

}  // namespace kalah::internal
