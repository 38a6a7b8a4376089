#include "platform/pager.hpp"

namespace kalah::internal {

double resident_file_bytes() { return 0; }

Pager::Pager(const Memory&, double) {}

}  // namespace kalah::internal
