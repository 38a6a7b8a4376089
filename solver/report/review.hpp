#pragma once

#include "play/review.hpp"
#include "report/result.hpp"

namespace kalah::report {

/// JSON is one object on one line; CSV is a header and a row a move.
std::string render_review(const internal::Review& review, Format format);

}  // namespace kalah::report
