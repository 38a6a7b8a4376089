#include "cli/commands.hpp"
#include "cli/program.hpp"

int main(int argc, char** argv) {
  return kalah::cli::run_program(kalah::cli::solve_command(), argc, argv);
}
