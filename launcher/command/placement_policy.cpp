#include "launcher/command/placement_policy.hpp"

#include "launcher/command/intel_pinning.hpp"
#include "launcher/host/cpus.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/text_file.hpp"

namespace tagline::launcher {
namespace {

constexpr const char* object_names = "hwthread, core, l1cache, l2cache, l3cache, numa or package";

std::optional<Level> level_named(const std::string& name) {
  constexpr std::pair<const char*, Level> levels[] = {
      {"hwthread", Level::hwthread},
      {"core", Level::core},
      {"l1cache l1dcache l1ucache", Level::l1cache},
      {"l2cache l2dcache l2ucache", Level::l2cache},
      {"l3cache l3dcache l3ucache", Level::l3cache},
      {"numa", Level::numa},
      {"package socket", Level::package},
      {"machine board", Level::machine},
  };
  for (const auto& [names, level] : levels) {
    if (is_among(name, names)) return level;
  }
  return std::nullopt;
}

// "socket:PE=2,span" is "socket", "PE=2" and "span". A list of CPUs or a path keeps its commas.
Words parts_of(const std::string& policy) {
  Words parts;
  for (const std::string& part : split(policy, ':')) {
    const std::string lower = lower_case(part);
    const bool is_whole =
        part.empty() || lower.starts_with("pe-list=") || lower.starts_with("file=");
    append(parts, is_whole ? Words{part} : split(part, ','));
  }
  return parts;
}

class Settler {
 public:
  Settler(PlacementRequest request, Words& warnings)
      : request_(std::move(request)), warnings_(warnings) {}

  PlacementPolicy settle();

 private:
  using Kind = BindingPolicy::Kind;
  using Overload = BindingPolicy::Overload;

  void read_mapping(const Given& given);
  std::size_t read_mapped_object(const Given& given, const Words& parts);
  void read_qualifier(const Given& given, const std::string& part);
  void read_ranking();
  void read_binding();
  void read_user_binding(const std::string& lists);
  void bind_cpus_per_rank();
  void bind_to_mapped_objects();
  void keep_to_cpu_set();
  void use_rank_file();
  void use_intel_pinning();

  Level cpu_level() const {
    return request_.counts_hwthreads.is_on() ? Level::hwthread : Level::core;
  }
  CpuChoice::Unit cpu_unit() const {
    return request_.counts_hwthreads.is_on() ? CpuChoice::Unit::hwthread : CpuChoice::Unit::core;
  }

  PlacementRequest request_;
  Words& warnings_;
  PlacementPolicy policy_;
  BindingPolicy& binding_ = policy_.binding;
  Given mapped_by_;  // What maps the ranks to objects within a host, if anything does.
  bool is_ordered_ = false;
  bool allows_overload_ = false;
};

PlacementPolicy Settler::settle() {
  for (const Given& given : request_.map_by) read_mapping(given);
  if (request_.ranks_per_host) {
    if (binding_.ranks_per_object > 0) request_.ranks_per_host.conflict_with(mapped_by_);
    policy_.ranks_per_host = request_.ranks_per_host.count();
    if (policy_.mapping == Mapping::block) policy_.mapping = Mapping::rounds;
  }
  read_ranking();
  // A default from the environment gives way to an option that cannot go with it.
  if (!request_.bind_to.is_option() &&
      (request_.cpus_per_rank.is_option() || request_.rank_file.is_option())) {
    request_.bind_to = {};
  }
  read_binding();
  if (request_.cpus_per_rank) {
    bind_cpus_per_rank();
  } else if (mapped_by_) {
    bind_to_mapped_objects();
  }
  keep_to_cpu_set();
  use_rank_file();
  use_intel_pinning();

  if (policy_.mapping == Mapping::span || policy_.ranking == Mapping::span) {
    policy_.survey = Survey::caps_slots;
  }
  if (binding_.ranks_per_object > 0) policy_.survey = Survey::sets_slots;
  policy_.keeps_to_slots = request_.keeps_to_slots.is_on();
  policy_.avoids_this_host = request_.avoids_this_host.is_on();
  return policy_;
}

void Settler::read_mapping(const Given& given) {
  const Words parts = parts_of(given.value);
  for (std::size_t i = read_mapped_object(given, parts); i < parts.size(); ++i) {
    read_qualifier(given, parts[i]);
  }
  if (lower_case(given.value).starts_with("rankfile") && !request_.rank_file) {
    given.refuse("rankfile:file=FILE");
  }
}

// Gives how many of the parts it has read.
std::size_t Settler::read_mapped_object(const Given& given, const Words& parts) {
  const std::string name = parts.empty() ? "" : lower_case(parts[0]);
  const auto level = level_named(name == "ppr" && parts.size() > 2 ? lower_case(parts[2]) : name);
  if (name.find('=') != std::string::npos || name.ends_with("oversubscribe")) return 0;
  if (is_among(name, "cyclic node")) {
    policy_.mapping = Mapping::cyclic;
  } else if (is_among(name, "block slot")) {
    policy_.mapping = Mapping::block;
  } else if (is_among(name, "seq sequential")) {
    policy_.is_sequential = true;
  } else if (name == "ppr" && parts.size() > 2 && lower_case(parts[2]) == "node") {
    request_.ranks_per_host = {given.source, text(given.count_in(parts[1]))};
    return 3;
  } else if (level) {
    mapped_by_ = given;
    binding_.map = {*level};
    binding_.ranks_per_object = name == "ppr" ? given.count_in(parts[1]) : 0;
    if (name == "ppr") return 3;
    if (parts.size() < 2 || !parse_integer(parts[1])) return 1;
    binding_.map.count = given.count_in(parts[1]);
    return 2;
  } else if (!name.empty() && name != "rankfile") {
    given.refuse(
        text("block, cyclic, seq, OBJECT or ppr:N:OBJECT, where OBJECT is node, ", object_names));
  }
  return 1;
}

void Settler::read_qualifier(const Given& given, const std::string& part) {
  constexpr std::pair<const char*, Given PlacementRequest::*> switches[] = {
      {"oversubscribe", &PlacementRequest::oversubscribes},
      {"nooversubscribe", &PlacementRequest::keeps_to_slots},
      {"nolocal", &PlacementRequest::avoids_this_host},
      {"hwtcpus", &PlacementRequest::counts_hwthreads},
  };
  const std::size_t equals = part.find('=');
  const std::string key = lower_case(part.substr(0, equals));
  const std::string value = equals == std::string::npos ? "" : part.substr(equals + 1);
  for (const auto& [name, member] : switches) {
    if (lower_case(part) != name) continue;
    request_.*member = {given.source, "on"};
    return;
  }
  if (key == "pe") {
    const Given cpus{text(given.source, " PE"), text(given.count_in(value))};
    const Given& other = request_.cpus_per_rank;
    if (other && other.value != cpus.value) given.conflict_with(other);
    request_.cpus_per_rank = cpus;
  } else if (key == "pe-list") {
    request_.cpu_set = {text(given.source, " PE-LIST"), value};
  } else if (key == "file" && !value.empty() && !policy_.is_sequential) {
    request_.rank_file = {given.source, value};
  } else if (key == "span") {
    policy_.mapping = Mapping::span;
  } else if (key == "ordered") {
    is_ordered_ = true;
  } else if (key == "corecpus") {
    request_.counts_hwthreads = {};
  } else if (key != "noinherit") {
    given.refuse(
        "the qualifiers PE=N, PE-LIST=LIST, ORDERED, SPAN, OVERSUBSCRIBE, "
        "NOOVERSUBSCRIBE, NOLOCAL, HWTCPUS and CORECPUS");
  }
}

void Settler::read_ranking() {
  const Given& given = request_.rank_by;
  if (!given) return;
  const Words parts = parts_of(lower_case(given.value));
  const std::string name = parts.size() == 1 ? parts[0] : "";
  const std::string qualifier = parts.size() == 2 ? parts[1] : "";
  const auto level = level_named(parts.empty() ? "" : parts[0]);
  policy_.ranking = name == "span" || qualifier == "span" ? Mapping::span : Mapping::block;
  if (name == "node") {
    policy_.ranking = Mapping::cyclic;
  } else if (name == "span") {
    binding_.rank_by = binding_.map.level;
  } else if (name == "fill" || (level && qualifier == "fill") ||
             (name == "core" && binding_.map.level > Level::core && mapped_by_)) {
    binding_.rank_by = Level::hwthread;
  } else if (level && (parts.size() == 1 || qualifier == "span")) {
    binding_.rank_by = *level;
    // Ranks can go round the packages only if there are ranks in each.
    if (mapped_by_ || *level <= Level::core || *level == Level::machine) return;
    mapped_by_ = given;
    binding_.map = {*level};
  } else if (name != "slot") {
    given.refuse(text("slot, node, fill, span, ", object_names));
  }
}

void Settler::read_binding() {
  const Given& given = request_.bind_to;
  if (!given) return;
  const std::string whole = lower_case(given.value);
  if (whole.starts_with("user:")) return read_user_binding(whole.substr(whole.find(':') + 1));
  Words parts = parts_of(whole);
  const auto has = [&](const char* qualifier) { return std::erase(parts, qualifier) > 0; };
  has("if-supported");
  allows_overload_ = has("overload-allowed") || has("overload");
  is_ordered_ |= has("ordered");
  if (has("no-overload")) binding_.overload = Overload::refuse;
  const std::string name = parts.size() == 1 ? parts[0] : "";
  const auto level = level_named(parts.empty() ? "" : parts[0]);
  if (is_among(name, "cpu-list cpulist") && !request_.cpu_set) given.refuse("it with --cpu-list");
  if (is_among(name, "none cpu-list cpulist")) {
    binding_.kind = Kind::none;
  } else if (name == "rr") {
    binding_.kind = Kind::domains;
    binding_.bind = {Level::hwthread};
    binding_.order = BindingPolicy::Order::range;
  } else if (level && parts.size() <= 2) {
    const bool is_plain = parts.size() == 1 && binding_.overload == Overload::wrap;
    binding_.kind = is_plain ? Kind::blocks : Kind::mapped;
    binding_.bind = {*level, parts.size() == 2 ? given.count_in(parts[1]) : 1};
  } else if (name != "share") {
    given.refuse(
        text("share, none, rr, user:LIST, OBJECT or OBJECT:N, where OBJECT is ", object_names));
  }
}

// As in "0+2,1+3".
void Settler::read_user_binding(const std::string& lists) {
  for (const std::string& list : lists.empty() ? Words{""} : split(lists, ',')) {
    const auto cpus = parse_numbers(replaced(list, "+", ","));
    if (!cpus) request_.bind_to.refuse("each rank's CPUs, as in user:0+2,1+3");
    binding_.lists.push_back({{.numbers = *cpus}});
  }
  binding_.kind = Kind::listed;
  binding_.overload = Overload::unbind;
}

void Settler::bind_cpus_per_rank() {
  const Given& cpus = request_.cpus_per_rank;
  const bool names_cpus = (binding_.kind == Kind::blocks || binding_.kind == Kind::mapped) &&
                          binding_.bind.level <= Level::core && binding_.bind.count == 1;
  if (request_.bind_to && !names_cpus) cpus.conflict_with(request_.bind_to);
  const Level level = names_cpus ? std::min(binding_.bind.level, cpu_level()) : cpu_level();
  binding_.kind = Kind::mapped;
  binding_.bind = {level, cpus.count()};
  // Several cores do not fit into one, so "core:PE=4" can only mean core after core.
  if (binding_.map.level <= level && binding_.ranks_per_object == 0) binding_.map = {};
  if (allows_overload_ || request_.oversubscribes.is_on()) return;
  binding_.overload = Overload::refuse;
  if (policy_.ranks_per_host == 0 && !policy_.is_sequential) policy_.survey = Survey::caps_slots;
}

void Settler::bind_to_mapped_objects() {
  if (!request_.bind_to) {
    binding_.bind = binding_.map;
    binding_.overload = Overload::unbind;
  } else if (binding_.kind == Kind::none) {
    return;
  } else if (binding_.kind != Kind::blocks && binding_.kind != Kind::mapped) {
    mapped_by_.conflict_with(request_.bind_to);
  }
  binding_.kind = Kind::mapped;
}

void Settler::keep_to_cpu_set() {
  const Given& given = request_.cpu_set;
  if (is_ordered_ && !given) throw Failure(status::usage, "'ordered' needs --cpu-list or PE-LIST");
  if (!given) return;
  const auto numbers = parse_numbers(given.value);
  if (!numbers) given.refuse("the numbers of cores, as in 0-3,8");
  if (!is_ordered_) {
    binding_.only = {{cpu_unit(), *numbers}};
    if (binding_.kind == Kind::share && !request_.bind_to) binding_.kind = Kind::none;
    return;
  }
  if (request_.cpus_per_rank) given.conflict_with(request_.cpus_per_rank);
  if (mapped_by_) given.conflict_with(mapped_by_);
  for (const int number : *numbers) binding_.lists.push_back({{cpu_unit(), {number}}});
  binding_.kind = Kind::listed;
  binding_.overload = allows_overload_ ? Overload::wrap : Overload::refuse;
}

void Settler::use_rank_file() {
  const Given& file = request_.rank_file;
  const Given& sequence = file ? file : request_.rank_map;
  if (!sequence) return;
  for (const Given* other : {&request_.ranks_per_host, &request_.rank_by}) {
    if (*other) sequence.conflict_with(*other);
  }
  if (policy_.mapping != Mapping::block || policy_.is_sequential || binding_.ranks_per_object > 0) {
    sequence.conflict_with(request_.map_by.back());
  }
  policy_.survey = Survey::none;
  if (!file) return;
  for (const Given* other : {&mapped_by_, &request_.cpus_per_rank, &request_.rank_map}) {
    if (*other) file.conflict_with(*other);
  }
  // "--bind-to core" only repeats what the file's slots mean.
  if (request_.bind_to && binding_.kind != Kind::none &&
      (binding_.kind != Kind::blocks || binding_.bind.level != cpu_level())) {
    file.conflict_with(request_.bind_to);
  }
  if (file.value.empty()) file.refuse("a file");
  policy_.rank_file = file.value;
  policy_.rank_file_unit =
      request_.has_physical_rank_file.is_on() ? CpuChoice::Unit::kernel_cpu : cpu_unit();
  if (!request_.bind_to) binding_.kind = Kind::share;
}

void Settler::use_intel_pinning() {
  binding_.excluded = excluded_cpus(request_.intel);
  const Given& pinning = deciding_part(request_.intel);
  if (!pinning) return;
  for (const Given* other : {&request_.bind_to, &request_.cpus_per_rank, &request_.rank_file,
                             &mapped_by_, &request_.cpu_set}) {
    if (!*other) continue;
    warnings_.push_back(text(pinning.source, " is overruled by ", other->source));
    return;
  }
  apply_intel_pinning(request_.intel, binding_);
}

}  // namespace

PlacementPolicy settle_placement(PlacementRequest request, Words& warnings) {
  return Settler(std::move(request), warnings).settle();
}

BindingPolicy binding_of_host(PlacementRequest request, const Given& binding) {
  request.bind_to = {};
  if (is_intel_binding(binding.value)) {
    request.intel = {.excluded = request.intel.excluded, .threads = request.intel.threads};
    read_intel_binding(binding, request.intel);
  } else {
    request.bind_to = binding;
  }
  Words overruled;
  BindingPolicy policy = settle_placement(std::move(request), overruled).binding;
  if (is_intel_binding(binding.value) && !overruled.empty()) {
    throw Failure(status::usage, overruled.front(), "; leave one of them out");
  }
  return policy;
}

}  // namespace tagline::launcher
