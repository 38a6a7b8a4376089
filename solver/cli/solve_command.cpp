#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace kalah::cli {

Command solve_command() {
  struct Options {
    PositionOptions position;
    SolverOptions solver;
    OutputOptions output;
  };
  Command command{.name = "solve", .summary = "Prove a position's value"};
  auto& options = command.keep<Options>();
  options.position.add_to(command);
  options.solver.add_rules(command);
  options.solver.add_engine(command);
  options.solver.add_time(command);
  options.solver.add_depth(command);
  options.solver.add_book(command);
  options.output.add_to(command);
  command.run = [&options] {
    const Position position = options.position.position(options.solver.rules());
    Output output(options.output.file);
    const Result result =
        Solver(options.solver.settings()).solve(position, options.solver.request());
    output.write(report::header(options.output.format) +
                 report::render(result, options.output.format));
    output.commit();
    return exit_status(result.status);
  };
  return command;
}

}  // namespace kalah::cli
