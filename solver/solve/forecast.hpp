// What a solve will still cost. It plans the tables and tells the user, and proves nothing.
#pragma once

#include "search/outlook.hpp"
#include "solve/move_values.hpp"

namespace kalah::internal {

/// The nodes that the value of a balanced position usually takes, from its size alone. It is often
/// out by a factor of ten, and far too high for a lopsided position.
double forecast_nodes(Rules rules, const Position& position);

/// The nodes that "is the value at least `target`?" will take.
using Cost = std::function<double(const Position& position, Margin target)>;
/// Those for whether a move reaches `target`.
double move_cost(const MoveValues::Option& move, Margin target, const Cost& cost);
/// Those that each of the root's options has yet to take, if the guesses of their values hold.
std::vector<double> costs_by_move(const MoveValues& root, const Request& request, Margin step,
                                  const Cost& cost);

/// Follows one solve. In the search's pauses it samples the open questions, and in between it
/// scales that by what quick scouts make of them.
class Forecast {
 public:
  Forecast(Knowledge& knowledge, const MoveValues& root, const Request& request);

  /// Takes a few hundredths of the nodes so far.
  void sample(Budget& budget);
  /// The nodes still to come once the endgame table has `boards_each_node` boards for each of them.
  double nodes_left_with_table(double boards_each_node) const;
  /// Adds the share of the search that is done, which never falls, and the time left. It may run
  /// beside the search.
  Progress completed(Progress progress);
  /// Runs `grow`, which may change the tables, and whose time is not the search's.
  void pause_for(const std::function<void()>& grow);

 private:
  /// These count as Knowledge::nodes_spent does.
  double total(const Cost& cost) const;
  double scouted() const;
  double nodes_left() const { return sampled_over_scouted_ * scouted(); }
  double nodes_so_far() const {
    return static_cast<double>(knowledge_.nodes_spent - spent_before_);
  }

  Knowledge& knowledge_;
  const MoveValues& root_;
  const Request& request_;
  const std::uint64_t spent_before_;
  double sampled_over_scouted_ = 1;
  double paused_seconds_ = 0;
  double next_renewal_;
  double nodes_in_all_ = 0;
  double share_done_ = 0;
};

}  // namespace kalah::internal
