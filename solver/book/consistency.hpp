// The checks on a book's values that need no search.
#pragma once

#include "book/entry.hpp"

namespace kalah::internal {

/// How an entry contradicts the entries that its moves lead to, in words; nothing if it agrees.
std::optional<std::string> contradiction(Rules rules, const Position& position,
                                         const BookEntry& entry, const EntryLookup& find);

/// The entry that follows from the children alone, if `find` knows them all. Never under rules that
/// can cycle, where children's values neither prove a value nor show which move makes progress.
std::optional<BookEntry> backed_up(Rules rules, const Position& position, const EntryLookup& find);

}  // namespace kalah::internal
