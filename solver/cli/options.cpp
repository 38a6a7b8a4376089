#include "cli/options.hpp"

#include <fmt/format.h>

#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "game/notation.hpp"
#include "report/csv.hpp"

namespace kalah::cli {

void PositionOptions::add_start_to(Command& command) {
  command.integer("--pits", "M", pits, "Pits a side (default 6)", 1, kMaxPits);
  command.option("--seeds", "N", "Seeds in each pit at the start (default 4)",
                 [this](const std::string& text) {
                   // Position::start knows the limit, which depends on the pits.
                   using Limits = std::numeric_limits<Seeds>;
                   seeds = parse_integer(text, Limits::min(), Limits::max());
                 });
  command
      .option("--position", "P", "Mover's pits/opponent's pits/stores, such as 4,0,5/4,4,4/1,0",
              [this](const std::string& text) { given = Position::parse(text); })
      .excludes({"--seeds"});
}

void PositionOptions::add_to(Command& command) {
  add_start_to(command);
  command.option("--moves", "GAME", "Moves played from there, such as \"3-6 2-1 5\"",
                 [this](const std::string& text) { moves = report::unguarded(text); });
}

Position PositionOptions::start() const {
  if (!given) return Position::start(pits.value_or(6), seeds.value_or(4));
  if (pits && *pits != given->pits()) {
    throw InputError(
        fmt::format("--pits {} contradicts --position, which has {}", *pits, given->pits()));
  }
  return *given;
}

Position PositionOptions::position(Rules rules) const {
  return play(rules, start(), moves.value_or(""));
}

void SolverOptions::add_rules(Command& command) {
  Option& option = command.option(
      "--rules", "RULES", "empty-capture (default), standard, no-capture, avalanche or beach",
      [this](const std::string& text) { given_rules = parse_rules(text); });
  for (const Rules each : internal::kAllRules) option.choices.emplace_back(name(each));
}

void SolverOptions::add_resources(Command& command) {
  command.integer("--threads", "N", threads, "Threads (default: every usable core)", 1, 1024);
  command.option("--memory", "SIZE", "Bound on the whole process, such as 4G (default: half)",
                 [this](const std::string& text) { memory = parse_bytes(text); });
}

void SolverOptions::add_cache(Command& command) {
  command.path("--cache-dir", "DIR", cache_dir,
               "Where endgame tables are kept (default: the XDG cache folder)");
  command.flag("--no-cache", no_cache, "Keep and read no tables").excludes({"--cache-dir"});
}

void SolverOptions::add_on_disk(Command& command) {
  command.flag("--on-disk", on_disk, "Let the table exceed --memory, by paging it from the cache")
      .excludes({"--no-cache"});
}

void SolverOptions::add_engine(Command& command) {
  add_resources(command);
  command.integer("--tablebase-seeds", "N", tablebase_seeds,
                  "Endgame table size; 0 for none (default: automatic)", 0, kMaxSeeds);
  add_cache(command);
  add_on_disk(command);
}

void SolverOptions::add_book(Command& command) {
  command.path("--book", "FILE", book, "Answer from this opening book where it can");
}

void SolverOptions::add_time(Command& command, const std::string& help) {
  command.seconds("--time", seconds, help);
}

void SolverOptions::add_depth(Command& command) {
  command.integer("--depth", "D", depth, "Look no more than D moves ahead", 1);
}

Settings SolverOptions::settings() const {
  const std::filesystem::path folder = cache_dir.empty() ? default_cache_dir() : cache_dir;
  return {.rules = rules(),
          .threads = threads,
          .memory = memory,
          .tablebase_seeds = tablebase_seeds,
          .cache_dir = no_cache ? "" : folder,
          .book = book,
          .on_notice = [](const std::string& notice) { say("warning: " + notice); },
          .table_on_disk = on_disk};
}

Request SolverOptions::request() const {
  return {.seconds = seconds,
          .depth = depth,
          .cancel = &interrupted(),
          .on_progress = [](const Progress& progress) { show_progress(describe(progress)); }};
}

void OutputOptions::add_to(Command& command) {
  using enum report::Format;
  command
      .option("--format", "FORMAT", "text (default), json or csv",
              [this](const std::string& text) {
                format = text == "json" ? Json : text == "csv" ? Csv : Text;
              })
      .choices = {"text", "json", "csv"};
  add_file_to(command);
}

void OutputOptions::add_file_to(Command& command) {
  command.path("--output", "FILE", file, "Write the results here, not to standard output");
}

}  // namespace kalah::cli
