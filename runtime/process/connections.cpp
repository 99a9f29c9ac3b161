#include "runtime/process/connections.hpp"

#include <algorithm>

#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/coll/collectives.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/failure/agree.hpp"
#include "runtime/transport/directory.hpp"

namespace tagline::process {
namespace {

// The ranks to which a send on the communicator is unfinished.
std::vector<int> ranks_sent_to(const Comm& comm) {
  std::vector<int> ranks;
  for (const auto& [envelope, to] : comm.transport().sender.unfinished()) {
    const int rank = comm.peers().rank_of(static_cast<ProcessId>(to));
    if (rank != Group::no_rank && envelope.context() == comm.envelope_to(rank, 0).context()) {
      ranks.push_back(rank);
    }
  }
  return ranks;
}

// Buffered sends, and those whose requests were freed, have nothing else that would wait for them.
Task finish_sends_and_barrier(coll::Exchange& x) {
  Comm& comm = x.comm();
  auto all_sent = comm.progress().until([&comm] { return ranks_sent_to(comm).empty(); });
  co_await all_sent;
  try {
    co_await coll::barrier(x);
    co_return;
  } catch (const Error& error) {
    if (!is_loss(error)) throw;
  }
  co_await failure::hand_over_decision(comm);
}

}  // namespace

// The barrier that ends a communicator. It runs in the background until it is awaited.
class Connections::DisconnectBarrier final : public Object, private Awaited {
 public:
  explicit DisconnectBarrier(Comm& comm) : comm_(&comm), exchange_(comm, coll::Kind::process) {
    exchange_.detach();
    task_ = finish_sends_and_barrier(exchange_);
    task_.start();
  }

  bool is_of(const Object* session) const { return comm_->group().session().holds(session); }
  bool has_ended() const { return task_.has_ended(); }
  void await() {
    comm_->progress().wait(*this, [&] { return has_ended(); });
    task_.rethrow_failure();
    exchange_.rethrow_failure();
  }

 private:
  void describe(Needs& needs) const override {
    needs.is_final = of(comm_->services()).is_finalizing();
    needs.awaits_other_job = needs.is_final;
    exchange_.describe(needs);
    for (Need& need : needs.items) need.is_met_by_finalizing = true;
    if (!needs.items.empty()) return;
    for (const int rank : ranks_sent_to(*comm_)) {
      needs.items.push_back({text("finishing a send to rank ", rank, " on ", comm_->label()),
                             {comm_->peers().process(rank)}});
    }
  }

  Ref<Comm> comm_;
  coll::Exchange exchange_;
  Task task_;
};

Connections& Connections::of(Services& services) {
  return get_or_make(services.connections, services);
}

Connections::Connections(Services& services) : services_(services) {}

Connections::~Connections() = default;

bool Connections::spans_jobs(const Comm& comm) const {
  return !is_within_job(services_, comm.group()) || !is_within_job(services_, comm.peers());
}

bool Connections::knows_other_job() const {
  const Directory& directory = services_.progress.transport().directory();
  return directory.size() > directory.job_size();
}

std::set<ProcessId> Connections::remote_processes() {
  std::set<ProcessId> found;
  if (!knows_other_job()) return found;
  std::erase_if(barriers_,
                [](const Ref<DisconnectBarrier>& barrier) { return barrier->has_ended(); });
  const Directory& directory = services_.progress.transport().directory();
  for (const Comm* comm : services_.contexts.owners()) {
    for (const ProcessId peer : comm->peers().members()) {
      if (!directory.is_of_this_job(peer)) found.insert(peer);
    }
  }
  return found;
}

// Neighbours from other jobs compete for the cores as much as those of this one.
void Connections::review() {
  if (!knows_other_job()) return;
  is_finalizing_ = false;  // A session may follow MPI_Finalize.
  Transport& transport = services_.progress.transport();
  transport.close_endpoints_of_exited();
  for (const ProcessId remote_process : remote_processes())
    transport.endpoints.connect_if_local(remote_process);
  if (services_.settings.text(Setting::crowded) != "auto") return;
  const Job& job = transport.directory().job();
  const auto neighbours = job.placement.ranks_on_host(job.placement.host_of(job.rank)) +
                          std::ranges::count_if(remote_processes(), [&](ProcessId remote_process) {
                            return transport.directory().is_local(remote_process);
                          });
  services_.progress.set_crowded(neighbours > job.usable_cores);
}

void Connections::disconnect(Comm& comm) {
  make<DisconnectBarrier>(comm)->await();
  if (parent.get() == &comm) parent = nullptr;
}

void Connections::free(Comm& comm) {
  if (parent.get() == &comm) parent = nullptr;
  if (!spans_jobs(comm)) return;
  std::erase_if(barriers_,
                [](const Ref<DisconnectBarrier>& barrier) { return barrier->has_ended(); });
  barriers_.push_back(make<DisconnectBarrier>(comm));
}

// All the barriers start before any is awaited, since each process has them in its own order.
void Connections::finalize(const Object* session, bool is_last) {
  if (!knows_other_job()) return;
  is_finalizing_ = is_last;
  for (Comm* comm : services_.contexts.owners()) {
    const bool is_programs = comm->slot() != 0 || comm == parent.get();
    if (is_programs && comm->group().session().holds(session) && spans_jobs(*comm)) {
      barriers_.push_back(make<DisconnectBarrier>(*comm));
    }
  }
  if (!session) parent = nullptr;
  const auto is_due = [&](const Ref<DisconnectBarrier>& barrier) {
    return barrier->is_of(session);
  };
  for (const Ref<DisconnectBarrier>& barrier : std::vector(barriers_)) {
    if (is_due(barrier)) barrier->await();
  }
  std::erase_if(barriers_, is_due);
}

}  // namespace tagline::process
