#pragma once

#include "cli/command.hpp"

namespace kalah::cli {

/// Parses the arguments, runs the command that they name, and turns any error into a message and
/// an exit status.
int run_program(const Command& root, int argc, const char* const* argv);

}  // namespace kalah::cli
