// Every command, each described by its own <name>_command.cpp.
#pragma once

#include "cli/program.hpp"

namespace kalah::cli {

void kalah_command(CLI::App& command);  ///< All of the others, as subcommands.
void solve_command(CLI::App& command);
void forecast_command(CLI::App& command);
void sample_command(CLI::App& command);
void rules_command(CLI::App& command);
void perft_command(CLI::App& command);
void tablebase_command(CLI::App& command);
void book_command(CLI::App& command);
void review_command(CLI::App& command);
void play_command(CLI::App& command);
void kgp_command(CLI::App& command);
void job_command(CLI::App& command);
void generate_command(CLI::App& command);

}  // namespace kalah::cli
