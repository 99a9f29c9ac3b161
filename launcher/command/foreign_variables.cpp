#include "launcher/command/foreign_variables.hpp"

#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

template <class Record>
struct Alias {
  const char* names;
  Given Record::* member;
};

constexpr Alias<PlacementRequest> placement_aliases[] = {
    {"rmaps_base_ranking_policy rmaps_default_ranking_policy rankby", &PlacementRequest::rank_by},
    {"hwloc_base_binding_policy hwloc_default_binding_policy bindto HYDRA_BINDING",
     &PlacementRequest::bind_to},
    {"rmaps_ppr_n_pernode I_MPI_PERHOST", &PlacementRequest::ranks_per_host},
    {"rmaps_base_cpus_per_proc rmaps_base_cpus_per_rank", &PlacementRequest::cpus_per_rank},
    {"hwloc_base_cpu_set hwloc_base_cpu_list hwloc_base_slot_list hwloc_default_cpu_list",
     &PlacementRequest::cpu_set},
    {"rmaps_rank_file_path orte_rankfile", &PlacementRequest::rank_file},
    {"rmaps_rank_file_physical", &PlacementRequest::has_physical_rank_file},
    {"hwloc_base_use_hwthreads_as_cpus", &PlacementRequest::counts_hwthreads},
    {"rmaps_base_oversubscribe", &PlacementRequest::oversubscribes},
    {"rmaps_base_no_oversubscribe", &PlacementRequest::keeps_to_slots},
    {"rmaps_base_no_schedule_local", &PlacementRequest::avoids_this_host},
};

constexpr Alias<IntelPinning> pinning_aliases[] = {
    {"I_MPI_PIN", &IntelPinning::pin},
    {"I_MPI_PIN_DOMAIN", &IntelPinning::domain},
    {"I_MPI_PIN_ORDER", &IntelPinning::order},
    {"I_MPI_PIN_CELL", &IntelPinning::cell},
    {"I_MPI_PIN_PROCESSOR_LIST", &IntelPinning::processors},
    {"I_MPI_PIN_PROCESSOR_EXCLUDE_LIST", &IntelPinning::excluded},
};

constexpr Alias<LauncherRequest> launcher_aliases[] = {
    {"plm_rsh_agent plm_ssh_agent orte_rsh_agent", &LauncherRequest::ssh},
    {"orte_default_hostfile prte_default_hostfile HYDRA_HOST_FILE I_MPI_HYDRA_HOST_FILE",
     &LauncherRequest::default_host_file},
    {"HYDRA_IFACE I_MPI_HYDRA_IFACE", &LauncherRequest::interface},
};

// Null if the name is none of theirs.
template <class Record, std::size_t count>
Given* member_named(const std::string& name, const Alias<Record> (&aliases)[count],
                    Record& record) {
  for (const auto& [names, member] : aliases) {
    if (is_among(name, names)) return &(record.*member);
  }
  return nullptr;
}

Given* member_named(const std::string& name, CommandLine& line) {
  if (Given* member = member_named(name, placement_aliases, line.placement)) return member;
  if (Given* member = member_named(name, pinning_aliases, line.placement.intel)) return member;
  return member_named(name, launcher_aliases, line.launcher);
}

bool is_mapping_policy(const std::string& name) {
  return is_among(name,
                  "rmaps_base_mapping_policy rmaps_default_mapping_policy mapby HYDRA_MAPPING");
}

bool concerns_placement(const std::string& name) {
  return (name.starts_with("rmaps") || name.starts_with("hwloc_")) && !name.ends_with("verbose") &&
         !is_among(name, "rmaps_base_inherit hwloc_base_mem_bind_failure_action");
}

// As in "A=1;B". A name alone is passed on anyway.
void read_variable_list(const Given& list, EnvironmentChanges& changes) {
  for (const std::string& entry : split(list.value, ';')) {
    const std::size_t equals = entry.find('=');
    if (equals == 0) list.refuse("NAME=VALUE, with ';' between them");
    if (equals == std::string::npos) continue;
    changes.values.try_emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
}

// False if the parameter only tunes another MPI.
bool read_parameter(const std::string& name, const Given& given, CommandLine& line) {
  PlacementRequest& placement = line.placement;
  const bool is_mapped = !placement.map_by.empty() || placement.rank_file || placement.rank_map;
  if (name == "I_MPI_PERHOST" && (is_mapped || !parse_integer(given.value))) {
    if (!is_mapped && given.value != "allcores") given.refuse("a number or allcores");
  } else if (Given* member = member_named(name, line)) {
    if (!*member) *member = given;
  } else if (is_mapping_policy(name) || (name == "rmaps" && given.value == "seq")) {
    const bool gives_way = placement.ranks_per_host && lower_case(given.value).starts_with("ppr");
    if (!is_mapped && !gives_way) placement.map_by.push_back(given);
  } else if (is_among(name, "hwloc_base_report_bindings rmaps_base_display_map")) {
    line.options.report_bindings |= given.is_on();
    line.options.displays_map |= given.is_on() && name.ends_with("map");
  } else if (is_among(name, "plm_rsh_args plm_ssh_args")) {
    line.launcher.ssh_arguments = given;
  } else if (name == "mpi_ft_enable") {
    line.all.changes.values.try_emplace("TAGLINE_FAULT_TOLERANCE", given.is_on() ? "on" : "off");
  } else if (name == "mca_base_env_list") {
    read_variable_list(given, line.all.changes);
  } else if (concerns_placement(name)) {
    throw Failure(status::usage, given.source, " is not supported: use --map-by, --rank-by, ",
                  "--bind-to or --rankfile");
  } else {
    return false;
  }
  return true;
}

// Empty if the variable is none of another launcher's.
std::string parameter_in(const std::string& variable) {
  for (const std::string_view prefix : {"OMPI_MCA_", "PRTE_MCA_"}) {
    if (variable.starts_with(prefix)) return variable.substr(prefix.size());
  }
  return variable.starts_with("I_MPI_") || variable.starts_with("HYDRA_") ? variable : "";
}

}  // namespace

void read_mca_options(CommandLine& line) {
  for (const auto& [name, given] : line.mca_parameters) {
    if (read_parameter(name, given, line)) continue;
    line.options.warnings.push_back(
        text(given.source, " ", given.value, " means nothing to Tagline and is ignored"));
  }
}

void read_foreign_variables(CommandLine& line, const Environment& inherited) {
  std::vector<Environment> environments;
  Environment any;
  for (const Section& section : line.sections) {
    Environment& environment = environments.emplace_back(section.changes.values);
    environment.insert(line.all.changes.values.begin(), line.all.changes.values.end());
    environment.insert(inherited.begin(), inherited.end());
    any.insert(environment.begin(), environment.end());
  }
  const auto require_same = [&](const Given& given) {
    for (const Environment& environment : environments) {
      if (value_of(environment, given.source) == given.value) continue;
      throw Failure(status::usage, given.source, " places the ranks of the whole job, so it must ",
                    "be the same for all programs; set it with -genv, or use --rankfile");
    }
  };
  for (const auto& [variable, value] : any) {
    const std::string name = parameter_in(variable);
    if (name.empty() || value.empty()) continue;
    if (read_parameter(name, {variable, value}, line)) require_same({variable, value});
  }
  IntelPinning& pinning = line.placement.intel;
  if (const std::string threads = value_of(any, "OMP_NUM_THREADS"); !threads.empty()) {
    pinning.threads = {"OMP_NUM_THREADS", threads};
    if (lower_case(pinning.domain.value).starts_with("omp")) require_same(pinning.threads);
  }
}

}  // namespace tagline::launcher
