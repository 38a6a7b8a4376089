#include "job/files.hpp"

#include <fmt/format.h>

#include "game/values.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

enum class GoalKind : std::uint8_t { Value, AtLeast, Book };

constexpr std::int16_t kAbsent = std::numeric_limits<std::int16_t>::min();

template <typename Items, typename Put>
void put_list(ByteWriter& out, const Items& items, Put put) {
  out.put<std::uint32_t>(items.size());
  for (const auto& item : items) put(item);
}

/// A false count costs nothing: the bytes run out first.
template <typename Get>
auto get_list(ByteReader& in, Get get) {
  std::vector<decltype(get())> items;
  for (auto count = in.get<std::uint32_t>(); count > 0; --count) items.push_back(get());
  return items;
}

template <typename T>
int get_within(ByteReader& in, int least, int most) {
  const std::int64_t number = in.get<T>();
  in.require(least <= number && number <= most, "it holds a number out of range");
  return number;
}

/// A position, without stores, that could follow `start`.
Position get_later_position(ByteReader& in, const Position& start) {
  const Position position = in.get_position();
  in.require(position.pits() == start.pits() && position == without_stores(position) &&
                 position.seeds_in_pits() <= start.seeds_in_pits(),
             "it holds a position of another game");
  return position;
}

Margin get_target(ByteReader& in) { return get_within<std::int16_t>(in, -kMaxSeeds, kMaxSeeds); }

void put_proofs(ByteWriter& out, std::span<const Proof> proofs) {
  put_list(out, proofs, [&](const Proof& proof) {
    out.put_position(proof.position);
    out.put_bounds(proof.bounds);
    out.put<std::uint64_t>(proof.work);
  });
}

std::vector<Proof> get_proofs(ByteReader& in, Rules rules, const Position& start) {
  return get_list(in, [&] {
    const Proof proof{get_later_position(in, start), in.get_bounds(), in.get<std::uint64_t>()};
    const Bounds possible = intersection(proof.bounds, trivial_bounds(rules, proof.position));
    in.require(!crossed(possible), "it holds impossible bounds");
    return proof;
  });
}

ByteWriter goal_bytes(const Goal& goal) {
  const GoalKind kind = goal.book       ? GoalKind::Book
                        : goal.at_least ? GoalKind::AtLeast
                                        : GoalKind::Value;
  ByteWriter out;
  out.put_rules(goal.rules);
  out.put_position(goal.position);
  out.put<std::uint8_t>(static_cast<std::uint8_t>(kind));
  if (kind == GoalKind::AtLeast) out.put<std::int32_t>(*goal.at_least);
  if (kind == GoalKind::Book) {
    out.put<std::uint16_t>(goal.book->turns);
    out.put<std::uint8_t>(static_cast<std::uint8_t>(goal.book->side));
    out.put<std::uint8_t>(goal.book->best_only);
  }
  return out;
}

Goal get_goal(ByteReader& in) {
  Goal goal{in.get_rules(), in.get_position()};
  const auto kind = static_cast<GoalKind>(get_within<std::uint8_t>(in, 0, 2));
  if (kind == GoalKind::AtLeast) goal.at_least = in.get<std::int32_t>();
  if (kind == GoalKind::Book) {
    goal.book = {goal.position, in.get<std::uint16_t>(),
                 static_cast<BookSide>(get_within<std::uint8_t>(in, 0, 2)),
                 get_within<std::uint8_t>(in, 0, 1) == 1};
  }
  try {
    goal.check();
  } catch (const InputError& error) {
    in.require(false, error.what());
  }
  return goal;
}

/// The part of a task that names it.
ByteWriter question_bytes(const Task& task) {
  ByteWriter out;
  out.put<std::uint64_t>(task.job);
  out.put_rules(task.rules);
  out.put_position(task.leaf.question.position);
  out.put<std::int16_t>(task.leaf.question.target);
  out.put<std::uint8_t>(task.best_only);
  put_list(out, task.book_positions, [&](const Position& position) { out.put_position(position); });
  return out;
}

std::string task_bytes(const Task& task) {
  ByteWriter out = question_bytes(task);
  out.put<std::uint8_t>(task.table_seeds);
  out.put<std::uint32_t>(task.round);
  out.put<std::uint32_t>(task.rank);
  put_list(out, task.leaf.path, [&](Pit pit) { out.put<std::uint8_t>(pit); });
  out.put<std::uint64_t>(task.most_nodes);
  out.put<std::uint8_t>(task.certify);
  return out.bytes();
}

Task get_task(const Container& container) {
  ByteReader in = container.description();
  Task task{in.get<std::uint64_t>(), in.get_rules()};
  const Position position = in.get_position();
  in.require(position == without_stores(position), "its position has seeds in a store");
  task.leaf.question = {position, get_target(in)};
  task.best_only = get_within<std::uint8_t>(in, 0, 1) == 1;
  task.book_positions = get_list(in, [&] {
    const Position listed = get_later_position(in, position);
    in.require(!game_over(task.rules, listed), "it lists a finished game");
    return listed;
  });
  task.table_seeds = in.get<std::uint8_t>();
  task.round = in.get<std::uint32_t>();
  task.rank = in.get<std::uint32_t>();
  task.leaf.path = get_list(in, [&] { return get_within<std::uint8_t>(in, 1, position.pits()); });
  if (container.version() >= 3) {
    task.most_nodes = in.get<std::uint64_t>();
    task.certify = get_within<std::uint8_t>(in, 0, task.book_positions.empty()) == 1;
  }
  in.require(in.done(), "bytes follow its last field");
  return task;
}

std::pair<Position, BookEntry> get_entry(ByteReader& in, Rules rules, const Position& start) {
  const Position position = get_later_position(in, start);
  BookEntry entry;
  entry.set_best_move(get_within<std::uint8_t>(in, 1, position.pits()));
  Margin best = kAbsent;
  for (const Pit pit : legal_moves(rules, position)) {
    const Margin value = in.get<std::int16_t>();
    if (value == kAbsent) continue;
    in.require(std::abs(value) <= position.seeds_in_pits(), "it holds an impossible value");
    entry.set_value(pit, value);
    best = std::max(best, value);
  }
  in.require(entry.value(entry.best_move()) == best, "a best move is not the best");
  return {position, entry};
}

}  // namespace

void Goal::check() const {
  if (book && at_least) throw InputError("a job makes a book or proves a bound, not both");
  if (book) book->check(rules);
  if (definition(rules).can_cycle()) {
    throw InputError(
        fmt::format("{} cannot be split: play can cycle, so its positions are solved all together",
                    name(rules)));
  }
  if (at_least && (*at_least < -kMaxSeeds || *at_least > kMaxSeeds)) {
    throw InputError(
        fmt::format("the bound {} is past the limit of {} seeds", *at_least, kMaxSeeds));
  }
}

std::uint64_t Goal::id() const { return checksum(goal_bytes(*this).bytes()); }

std::string Goal::to_string() const {
  if (book) return fmt::format("a book of {}, {} rules", book->to_string(), name(rules));
  const std::string value = fmt::format("the value of {}", position.to_string());
  if (!at_least) return fmt::format("{}, {} rules", value, name(rules));
  return fmt::format("whether {} is at least {}, {} rules", value, *at_least, name(rules));
}

std::string Task::name() const {
  return fmt::format("{:016x}", checksum(question_bytes(*this).bytes()));
}

bool UnitResult::complete() const {
  if (task.book_positions.empty()) {
    return !proofs.empty() && decides(proofs[0].bounds, task.leaf.question.target);
  }
  return std::ranges::all_of(task.book_positions,
                             [&](const Position& position) { return entries.contains(position); });
}

std::vector<Proof> proofs_after(Rules rules, const Position& start, std::span<const Proof> proofs) {
  std::vector<Proof> kept;
  for (const auto& [position, bounds, work] : proofs) {
    if (position.pits() != start.pits() || position.seeds_in_pits() > start.seeds_in_pits())
      continue;
    const Bounds tight = joined(bounds, trivial_bounds(rules, position), position);
    kept.push_back({without_stores(position), shifted(tight, -store_lead(position)), work});
  }
  return kept;
}

void write_plan(const fs::path& file, const Plan& plan) {
  ByteWriter out;
  out.put<std::uint32_t>(plan.splitting.units);
  out.put<std::uint8_t>(plan.splitting.look_ahead);
  out.put<std::uint8_t>(plan.splitting.table_seeds);
  out.put<std::int16_t>(plan.grain.value_or(kAbsent));
  put_list(out, plan.branches, [&](const Branch& branch) {
    out.put_position(branch.position);
    for (const std::int16_t guess : branch.guesses) out.put<std::int16_t>(guess);
  });
  put_list(out, plan.issued, [&](const Question& question) {
    out.put_position(question.position);
    out.put<std::int16_t>(question.target);
  });
  put_proofs(out, plan.proofs);
  out.put<std::uint64_t>(plan.splitting.unit_nodes.value_or(0));
  out.put<std::uint8_t>(plan.splitting.certify);
  write_container(file, kPlanFile, goal_bytes(plan.goal).bytes(), out.bytes());
}

Plan read_plan(const fs::path& file) {
  const Container container(file, kPlanFile);
  ByteReader description = container.description();
  Plan plan{get_goal(description)};
  const Position& start = plan.goal.position;
  ByteReader in = container.read_all();
  plan.splitting.units = get_within<std::uint32_t>(in, 1, Splitting::kMaxUnits);
  plan.splitting.look_ahead = get_within<std::uint8_t>(in, 1, Splitting::kMaxLookAhead);
  plan.splitting.table_seeds = in.get<std::uint8_t>();
  if (const auto grain = in.get<std::int16_t>(); grain != kAbsent) plan.grain = grain;
  plan.branches = get_list(in, [&] {
    Branch branch{get_later_position(in, start)};
    branch.guesses.resize(legal_moves(plan.goal.rules, branch.position).size());
    for (std::int16_t& guess : branch.guesses) guess = in.get<std::int16_t>();
    return branch;
  });
  const auto issued = get_list(in, [&] {
    return Question{get_later_position(in, start), get_target(in)};
  });
  plan.issued = {issued.begin(), issued.end()};
  plan.proofs = get_proofs(in, plan.goal.rules, start);
  plan.splitting.unit_nodes = container.version() >= 3 ? in.get<std::uint64_t>() : 0;
  plan.splitting.certify =
      container.version() >= 3 && get_within<std::uint8_t>(in, 0, !plan.goal.book) == 1;
  in.require(in.done() && description.done(), "bytes follow its last field");
  return plan;
}

void write_unit(const fs::path& file, const Unit& unit) {
  ByteWriter out;
  put_proofs(out, unit.hints);
  write_container(file, kUnitFile, task_bytes(unit.task), out.bytes());
}

Unit read_unit(const fs::path& file) {
  const Container container(file, kUnitFile);
  Unit unit{get_task(container)};
  ByteReader in = container.read_all();
  unit.hints = get_proofs(in, unit.task.rules, unit.task.leaf.question.position);
  in.require(in.done(), "bytes follow its last field");
  return unit;
}

void write_unit_result(const fs::path& file, const UnitResult& result) {
  ByteWriter out;
  out.put<std::uint64_t>(result.nodes);
  out.put<std::uint64_t>(result.microseconds);
  put_proofs(out, result.proofs);
  put_list(out, result.entries, [&](const auto& item) {
    const auto& [position, entry] = item;
    out.put_position(position);
    out.put<std::uint8_t>(entry.best_move());
    for (const Pit pit : legal_moves(result.task.rules, position)) {
      out.put<std::int16_t>(entry.value(pit).value_or(kAbsent));
    }
  });
  write_container(file, kUnitResultFile, task_bytes(result.task), out.bytes());
}

UnitResult read_unit_result(const fs::path& file) {
  const Container container(file, kUnitResultFile);
  UnitResult result{get_task(container)};
  const Position& position = result.task.leaf.question.position;
  ByteReader in = container.read_all();
  result.nodes = in.get<std::uint64_t>();
  result.microseconds = in.get<std::uint64_t>();
  result.proofs = get_proofs(in, result.task.rules, position);
  in.require(!result.task.book_positions.empty() ||
                 (!result.proofs.empty() && result.proofs[0].position == position),
             "it says nothing of its own position");
  const auto entries = get_list(in, [&] { return get_entry(in, result.task.rules, position); });
  result.entries = {entries.begin(), entries.end()};
  in.require(in.done(), "bytes follow its last field");
  return result;
}

}  // namespace kalah::internal
