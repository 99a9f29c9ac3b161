// Lists of hosts, as --host and host files give them.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "launcher/host/host.hpp"
#include "runtime/base/start_keys.hpp"

namespace tagline::launcher {

// Linux allows no more processes.
constexpr int most_ranks = 1 << 22;
constexpr std::size_t longest_host_name = 255;

// The hosts that "+n1", "+e:2" and "^name" speak of: the allocation, or the default host file.
struct HostPool {
  HostList hosts;
  std::set<std::string> named;  // By host_key(). "+e" takes the others.
};

// These throw a Failure that says where the mistake is. No name that they accept starts with a
// dash, or holds anything that a shell would act on.
HostList parse_host_option(const std::string& entries, HostPool* pool = nullptr);
HostList parse_host_file(std::string_view content, const std::string& path,
                         HostPool* pool = nullptr);
HostList read_host_file(const std::string& path, HostPool* pool = nullptr);
// By the key "host" or "hostfile". It is empty if there is neither.
HostList hosts_named_in(const StartKeys& keys);

// Without the comment. "KEY = VALUE" becomes one word, and loses its spaces.
Words words_of_line(std::string_view line);
// The name for "+n1"; empty if there is none.
std::string relative_host(const std::string& name, const HostList& pool);

bool is_host_name(const std::string& name);
// Decided from the name alone, because a name server can take seconds.
bool is_this_host(const std::string& name);
// The same for all the ways to write one host's name.
std::string host_key(const std::string& name);

// Each host once, in the order of first mention and with the sum of its slots.
HostList merged(const HostList& hosts);

}  // namespace tagline::launcher
