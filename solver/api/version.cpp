#include "kalah/kalah.hpp"

namespace kalah {

std::string_view version() { return KALAH_VERSION; }

}  // namespace kalah
