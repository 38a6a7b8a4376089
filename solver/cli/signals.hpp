#pragma once

#include <atomic>

namespace kalah::cli {

/// From now on SIGINT and SIGTERM set interrupted(), and end a blocking read with EINTR. A second
/// one, more than a second later, ends the process at once. A closed pipe or a file size limit
/// becomes a failed write.
void catch_signals();

const std::atomic<bool>& interrupted();

}  // namespace kalah::cli
