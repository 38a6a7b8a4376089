#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "report/prospect.hpp"

namespace kalah::cli {

void forecast_command(CLI::App& command) {
  struct Options {
    PositionOptions position;
    SolverOptions solver;
    OutputOptions output;
    bool best_only = false;
    std::optional<Margin> at_least;
  };
  command.description("Estimate the nodes that a solve would take, and each first move's");
  set_examples(command, {"kalah forecast --pits 6 --seeds 5 --best-only",
                         "kalah forecast --pits 7 --seeds 7 --at-least 1 --tablebase-seeds 26"});
  const auto options = std::make_shared<Options>();
  options->position.add_to(command);
  options->solver.add_rules(command);
  add_flag(command, "--best-only", options->best_only, "For the value and one best move");
  add_integer(command, "--at-least", "K", options->at_least, "For whether the value is K or more",
              -kMaxSeeds, kMaxSeeds);
  options->solver.add_engine(command);
  options->output.add_to(command);

  on_run(command, [options] {
    Request request = options->solver.request();
    request.detail = options->best_only || options->at_least ? Detail::BestMove : Detail::AllMoves;
    request.at_least = options->at_least;
    const Position position = options->position.position(options->solver.rules());
    Output output(options->output.file);
    const auto found = internal::prospect(options->solver.settings(), position, request);
    clear_progress();
    if (interrupted()) return Exit::Interrupted;
    output.write(report::render_prospect(found, options->output.format));
    output.commit();
    return Exit::Done;
  });
}

}  // namespace kalah::cli
