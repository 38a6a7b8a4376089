#include "report/perft.hpp"

#include <fmt/format.h>

#include "report/csv.hpp"

namespace kalah::report {

std::string render_perft(Rules rules, const Position& position, int depth, std::uint64_t count,
                         Format format) {
  if (format == Format::Text) return fmt::format("{}\n", count);
  if (format == Format::Csv) {
    return fmt::format("rules,position,depth,count\n{},{},{},{}\n", name(rules),
                       csv_text(position.to_string()), depth, count);
  }
  return fmt::format(R"({{"schema":1,"rules":"{}","position":"{}","depth":{},"count":{}}}{})",
                     name(rules), position.to_string(), depth, count, '\n');
}

}  // namespace kalah::report
