#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal {

/// What was taken as proven may be false. Unlike after another failure, no result may be kept.
class Unsound : public Failure {
 public:
  using Failure::Failure;
};

}  // namespace kalah::internal
