#include "report/job.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "report/words.hpp"

namespace kalah::report {
namespace {

using internal::JobStatus;
using Json = nlohmann::ordered_json;

constexpr std::array kCores{16, 32, 64, 128, 256, 512, 1000};

struct ModelRow {
  int cores;
  double speed_up;
  std::optional<double> over_solo;
};

std::uint64_t largest_unit(const JobStatus& status) {
  if (status.finished.empty()) return 0;
  return std::ranges::max(status.finished, {}, &internal::UnitSize::nodes).nodes;
}

std::string proven_text(const JobStatus& status) {
  const Result& result = status.result;
  if (status.goal.book) {
    if (!status.done) {
      return fmt::format("Still unknown: {} of {} listed so far.\n",
                         grouped(status.book_positions_left),
                         counted(status.book_positions, "position"));
    }
    return fmt::format(
        "Solved: {}. {}\n", counted(status.book_positions, "position"),
        status.book.empty() ? "A merge writes the book." : "The book is " + status.book.string());
  }
  if (const auto target = status.goal.at_least; target && status.done) {
    return fmt::format("Proven: the value is {} {}.\n",
                       result.bounds.lower >= *target ? "at least" : "less than",
                       margin_text(*target));
  }
  std::string text = fmt::format("Proven: the value is {}.\n", bounds_text(result.bounds));
  if (status.done && result.best_move)
    text += fmt::format("Best move: pit {}.\n", *result.best_move);
  if (result.estimate)
    text += fmt::format("Estimate, not proven: {}.\n", margin_text(*result.estimate));
  return text;
}

std::string job_text(const JobStatus& status, const std::vector<ModelRow>& model) {
  std::string text = fmt::format("Job: {}\n{}", status.goal.to_string(), proven_text(status));
  if (!status.finished.empty()) {
    text += fmt::format("Finished: {} in {}, {} in {}; the largest had {}.\n",
                        counted(status.finished.size(), "unit"), counted(status.rounds, "round"),
                        counted(status.result.nodes, "node"),
                        format_duration(status.result.seconds), grouped(largest_unit(status)));
  }
  if (status.done) {
    text += "The job is done.\n";
    if (const auto& proof = status.result.certificate) {
      text += fmt::format("Certificate: {}, of {}. Check it with kalah-check.\n",
                          proof->file.string(), counted(proof->steps, "step"));
    }
  } else if (status.units_left == 0) {
    text += "Left: a merge, which writes the next round.\n";
  } else {
    text += fmt::format("Left in this round: {}.\n", counted(status.units_left, "unit"));
  }
  if (model.empty()) return text;
  text += fmt::format(
      "\nA model, not a measurement: each finished unit takes one core for a time in proportion\n"
      "to its nodes, each round waits for the one before, and scheduling costs nothing.\n\n"
      "  cores  speed-up{}\n",
      model[0].over_solo ? "  over one process" : "");
  for (const ModelRow& row : model) {
    text += fmt::format("  {:>5}  {:>8.1f}{}\n", grouped(row.cores), row.speed_up,
                        row.over_solo ? fmt::format("  {:>16.1f}", *row.over_solo) : "");
  }
  return text;
}

std::string job_json(const JobStatus& status, const std::vector<ModelRow>& model) {
  Json object = to_json(status.result, {.at_least = status.goal.at_least});
  Json& job = object["job"];
  job["id"] = fmt::format("{:016x}", status.goal.id());
  job["done"] = status.done;
  job["rounds"] = status.rounds;
  job["units_finished"] = status.finished.size();
  job["units_left"] = status.units_left;
  job["largest_unit_nodes"] = largest_unit(status);
  job["unit_nodes"] = status.unit_nodes;
  job["certify"] = status.certify;
  job["left_out"] = status.left_out;
  if (status.goal.book) {
    job["book_positions"] = status.book_positions;
    job["book_positions_left"] = status.book_positions_left;
    job["book"] = status.book.empty() ? Json() : Json(status.book.string());
  }
  for (const ModelRow& row : model) {
    Json entry{{"cores", row.cores}, {"speed_up", row.speed_up}};
    if (row.over_solo) entry["over_one_process"] = *row.over_solo;
    job["model"].push_back(std::move(entry));
  }
  return json_line(object);
}

}  // namespace

std::string render_job(const JobStatus& status, Format format, bool model,
                       std::optional<std::uint64_t> solo_nodes) {
  if (format == Format::Csv) return render(status.result, format);
  std::vector<ModelRow> rows;
  for (const int cores : kCores) {
    if (!model || status.result.nodes == 0) break;
    ModelRow row{cores, internal::modelled_speed_up(status.finished, cores), {}};
    if (solo_nodes) row.over_solo = row.speed_up * *solo_nodes / status.result.nodes;
    rows.push_back(row);
  }
  return format == Format::Json ? job_json(status, rows) : job_text(status, rows);
}

}  // namespace kalah::report
