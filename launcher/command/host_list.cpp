#include "launcher/command/host_list.hpp"

#include <arpa/inet.h>

#include <cctype>
#include <map>
#include <optional>
#include <utility>

#include "launcher/system/failure.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '-' || c == '.';
  };
  return !name.empty() && name[0] != '-' && name[0] != '.' && std::ranges::all_of(name, is_plain);
}

bool is_ipv6_address(const std::string& name) {
  in6_addr unused{};
  return inet_pton(AF_INET6, name.c_str(), &unused) == 1 && name.find('\0') == std::string::npos;
}

std::optional<int> slot_count(std::string_view digits) {
  const auto count = parse_integer(digits).value_or(0);
  return count >= 1 && count <= most_ranks ? std::optional(static_cast<int>(count)) : std::nullopt;
}

// NAME or NAME:SLOTS. An IPv6 address takes brackets if slots follow.
std::optional<HostSlots> parse_entry(std::string entry) {
  HostSlots host;
  const std::size_t colon = entry.rfind(':');
  if (!is_host_name(entry) && !entry.ends_with(']') && colon != std::string::npos) {
    host.slots = slot_count(entry.substr(colon + 1)).value_or(0);
    host.has_slots = true;
    entry.erase(colon);
  }
  if (entry.starts_with('[') && entry.ends_with(']')) {
    entry = entry.substr(1, entry.size() - 2);
    if (!is_ipv6_address(entry)) return std::nullopt;
  }
  host.name = entry;
  return host.slots > 0 && is_host_name(entry) ? std::optional(host) : std::nullopt;
}

// False if the word is no valid KEY=VALUE.
bool read_keyword(const std::string& word, HostSlots& host) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos) return false;
  const std::string key = replaced(lower_case(word.substr(0, equals)), "-", "_");
  const std::string value = word.substr(equals + 1);
  const int number = slot_count(value).value_or(0);
  if (is_among(key, "slots slot count cpu")) {
    host.slots = number;
    return number > 0 && !std::exchange(host.has_slots, true);
  }
  if (is_among(key, "max_slots slots_max max_count count_max max_cpu cpu_max")) {
    host.max_slots = number;
    return number > 0;
  }
  if (is_among(key, "user username user_name")) {
    host.name = text(value, "@", host.name);
    return is_host_name(host.name);
  }
  if (key == "port") {
    host.ssh_port = number;
    return number > 0 && number <= UINT16_MAX;
  }
  if (key == "ifhn") {
    host.interface = value;
    return is_host_name(value);
  }
  host.binding = value;
  return key == "binding" && !value.empty();
}

// Gathers the entries of one list or file.
class HostCollector {
 public:
  explicit HostCollector(HostPool* pool) : pool_(pool ? *pool : no_pool_) {}

  // False if the words are not valid.
  bool add(const Words& words) {
    if (words[0].starts_with('^')) {
      excluded_.insert(host_key(words[0].substr(1)));
      return words.size() == 1 && is_host_name(words[0].substr(1));
    }
    const HostList named = words[0].starts_with('+') ? from_pool(words[0]) : plain(words[0]);
    for (HostSlots host : named) {
      for (std::size_t i = 1; i < words.size(); ++i) {
        if (!read_keyword(words[i], host)) return false;
      }
      if (!host.has_slots && host.max_slots > 0) host.slots = host.max_slots;
      if (host.max_slots > 0 && host.slots > host.max_slots) return false;
      pool_.named.insert(host_key(host.name));
      hosts_.push_back(std::move(host));
    }
    return !named.empty();
  }

  // A list that only excludes starts from the pool.
  HostList finish() {
    if (hosts_.empty() && !excluded_.empty()) hosts_ = pool_.hosts;
    std::erase_if(hosts_, [&](auto& host) { return excluded_.contains(host_key(host.name)); });
    return std::move(hosts_);
  }

 private:
  static HostList plain(const std::string& entry) {
    const auto host = parse_entry(entry);
    return host ? HostList{*host} : HostList{};
  }

  // "+n1" is the pool's second host, "+e:2" two that have not been named, and "+e" all of those.
  HostList from_pool(const std::string& entry) const {
    const std::string name = relative_host(entry, pool_.hosts);
    const bool takes_rest = entry == "+e";
    const int wanted = entry.starts_with("+e:") ? slot_count(entry.substr(3)).value_or(0) : 0;
    HostList hosts;
    for (HostSlots host : pool_.hosts) {
      const bool is_free = !pool_.named.contains(host_key(host.name));
      host.has_slots = false;
      if (host.name == name || (is_free && (takes_rest || std::ssize(hosts) < wanted))) {
        hosts.push_back(std::move(host));
      }
    }
    return std::ssize(hosts) < wanted ? HostList{} : hosts;
  }

  HostPool no_pool_;
  HostPool& pool_;
  HostList hosts_;
  std::set<std::string> excluded_;
};

constexpr const char* pool_lacks_host =
    "' names no host of the allocation or the default host file";

}  // namespace

Words words_of_line(std::string_view line) {
  Words words;
  for (std::string& word : split(replaced(line.substr(0, line.find('#')), "\t", " "), ' ')) {
    if (!words.empty() && (words.back().ends_with('=') || word.starts_with('='))) {
      words.back() += word;
    } else if (!word.empty()) {
      words.push_back(std::move(word));
    }
  }
  return words;
}

std::string relative_host(const std::string& name, const HostList& pool) {
  const bool is_relative = lower_case(name).starts_with("+n");
  const auto number = is_relative ? parse_integer(name.substr(2)).value_or(-1) : -1;
  return number >= 0 && number < std::ssize(pool) ? pool[number].name : "";
}

HostList parse_host_option(const std::string& entries, HostPool* pool) {
  HostCollector collector(pool);
  for (const std::string& entry : entries.empty() ? Words{""} : split(entries, ',')) {
    if (collector.add({trimmed(entry)})) continue;
    throw Failure(status::usage, "--host '", excerpt(entry),
                  entry.starts_with('+')
                      ? pool_lacks_host
                      : "' is not valid: use HOST or HOST:SLOTS, with commas between hosts");
  }
  HostList hosts = collector.finish();
  if (hosts.empty()) throw Failure(status::usage, "--host '", excerpt(entries), "' leaves no host");
  return hosts;
}

HostList parse_host_file(std::string_view content, const std::string& path, HostPool* pool) {
  HostCollector collector(pool);
  int number = 0;
  for (const std::string& line : lines_of(content)) {
    ++number;
    const Words words = words_of_line(line);
    if (words.empty() || collector.add(words)) continue;
    throw Failure(
        status::usage, path, ":", number, ": '", excerpt(line),
        words[0].starts_with('+')
            ? pool_lacks_host
            : "' is not valid: write HOST, HOST:N or HOST slots=N, where N is at least 1; "
              "max_slots= (at least N), user=, port=, ifhn= and binding= may follow");
  }
  HostList hosts = collector.finish();
  if (hosts.empty()) throw Failure(status::usage, "the host file ", path, " names no host");
  return hosts;
}

HostList read_host_file(const std::string& path, HostPool* pool) {
  try {
    return parse_host_file(read_text_file(path, "host file"), path, pool);
  } catch (const Error& error) {
    throw Failure(status::usage, error.what());
  }
}

HostList hosts_named_in(const StartKeys& keys) {
  if (keys.contains("host")) return parse_host_option(keys.at("host"));
  return keys.contains("hostfile") ? read_host_file(keys.at("hostfile")) : HostList{};
}

bool is_host_name(const std::string& name) {
  const std::size_t at = name.find('@');
  if (at != std::string::npos && !is_plain_name(name.substr(0, at))) return false;
  const std::string host = name.substr(at + 1);
  return name.size() <= longest_host_name && (is_plain_name(host) || is_ipv6_address(host));
}

bool is_this_host(const std::string& name) {
  static const std::string own = lower_case(own_host_name());
  const std::string given = lower_case(name);
  const auto first_label = [](const std::string& whole) {
    return whole.substr(0, whole.find('.'));
  };
  return is_among(given, "localhost 127.0.0.1 ::1") || given == own || given == first_label(own) ||
         first_label(given) == own;
}

std::string host_key(const std::string& name) {
  const std::size_t host_begin = name.find('@') + 1;
  return is_this_host(name) ? "localhost"
                            : name.substr(0, host_begin) + lower_case(name.substr(host_begin));
}

HostList merged(const HostList& hosts) {
  HostList distinct;
  std::map<std::string, std::size_t> places;
  for (const HostSlots& host : hosts) {
    const auto [place, is_new] = places.try_emplace(host_key(host.name), distinct.size());
    if (is_new) {
      distinct.push_back(host);
      continue;
    }
    HostSlots& sum = distinct[place->second];
    const auto most = [](const HostSlots& part) { return std::max(part.max_slots, part.slots); };
    if (sum.max_slots > 0 || host.max_slots > 0) {
      sum.max_slots = std::min(most(sum) + most(host), most_ranks);
    }
    sum.slots = std::min(sum.slots + host.slots, most_ranks);
    sum.has_slots = true;
    if (sum.ssh_port == 0) sum.ssh_port = host.ssh_port;
    if (sum.interface.empty()) sum.interface = host.interface;
    if (sum.binding.empty()) sum.binding = host.binding;
  }
  return distinct;
}

}  // namespace tagline::launcher
