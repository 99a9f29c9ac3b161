// Keyed messages are active messages that are matched by a key of any length. They serve the
// exchanges that come before there is a context to match by. Those with one key are taken in the
// order of arrival.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/comm/services.hpp"
#include "runtime/progress/awaited.hpp"

namespace tagline {

// The keyed message may not leave until the sender next waits, so the sender should await an
// answer.
void send_keyed(Services& services, ProcessId to, std::string_view key, std::string_view body);

// Calls `read` with the next keyed message for the key: at once, or from a later poll. It must not
// wait.
void expect_keyed(Services& services, const std::string& key,
                  std::function<void(std::string_view)> read);

// For a collective step on `comm`, and it throws once those have ended.
std::string await_keyed(const Comm& comm, const std::string& key, const Awaited& what);

}  // namespace tagline
