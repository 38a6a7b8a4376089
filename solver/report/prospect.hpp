#pragma once

#include "report/result.hpp"
#include "solve/prospect.hpp"

namespace kalah::report {

std::string render_prospect(const internal::Prospect& prospect, Format format);

}  // namespace kalah::report
