#include "launcher/job/supervisor.hpp"

#include <map>

#include "launcher/job/map_report.hpp"
#include "launcher/remote/cluster.hpp"
#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/protocol.hpp"

namespace tagline::launcher {
namespace {

// Ranks that print faster than the output is read wait once this much is queued.
constexpr std::size_t backlog_limit = 1 << 20;
// One signal can come twice: timeout(1) repeats it, and a batch system sends it to every process.
constexpr Duration longest_echo(200);

// How long it may take to learn that a rank has died, which for a silent host is its timeout.
Nanoseconds patience_for(const HostOptions& hosts) {
  if (!hosts.need_agents) return 5 * second;
  return 5 * second +
         (hosts.timeout == Duration::zero() ? 86400 * second : hosts.timeout.count() * millisecond);
}

}  // namespace

Supervisor::Supervisor(const Options& options, const Keeper& keeper)
    : options_(options),
      host_(make_host(loop_, *this, keeper.inheritance, options)),
      mapper_(options.hosts),
      signal_watch_(loop_, keeper.signals, [this](int signal) { signalled(signal); }),
      output_(loop_, options.output, [this] { output_changed(); }),
      relay_(
          [this](ProcessId process, const failure::News& news) {
            send(process, Channel::watch,
                 bytes_of(watch::Question{watch::Question::Kind::news, 0, news}));
          },
          patience_for(options.hosts)) {}

int Supervisor::run() {
  if (!options_.is_quiet) {
    for (const std::string& warning : options_.warnings) output_.say(text("warning: ", warning));
  }
  if (options_.displays_allocation) {
    for (const std::string& line : describe_allocation(options_.hosts.list)) output_.say(line);
  }
  const Words hosts = mapper_.hosts_to_survey(options_.programs);
  unsurveyed_ = hosts.size();
  emptied_ = false;
  hosts.empty() ? start_first_job() : host_->survey(hosts, options_.binding);
  return supervise();
}

void Supervisor::surveyed(const std::string& host, const Room& room) {
  mapper_.set_room(host, room);
  if (!room.failure.empty()) {
    end(status::usage, room.failure);
    host_->kill();
  }
  if (--unsurveyed_ == 0 && !stopping_) start_first_job();
}

void Supervisor::start_first_job() {
  try {
    start_job({options_.fills_room ? programs_for(options_, mapper_.slots()) : options_.programs});
  } catch (const Failure& failure) {
    end(failure.status(), failure.what());
    host_->kill();
  }
}

int Supervisor::serve(SingletonSocket inherited) {
  add_job({options_.programs}, mapper_.place({{.hosts = {{"localhost"}}}}));
  singleton_.emplace(
      loop_, std::move(inherited),
      [this](std::string_view bytes) { receive_from_singleton(bytes); },
      [this] { loop_.after(options_.grace, [this] { interrupt(SIGTERM, options_.grace); }); });
  return supervise();
}

int Supervisor::supervise() {
  if (options_.timeout > Duration::zero()) loop_.after(options_.timeout, [this] { time_out(); });
  await_end();
  if (!status_ && !has_survivor_) status_ = status_of_first_death_;
  if (options_.report_files.are_wanted()) write_report();
  return status_.value_or(0);
}

void Supervisor::await_end() {
  while (!emptied_ || (singleton_ && singleton_->is_connected()) ||
         (output_.backlog() > 0 && !output_abandoned_)) {
    loop_.turn();
  }
}

// A job that failed before it began has said all there is to say.
void Supervisor::write_report() {
  if (records_.empty() && status_) return;
  const report::Outcome outcome = report::write_files(options_.report_files, std::move(records_));
  if (!outcome.is_written) status_ = status_.value_or(status::failed);
  output_.say(outcome.summary);
  await_end();
}

void Supervisor::recorded(ProcessId process, std::string_view piece) {
  records_.resize(processes_.size());
  records_[process] += piece;
}

// Spawned ranks are not bound, because they would get the CPUs of those that already run.
HostPlan Supervisor::add_job(JobSpec spec, Words host_of_rank) {
  const auto number = static_cast<int>(jobs_.size());
  const auto first = static_cast<ProcessId>(processes_.size());
  const int universe =
      std::max(options_.universe_size > 0 ? options_.universe_size : usable_cpu_count(),
               static_cast<int>(running_ + std::ssize(host_of_rank)));
  std::map<std::string, int> host_numbers;
  const auto size = static_cast<int>(host_of_rank.size());
  for (int rank = 0; rank < size; ++rank) {
    const std::string& host = host_of_rank[rank];
    const int host_number =
        host_numbers.try_emplace(host, static_cast<int>(host_numbers.size())).first->second;
    output_.add_process(first + rank, {rank, size, number, host_number, host});
  }
  spec.is_quiet = options_.is_quiet;
  const BindingPolicy unbound{.kind = BindingPolicy::Kind::none,
                              .only = options_.binding.only,
                              .excluded = options_.binding.excluded};
  Job& job = *jobs_.emplace_back(std::make_unique<Job>(
      loop_, static_cast<Job::Owner&>(*this), std::move(spec),
      Job::Place{number, first, std::move(host_of_rank), universe, options_.tolerates_deaths},
      names_));
  HostPlan plan{.programs = job.programs(),
                .job_size = job.size(),
                .abi = options_.abi,
                .binding = number == 0 ? options_.binding : unbound,
                .interface = options_.interface,
                .is_spawned = number > 0,
                .report_bindings = options_.report_bindings,
                // A rank that is killed would take its buffered lines with it.
                .output_is_terminal = (isatty(STDOUT_FILENO) == 1 || options_.tolerates_deaths) &&
                                      (options_.output.file.empty() || options_.output.is_copied)};
  for (int rank = 0; rank < job.size(); ++rank) {
    const ProcessId id = first + rank;
    processes_.push_back({&job, rank});
    plan.processes.push_back({id, rank, job.program_of(rank),
                              number == 0 && options_.input.is_read_by(rank), job.host_of(rank)});
  }
  if (options_.displays_map) {
    for (const std::string& line : describe_map(plan)) output_.say(line);
  }
  running_ += job.size();
  return plan;
}

void Supervisor::start_job(JobSpec spec) {
  Words hosts = mapper_.place(spec.programs);
  const HostPlan plan = add_job(std::move(spec), std::move(hosts));
  emptied_ = false;
  host_->start(plan);
}

int Supervisor::spawn(JobSpec spec) {
  if (stopping_ || running_ == 0) throw Failure(status::failed, "the job is ending");
  const auto number = static_cast<int>(jobs_.size());
  start_job(std::move(spec));
  return number;
}

void Supervisor::check_spawned(int job) {
  if (job < 1 || job >= std::ssize(jobs_)) throw Failure(status::usage, "there is no job ", job);
  const std::string reason = jobs_[job]->start_failure();
  if (!reason.empty()) throw Failure(status::failed, reason);
}

// A singleton that fails has said why, or its shell will.
void Supervisor::receive_from_singleton(std::string_view bytes) {
  Job& job = *jobs_.front();
  if (!bytes.empty()) return job.received(0, bytes);
  if (job.is_open(0)) stop_processes(SIGTERM);
  job.mark_ended(0);
  release_slot(0);
}

void Supervisor::signalled(int signal) {
  switch (signal) {
    case front_died_signal:
      stopping_ = output_abandoned_ = true;
      if (singleton_) singleton_->hang_up();
      return host_->kill();
    case SIGTSTP: return host_->signal(SIGSTOP);  // A rank may ignore SIGTSTP, but not this.
    case SIGUSR1: return host_->signal_if_caught(signal);
    case SIGQUIT: return report();
    case SIGCONT:
    case SIGUSR2: return host_->signal(signal);
    default: break;
  }
  const auto now = EventLoop::Clock::now();
  if (!first_signal_) {
    first_signal_ = now;
    record(status::of_signal(signal), text("ending the job on ", describe_signal(signal)));
    interrupt(signal, longest_after(signal));
  } else if (now - *first_signal_ > longest_echo) {
    host_->kill();
  }
}

void Supervisor::report() {
  for (const auto& job : jobs_) {
    if (!job->has_ended()) job->reporter().report_now();
  }
}

void Supervisor::time_out() {
  record(status::timed_out, "the job reached its time limit");
  if (jobs_.empty()) return interrupt(SIGTERM, options_.grace);
  const auto unreported = std::make_shared<std::size_t>(jobs_.size());
  for (const auto& job : jobs_) {
    job->reporter().report_at_end([this, unreported] {
      if (--*unreported == 0) interrupt(SIGTERM, options_.grace);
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

void Supervisor::stop_processes(int signal, Duration longest) {
  if (std::exchange(stopping_, true)) return;
  if (longest > options_.grace) {
    host_->terminate(options_.grace);
  } else {
    host_->signal(signal);
    host_->signal(SIGCONT);  // A stopped process would not act on it.
  }
  loop_.after(longest, [this] { host_->kill(); });
  if (!singleton_) return;
  // One that is done with MPI has nothing to fear from the others' end.
  if (!jobs_.front()->is_open(0)) return singleton_->hang_up();
  singleton_->signal(signal);
  loop_.after(longest, [this] {
    singleton_->signal(SIGKILL);
    singleton_->hang_up();
  });
}

void Supervisor::interrupt(int signal, Duration longest) {
  stop_processes(signal, longest);
  abandon_output_after(emptied_ ? options_.grace : longest);
}

void Supervisor::abandon_output_after(Duration delay) {
  loop_.after(delay + Duration(500), [this] { output_abandoned_ = true; });
}

void Supervisor::emptied() {
  emptied_ = true;
  if (first_signal_) abandon_output_after(options_.grace);
}

void Supervisor::interrupted(int signal, const std::string& reason) {
  record(status::failed, reason);
  stop_processes(SIGTERM, longest_after(signal));
}

void Supervisor::received(ProcessId process, Channel channel, std::string_view bytes) {
  if (is_printed(channel)) return output_.print(process, channel, bytes);
  const auto [job, rank] = processes_[process];
  channel == Channel::watch ? job->reporter().received(rank, bytes) : job->received(rank, bytes);
}

void Supervisor::closed(ProcessId process, Channel channel) {
  if (is_printed(channel)) return output_.flush(process, channel);
  const auto [job, rank] = processes_[process];
  channel == Channel::watch ? job->reporter().disconnected(rank) : job->disconnected(rank);
}

void Supervisor::exited(ProcessId process, Exit exit) {
  output_.flush(process, Channel::output);
  output_.flush(process, Channel::error);
  processes_[process].job->exited(processes_[process].rank, exit);
  release_slot(process);
}

void Supervisor::located(ProcessId process, const watch::WaitReport& where) {
  processes_[process].job->reporter().located(processes_[process].rank, where);
}

void Supervisor::release_slot(ProcessId process) {
  mapper_.release(processes_[process].job->host_of(processes_[process].rank));
  // What the ranks started, such as a tee for their output, gets a moment to finish by itself.
  if (--running_ == 0 && !stopping_) loop_.after(options_.grace, [this] { host_->kill(); });
}

void Supervisor::start_failed(const Processes& processes, int status, const std::string& reason) {
  for (const ProcessId process : processes) {
    const auto [job, rank] = processes_[process];
    if (job->has_ended(rank)) continue;
    job->fail(status, reason);
    job->mark_ended(rank);
    release_slot(process);
  }
}

// It is told even if the job is ending, for it may be why a rank on another host has failed.
void Supervisor::lost(const Processes& processes, const std::string& reason) {
  const auto is_expendable = [&](ProcessId process) {
    const auto [job, rank] = processes_[process];
    return job->is_awaited_by_parent() || job->has_ended(rank);
  };
  if (!processes.empty() && std::ranges::all_of(processes, is_expendable)) {
    return start_failed(processes, status::failed, reason);
  }
  const auto is_outlived = [&](ProcessId process) {
    return is_expendable(process) ||
           (processes_[process].job->outlives_ranks() && processes_[process].job->has_started());
  };
  if (stopping_ || processes.empty() || !std::ranges::all_of(processes, is_outlived)) {
    return stopping_ ? output_.say(reason) : end(status::failed, reason);
  }

  say(reason);
  mapper_.close(processes_[processes.front()].job->host_of(processes_[processes.front()].rank));
  for (const ProcessId process : processes) {
    if (is_expendable(process)) {
      start_failed({process}, status::failed, reason);
    } else {
      processes_[process].job->lose_with_host(processes_[process].rank);
      release_slot(process);
    }
  }
}

void Supervisor::ended(ProcessId process, ProcessName name, failure::News::Kind how, int status) {
  has_survivor_ |= how == failure::News::Kind::departure;
  if (how != failure::News::Kind::departure && !status_of_first_death_)
    status_of_first_death_ = status;
  if (!stopping_) relay_.ended(process, name, how);
}

void Supervisor::send(ProcessId process, Channel channel, std::string_view bytes) {
  singleton_&& process == 0 ? singleton_->send(bytes) : host_->send(process, channel, bytes);
}

void Supervisor::end(int status, const std::string& reason) {
  record(status, reason);
  stop_processes(SIGTERM);
}

// Once the processes are being stopped, their failures are only consequences.
void Supervisor::record(int status, const std::string& reason) {
  if (stopping_) return;
  status_ = status_.value_or(status);
  if (!reason.empty()) output_.say(reason);
}

void Supervisor::say(const std::string& report) {
  if (!stopping_) output_.say(report);
}

}  // namespace tagline::launcher
