// One solve or one book as many units, in a folder:
//
//     plan                 the goal, and how it has been split so far
//     queue.txt            the units to run now, largest first, one path a line
//     units/NAME.unit      a question, with all that is needed to answer it
//     units/NAME.result    its answer, which is never deleted
//     units/NAME.parts     its share of the certificate, if there is to be one
//     result.book          the book, once it is whole
//
// Only results and parts hold proofs, so whatever else is lost can be made again.
#pragma once

#include "job/files.hpp"

namespace kalah::internal {

struct UnitSize {
  std::uint32_t round = 0;
  std::uint32_t rank = 0;
  std::uint64_t nodes = 0;
};

struct JobStatus {
  Goal goal{};
  bool done = false;
  bool certify = false;
  std::uint64_t unit_nodes = 0;  ///< The budget of each; 0 for none.
  Result result{};  ///< What is proven of the start, with the nodes and seconds of all the units.
  std::uint32_t rounds = 0;  ///< That have results.
  std::vector<UnitSize> finished{};
  std::size_t units_left = 0;  ///< Of those in the queue.
  std::size_t book_positions = 0;
  std::size_t book_positions_left = 0;
  std::filesystem::path book{};         ///< Once it is written.
  std::vector<std::string> left_out{};  ///< Why, for each result that was not used.
};

/// Makes a job and its first round. A folder that holds the same job keeps its results.
/// `proofs` are taken as true. Throws InputError if the folder holds anything else.
JobStatus split_job(const std::filesystem::path& folder, const Goal& goal,
                    const Splitting& splitting, std::span<const Proof> proofs = {},
                    const std::atomic<bool>* cancel = nullptr);
/// Backs the results up and replaces the queue with the units still needed: none if it is done.
/// Throws Failure, and changes nothing, if results contradict each other. Setting `cancel`, here
/// or in a split, is a Failure too. A job that is done writes its `certificate`, if one is named.
JobStatus merge_job(const std::filesystem::path& folder, const std::atomic<bool>* cancel = nullptr,
                    const std::filesystem::path& certificate = {});
/// Writes nothing.
JobStatus job_status(const std::filesystem::path& folder);
/// Adds what the job has proven to a checkpoint of its position, from which a solve can go on or
/// write a certificate.
void save_job_checkpoint(const std::filesystem::path& folder, const std::filesystem::path& file);
/// The unit files of the current round.
std::vector<std::filesystem::path> queued_units(const std::filesystem::path& folder);

/// A model: how many times faster than on one core these units would finish, if each took one core
/// for a time in proportion to its nodes, cores took them in queue order, and each round waited
/// for the one before.
double modelled_speed_up(std::vector<UnitSize> units, int cores);

}  // namespace kalah::internal
