// The lines of the Kalah Game Protocol: `[id][@ref] name argument...`.
#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal::kgp {

inline constexpr std::size_t kLongestLine = 16384;

struct Message {
  std::string id{};   ///< Digits without leading zeros, as many as were sent; empty if absent or 0.
  std::string ref{};  ///< The same.
  std::string name{};
  std::vector<std::string> arguments{};  ///< Strings have lost their quotes and escapes.

  /// Empty if there are not so many.
  std::string_view argument(std::size_t index) const {
    return index < arguments.size() ? arguments[index] : std::string_view();
  }
};

/// Nothing if the line is malformed.
std::optional<Message> parse_message(std::string_view line);

/// Reads `<pits,own store,other store,own pits...,other pits...>`. Throws InputError with the
/// cause if it is malformed or past our limits.
Position parse_board(std::string_view text);

/// `text` as one argument on one line.
std::string quote(std::string_view text);

}  // namespace kalah::internal::kgp
