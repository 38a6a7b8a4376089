#include "job/job.hpp"

#include <doctest/doctest.h>

#include "book/file.hpp"
#include "game/values.hpp"
#include "job/worker.hpp"
#include "support/files.hpp"
#include "support/house_reference.hpp"
#include "support/naive.hpp"

namespace {

namespace fs = std::filesystem;
using namespace kalah;
using namespace kalah::internal;
using doctest::Contains;
using support::read_file;
using support::TempDir;

const Settings kOneThread{.threads = 1};
const Goal kFourThree{Rules::Standard, Position::start(4, 3)};
constexpr Margin kFourThreeValue = 6;

fs::path result_of(fs::path unit) { return unit.replace_extension(".result"); }

JobStatus finish(const fs::path& folder) {
  for (int round = 0; round < 200; ++round) {
    if (JobStatus status = merge_job(folder); status.done) return status;
    for (const fs::path& unit : queued_units(folder)) Worker(kOneThread).run(unit);
  }
  throw std::runtime_error("the job does not end");
}

/// Drives a tree to its end on the weakest true answers, and checks every bound on the way.
Result settle(const Goal& goal, const Splitting& splitting, Margin value) {
  Solver solver({.rules = goal.rules, .threads = 1});
  ProofTree tree(goal.rules, goal.position, splitting, [] {});
  std::optional<int> grain;
  for (;;) {
    const auto leaves = tree.next_round(goal.at_least, {}, grain);
    Result result = tree.result(goal.at_least);
    REQUIRE(intersection(result.bounds, exactly(value)) == exactly(value));
    REQUIRE(leaves.empty() == (result.status == Status::Done));
    if (leaves.empty()) return result;
    for (const Leaf& leaf : leaves) {
      const auto& [position, target] = leaf.question;
      const bool holds =
          solver.solve(position, {.detail = Detail::BestMove}).bounds.lower >= target;
      const Proof proof{position, holds ? Bounds{.lower = target} : Bounds{.upper = target - 1}};
      tree.learn({&proof, 1}, "a test");
      tree.record(leaf, 1, false);
    }
  }
}

}  // namespace

TEST_CASE("a proof tree reaches the reference values, however poor its guesses") {
  int index = 0;
  int checked = 0;
  for (auto row : support::all_reference("values.tsv")) {
    Goal goal{parse_rules(row["rules"]), Position::parse(row["position"])};
    if (definition(goal.rules).can_cycle() || (++index % 4 != 0 && !support::long_tests()))
      continue;
    CAPTURE(row["position"]);
    const Margin value = std::stoi(row["value"]);
    const Splitting splitting{.units = 1U + index % 13, .look_ahead = 1};
    const Result result = settle(goal, splitting, value);
    CHECK(result.bounds == exactly(value));
    if (!game_over(goal.rules, goal.position)) {
      const Step step = play(goal.rules, goal.position, result.best_move.value());
      Solver solver({.rules = goal.rules, .threads = 1});
      CHECK(for_mover(step, solver.solve(step.next).bounds) == exactly(value));
    }
    goal.at_least = value - 1 + index % 5;
    CHECK(decides(settle(goal, splitting, value).bounds, *goal.at_least));
    ++checked;
  }
  CHECK(checked > 100);
}

TEST_CASE("a first round is the frontier of one proof, not of the whole tree") {
  const TempDir dir;
  const Goal goal{Rules::EmptyCapture, Position::start(6, 4), -10};
  CHECK(split_job(dir.path(), goal, {.units = 64, .look_ahead = 4}).units_left >= 64);
  std::set<Pit> first_moves;
  for (const fs::path& file : queued_units(dir.path())) {
    first_moves.insert(read_unit(file).task.leaf.path.front());
  }
  CHECK(first_moves.size() == 1);
}

TEST_CASE("a merge keeps the units that are lost or still running, and drops the finished") {
  const TempDir dir;
  split_job(dir.path(), {Rules::Standard, Position::start(4, 3), 0}, {.units = 12});
  const auto first = queued_units(dir.path());
  fs::remove(first[1]);
  merge_job(dir.path());
  CHECK(queued_units(dir.path()) == first);

  Worker(kOneThread).run(first[1]);
  const std::string result = read_file(result_of(first[1]));
  Worker(kOneThread).run(first[1]);
  CHECK(read_file(result_of(first[1])) == result);
  CHECK(job_status(dir.path()).units_left == first.size() - 1);
  merge_job(dir.path());
  CHECK(!fs::exists(first[1]));
  CHECK(fs::exists(first[0]));
}

TEST_CASE("the results alone bring back a job whose plan is lost") {
  const TempDir dir;
  split_job(dir.path(), kFourThree, {.units = 16, .look_ahead = 2});
  finish(dir.path());
  fs::remove(dir / "plan");
  split_job(dir.path(), kFourThree, {.units = 16, .look_ahead = 2});
  CHECK(finish(dir.path()).result.bounds == exactly(kFourThreeValue));
}

TEST_CASE("a unit that ran out of time is divided") {
  const TempDir dir;
  split_job(dir.path(), {Rules::EmptyCapture, Position::start(6, 6), 0}, {1, 2});
  const fs::path unit = queued_units(dir.path()).front();
  const std::vector<Pit> path = read_unit(unit).task.leaf.path;
  CHECK(Worker(kOneThread).run(unit, {.seconds = 0.01}) == Status::OutOfBudget);
  CHECK(!merge_job(dir.path()).done);
  CHECK(!fs::exists(unit));
  CHECK(std::ranges::any_of(queued_units(dir.path()), [&](const fs::path& file) {
    return read_unit(file).task.leaf.path.size() > path.size() + 1;
  }));
}

TEST_CASE("results that contradict each other stop the merge, which names both") {
  const TempDir dir;
  split_job(dir.path(), kFourThree, {.units = 8});
  const fs::path unit = queued_units(dir.path()).front();
  finish(dir.path());
  const std::string plan = read_file(dir / "plan");
  UnitResult forged = read_unit_result(result_of(unit));
  std::string other = ".result";
  SUBCASE("on one position") {
    Proof& proof = forged.proofs[0];
    const Margin target = forged.task.leaf.question.target;
    proof.bounds = proof.bounds.lower >= target ? Bounds{.upper = target - 2} : Bounds{target};
    forged.proofs.resize(1);
    other = result_of(unit).string();
  }
  SUBCASE("once they are backed up") {
    forged.task.leaf = {{kFourThree.position, 0}};
    forged.proofs = {{kFourThree.position, {.upper = kFourThreeValue - 2}}};
  }
  write_unit_result(dir / "units/z.result", forged);
  for (const std::string& part : {std::string("contradict"), std::string("z.result"), other}) {
    CHECK_THROWS_WITH_AS(merge_job(dir.path()), Contains(part.c_str()), Failure);
  }
  CHECK(read_file(dir / "plan") == plan);
}

TEST_CASE("a value known beforehand still needs its best move") {
  const TempDir dir;
  const Proof proof{kFourThree.position, exactly(kFourThreeValue)};
  const JobStatus first = split_job(dir.path(), kFourThree, {.units = 4}, {&proof, 1});
  CHECK(first.result.bounds == proof.bounds);
  CHECK(!first.done);
  const Pit best = finish(dir.path()).result.best_move.value();
  const auto start = naive::Position::parse(kFourThree.position.to_string());
  CHECK(naive::Solver("standard").move_value(start, best) == kFourThreeValue);
}

TEST_CASE("a book job has the naive solver's values, and contradictions stop it") {
  const TempDir dir;
  const Position start = Position::start(3, 2);
  for (const Rules rules : {Rules::Avalanche, Rules::NoCapture}) {
    const fs::path folder = dir / std::string(name(rules));
    split_job(folder, {rules, start, {}, BookPlan{start, 3}}, {.units = 3});
    const fs::path unit = queued_units(folder).front();
    const BookFile book(finish(folder).book);
    naive::Solver solver{std::string(name(rules))};
    CHECK(book.size() > 10);
    for (std::size_t i = 0; i < book.size(); ++i) {
      const auto position = naive::Position::parse(book.position(i).to_string());
      for (const Pit pit : solver.moves(position)) {
        CHECK(book.entry(i).value(pit) == solver.move_value(position, pit));
      }
    }

    UnitResult forged = read_unit_result(result_of(unit));
    BookEntry& entry = forged.entries.begin()->second;
    entry.set_value(entry.best_move(), entry.value() + (entry.value() > 0 ? -2 : 2));
    entry.choose_lowest_best_move();
    write_unit_result(folder / "units/z.result", forged);
    CHECK_THROWS_WITH_AS(merge_job(folder), Contains("contradict"), Failure);
  }
}

TEST_CASE("the model schedules in queue order, and rounds wait for each other") {
  const std::vector<UnitSize> units{{2, 0, 4}, {1, 2, 6}, {1, 0, 3}, {1, 1, 3}};
  CHECK(modelled_speed_up(units, 1) == 1);
  CHECK(modelled_speed_up(units, 2) == 16.0 / (9 + 4));
  CHECK(modelled_speed_up(units, 1000) == 16.0 / (6 + 4));
}

TEST_CASE("a job of format version 1 is carried on") {
  const TempDir dir;
  fs::create_directory(dir / "units");
  fs::copy(support::data_file("formats/job-v1.plan"), dir / "plan");
  for (const std::string name : {"job-v1.unit", "job-v1.result"}) {
    fs::copy(support::data_file("formats/" + name), dir / ("units/" + name));
  }
  CHECK(read_unit(dir / "units/job-v1.unit").task.job == kFourThree.id());
  CHECK(job_status(dir.path()).finished.size() == 1);
  CHECK(finish(dir.path()).result.bounds == exactly(kFourThreeValue));
}
