#include "fuzz/targets.hpp"

#include "book/file.hpp"
#include "book/lines.hpp"
#include "cli/values.hpp"
#include "game/notation.hpp"
#include "input/game_reader.hpp"
#include "input/position_reader.hpp"
#include "job/job.hpp"
#include "play/kgp_syntax.hpp"
#include "proof/shelf.hpp"
#include "solve/checkpoint.hpp"
#include "study/journal.hpp"
#include "support/files.hpp"
#include "tablebase/cache.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;
using namespace kalah;
using namespace kalah::internal;

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

/// Whether `read` ran to its end, rather than refusing its input.
bool accepted(const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
  } catch (const Failure&) {
  }
  return false;
}

fs::path scratch(const std::string& name) {
  static const support::TempDir folder;
  fs::create_directories((folder / name).parent_path());
  return folder / name;
}

fs::path as_file(std::string_view input) {
  support::write_file(scratch("input"), std::string(input));
  return scratch("input");
}

/// A file with the input's description and payload under valid checksums, which a fuzzer would
/// never find. A sound file is its own best seed.
fs::path resealed(std::string_view input, const FileKind& kind, const std::string& name = "input") {
  ByteReader header(input.substr(std::min<std::size_t>(16, input.size())), "the input");
  const auto description = header.get<std::uint64_t>();
  const auto payload = header.get<std::uint64_t>();
  const std::string_view about = input.substr(32, description);
  const std::size_t start = std::min(input.size(), (32 + about.size() + 8 + 63) / 64 * 64);
  write_container(scratch(name), kind, about, input.substr(start, payload));
  return scratch(name);
}

/// A position on the first line, and a game from it on the rest.
void notation(std::string_view input) {
  const std::string_view first = input.substr(0, input.find('\n'));
  accepted([&] { parse_rules(first); });
  Position start = Position::start(6, 4);
  if (accepted([&] { start = Position::parse(first); })) {
    require(Position::parse(start.to_string()) == start, "a position does not read back");
  }
  for (const Rules rules : kPresets) {
    std::vector<Pit> moves;
    if (!accepted([&] { moves = parse_game(rules, start, input.substr(first.size())); })) continue;
    require(parse_game(rules, start, format_game(rules, start, moves)) == moves,
            "a game does not read back");
  }
}

void options(std::string_view input) {
  accepted([&] { require(cli::parse_bytes(input) > 0, "a size is zero"); });
  accepted([&] { require(cli::parse_seconds(input) >= 0, "a time is negative or no number"); });
  accepted([&] { require(std::abs(cli::parse_integer(input, -9, 9)) <= 9, "out of range"); });
}

void positions(std::string_view input) {
  accepted([&] {
    const auto layout = input.size() % 2 ? std::optional(NumberOrder::StoreFirst) : std::nullopt;
    kalah::input::PositionReader reader({.file = as_file(input), .layout = layout});
    std::uint64_t line = 0;
    while (const auto row = reader.next(true)) {
      require(row->line > line || !row->problem.empty(), "rows are out of order");
      line = row->line;
    }
  });
}

void games(std::string_view input) {
  accepted([&] {
    kalah::input::GameReader reader({.file = as_file(input)}, Position::start(6, 4), false);
    while (const auto row = reader.next()) {
      require(row->game.has_value() == row->problem.empty(), "a row is both good and bad");
    }
  });
}

void protocol(std::string_view input) {
  accepted([&] { kgp::parse_board(input); });
  if (const auto message = kgp::parse_message(input)) {
    for (const std::string& argument : message->arguments) {
      accepted([&] { kgp::parse_board(argument); });
    }
  }
  if (input.size() > kgp::kLongestLine / 4) return;
  const std::string line = "set " + kgp::quote(input);
  const auto echo = kgp::parse_message(line);
  require(line.find_first_of("\r\n") == std::string::npos && echo && echo->arguments.size() == 1,
          "quoted text is not one argument on one line");
}

void envelope(std::string_view input) {
  accepted([&] { Container(as_file(input), kBookFile).read_all(); });
}

void table(std::string_view input) {
  accepted([&] { verify_table(resealed(input, {"TABL", 1, ""}), 20); });
}

void book_of_version(std::string_view input, std::uint32_t version) {
  accepted([&] {
    const BookFile file(resealed(input, {kBookFile.tag, version, ""}));
    for (std::size_t i = 0; i < std::min<std::size_t>(file.size(), 20); ++i) {
      accepted([&] { file.probe(file.position(i)); });
    }
    file.check();
    for_each_line(file, [](const BookLine&) {});
    planned_entries(file.header().rules, file.header().plans, file.lookup());
    for (const auto& stored : file.moves()) file.probe_strategy(stored.first);
  });
}

void book(std::string_view input) {
  for (const std::uint32_t version : {2, 3}) book_of_version(input, version);
}

void checkpoint(std::string_view input) {
  accepted([&] { read_checkpoint(resealed(input, {"CKPT", 1, ""})); });
}

/// Opens a journal, adds `more` to its end, and gives the records that it held.
std::vector<Journal::Record> replay(const fs::path& file, const std::string& study,
                                    const std::vector<Journal::Record>& more = {}) {
  Journal journal(file, study, {});
  std::vector<Journal::Record> records;
  while (const auto record = journal.next()) records.push_back(*record);
  for (const Journal::Record& record : more) journal.append(record);
  return records;
}

/// The input as it is, and with a valid checksum after each of its blocks.
void journal(std::string_view input) {
  constexpr std::size_t kStart = 16;
  std::string sealed(input), study;
  std::uint64_t sum = 0;
  for (std::size_t at = kStart; at + 4 <= input.size();) {
    const std::size_t size = ByteReader(input.substr(at), "the input").get<std::uint32_t>();
    if (at + 4 + size + 8 > input.size()) break;
    const std::string_view block = input.substr(at + 4, size);
    if (at == kStart) study = block;
    ByteWriter seal;
    seal.put<std::uint64_t>(sum = checksum(block, sum));
    sealed.replace(at + 4 + size, 8, seal.bytes());
    at += 4 + size + 8;
  }
  for (const std::string_view bytes : {input, std::string_view(sealed)}) {
    const fs::path file = as_file(bytes);
    std::vector<Journal::Record> held;
    if (!accepted([&] { held = replay(file, study); })) continue;
    if (held.empty()) continue;
    Journal::Record record = held.front();
    record.result.sources.clear();
    record.replaces.reset();
    replay(file, study, {record});
    require(replay(file, study).size() == held.size() + 1, "a repaired journal loses a record");
    replay(as_file(""), study, {record});
    const Result again = replay(file, study).at(0).result;
    require(again.position == record.result.position && again.bounds == record.result.bounds,
            "a record does not read back");
  }
}

void plan(std::string_view input) {
  accepted([&] {
    const fs::path file = resealed(input, kPlanFile, "any-job/plan");
    // A sound plan may ask for hours of work.
    const Plan read = read_plan(file);
    if (read.splitting.look_ahead > 4 || (read.goal.book && read.goal.book->turns > 1)) return;
    if (read.goal.position.seeds_in_pits() <= 24) job_status(file.parent_path());
  });
}

void unit(std::string_view input) {
  accepted([&] { read_unit(resealed(input, kUnitFile)).task.name(); });
}

void shelf(std::string_view input) {
  accepted([&] {
    const Shelf listed(as_file(input), true);
    for (const Lemma& lemma : listed.lemmas()) {
      require(listed.read(&lemma, 0).has_value(), "a listed part cannot be read");
    }
  });
}

/// Into the job that the stored result of format version 1 belongs to.
void result(std::string_view input) {
  static const bool planned =
      fs::copy_file(support::data_file("formats/job-v1.plan"), scratch("job/plan"));
  accepted([&] {
    resealed(input, kUnitResultFile, "job/units/input.result");
    const Bounds bounds = job_status(scratch("job")).result.bounds;
    require(planned && bounds.lower <= bounds.upper, "a job's bounds are empty");
  });
}

}  // namespace

const std::map<std::string_view, Target>& targets() {
  static const std::map<std::string_view, Target> all{
      {"notation", notation},   {"options", options},
      {"positions", positions}, {"protocol", protocol},
      {"envelope", envelope},   {"table", table},
      {"book", book},           {"checkpoint", checkpoint},
      {"plan", plan},           {"unit", unit},
      {"result", result},       {"games", games},
      {"journal", journal},     {"shelf", shelf}};
  return all;
}

}  // namespace fuzz
