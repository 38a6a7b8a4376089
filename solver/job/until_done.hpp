// A worker that stays with a job to its end, beside any others that see the same folder.
#pragma once

#include "job/job.hpp"
#include "job/worker.hpp"

namespace kalah::internal {

/// Takes the units that no other has. When none is free it merges, without waiting for those that
/// still run. Throws Failure if the job gets no further.
Status work_until_done(const std::filesystem::path& folder, Worker& worker, const Request& request,
                       const Budget& run, const std::function<void(const JobStatus&)>& on_merge);

}  // namespace kalah::internal
