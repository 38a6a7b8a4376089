// A client for the freeplay mode of the Kalah Game Protocol.
#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal::kgp {

struct ClientOptions {
  std::string host{};
  int port = 2671;
  std::string name = "kalah";
  std::string token{};  ///< Empty for none.
  double seconds = 4;   ///< For a move, unless the server's clock allows less.
  double timeout = 20;  ///< For connecting, the server's greeting and each write.
  /// Told of what happens, in words that never hold the token.
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

/// Plays until the server says goodbye or `cancel` is set. Any other end is a Failure.
void run_client(const Settings& settings, const ClientOptions& options,
                const std::atomic<bool>& cancel);

}  // namespace kalah::internal::kgp
