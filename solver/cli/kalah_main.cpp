#include "cli/commands.hpp"
#include "cli/program.hpp"

int main(int argc, char** argv) {
  using namespace kalah::cli;
  Command root{.name = "kalah",
               .summary = "An exact solver of Kalah and its mancala relatives",
               .examples = {"kalah solve --pits 6 --seeds 4", "kalah solve --help"}};
  root.commands.push_back(solve_command());
  root.commands.push_back(perft_command());
  root.commands.push_back(tablebase_command());
  root.commands.push_back(book_command());
  root.commands.push_back(review_command());
  root.commands.push_back(play_command());
  root.commands.push_back(kgp_command());
  root.commands.push_back(job_command());
  root.commands.push_back(generate_command(root));
  return run_program(root, argc, argv);
}
