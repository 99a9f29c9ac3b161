#include "launcher/job/supervisor.hpp"

#include "launcher/remote/cluster.hpp"
#include "launcher/system/failure.hpp"

namespace tagline::launcher {
namespace {

// Ranks that print faster than the output is read wait once this much is queued.
constexpr std::size_t backlog_limit = 1 << 20;

}  // namespace

Supervisor::Supervisor(const Options& options, const Keeper& keeper)
    : options_(options),
      host_(make_host(loop_, *this, keeper.inheritance, options)),
      mapper_(options.hosts),
      signal_watch_(loop_, keeper.signals, [this](int signal) { signalled(signal); }),
      output_(loop_, [this] { output_changed(); }) {}

int Supervisor::run() {
  for (const std::string& warning : options_.warnings) output_.say(text("warning: ", warning));
  if (options_.timeout > Duration::zero()) loop_.after(options_.timeout, [this] { time_out(); });
  start_job(options_.programs);
  while (!emptied_ || (output_.backlog() > 0 && !output_abandoned_)) loop_.turn();
  return status_.value_or(0);
}

void Supervisor::start_job(const std::vector<Program>& programs) {
  const auto first = static_cast<ProcessId>(processes_.size());
  Job& job = *jobs_.emplace_back(std::make_unique<Job>(loop_, static_cast<Job::Owner&>(*this),
                                                       first, programs, mapper_.place(programs),
                                                       options_.on_deadlock));
  HostPlan plan{.programs = programs,
                .job_size = job.size(),
                .abi = options_.abi,
                .binding = options_.binding,
                .report_bindings = options_.report_bindings,
                .output_is_terminal = isatty(STDOUT_FILENO) == 1};
  for (int rank = 0; rank < job.size(); ++rank) {
    const ProcessId id = first + rank;
    processes_.push_back({&job, rank});
    output_.add_process(id, options_.label ? text("[", rank, "] ") : "", job.size() == 1);
    plan.processes.push_back(
        {id, rank, job.program_of(rank), id == options_.input_rank, job.host_of(rank)});
  }
  running_ += job.size();
  host_->start(plan);
}

void Supervisor::signalled(int signal) {
  switch (signal) {
    case front_died_signal: stopping_ = output_abandoned_ = true; return host_->kill();
    case SIGTSTP: return host_->signal(SIGSTOP);  // A rank may ignore SIGTSTP, but not this.
    case SIGUSR1:
    case SIGQUIT:
      for (const auto& job : jobs_) job->detector().report_now();
      return;
    case SIGCONT:
    case SIGUSR2: return host_->signal(signal);
    default:
      record(status::of_signal(signal), text("ending the job on ", describe_signal(signal)));
      interrupt(signal);
  }
}

void Supervisor::time_out() {
  record(status::timed_out, "the job reached its time limit");
  const auto unreported = std::make_shared<std::size_t>(jobs_.size());
  for (const auto& job : jobs_) {
    job->detector().report_at_end([this, unreported] {
      if (--*unreported == 0) interrupt(SIGTERM);
    });
  }
}

void Supervisor::output_changed() {
  const bool held = output_.backlog() > (output_held_ ? backlog_limit / 2 : backlog_limit);
  if (std::exchange(output_held_, held) != held) host_->hold_output(held);

  const int error = output_.error();
  if (error == 0 || std::exchange(output_failed_, true)) return;
  if (error != EPIPE) {
    return end(status::failed, text("cannot write the job's output: ", system_reason(error)));
  }
  // As for any command in a pipeline, a reader that has had enough is no cause for a message.
  status_ = status_.value_or(status::of_signal(SIGPIPE));
  stop_processes(SIGTERM);
}

void Supervisor::stop_processes(int signal) {
  if (std::exchange(stopping_, true)) return;
  host_->signal(signal);
  host_->signal(SIGCONT);  // A stopped process would not act on it.
  loop_.after(options_.grace, [this] { host_->kill(); });
}

void Supervisor::interrupt(int signal) {
  stop_processes(signal);
  loop_.after(options_.grace + Duration(500), [this] { output_abandoned_ = true; });
}

void Supervisor::received(ProcessId process, Channel channel, std::string_view bytes) {
  if (is_printed(channel)) return output_.print(process, channel, bytes);
  const auto [job, rank] = processes_[process];
  channel == Channel::watch ? job->detector().received(rank, bytes) : job->received(rank, bytes);
}

void Supervisor::closed(ProcessId process, Channel channel) {
  if (is_printed(channel)) return output_.flush(process, channel);
  const auto [job, rank] = processes_[process];
  channel == Channel::watch ? job->detector().disconnected(rank) : job->disconnected(rank);
}

void Supervisor::exited(ProcessId process, Exit exit) {
  output_.flush(process, Channel::output);
  output_.flush(process, Channel::error);
  processes_[process].job->exited(processes_[process].rank, exit);
  // What the ranks started, such as a tee for their output, gets a moment to finish by itself.
  if (--running_ == 0) loop_.after(options_.grace, [this] { host_->kill(); });
}

// It is told even if the job is ending, for it may be why a rank on another host has failed.
void Supervisor::lost(const std::string& reason) {
  stopping_ ? output_.say(reason) : end(status::failed, reason);
}

void Supervisor::send(ProcessId process, Channel channel, std::string_view bytes) {
  host_->send(process, channel, bytes);
}

void Supervisor::end(int status, const std::string& reason) {
  record(status, reason);
  stop_processes(SIGTERM);
}

// Once the processes are being stopped, their failures are only consequences.
void Supervisor::record(int status, const std::string& reason) {
  if (stopping_) return;
  status_ = status_.value_or(status);
  output_.say(reason);
}

void Supervisor::say(const std::string& report) {
  if (!stopping_) output_.say(report);
}

}  // namespace tagline::launcher
