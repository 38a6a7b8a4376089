// The state of a job as text or JSON. As CSV, just the row of its start position.
#pragma once

#include "job/job.hpp"
#include "report/result.hpp"

namespace kalah::report {

/// With `model`, adds the speed-ups that the sizes of the finished units predict: over the job on
/// one core and, given `solo_nodes`, over one process that took that many.
std::string render_job(const internal::JobStatus& status, Format format, bool model = false,
                       std::optional<std::uint64_t> solo_nodes = {});

}  // namespace kalah::report
