#include "play/kgp_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace kalah::internal::kgp {
namespace {

template <typename Test>
std::string_view take_while(std::string_view& text, Test test) {
  const auto end = std::ranges::find_if_not(text, [&](unsigned char c) { return test(c); });
  const std::string_view taken(text.begin(), end);
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

bool is_blank(int c) { return c == ' ' || c == '\t' || c == '\r'; }

std::string take_id(std::string_view& text) {
  take_while(text, [](int c) { return c == '0'; });
  return std::string(take_while(text, [](int c) { return std::isdigit(c); }));
}

/// The rest of a string whose opening quote is taken; nothing if it is never closed.
std::optional<std::string> take_string(std::string_view& text) {
  std::string value;
  while (!take(text, '"')) {
    const bool escaped = take(text, '\\');
    if (text.empty()) return std::nullopt;
    value += escaped && text[0] == 'n' ? '\n' : escaped && text[0] == 't' ? '\t' : text[0];
    text.remove_prefix(1);
  }
  return value;
}

}  // namespace

std::optional<Message> parse_message(std::string_view line) {
  Message message;
  take_while(line, is_blank);
  message.id = take_id(line);
  if (take(line, '@')) message.ref = take_id(line);
  take_while(line, is_blank);
  message.name = take_while(line, [](int c) { return std::isalnum(c); });
  if (message.name.empty()) return std::nullopt;
  while (!take_while(line, is_blank).empty() && !line.empty()) {
    if (!take(line, '"')) {
      message.arguments.emplace_back(take_while(line, [](int c) { return !is_blank(c); }));
    } else if (auto text = take_string(line)) {
      message.arguments.push_back(std::move(*text));
    } else {
      return std::nullopt;
    }
  }
  if (!line.empty()) return std::nullopt;
  return message;
}

Position parse_board(std::string_view text) {
  std::vector<Seeds> numbers;
  for (char before = '<'; take(text, before); before = ',') {
    take(text, '+');
    Seeds& number = numbers.emplace_back();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::result_out_of_range) {
      throw InputError(
          fmt::format("the board is past the limit of {} pits and {} seeds", kMaxPits, kMaxSeeds));
    }
    if (error != std::errc{} || number < 0) throw InputError("the board is malformed");
    text.remove_prefix(end - text.data());
  }
  if (text != ">" || numbers.empty() || numbers.size() != 2 * std::size_t(numbers[0]) + 3) {
    throw InputError("the board is malformed");
  }
  const auto pits = std::span(numbers).subspan(3);
  return {pits.first(numbers[0]), pits.last(numbers[0]), numbers[1], numbers[2]};
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      quoted += {'\\', c};
    } else if (c == '\n' || c == '\t') {
      quoted += c == '\n' ? "\\n" : "\\t";
    } else {
      // The protocol has no way to write the other control characters.
      quoted += std::iscntrl(static_cast<unsigned char>(c)) ? ' ' : c;
    }
  }
  return quoted + '"';
}

}  // namespace kalah::internal::kgp
