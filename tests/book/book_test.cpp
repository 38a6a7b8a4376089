#include <doctest/doctest.h>

#include <iostream>
#include <set>

#include "book/build.hpp"
#include "book/consistency.hpp"
#include "book/merge.hpp"
#include "book/verify.hpp"
#include "game/notation.hpp"
#include "game/values.hpp"
#include "support/files.hpp"
#include "support/naive.hpp"
#include "support/published.hpp"

using namespace kalah;
using namespace kalah::internal;
using doctest::Contains;
using support::read_file;

namespace {

namespace fs = std::filesystem;

const Position kStart = Position::start(3, 3);
constexpr BookSample kEveryLeaf{.leaves = SIZE_MAX};

Settings settings(Rules rules = Rules::Standard, int threads = 1) {
  return {.rules = rules, .threads = threads, .memory = 128 << 20};
}

struct BookShelf {
  support::TempDir dir;

  fs::path build(const std::string& name, const BookPlan& plan, const Settings& with = settings()) {
    summary = build_book(with, {.plan = plan, .output = dir / name});
    REQUIRE(summary.status == Status::Done);
    return dir / name;
  }
  fs::path merge(const std::vector<fs::path>& books) const {
    merge_books(books, dir / "merged");
    return dir / "merged";
  }
  /// A copy with other entries under a valid checksum.
  fs::path forge(const fs::path& file, const std::function<void(BookEntries&)>& change) const {
    const BookFile book(file);
    BookEntries entries = merged_entries({&book, 1});
    change(entries);
    write_book(dir / "forged", book.header(), entries);
    return dir / "forged";
  }

  BookSummary summary;
};

/// Walks the whole tree of a plan with the naive solver, and checks the book at every node.
struct NaiveWalk {
  const Book& book;
  const BookPlan& plan;
  naive::Solver& solver;
  std::set<Position> boards{};

  void visit(const naive::Position& at, int turn) {
    if (solver.over(at) || turn > plan.turns) return;
    const Position position = Position::parse(at.text());
    boards.insert(without_stores(position));
    INFO(at.text());
    const Result result = book.probe(position).value_or(Result{});
    REQUIRE(result.bounds == exactly(solver.value(at)));
    const Pit best = result.best_move.value_or(0);
    CHECK(solver.move_value(at, best) == result.bounds.lower);
    REQUIRE(result.moves.size() == solver.moves(at).size());
    const bool ours = plan.side == (turn % 2 == 1 ? BookSide::First : BookSide::Second);
    for (const MoveResult& move : result.moves) {
      const naive::Step step = solver.play(at, move.pit);
      const int value = solver.move_value(at, move.pit);
      CHECK((move.bounds.lower <= value && value <= move.bounds.upper));
      CHECK((plan.best_only || move.bounds.exact()));
      CHECK(move.extra_turn == step.again);
      if (!definition(book.rules()).can_cycle() && move.pit < best)
        CHECK(value < result.bounds.lower);
      if (!ours || move.pit == best) visit(step.next, step.again ? turn : turn + 1);
    }
  }
};

/// Moves the value of `pit` by one step, and keeps the entry sound in itself.
void falsify(BookEntry& entry, Pit pit) {
  const Margin value = entry.value(pit).value_or(0);
  entry.set_value(pit, value > 0 ? value - 2 : value + 2);
  entry.choose_lowest_best_move();
}

std::size_t published_rows_in(const Book& book) {
  std::size_t rows = 0;
  for (const auto& row : support::published("cmancala-book.tsv")) {
    const auto result = book.probe(Position::parse(row.at("position")));
    if (!result) continue;
    INFO(row.at("position"));
    const Bounds value = exactly(std::stoi(row.at("value")));
    CHECK(result->bounds == value);
    const auto move =
        std::ranges::find(result->moves, std::stoi(row.at("best_pit")), &MoveResult::pit);
    REQUIRE(move != result->moves.end());
    CHECK(move->bounds.upper == value.upper);  // Exact, unless the book keeps only another best.
    ++rows;
  }
  return rows;
}

}  // namespace

TEST_CASE_FIXTURE(BookShelf,
                  "a book holds just its plan's positions, with the naive solver's values") {
  using enum BookSide;
  for (const char* text :
       {"empty-capture", "standard", "no-capture", "avalanche", "beach",
        "standard+relay+play-on+leftovers-void", "beach+skip-origin+emptier-takes"}) {
    const Rules rules = parse_rules(text);
    naive::Solver solver{std::string(name(rules))};
    const Position start = Position::start(3, 2);
    for (const BookPlan& plan :
         {BookPlan{start, 3}, BookPlan{start, 3, Both, true}, BookPlan{start, 5, First},
          BookPlan{start, 6, Second, true}, BookPlan{Position::parse("2,1/0,2/3,1"), 9},
          BookPlan{Position::parse("200/7"), 2}}) {
      INFO(name(rules), ": ", plan.to_string());
      const fs::path file = build("book", plan, settings(rules, 2));
      const Book book(file);
      NaiveWalk walk{book, plan, solver};
      walk.visit(naive::Position::parse(plan.start.to_string()), 1);
      CHECK(book.size() == walk.boards.size());
      CHECK(summary.searched + summary.backed_up == book.size());
      const BookCheck check = verify_book(BookFile(file), settings(), kEveryLeaf);
      CHECK(check.solved == check.leaves);
      CHECK_FALSE(book.probe(Position::start(4, 2)));
      fs::remove(file);
    }
  }
}

TEST_CASE_FIXTURE(BookShelf, "every way to a book gives the same bytes") {
  for (const BookPlan& plan : {BookPlan{kStart, 4}, BookPlan{kStart, 4, BookSide::Both, true},
                               BookPlan{kStart, 6, BookSide::First, true}}) {
    INFO(plan.to_string());
    const std::string expected = read_file(build("direct", plan));
    const std::size_t size = Book(dir / "direct").size();
    CHECK(read_file(build("threads", plan, settings(Rules::Standard, 3))) == expected);

    BookPlan shallow = plan;
    shallow.turns = 2;
    const std::size_t known = Book(build("deepened", shallow)).size();
    CHECK(read_file(merge({dir / "deepened", dir / "direct"})) == expected);
    CHECK(read_file(build("deepened", plan)) == expected);
    CHECK(summary.reused == known);
    CHECK(read_file(build("deepened", shallow)) == expected);
    CHECK(summary.searched == 0);

    // As if killed again and again: each run starts from what the last had saved by some moment.
    const BookBuild resumed{.plan = plan, .output = dir / "resumed", .save_seconds = 0};
    const fs::path partial = partial_book(resumed.output);
    std::size_t saved = 0;
    for (int run = 0; run < 3; ++run) {
      std::string snapshot;
      const auto look = [&](const BookProgress&) {
        if (snapshot.empty() && fs::exists(partial) && Book(partial).size() > saved) {
          snapshot = read_file(partial);
        }
      };
      CHECK(build_book(settings(), resumed, {.on_progress = look}).reused == saved);
      CHECK(read_file(resumed.output) == expected);
      CHECK_FALSE(fs::exists(partial));
      fs::remove(resumed.output);
      support::write_file(partial, snapshot);
      saved = Book(partial).size();
      CHECK(saved < size);
    }
    for (const auto& file : fs::directory_iterator(dir.path())) fs::remove(file);
  }
}

TEST_CASE_FIXTURE(BookShelf, "results solved elsewhere make the same book") {
  const BookPlan plan{kStart, 3};
  Solver solver(settings());
  std::vector<Result> results;
  for (const Position& position : plan_positions(Rules::Standard, plan)) {
    results.push_back(solver.solve(position));
  }
  write_book(dir / "given", Rules::Standard, plan, results);
  CHECK(read_file(dir / "given") == read_file(build("built", plan)));

  results.back().bounds.upper += 2;
  CHECK_THROWS_WITH_AS(write_book(dir / "given", Rules::Standard, plan, results),
                       Contains("exact values only"), Failure);
  results.pop_back();
  CHECK_THROWS_WITH_AS(write_book(dir / "given", Rules::Standard, plan, results),
                       Contains("missing"), Failure);
}

TEST_CASE_FIXTURE(BookShelf, "merging keeps every plan, in any order, and names what conflicts") {
  const fs::path first = build("first", {kStart, 6, BookSide::First, true});
  const fs::path full = build("full", {kStart, 2});
  const fs::path other = build("other", {Position::start(3, 2), 2});
  const std::string bytes = read_file(merge({first, full, other}));
  CHECK(read_file(merge({other, full, first, full})) == bytes);
  const BookFile merged(dir / "merged");
  CHECK(merged.header().plans.size() == 3);
  CHECK(verify_book(merged, settings(), kEveryLeaf).solved > 0);
  CHECK(merged.lookup()(kStart) == BookFile(full).lookup()(kStart));

  CHECK_THROWS_WITH_AS(
      merge({full, build("beach", {Position::start(3, 1), 1}, settings(Rules::Beach))}),
      Contains("for beach rules, not standard"), Failure);
  CHECK_THROWS_WITH_AS(merge({full, build("wide", {Position::start(4, 1), 1})}),
                       Contains("for 4 pits a side, not 3"), Failure);
  const fs::path wrong = forge(full, [](BookEntries& entries) { falsify(entries.at(kStart), 3); });
  const std::string names = full.string() + " contradicts " + wrong.string() + " at 3,3,3/3,3,3";
  CHECK_THROWS_WITH_AS(merge({full, wrong}), Contains(names.c_str()), Failure);

  // These two share no position, but one's leaf leads to the other's start.
  const fs::path parent = build("parent", {kStart, 1});
  const Position child = without_stores(play(Rules::Standard, kStart, 3).next);
  forge(build("child", {child, 1, BookSide::Both, true}),
        [&](BookEntries& entries) { falsify(entries.at(child), entries.at(child).best_move()); });
  CHECK_THROWS_WITH_AS(merge({parent, wrong}), Contains("contradict each other"), Failure);
  CHECK(read_file(dir / "merged") == bytes);
}

TEST_CASE_FIXTURE(BookShelf, "verify catches any one wrong value under a valid checksum") {
  for (const bool best_only : {false, true}) {
    const fs::path file = build(best_only ? "best" : "all", {kStart, 2, BookSide::Both, best_only});
    const BookFile book(file);
    for (std::size_t index = 0; index < book.size(); ++index) {
      const Position position = book.position(index);
      const bool leaf = !backed_up(Rules::Standard, position, book.lookup());
      for (const Pit pit : position.legal_moves()) {
        if (!book.entry(index).value(pit)) continue;
        INFO(position.to_string(), " pit ", pit);
        forge(file, [&](BookEntries& entries) { falsify(entries.at(position), pit); });
        CHECK_THROWS_WITH_AS(verify_book(BookFile(dir / "forged"), settings(),
                                         leaf ? kEveryLeaf : BookSample{.leaves = 0}),
                             Contains("is wrong"), Failure);
      }
    }
  }
}

TEST_CASE_FIXTURE(BookShelf, "verify catches a wrong best move, a gap and a stray position") {
  const auto refused = [](const fs::path& file, const char* cause) {
    CHECK_THROWS_WITH_AS(verify_book(BookFile(file), settings(), kEveryLeaf), Contains(cause),
                         Failure);
  };
  const fs::path all = build("all", {kStart, 2});
  refused(forge(all, [](BookEntries& entries) { entries.erase(entries.begin()); }), "missing");
  refused(forge(all,
                [](auto& entries) {
                  entries[Position::parse("0,0,1/0,0,1")] =
                      BookEntry::of(Solver(settings()).solve(Position::parse("0,0,1/0,0,1")));
                }),
          "never reach");

  // No move here earns another, so the book is one leaf, with no child to give the fault away.
  const Position leaf = Position::parse("1,3,4/2,2,2");
  const Result truth = Solver(settings()).solve(leaf);
  const auto worst =
      std::ranges::min(truth.moves, {}, [](auto& move) { return move.bounds.lower; });
  REQUIRE(worst.bounds != truth.bounds);
  refused(forge(build("best", {leaf, 1, BookSide::Both, true}),
                [&](BookEntries& entries) {
                  entries.at(leaf) = {};
                  entries.at(leaf).set_best_move(worst.pit);
                  entries.at(leaf).set_value(worst.pit, truth.bounds.lower);
                }),
          "solves to");
}

TEST_CASE("best moves that go round for ever cannot be worth anything") {
  const Position start = Position::parse("0,1,1/0,1,1");  // The lowest moves return in eight.
  for (const Margin value : {0, 2}) {
    const EntryLookup claim = [&](const Position& at) {
      BookEntry entry;
      entry.set_best_move(at.legal_moves().front());
      entry.set_value(entry.best_move(), at == start ? value : -value);
      return entry;
    };
    const auto problem =
        contradiction(Rules::Beach, start, claim(start).value_or(BookEntry{}), claim);
    CHECK(problem.value_or("").ends_with("for ever") == (value != 0));
    const Result result = book_result(Rules::Beach, start, claim).value_or(Result{});
    CHECK(result.line_repeats);
    CHECK(result.line.size() == 8);
  }
}

TEST_CASE_FIXTURE(BookShelf, "an altered book under a valid checksum is refused or stays legal") {
  fs::path file;
  SUBCASE("of values") { file = build("book", {kStart, 1}); }
  SUBCASE("with a promise") { file = support::data_file("formats/complete.v3.book"); }
  const std::string bytes = read_file(file);
  const std::string description = bytes.substr(32, bytes[16]);
  const Container container(file, kBookFile);
  const std::string whole = description + std::string(container.read(0, container.payload_size()));
  std::size_t refusals = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const int byte : {0, 11, 255}) {
      std::string altered = whole;
      altered[at] = static_cast<char>(byte);
      write_container(dir / "altered", {kBookFile.tag, container.version(), ""},
                      altered.substr(0, description.size()), altered.substr(description.size()));
      try {
        const BookFile book(dir / "altered");
        book.check();
        for (std::size_t index = 0; index < book.size(); ++index) {
          const Result result = book.probe(book.position(index)).value_or(Result{});
          CHECK(result.position.own(result.best_move.value_or(0)) > 0);
          CHECK(std::abs(result.bounds.lower) <= result.position.seeds_in_pits());
        }
        for (const auto& [position, move] : book.moves()) CHECK(position.own(move.pit) > 0);
      } catch (const Failure&) {
        ++refusals;
      }
    }
  }
  CHECK(refusals > whole.size());
}

TEST_CASE("the time left follows the searches' pace, and a burst of results forecasts nothing") {
  BookPace pace;
  CHECK_FALSE(pace.seconds_left(5, 1000));
  for (int i = 0; i < 50; ++i) pace.searched(5 + i * 1e-6);
  CHECK_FALSE(pace.seconds_left(5.001, 950));
  for (int i = 0; i < 50; ++i) pace.searched(15);
  CHECK(pace.seconds_left(15, 900).value_or(0) == doctest::Approx(90));
  CHECK_FALSE(pace.seconds_left(15, 1));
  CHECK(pace.seconds_left(45, 1).value_or(0) == doctest::Approx(30));
  CHECK_FALSE(pace.seconds_left(45, 0));  // The total was a guess, and too low.
}

TEST_CASE("a book of format version 1 still opens") {
  const Book book(support::data_file("formats/book-v1.book"));
  naive::Solver solver("standard");
  const BookPlan plan{Position::start(3, 2), 3};
  NaiveWalk walk{book, plan, solver};
  walk.visit(naive::Position::parse(plan.start.to_string()), 1);
  CHECK(book.size() == walk.boards.size());
}

TEST_CASE_FIXTURE(BookShelf, "a new book agrees with the published one" *
                                 support::NeedsPublished{"cmancala-book.tsv"}) {
  const support::Table rows = support::published("cmancala-book.tsv");
  // Each build adds to the one book: first the cheap ends of the published games, then the start.
  for (const auto& row : rows) {
    const Position late = Position::parse(row.at("position"));
    if (late.seeds_in_pits() <= 12) build("book", {late, 1});
  }
  const bool deep = support::long_tests();
  build("book", {Position::start(6, 3), deep ? 4 : 1, BookSide::Both, !deep},
        settings(Rules::Standard, 2));
  CHECK(published_rows_in(Book(dir / "book")) >= 19);
}

TEST_CASE("the shipped books are sound, and agree with the published one") {
  for (const Rules rules : {Rules::EmptyCapture, Rules::Standard}) {
    const fs::path file =
        support::data_file("../../results/books/6x4-" + std::string(name(rules)) + ".book");
    if (!fs::exists(file)) {
      std::cout << "skipped: " << file.string() << " is absent\n";
      continue;
    }
    const BookFile book(file);
    book.require_game(rules, 6);
    verify_book(book, {}, {.leaves = support::long_tests() ? 100U : 0U});
    CHECK(book.header().plans.at(0).turns >= 4);
    CHECK(book.probe(Position::start(6, 4)).value_or(Result{}).bounds ==
          exactly(rules == Rules::Standard ? 8 : 10));
    if (rules == Rules::Standard && !support::published("cmancala-book.tsv").empty()) {
      CHECK(published_rows_in(Book(file)) >= 229);
    }
  }
}
