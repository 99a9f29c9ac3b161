#include "launcher/job/job.hpp"

#include "launcher/command/host_list.hpp"
#include "launcher/job/mapper.hpp"
#include "launcher/system/failure.hpp"
#include "launcher/system/signals.hpp"

namespace tagline::launcher {

Job::Job(EventLoop& loop, Owner& owner, ProcessId first_process,
         const std::vector<Program>& programs, Words host_of_rank, OnDeadlock on_deadlock)
    : loop_(loop),
      owner_(owner),
      first_process_(first_process),
      host_of_rank_(std::move(host_of_rank)),
      ranks_(ranks_of(programs)),
      server_(*this, layout()),
      detector_(*this, size(), on_deadlock) {
  for (const Program& program : programs) program_names_.push_back(base_name(program.command[0]));
}

std::vector<Job::Rank> Job::ranks_of(const std::vector<Program>& programs) {
  std::vector<Rank> ranks;
  int number = 0;
  for (const Program& program : programs) ranks.insert(ranks.end(), program.count, {number++});
  return ranks;
}

PmiServer::Layout Job::layout() const {
  PmiServer::Layout layout{.name = text("tagline_", getpid(), "_", first_process_),
                           .process_mapping = process_mapping(host_of_rank_),
                           .universe_size = size()};
  for (const Rank& rank : ranks_) layout.program_of_rank.push_back(rank.program);
  return layout;
}

std::string Job::name_of(int rank) const {
  const std::string& host = host_of(rank);
  return text("rank ", rank, " (", program_names_[program_of(rank)],
              is_this_host(host) ? "" : text(" on ", host), ")");
}

// A dying process closes its socket just before its status is known, and the status says more.
void Job::disconnected(int rank) {
  loop_.after(Duration(1000), [this, rank] {
    if (ranks_[rank].exited) return;
    if (server_.is_open(rank)) broken(rank, "closed its PMI socket without calling MPI_Finalize");
    server_.depart(rank);
  });
}

void Job::exited(int rank, Exit exit) {
  ranks_[rank].exited = true;
  const std::string exited = text(name_of(rank), " exited with status ", exit.code);
  if (exit.signal != 0) {
    owner_.end(status::of_signal(exit.signal),
               text(name_of(rank), " was killed by ", describe_signal(exit.signal)));
  } else if (server_.is_open(rank)) {
    owner_.end(exit.code != 0 ? exit.code : status::failed,
               text(exited, " without calling MPI_Finalize"));
  } else if (exit.code != 0 && server_.has_finalized(rank)) {
    owner_.record(exit.code, exited);
  } else if (exit.code != 0) {
    owner_.end(exit.code, exited);
  }
  server_.depart(rank);
  detector_.exited(rank);
}

void Job::reply(int rank, std::string_view line) {
  owner_.send(first_process_ + rank, Channel::pmi, line);
}

// A status has eight bits, and a code such as 256 must not read as success.
void Job::aborted(int rank, int exit_code) {
  const int low_bits = exit_code & 0xff;
  owner_.end(low_bits == 0 && exit_code != 0 ? status::failed : low_bits,
             text(name_of(rank), " aborted the job with code ", exit_code));
}

void Job::broken(int rank, const std::string& what) {
  owner_.end(status::failed, text(name_of(rank), " ", what));
}

void Job::ask(int rank, std::string_view bytes) {
  owner_.send(first_process_ + rank, Channel::watch, bytes);
}

void Job::after(Duration delay, std::function<void()> action) {
  loop_.after(delay, std::move(action));
}

void Job::end_deadlocked(const std::string& report) { owner_.end(watch::deadlock_status, report); }

}  // namespace tagline::launcher
