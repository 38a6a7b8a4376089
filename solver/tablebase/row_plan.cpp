#include "tablebase/row_plan.hpp"

#include "game/sow.hpp"
#include "io/team.hpp"

namespace kalah::internal {
namespace {

MoveGroup& group_like(std::vector<MoveGroup>& groups, const MoveGroup& effect) {
  for (MoveGroup& group : groups) {
    if (group.added == effect.added && group.emptied == effect.emptied &&
        group.stored == effect.stored && group.again == effect.again) {
      return group;
    }
  }
  return groups.emplace_back(effect);
}

template <int Pits>
void add_move(Rules rules, Row<Pits> row, std::uint32_t from, int pit, RowPlan& plan) {
  const auto sowing = SowingTable<Pits>::get(rules == Rules::Beach, pit, row.take(pit));
  row.word += sowing.own;
  const bool captures = has_captures(rules) && sowing.last < Pits && row[sowing.last] == 1;
  const int facing = captures ? Pits - 1 - sowing.last : -1;

  if (rules != Rules::Beach && sowing.stored == 0 && (!captures || rules == Rules::Standard)) {
    plan.quiet.push_back({static_cast<std::uint32_t>(rank(row).rank),
                          static_cast<std::uint32_t>(captures ? facing : Pits)});
    if (!captures) return;
  }
  if (captures) row.take(sowing.last);
  group_like(plan.groups, {sowing.other, facing, sowing.stored, sowing.last == Pits})
      .edges.push_back({static_cast<std::uint32_t>(rank(row).rank), from});
}

template <int Pits>
RowPlan make_plan(Rules rules, Seeds seeds) {
  const std::uint32_t count = row_count(Pits, seeds);
  RowPlan plan;
  plan.rows.reserve(count);
  plan.first_quiet.reserve(count + 1);
  plan.first_quiet.push_back(0);
  plan.empty.assign(Pits + 1, std::vector<std::uint8_t>(count + kLanes, 0xFF));
  std::vector<std::uint32_t> layer_of(count);

  Row<Pits> row = unrank<Pits>({seeds, 0});
  for (std::uint32_t from = 0; from < count; ++from, row = successor(row)) {
    plan.rows.push_back(row.word);
    for (int pit = 0; pit < Pits; ++pit) {
      if (row[pit] == 0) continue;
      plan.empty[pit][from] = 0;
      add_move(rules, row, from, pit, plan);
    }
    plan.first_quiet.push_back(plan.quiet.size());
    for (const QuietMove& move : plan.quiet_moves(from)) {
      layer_of[from] = std::max(layer_of[from], layer_of[move.to] + 1);
    }
    if (layer_of[from] == plan.layers.size()) plan.layers.emplace_back();
    plan.layers[layer_of[from]].push_back(from);
  }
  for (MoveGroup& group : plan.groups) {
    std::stable_sort(group.edges.begin(), group.edges.end());
    group.edges.shrink_to_fit();
  }
  return plan;
}

}  // namespace

double RowPlans::bytes(int pits, Seeds seeds) {
  double rows = 0;
  for (Seeds total = 0; total <= seeds; ++total) rows += row_count(pits, total);
  return rows * (32 + 12 * pits);
}

void RowPlans::prepare(Seeds seeds, int threads) {
  const auto missing = seeds + 1 - std::ssize(plans_);
  if (missing <= 0) return;
  plans_.resize(seeds + 1);
  parallel_for(threads, missing, [&](std::size_t item, int) {
    const Seeds total = seeds - static_cast<Seeds>(item);
    plans_[total] = with_pits(pits_, [&]<int Pits>() { return make_plan<Pits>(rules_, total); });
  });
}

void RowPlans::locate(const Layout& layout, Seeds own, const MoveGroup& group, Ranked other,
                      Targets& targets) const {
  const std::span rows = std::span(plans_[other.total].rows).subspan(other.rank);
  const int lanes = std::min<std::size_t>(kLanes, rows.size());
  with_pits(pits_, [&]<int Pits>() {
    using Word = typename Row<Pits>::Word;
    const Seeds added = Row<Pits>{static_cast<Word>(group.added)}.total();
    targets.own_total = own - added - group.stored - (group.emptied >= 0 ? 1 : 0);
    targets.other_total = other.total + added;
    for (int lane = 0; lane < lanes; ++lane) {
      Row<Pits> row{static_cast<Word>(rows[lane] + group.added)};
      const bool no_capture =
          group.emptied >= 0 && row.take(group.emptied) == 0 && rules_ == Rules::Standard;
      targets.applies[lane] = no_capture ? 0 : 0xFF;
      targets.offset[lane] =
          group.again ? rank(row).rank * layout.bits() : layout.line(rank(row), targets.own_total);
    }
  });
  std::fill(targets.offset.begin() + lanes, targets.offset.end(), targets.offset[0]);
  std::fill(targets.applies.begin() + lanes, targets.applies.end(), 0);
}

}  // namespace kalah::internal
