#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "job/until_done.hpp"
#include "report/job.hpp"
#include "report/words.hpp"

namespace kalah::cli {
namespace {

namespace fs = std::filesystem;
using namespace internal;

constexpr std::array kOwnFiles{"plan", "queue.txt", "result.book"};

/// What split, merge and status have in common: a folder in, a status out.
struct FolderOptions {
  fs::path folder;
  OutputOptions output;
  bool model = false;
  std::optional<std::uint64_t> solo_nodes;

  void add_to(CLI::App& command) {
    add_path(command, "FOLDER", "DIR", folder, "The job's folder")->required();
    output.add_to(command);
  }

  Exit report(const std::function<JobStatus()>& work) const {
    for (const char* own : kOwnFiles) {
      refuse_overwrite(output.file, folder / own, "FOLDER");
    }
    Output out(output.file);
    const JobStatus status = work();
    for (const std::string& cause : status.left_out) warn(cause + "; left out");
    out.write(report::render_job(status, output.format, model, solo_nodes));
    out.commit();
    return Exit::Done;
  }
};

void add_job_split(CLI::App& command) {
  struct Options : FolderOptions {
    PositionOptions position;
    SolverOptions solver;
    Splitting splitting;
    std::optional<Margin> at_least;
    fs::path checkpoint;
    std::optional<int> turns;
    std::string side = "both";
    bool best_only = false;
  };
  const auto options = std::make_shared<Options>();
  options->add_to(command);
  options->position.add_to(command);
  options->solver.add_rules(command);
  add_integer(command, "--at-least", "K", options->at_least,
              "Only prove or refute that the value is K or more", -kMaxSeeds, kMaxSeeds);
  add_integer(command, "--units", "N", options->splitting.units, "Units in a round (default 64)", 1,
              Splitting::kMaxUnits);
  add_integer(command, "--tablebase-seeds", "N", options->solver.tablebase_seeds,
              "The endgame table of every unit; 0 for none (default: automatic)", 0, kMaxSeeds);
  add_integer(command, "--look-ahead", "D", options->splitting.look_ahead,
              "Depth of the guesses that choose the units (default 8)", 1,
              Splitting::kMaxLookAhead);
  add_integer(command, "--unit-nodes", "N", options->splitting.unit_nodes,
              "Divide a unit after so many nodes; 0 for never (default: automatic)", 0,
              std::numeric_limits<std::int64_t>::max());
  add_flag(command, "--certify", options->splitting.certify,
           "Have each unit write its part of a certificate");
  add_path(command, "--checkpoint", "FILE", options->checkpoint,
           "Start from the proofs in this checkpoint of a solve");
  add_integer(command, "--turns", "T", options->turns, "Make a book of this many turns", 1,
              BookPlan::kMaxTurns)
      ->excludes("--at-least", "--checkpoint", "--look-ahead", "--unit-nodes", "--certify");
  add_choice(command, "--side", options->side, {"both", "first", "second"},
             "Whose repertoire the book is: both (default), first or second")
      ->needs("--turns");
  add_flag(command, "--best-only", options->best_only,
           "One best move a position, as in every solve job");
  on_run(command, [options] {
    const Rules rules = options->solver.rules();
    Goal goal{rules, options->position.position(rules), options->at_least};
    if (options->turns) {
      const BookSide side = options->side == "first"    ? BookSide::First
                            : options->side == "second" ? BookSide::Second
                                                        : BookSide::Both;
      goal.book = {goal.position, *options->turns, side, options->best_only};
    }
    Splitting splitting = options->splitting;
    splitting.table_seeds =
        options->solver.tablebase_seeds.value_or(default_table_seeds(goal.position));
    std::vector<Proof> proofs;
    if (!options->checkpoint.empty()) {
      refuse_overwrite(options->output.file, options->checkpoint, "--checkpoint");
      proofs = checkpoint_of(options->checkpoint, rules, goal.position).proofs;
    }
    return options->report(
        [&] { return split_job(options->folder, goal, splitting, proofs, &interrupted()); });
  });
}

/// A unit that fails does not keep the others from running.
Exit run_units(const std::vector<fs::path>& paths, const Settings& settings, const Request& request,
               const Budget& run) {
  std::vector<fs::path> units;
  for (const fs::path& path : paths) {
    const auto more = fs::is_directory(path) ? queued_units(path) : std::vector{path};
    units.insert(units.end(), more.begin(), more.end());
  }
  Worker worker(settings);
  Exit worst = Exit::Done;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const fs::path& unit = units[i];
    if (i > 0 && run.expired() && !interrupted()) {
      say(fmt::format("out of time, with {} not started",
                      report::counted(units.size() - i, "unit")));
      return worst == Exit::Done ? Exit::OutOfBudget : worst;
    }
    try {
      const Budget clock;
      const Status status = interrupted() ? Status::Cancelled : worker.run(unit, request, run);
      if (status == Status::Cancelled) return Exit::Interrupted;
      if (status == Status::Done) continue;
      // To pass the budget of nodes is a unit's usual way to be divided.
      if (!run.expired() && clock.seconds() < request.seconds.value_or(Budget::kNever)) continue;
      say(fmt::format("{} ran out of time; a merge divides what is left of it", unit.string()));
      if (worst == Exit::Done) worst = Exit::OutOfBudget;
    } catch (const Failure& failure) {
      say(fmt::format("kalah: {}", failure.what()));
      worst = Exit::Failed;
    }
  }
  return worst;
}

Exit run_until_done(const std::vector<fs::path>& paths, const Settings& settings,
                    const Request& request, const Budget& run) {
  if (paths.size() != 1 || !fs::is_directory(paths.front())) {
    throw InputError("--until-done takes one job's folder, and no units");
  }
  Worker worker(settings);
  const Status status =
      work_until_done(paths.front(), worker, request, run, [](const JobStatus& merged) {
        for (const std::string& cause : merged.left_out) warn(cause + "; left out");
        say(fmt::format("{} finished, {} queued", report::counted(merged.finished.size(), "unit"),
                        merged.units_left));
      });
  if (status == Status::Cancelled) return Exit::Interrupted;
  if (status == Status::OutOfBudget) say("out of time; the same command goes on");
  return status == Status::Done ? Exit::Done : Exit::OutOfBudget;
}

void add_job_run(CLI::App& command) {
  struct Options {
    std::vector<fs::path> units;
    SolverOptions solver;
    bool until_done = false;
    std::optional<double> unit_seconds;
    double checkpoint_seconds = Request{}.checkpoint_seconds;
  };
  const auto options = std::make_shared<Options>();
  add_paths(command, "UNIT", options->units, "Unit files, or a job's folder for its whole queue")
      ->required();
  options->solver.add_resources(command);
  options->solver.add_cache(command);
  options->solver.add_time(command, "Stop the whole run after this long");
  add_flag(command, "--until-done", options->until_done,
           "Share a job's units with other such workers, and merge, until it is done");
  add_seconds(command, "--unit-time", options->unit_seconds,
              "Give a unit up after this long, so that a merge divides it");
  add_seconds(command, "--checkpoint-interval", options->checkpoint_seconds,
              "How often a unit saves its progress (default 60s)");
  on_run(command, [options] {
    Request request = options->solver.request();
    const Budget run(request);
    request.seconds = options->unit_seconds;
    request.checkpoint_seconds = options->checkpoint_seconds;
    const Exit status = (options->until_done ? run_until_done : run_units)(
        options->units, options->solver.settings(), request, run);
    clear_progress();
    return status;
  });
}

void add_job_merge(CLI::App& command) {
  struct Options : FolderOptions {
    fs::path checkpoint;
    fs::path certificate;
  };
  const auto options = std::make_shared<Options>();
  options->add_to(command);
  add_path(command, "--certificate", "FILE", options->certificate,
           "Once the job is done, join its units' parts into a proof for kalah-check");
  add_path(command, "--checkpoint", "FILE", options->checkpoint,
           "Also save what is proven here, for solve to go on from or to certify");
  on_run(command, [options] {
    refuse_overwrite(options->output.file, options->checkpoint, "--checkpoint");
    const fs::path& certificate = options->certificate;
    if (certificate == "-") throw InputError("a job's --certificate needs a file or a named pipe");
    refuse_overwrite(options->output.file, certificate, "--certificate");
    refuse_overwrite(certificate, options->checkpoint, "--checkpoint", "--certificate");
    for (const char* own : kOwnFiles) {
      refuse_overwrite(certificate, options->folder / own, "FOLDER", "--certificate");
    }
    if (!certificate.empty()) {
      refuse_overwrite(certificate, options->folder / "units" / certificate.filename(), "FOLDER",
                       "--certificate");
    }
    bool done = false;
    options->report([&] {
      JobStatus status = merge_job(options->folder, &interrupted(), certificate);
      if (!options->checkpoint.empty()) save_job_checkpoint(options->folder, options->checkpoint);
      done = status.done;
      return status;
    });
    if (done || certificate.empty()) return Exit::Done;
    say("the job is not done, so there is no certificate yet");
    return Exit::OutOfBudget;
  });
}

void add_job_status(CLI::App& command) {
  const auto options = std::make_shared<FolderOptions>();
  options->add_to(command);
  add_flag(command, "--model", options->model, "Model the speed-up on 16 to 1,000 cores");
  add_integer(command, "--solo-nodes", "N", options->solo_nodes,
              "The nodes that one process took, to model the speed-up over that too", 1,
              std::numeric_limits<std::int64_t>::max())
      ->needs("--model");
  on_run(command,
         [options] { return options->report([&] { return job_status(options->folder); }); });
}

}  // namespace

void job_command(CLI::App& command) {
  command.description("One solve or book as many units, for a cluster");
  set_examples(command, {"kalah job split six-five --pits 6 --seeds 5 --units 64",
                         "kalah job run six-five", "kalah job merge six-five"});
  add_job_split(
      add_command(command, "split", "Write a job and its first round of units into a folder"));
  add_job_run(add_command(command, "run", "Solve units, each into a result beside it"));
  add_job_merge(add_command(command, "merge",
                            "Back the results up, and write the next round if one is needed"));
  add_job_status(add_command(command, "status", "Show what is proven and what is left"));
}

}  // namespace kalah::cli
