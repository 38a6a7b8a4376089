// Commands and their options as plain data. The parser, the manual page and the shell completion
// are all made from it.
#pragma once

#include <concepts>
#include <deque>
#include <limits>
#include <list>

#include "kalah/kalah.hpp"

namespace kalah::cli {

enum class Exit : int { Done = 0, Failed = 1, BadInput = 2, OutOfBudget = 3, Interrupted = 130 };

Exit exit_status(Status status);

struct Option {
  std::string name{};   ///< `--pits`; or `FILE`, without dashes, for a positional argument.
  std::string value{};  ///< What the help calls its value; empty for a flag.
  std::string help{};
  std::function<void(const std::string&)> take{};  ///< Throws InputError at a bad value.
  std::vector<std::string> choices{};              ///< If not empty, the only values allowed.
  std::vector<std::string> excluded{};
  std::vector<std::string> needed{};
  bool is_required = false;
  bool is_repeated = false;

  Option& required();
  Option& repeated();
  Option& excludes(std::initializer_list<std::string> names);
  Option& needs(std::string other);
};

// Each throws InputError with the cause.
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
std::uint64_t parse_bytes(std::string_view text);  ///< `512M`, `1.5G`
double parse_seconds(std::string_view text);       ///< `500ms`, `30s`, `10m`, `2h`, `1d`
std::filesystem::path parse_path(std::string_view text);

/// A target of an option may be a plain value or a std::optional, and must outlive the parse:
/// see keep().
struct Command {
  std::string name{};
  std::string summary{};
  std::vector<std::string> examples{};
  std::function<Exit()> run{};  ///< None in a command that only groups others.
  std::deque<Option> options{};
  std::list<Command> commands{};
  std::vector<std::shared_ptr<void>> kept{};

  Command& command(std::string command_name, std::string command_summary);

  /// A new T that lives as long as this command.
  template <typename T>
  T& keep() {
    const auto state = std::make_shared<T>();
    kept.push_back(state);
    return *state;
  }

  Option& option(std::string option_name, std::string value, std::string help,
                 std::function<void(const std::string&)> take);
  Option& flag(std::string option_name, bool& target, std::string help);
  Option& choice(const std::string& option_name, std::string& target,
                 std::vector<std::string> choices, const std::string& help);
  /// Any number of positional files.
  Option& paths(std::string option_name, std::vector<std::filesystem::path>& target,
                std::string help);

  template <typename T>
  Option& text(const std::string& option_name, const std::string& value, T& target,
               const std::string& help) {
    return option(option_name, value, help,
                  [&target](const std::string& given) { target = given; });
  }
  /// `value` is FILE or DIR.
  template <typename T>
  Option& path(const std::string& option_name, const std::string& value, T& target,
               const std::string& help) {
    return option(option_name, value, help,
                  [&target](const std::string& given) { target = parse_path(given); });
  }
  template <typename T>
  Option& integer(const std::string& option_name, const std::string& value, T& target,
                  const std::string& help, std::int64_t least,
                  std::int64_t most = std::numeric_limits<int>::max()) {
    return option(option_name, value, help, [=, &target](const std::string& given) {
      target = parse_integer(given, least, most);
    });
  }
  template <typename T>
  Option& seconds(const std::string& option_name, T& target, const std::string& help) {
    return option(option_name, "TIME", help,
                  [&target](const std::string& given) { target = parse_seconds(given); });
  }
};

}  // namespace kalah::cli
