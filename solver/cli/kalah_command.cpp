#include "cli/commands.hpp"
#include "cli/declare.hpp"

namespace kalah::cli {

void kalah_command(CLI::App& command) {
  command.description("An exact solver of Kalah and its mancala relatives");
  set_examples(command, {"kalah solve --pits 6 --seeds 4", "kalah solve --help"});
  solve_command(add_command(command, "solve"));
  forecast_command(add_command(command, "forecast"));
  sample_command(add_command(command, "sample"));
  rules_command(add_command(command, "rules"));
  perft_command(add_command(command, "perft"));
  tablebase_command(add_command(command, "tablebase"));
  book_command(add_command(command, "book"));
  review_command(add_command(command, "review"));
  play_command(add_command(command, "play"));
  kgp_command(add_command(command, "kgp"));
  job_command(add_command(command, "job"));
  generate_command(add_command(command, "generate"));
}

}  // namespace kalah::cli
