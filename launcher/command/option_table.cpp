#include "launcher/command/option_table.hpp"

#include <utility>

#include "launcher/command/host_list.hpp"
#include "launcher/command/intel_pinning.hpp"
#include "launcher/command/node_list.hpp"
#include "launcher/command/stream_options.hpp"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

using Reader = OptionReader;
using Request = PlacementRequest;

void read_count(Reader& r) {
  r.own().program.count = r.given().count();
  r.own().has_count = true;
}

void read_host_group(Reader& r) {
  const Given group = r.given();
  const Words names = expand_node_list(group.value);
  if (names.empty()) group.refuse("hosts and ranges, as in a[01-05,07],b");
  r.first_or_own().host_lists.push_back(join(names, ','));
}

// Spawning is never limited, so both of Hydra's words come to the default.
void read_universe_size(Reader& r) {
  const Given size = r.given();
  r.options.universe_size = is_among(lower_case(size.value), "system infinite") ? 0 : size.count();
}

void read_abi(Reader& r) {
  const Given abi = r.given();
  if (!is_among(abi.value, "auto standard mpich openmpi none")) {
    abi.refuse("auto, standard, mpich, openmpi or none");
  }
  r.options.abi = abi.value;
}

void read_deadlock_action(Reader& r) {
  const Given action = r.given();
  if (!is_among(action.value, "abort warn off")) action.refuse("abort, warn or off");
  r.line.all.changes.values["TAGLINE_ON_DEADLOCK"] = action.value;
}

void read_fault_tolerance(Reader& r) {
  const Given choice = r.given();
  const std::string word = lower_case(choice.value);
  const bool is_on = is_among(word, "ulfm mpi yes true on 1");
  if (!is_on && !is_among(word, "no false off 0")) choice.refuse("ulfm or no");
  r.line.all.changes.values["TAGLINE_FAULT_TOLERANCE"] = is_on ? "on" : "off";
}

// Intel MPI's -trace has no value, so what follows it is more likely an option than a file.
void read_report_file(Reader& r, const char* variable, const Given& file) {
  if (file.value.empty() || file.value.starts_with('-')) file.refuse("the name of a file");
  r.line.all.changes.values[variable] = file.value;
}

void read_mca_parameter(Reader& r) {
  const std::string name = r.value();
  r.line.mca_parameters[name] = {text(r.option(), " ", name), r.value()};
}

// Hydra and Intel MPI each have a -binding of their own.
void read_either_binding(Reader& r) {
  const Given binding = r.given();
  if (!is_intel_binding(binding.value)) return r.place(&Request::bind_to, binding);
  read_intel_binding(binding, r.line.placement.intel);
}

void read_display(Reader& r) {
  const Given what = r.given();
  for (const std::string& word : split(lower_case(what.value), ',')) {
    const bool is_map = is_among(word, "map map-devel");
    if (is_among(word, "alloc allocation")) {
      r.options.displays_allocation = true;
    } else if (is_map || is_among(word, "bind bindings")) {
      r.options.report_bindings = true;
      r.options.displays_map |= is_map;
    } else {
      what.refuse("map, bindings or allocation");
    }
  }
}

template <Given Request::* member>
void switch_on(Reader& r) {
  r.place(member, {r.option(), "on"});
}

struct Option {
  const char* names;     // Each may be written with one dash or two.
  const char* synopsis;  // Null for those that --help leaves out.
  const char* meaning;
  void (*read)(Reader&);
};

constexpr Option option_table[] = {
    {"n np c", "-n, -np N", "Start N ranks of this program (default 1, or one for each slot)",
     read_count},
    {"H host hosts hostlist machines machinelist", "-H, --host A,B:4",
     "Run on these hosts, each with so many slots (default 1)",
     [](Reader& r) { r.first_or_own().host_lists.push_back(r.value()); }},
    {"hosts-group", nullptr, nullptr, read_host_group},
    {"f hostfile machinefile machine", "-f, --hostfile FILE",
     "Run on the hosts in FILE, one a line",
     [](Reader& r) { r.first_or_own().host_files.push_back(r.value()); }},
    {"default-hostfile", nullptr, nullptr,
     [](Reader& r) { r.line.launcher.default_host_file = r.given(); }},
    {"ppn N npernode perhost grr", "-ppn N", "Give each host N slots",
     [](Reader& r) { r.place(&Request::ranks_per_host); }},
    {"pernode", nullptr, nullptr,
     [](Reader& r) { r.place(&Request::ranks_per_host, {r.option(), "1"}); }},
    {"nolocal skip-launch-node", "--nolocal", "Run no rank on this host",
     switch_on<&Request::avoids_this_host>},
    {"oversubscribe", nullptr, nullptr, switch_on<&Request::oversubscribes>},
    {"nooversubscribe", "--nooversubscribe", "Refuse more ranks than slots",
     switch_on<&Request::keeps_to_slots>},
    {"map-by mapby", "--map-by HOW",
     "block (default), cyclic, seq, OBJECT or ppr:N:OBJECT; add :PE=N for N cores a rank",
     [](Reader& r) { r.map_by(r.value()); }},
    {"bynode rr", nullptr, nullptr, [](Reader& r) { r.map_by("node"); }},
    {"byslot", nullptr, nullptr, [](Reader& r) { r.map_by("slot"); }},
    {"bycore", nullptr, nullptr, [](Reader& r) { r.map_by("core"); }},
    {"npersocket", nullptr, nullptr,
     [](Reader& r) { r.map_by(text("ppr:", r.given().count(), ":socket")); }},
    {"ppr", nullptr, nullptr, [](Reader& r) { r.map_by(text("ppr:", r.value())); }},
    {"rank-by rankby", "--rank-by HOW", "Number the ranks by slot, node, fill, span or OBJECT",
     [](Reader& r) { r.place(&Request::rank_by); }},
    {"bind-to bindto", "--bind-to WHAT",
     "share (default), none, or an OBJECT: hwthread, core, l2cache, l3cache, numa, package",
     [](Reader& r) { r.place(&Request::bind_to); }},
    {"binding", nullptr, nullptr, read_either_binding},
    {"bind-to-core", nullptr, nullptr,
     [](Reader& r) { r.place(&Request::bind_to, {r.option(), "core"}); }},
    {"bind-to-socket", nullptr, nullptr,
     [](Reader& r) { r.place(&Request::bind_to, {r.option(), "socket"}); }},
    {"cpus-per-rank cpus-per-proc", "--cpus-per-rank N", "Bind each rank to N cores",
     [](Reader& r) { r.place(&Request::cpus_per_rank); }},
    {"cpu-set cpu-list", "--cpu-set LIST", "Keep the job to these cores of each host",
     [](Reader& r) { r.place(&Request::cpu_set); }},
    {"use-hwthread-cpus", nullptr, nullptr, switch_on<&Request::counts_hwthreads>},
    {"rankfile rf", "--rankfile FILE", "Take each rank's host and cores from FILE",
     [](Reader& r) { r.place(&Request::rank_file); }},
    {"rankmap", nullptr, nullptr, [](Reader& r) { r.place(&Request::rank_map); }},
    {"mca gmca prtemca gprtemca pmixmca gpmixmca", nullptr, nullptr, read_mca_parameter},
    {"report-bindings", "--report-bindings", "Print the CPUs of each rank",
     [](Reader& r) { r.options.report_bindings = true; }},
    {"display-map display-devel-map display-diffable-map print-rank-map", "--display-map",
     "Print the host of each rank too",
     [](Reader& r) { r.options.displays_map = r.options.report_bindings = true; }},
    {"display-allocation display-devel-allocation", nullptr, nullptr,
     [](Reader& r) { r.options.displays_allocation = true; }},
    {"display", nullptr, nullptr, read_display},
    {"usize", "-usize N", "MPI_UNIVERSE_SIZE (default: the slots, or else the usable CPUs)",
     read_universe_size},
    {"launcher bootstrap", "-launcher NAME",
     "Reach other hosts by ssh, rsh, slurm, pbs, lsf or sge (default: the scheduler's way)",
     [](Reader& r) { r.line.launcher.name = r.given(); }},
    {"ssh launcher-exec bootstrap-exec r rsh", "--ssh COMMAND",
     "Reach other hosts with this command (default ssh)",
     [](Reader& r) { r.line.launcher.command = r.given(); }},
    {"bootstrap-exec-args", nullptr, nullptr,
     [](Reader& r) { r.line.launcher.arguments = r.given(); }},
    {"rmk", nullptr, nullptr, [](Reader& r) { r.line.launcher.scheduler = r.given(); }},
    {"iface", "-iface NAME", "Talk to other hosts through this network interface",
     [](Reader& r) { r.line.launcher.interface = r.given(); }},
    {"host-timeout", "--host-timeout S",
     "End the job if a host is silent for S seconds (default 30)",
     [](Reader& r) { r.options.hosts.timeout = r.given().seconds(); }},
    {"wdir wd", "-wdir DIR", "Run this program in DIR (-gwdir: all programs)",
     [](Reader& r) { r.own().program.directory = r.value(); }},
    {"gwdir", nullptr, nullptr, [](Reader& r) { r.line.all.program.directory = r.value(); }},
    {"path", "-path DIRS", "Look for this program in DIRS before PATH (-gpath: all programs)",
     [](Reader& r) { r.own().program.search_path = r.value(); }},
    {"gpath", nullptr, nullptr, [](Reader& r) { r.line.all.program.search_path = r.value(); }},
    {"prefix", "--prefix DIR", "Put DIR/bin and DIR/lib first on the ranks' search paths",
     [](Reader& r) { r.line.prefix = r.value(); }},
    {"soft", "-soft A,B:C:D", "Start the largest of these numbers of ranks that -n allows",
     [](Reader& r) { r.own().keys["soft"] = r.value(); }},
    {"arch", "-arch NAME", "Insist on hosts of this architecture, as uname -m names it",
     [](Reader& r) { r.own().keys["arch"] = r.value(); }},
    {"file", "-file FILE", "Take the info keys of spawning from FILE, as lines of KEY=VALUE",
     [](Reader& r) { r.own().keys["file"] = r.value(); }},
    {"configfile app", "-configfile FILE",
     "Take the programs and their options from FILE, one a line",
     [](Reader& r) { r.name_config_file(); }},
    {"initial-errhandler", "-initial-errhandler NAME",
     "mpi_errors_are_fatal (default), mpi_errors_abort or mpi_errors_return",
     [](Reader& r) { r.first_or_own().keys["mpi_initial_errhandler"] = r.value(); }},
    {"memory-alloc-kinds", "-memory-alloc-kinds A,B", "Ask for these kinds of memory",
     [](Reader& r) { r.first_or_own().keys["mpi_memory_alloc_kinds"] = r.value(); }},
    {"assert-memory-alloc-kinds", nullptr, nullptr,
     [](Reader& r) { r.first_or_own().keys["mpi_assert_memory_alloc_kinds"] = r.value(); }},
    {"x", "-x NAME[=VALUE]", "Set a variable for this program, or pass it on",
     [](Reader& r) { r.own().exported.push_back(r.set_variable(r.own(), false)); }},
    {"env", "-env NAME VALUE", "Set a variable for this program",
     [](Reader& r) { r.set_variable(r.own(), true); }},
    {"genv", "-genv NAME VALUE", "Set a variable for all programs",
     [](Reader& r) { r.set_variable(r.line.all, true); }},
    {"set-env", nullptr, nullptr, [](Reader& r) { r.set_variable(r.first_or_own(), false); }},
    {"envlist", "-envlist A,B", "Inherit only these variables (-genvlist: all programs)",
     [](Reader& r) { r.own().changes.inherit_only(split(r.value(), ',')); }},
    {"genvlist", nullptr, nullptr,
     [](Reader& r) { r.line.all.changes.inherit_only(split(r.value(), ',')); }},
    {"envexcl", "-envexcl A,B", "Inherit all but these variables (-genvexcl: all programs)",
     [](Reader& r) { append(r.own().changes.excluded_names, split(r.value(), ',')); }},
    {"genvexcl", nullptr, nullptr,
     [](Reader& r) { append(r.line.all.changes.excluded_names, split(r.value(), ',')); }},
    {"unset-env", nullptr, nullptr,
     [](Reader& r) { r.first_or_own().changes.excluded_names.push_back(r.value()); }},
    {"envnone", "-envnone", "Inherit no variable (-genvnone: all programs)",
     [](Reader& r) { r.own().changes.inherit_only({}); }},
    {"genvnone", nullptr, nullptr, [](Reader& r) { r.line.all.changes.inherit_only({}); }},
    {"envall", nullptr, nullptr, [](Reader& r) { r.own().changes.inherits_all = true; }},
    {"genvall", nullptr, nullptr, [](Reader& r) { r.line.all.changes.inherits_all = true; }},
    {"l label tag-output prepend-rank", "-l, --label", "Start each line of output with its rank",
     [](Reader& r) { r.options.output.has_ranks = true; }},
    {"timestamp-output prepend-timestamp", "--timestamp-output",
     "Start each line of output with the time",
     [](Reader& r) { r.options.output.has_timestamps = true; }},
    {"prepend-pattern", nullptr, nullptr,
     [](Reader& r) { r.options.output.label = read_pattern(r.given()); }},
    {"outfile-pattern", "-outfile-pattern FILE",
     "Write output to FILE, in which %r is the rank (-errfile-pattern: errors)",
     [](Reader& r) { r.options.output.file = read_pattern(r.given()); }},
    {"errfile-pattern", nullptr, nullptr,
     [](Reader& r) { r.options.output.error_file = read_pattern(r.given()); }},
    {"output-filename", "--output-filename DIR", "Copy each rank's output to DIR/1/rank.N/",
     [](Reader& r) { read_output_directory(r.given(), r.options.output); }},
    {"output", nullptr, nullptr,
     [](Reader& r) { read_output_directives(r.given(), r.options.output); }},
    {"merge-stderr-to-stdout", nullptr, nullptr,
     [](Reader& r) { r.options.output.merges_errors = true; }},
    {"stdin s", "--stdin RANKS", "The ranks that read standard input (default 0), all or none",
     [](Reader& r) { r.options.input = read_input_ranks(r.given()); }},
    {"q quiet silent-abort", "-q, --quiet",
     "Print no warnings, and nothing about a rank that aborts or exits with a status",
     [](Reader& r) { r.options.is_quiet = true; }},
    {"timeout", "--timeout SECONDS", "End the job after this time, with status 124",
     [](Reader& r) { r.options.timeout = r.given().seconds(); }},
    {"grace", "--grace SECONDS",
     "Time until SIGKILL when a job is ended (default 1; 30 on SIGTERM to mpiexec)",
     [](Reader& r) { r.options.grace = r.options.grace_to_save = r.given().seconds(); }},
    {"on-deadlock", "--on-deadlock WHAT",
     "abort (default), warn or off: what to do when the job can never finish",
     read_deadlock_action},
    {"with-ft", "--with-ft ulfm",
     "Let the job outlive ranks that die, and give the others an error", read_fault_tolerance},
    {"disable-auto-cleanup", nullptr, nullptr,
     [](Reader& r) { r.line.all.changes.values["TAGLINE_FAULT_TOLERANCE"] = "on"; }},
    {"profile", "--profile[=FILE]",
     "Say where the time in MPI goes, and write a page (default tagline-profile.html) or .json",
     [](Reader& r) { read_report_file(r, "TAGLINE_PROFILE", r.given_or("tagline-profile.html")); }},
    {"trace", "--trace FILE", "Write a timeline of calls and messages that Perfetto opens",
     [](Reader& r) { read_report_file(r, "TAGLINE_TRACE", r.given()); }},
    {"check check_mpi", "--check",
     "End the job at mistakes in its use of MPI that would pass in silence",
     [](Reader& r) { r.line.all.changes.values["TAGLINE_CHECK"] = "on"; }},
    {"abi", "--abi ABI", "auto (default), standard, mpich, openmpi, or none for no substitution",
     read_abi},
    {"info", "--info", "Print the UCX, the libraries and the settings in use",
     [](Reader& r) { r.options.action = Options::Action::info; }},
    {"V version", "-V, --version", "Print the version",
     [](Reader& r) { r.options.action = Options::Action::version; }},
    {"h help", "-h, --help", "Print this text",
     [](Reader& r) { r.options.action = Options::Action::help; }},
};

}  // namespace

bool read_own_option(const std::string& name, OptionReader& reader) {
  for (const Option& option : option_table) {
    if (!is_among(name, option.names)) continue;
    option.read(reader);
    return true;
  }
  return false;
}

std::string describe_options() {
  constexpr std::size_t synopsis_width = 20;
  std::string table;
  for (const Option& option : option_table) {
    if (!option.synopsis) continue;
    std::string synopsis = option.synopsis;
    if (synopsis.size() >= synopsis_width) table += text("  ", std::exchange(synopsis, ""), "\n");
    synopsis.resize(synopsis_width, ' ');
    table += text("  ", synopsis, option.meaning, "\n");
  }
  return table;
}

}  // namespace tagline::launcher
