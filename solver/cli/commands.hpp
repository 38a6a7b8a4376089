// Every command, each made by its own <name>_command.cpp.
#pragma once

#include "cli/command.hpp"

namespace kalah::cli {

Command solve_command();
Command perft_command();
Command book_command();
Command tablebase_command();
Command generate_command(const Command& root);
Command review_command();
Command play_command();
Command kgp_command();
Command job_command();

}  // namespace kalah::cli
