#include "launcher/command/foreign_options.hpp"

#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

// They ask for what always holds, or tune and trace machinery that Tagline does not have.
constexpr std::string_view idle_switches =
    "allow-run-as-root noprefix no-app-prefix novm hetero-nodes use-regexp do-not-resolve "
    "disable-recovery enable-auto-cleanup disable-x disable-hostname-propagation noconf pmi-port "
    "fwd-mpirun-port enable-instant-on-support "
    "pmi-aggregate pmi-noaggregate v6 no-ready-msg leave-session-attached v verbose d debug-devel "
    "debug-daemons debug-daemons-file show-progress prot print-all-exitcodes "
    "output-proctable display-topo get-stack-traces report-state-on-timeout";
constexpr std::string_view idle_options_with_value =
    "demux topolib localhost tmpdir personality branch-count tree-width pmi-connect pmix-prefix "
    "app-pmix-prefix";

struct Refusal {
  const char* names;
  const char* reason;
};

constexpr Refusal refusals[] = {
    {"dvm hnp max-vm-size terminate system-server keepalive set-sid singleton report-uri "
     "report-events launch-agent add-host add-hostfile",
     "Tagline has no daemons that outlast a job or serve tools"},
    {"ompi-server nameserver",
     "jobs share published names through the folder in TAGLINE_NAME_FOLDER"},
    {"continuous enable-recovery max-restarts report-child-jobs-separately",
     "the first failure of any rank ends the job and gives its status, unless there is --with-ft "
     "ulfm"},
    {"preload-binary preload-files hybrid-hosts set-cwd-to-session-dir",
     "files must have the same paths on all hosts; copy them first, and use -wdir"},
    {"debug debugger tv tva gdb gdb-args gdba gdb-ia xterm stop-on-exec stop-in-init stop-in-app "
     "gtool gtoolfile aps mps trace-imbalance trace-pt2pt trace-collectives",
     "put the debugger or tool in front of the program, as in mpiexec -n 2 valgrind ./solver"},
    {"tune am", "another MPI's tuning files mean nothing here; give placement as options"},
    {"xml xml-file", "output is plain text; see --label and -outfile-pattern"},
    {"cf cartofile cpu-bind order-nodes", "use --map-by, --bind-to or --rankfile"},
    {"gpus-per-proc gpu-support",
     "choose each rank's GPU in a script, from MPI_LOCALRANKID or OMPI_COMM_WORLD_LOCAL_RANK"},
    {"prepend-env append-env", "give the whole value with -x or -genv"},
    {"enable-x", "ssh is run without X forwarding; give the ranks a DISPLAY with -genv"},
    {"umask", "ranks get the umask of mpiexec"},
    {"report-pid", "a shell gives the process id as $!"},
    {"do-not-launch", "to see the placement, run the program true with --display-map"},
    {"index-argv-by-rank", "a rank finds its number in PMI_RANK"},
    {"forward-signals", "the signals that are passed on are fixed; see mpiexec(1)"},
    {"spawn-timeout", "use --timeout or --host-timeout"},
    {"pset", "the only process sets are mpi://WORLD and mpi://SELF"},
    {"ilp64", "Tagline has no interface for 8-byte integers"},
    {"runtime-options hostos", "it has no counterpart here"},
};

}  // namespace

bool read_foreign_option(const std::string& name, OptionReader& reader) {
  for (const auto& [names, reason] : refusals) {
    if (!is_among(name, names)) continue;
    throw Failure(status::usage, reader.option(), " is not supported: ", reason);
  }
  if (name == "membind") {
    const Given policy = reader.given();
    if (is_among(policy.value, "none firsttouch")) return true;
    policy.refuse("none or firsttouch, or put numactl in front of the program");
  }
  if (!is_among(name, idle_options_with_value)) return is_among(name, idle_switches);
  reader.value();
  return true;
}

}  // namespace tagline::launcher
