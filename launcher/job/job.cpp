#include "launcher/job/job.hpp"

#include <numeric>

#include "launcher/command/host_list.hpp"
#include "launcher/system/failure.hpp"
#include "launcher/system/signals.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"
#include "runtime/bootstrap/placement.hpp"

namespace tagline::launcher {

Job::Job(EventLoop& loop, Owner& owner, JobSpec spec, Place place, PmiServer::Names& names)
    : loop_(loop),
      owner_(owner),
      spec_(std::move(spec)),
      place_(std::move(place)),
      name_(text("tagline_", random_digits(16))),
      ranks_(ranks_of(spec_.programs)),
      server_(*this, layout(), names),
      reporter_(*this, size()) {}

std::vector<Job::Rank> Job::ranks_of(const std::vector<Program>& programs) {
  std::vector<Rank> ranks;
  int number = 0;
  for (const Program& program : programs) ranks.insert(ranks.end(), program.count, {number++});
  return ranks;
}

PmiServer::Layout Job::layout() const {
  PmiServer::Layout layout{.name = name_,
                           .process_mapping = Placement::from_hosts(place_.host_of_rank).mapping(),
                           .universe_size = std::max(size(), place_.universe_size),
                           .values = spec_.values};
  for (const Rank& rank : ranks_) layout.program_of_rank.push_back(rank.program);
  return layout;
}

std::string Job::name_of(int rank) const {
  const std::string& host = host_of(rank);
  return text("rank ", rank, place_.number == 0 ? "" : text(" of spawned job ", place_.number),
              " (", base_name(programs()[program_of(rank)].command[0]),
              is_this_host(host) ? "" : text(" on ", host), ")");
}

// A dying process closes its socket just before its status is known, and the status says more.
void Job::disconnected(int rank) {
  ranks_[rank].is_disconnected = true;
  announce_death(rank);
  loop_.after(Duration(1000), [this, rank] {
    if (ranks_[rank].exited) return;
    if (outlives_ranks() && server_.is_open(rank))
      return owner_.kill_only({place_.first_process + rank});
    if (server_.is_open(rank)) broken(rank, "closed its PMI socket without calling MPI_Finalize");
    server_.depart(rank);
  });
}

void Job::exited(int rank, Exit exit) {
  const std::string exited = text(name_of(rank), " exited with status ", exit.code);
  if (exit.signal != 0) {
    died(rank, status::of_signal(exit.signal),
         text(name_of(rank), " was killed by ", describe_signal(exit.signal)));
  } else if (is_awaited_by_parent()) {
    fail(exit.code, text(exited, " before MPI had started"));
  } else if (server_.is_open(rank)) {
    died(rank, exit.code != 0 ? exit.code : status::failed,
         text(exited, " without calling MPI_Finalize"));
  } else if (exit.code != 0 && !server_.has_finalized(rank)) {
    died(rank, exit.code, unless_quiet(exited));
  } else {
    if (exit.code != 0) owner_.record(exit.code, unless_quiet(exited));
    owner_.ended(place_.first_process + rank, process_name_of(rank), failure::News::Kind::departure,
                 0);
  }
  mark_ended(rank);
}

// The others are told only when it can do nothing more. If it was a script, its MPI program may
// still run, and hold the socket.
void Job::died(int rank, int status, const std::string& how) {
  if (!outlives_ranks()) return fail(status, how);
  if (!how.empty()) owner_.say(how);
  ranks_[rank].status_of_death = status;
  server_.depart(rank, true);
  if (ranks_[rank].is_disconnected) return announce_death(rank);
  owner_.kill_only({place_.first_process + rank});
  loop_.after(Duration(1000), [this, rank] { announce_death(rank); });
}

void Job::announce_death(int rank, failure::News::Kind kind) {
  if (const auto status = std::exchange(ranks_[rank].status_of_death, std::nullopt)) {
    owner_.ended(place_.first_process + rank, process_name_of(rank), kind, *status);
  }
}

void Job::lose_with_host(int rank) {
  ranks_[rank].status_of_death = status::failed;
  server_.depart(rank, true);
  announce_death(rank, failure::News::Kind::death_with_host);
  reporter_.disconnected(rank);
  mark_ended(rank);
}

void Job::heard(int rank, const failure::News& news) {
  if (!place_.tolerates_deaths)
    return broken(rank, "wants fault tolerance, which takes mpiexec --with-ft ulfm");
  if (!ranks_[rank].exited) owner_.heard(place_.first_process + rank, process_name_of(rank), news);
}

void Job::mark_ended(int rank) {
  ranks_[rank].exited = true;
  ++ended_ranks_;
  server_.depart(rank);
  reporter_.exited(rank);
}

void Job::fail(int status, const std::string& reason) {
  if (!is_awaited_by_parent()) return owner_.end(status, reason);
  if (!failure_.empty()) return;
  failure_ = reason;
  Processes all(size());
  std::iota(all.begin(), all.end(), place_.first_process);
  owner_.kill_only(all);
}

// No rank returns from MPI_Init before the parent has stopped asking.
std::string Job::start_failure() const {
  if (!failure_.empty() || ended_ranks_ == 0) return failure_;
  return "a spawned process exited without calling MPI_Init";
}

int Job::spawn(int rank, const std::vector<PmiServer::Request>& blocks) {
  return owner_.spawn(read_spawn_request(blocks, programs()[program_of(rank)], host_of(rank)));
}

void Job::reply(int rank, std::string_view line) {
  owner_.send(place_.first_process + rank, Channel::pmi, line);
}

// A status has eight bits, and a code such as 256 must not read as success.
void Job::aborted(int rank, int exit_code) {
  const int low_bits = exit_code & 0xff;
  fail(low_bits == 0 && exit_code != 0 ? status::failed : low_bits,
       unless_quiet(text(name_of(rank), " aborted the job with code ", exit_code)));
}

void Job::broken(int rank, const std::string& what) {
  fail(status::failed, text(name_of(rank), " ", what));
}

void Job::ask(int rank, std::string_view bytes) {
  owner_.send(place_.first_process + rank, Channel::watch, bytes);
}

void Job::after(Duration delay, std::function<void()> action) {
  loop_.after(delay, std::move(action));
}

void Job::locate(const std::set<int>& ranks) {
  Processes processes;
  for (const int rank : ranks) processes.push_back(place_.first_process + rank);
  if (!processes.empty()) owner_.locate(processes);
}

void Job::end_deadlocked(const std::string& report) { owner_.end(watch::deadlock_status, report); }

}  // namespace tagline::launcher
