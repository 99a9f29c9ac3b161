#include "launcher/command/intel_pinning.hpp"

#include <algorithm>
#include <charconv>

#include "launcher/host/cpus.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

BindingPolicy::Order order_named(const Given& given, const std::string& name) {
  using enum BindingPolicy::Order;
  constexpr std::pair<const char*, BindingPolicy::Order> orders[] = {
      {"bunch", bunch},     {"compact", compact}, {"range platform", range},
      {"scatter", scatter}, {"spread", spread},
  };
  for (const auto& [names, order] : orders) {
    if (is_among(name, names)) return order;
  }
  given.refuse("the order bunch, compact, range, scatter or spread");
}

// The last digit of a mask stands for the CPUs 0 to 3.
CpuList cpus_in_mask(const Given& domain, std::string mask) {
  if (mask.starts_with("0x")) mask.erase(0, 2);
  CpuList cpus;
  for (int first = 0; !mask.empty() && first < most_cpus; first += 4, mask.pop_back()) {
    int bits = 0;
    if (std::from_chars(&mask.back(), &mask.back() + 1, bits, 16).ec != std::errc()) break;
    for (int bit = 0; bit < 4; ++bit) {
      if ((bits >> bit & 1) != 0) cpus.push_back(first + bit);
    }
  }
  if (cpus.empty() || !mask.empty()) domain.refuse("hexadecimal masks, as in [0f,f0]");
  return cpus;
}

void read_domain(const IntelPinning& pinning, BindingPolicy& policy) {
  constexpr std::pair<const char*, Level> shapes[] = {
      {"core", Level::core},      {"cache1", Level::l1cache},
      {"cache2", Level::l2cache}, {"cache3 cache", Level::l3cache},
      {"numa", Level::numa},      {"socket sock", Level::package},
      {"node", Level::machine},
  };
  const Given& domain = pinning.domain;
  const std::string value = lower_case(trimmed(domain.value));
  if (value.size() > 2 && value.starts_with('[') && value.ends_with(']')) {
    policy.kind = BindingPolicy::Kind::listed;
    for (const std::string& mask : split(value.substr(1, value.size() - 2), ',')) {
      policy.lists.push_back({{.numbers = cpus_in_mask(domain, trimmed(mask))}});
    }
    return;
  }
  for (const auto& [names, level] : shapes) {
    if (!is_among(value, names)) continue;
    policy.bind = {level};
    return;
  }
  const std::size_t colon = value.find(':');
  const std::string size = value.substr(0, colon);
  const std::string layout = colon == std::string::npos ? "compact" : value.substr(colon + 1);
  if (!is_among(layout, "compact platform scatter") ||
      (!is_among(size, "omp auto") && !parse_integer(size))) {
    domain.refuse(
        "core, cache1, cache2, cache3, numa, socket, node, [MASK,...], or omp, auto or a "
        "number with :compact, :platform or :scatter if need be");
  }
  policy.layout = order_named(domain, layout);
  if (const Given& threads = pinning.threads; size == "omp" && threads) {
    // A list gives the threads of each level of nesting.
    policy.bind.count = threads.count_in(trimmed(threads.value.substr(0, threads.value.find(','))));
  } else if (!is_among(size, "omp auto")) {
    policy.bind.count = domain.count_in(size);
  }
}

void read_processors(const Given& processors, BindingPolicy& policy) {
  if (const auto cpus = parse_numbers(processors.value)) {
    policy.kind = BindingPolicy::Kind::listed;
    for (const int cpu : *cpus) policy.lists.push_back({{.numbers = {cpu}}});
    return;
  }
  const Words parts = split(lower_case(processors.value), ':');
  const std::string set = parts.empty() || parts[0].empty() ? "allcores" : parts[0];
  const bool has_map = parts.size() == 2 && parts[1].starts_with("map=");
  if (!is_among(set, "all allcores allsocks") || (parts.size() != 1 && !has_map)) {
    processors.refuse(
        "CPUs such as 0,2-5; or all, allcores or allsocks, with :map=ORDER if need be");
  }
  policy.bind = {set == "all" ? Level::hwthread : set == "allcores" ? Level::core : Level::package};
  if (has_map) policy.order = order_named(processors, parts[1].substr(parts[1].find('=') + 1));
}

}  // namespace

void read_intel_binding(const Given& binding, IntelPinning& pinning) {
  constexpr std::pair<std::string_view, Given IntelPinning::*> keys[] = {
      {"pin", &IntelPinning::pin},        {"domain", &IntelPinning::domain},
      {"order", &IntelPinning::order},    {"cell", &IntelPinning::cell},
      {"map", &IntelPinning::processors},
  };
  for (const std::string& part : split(binding.value, ';')) {
    const std::size_t equals = part.find('=');
    const std::string key = lower_case(trimmed(part.substr(0, equals)));
    const auto* found = std::ranges::find_if(keys, [&](auto& entry) { return entry.first == key; });
    if (found == std::end(keys) || equals == std::string::npos) {
      binding.refuse("pin=, domain=, order=, cell= or map=, with ';' between them");
    }
    const std::string value = trimmed(part.substr(equals + 1));
    const bool is_order = key == "map" && is_among(value, "bunch scatter spread");
    pinning.*found->second = {text(binding.source, " ", key), is_order ? ":map=" + value : value};
  }
}

const Given& deciding_part(const IntelPinning& pinning) {
  if (pinning.pin && !pinning.pin.is_on()) return pinning.pin;
  for (const Given* part : {&pinning.domain, &pinning.processors, &pinning.cell}) {
    if (*part) return *part;
  }
  return pinning.order;
}

void apply_intel_pinning(const IntelPinning& pinning, BindingPolicy& policy) {
  const Given& part = deciding_part(pinning);
  if (&part == &pinning.pin) {
    policy.kind = BindingPolicy::Kind::none;
    return;
  }
  policy.kind = BindingPolicy::Kind::domains;
  policy.bind = {Level::hwthread, BindingPolicy::even_size};
  if (pinning.order) policy.order = order_named(pinning.order, lower_case(pinning.order.value));
  if (&part == &pinning.domain) read_domain(pinning, policy);
  if (&part == &pinning.processors) read_processors(part, policy);
  if (&part == &pinning.cell) {
    if (!is_among(part.value, "core unit")) part.refuse("core or unit");
    policy.bind = {part.value == "core" ? Level::core : Level::hwthread};
  }
}

std::vector<int> excluded_cpus(const IntelPinning& pinning) {
  if (!pinning.excluded) return {};
  const auto cpus = parse_numbers(pinning.excluded.value);
  if (!cpus) pinning.excluded.refuse("CPUs such as 0,2-5");
  return *cpus;
}

}  // namespace tagline::launcher
