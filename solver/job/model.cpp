#include <algorithm>
#include <queue>

#include "job/job.hpp"

namespace kalah::internal {

double modelled_speed_up(std::vector<UnitSize> units, int cores) {
  std::ranges::sort(units, {},
                    [](const UnitSize& unit) { return std::pair(unit.round, unit.rank); });
  double work = 0;
  double round_start = 0;
  double end = 0;
  std::priority_queue<double, std::vector<double>, std::greater<>> busy_until;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (i > 0 && units[i].round != units[i - 1].round) {
      round_start = end;
      busy_until = {};
    }
    double time = round_start;
    if (std::ssize(busy_until) == cores) {
      time = busy_until.top();
      busy_until.pop();
    }
    time += units[i].nodes;
    busy_until.push(time);
    work += units[i].nodes;
    end = std::max(end, time);
  }
  return end > 0 ? work / end : 1;
}

}  // namespace kalah::internal
