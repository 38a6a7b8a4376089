// Our parsers, each as a function of arbitrary bytes.
#pragma once

#include <map>
#include <string_view>

namespace fuzz {

/// A target returns if the input is read soundly or refused with one of our errors. Anything else
/// that it throws is a fault.
using Target = void (*)(std::string_view input);

const std::map<std::string_view, Target>& targets();

}  // namespace fuzz
