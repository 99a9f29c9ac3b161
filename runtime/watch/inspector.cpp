#include "runtime/watch/inspector.hpp"

#include <unistd.h>

#include <algorithm>

#include "runtime/base/caller.hpp"
#include "runtime/base/text.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/coll/exchange.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/failure/monitor.hpp"
#include "runtime/process/connections.hpp"
#include "runtime/transport/directory.hpp"
#include "runtime/watch/async_wakeup.hpp"
#include "runtime/watch/threads.hpp"
#include "runtime/watch/unreceived.hpp"

namespace tagline::watch {
namespace {

constexpr std::size_t most_needs_shown = 3;

// Rank 0's process and its context name a communicator throughout the job. Each group of an
// intercommunicator has a name of its own.
Turn sequence_on(const Comm& comm, std::uint32_t number) {
  const Comm& local = comm.is_inter() ? comm.local() : comm;
  const std::uint64_t leader =
      2 * std::uint64_t(local.group().process(0)) + (comm.is_inter() ? 1 : 0);
  return {leader << 32 | local.base_of(0), number};
}

// The needs of one collective become one.
void add_need(const Need& need, WaitReport& report) {
  NeedReport added{need.what};
  if (const Comm* comm = need.collective_on) {
    added = {text("on ", comm->label(), need.root < 0 ? "" : text(", root ", need.root)),
             sequence_on(*comm, need.sequence), need.providers};
    const Directory& directory = comm->transport().directory();
    if (std::erase_if(added.awaited, [&](ProcessId id) { return !directory.is_of_this_job(id); }) >
        0) {
      added.what += ", waiting for another job";
    }
  }
  NeedReport* last = report.needs.empty() ? nullptr : &report.needs.back();
  if (last && need.collective_on && last->what == added.what && last->sequence == added.sequence) {
    last->awaited.insert(last->awaited.end(), added.awaited.begin(), added.awaited.end());
  } else {
    report.needs.push_back(std::move(added));
  }
}

WaitReport report_on(const Wait& wait, const Needs& needs) {
  WaitReport report{.call = wait.call,
                    .caller = place_of(wait.thread == gettid() ? find_caller() : wait.caller),
                    .one_suffices = needs.one_suffices};
  for (const Need& need : needs.items) add_need(need, report);
  if (report.needs.size() > most_needs_shown) {
    report.further_needs = static_cast<int>(report.needs.size() - most_needs_shown);
    report.needs.resize(most_needs_shown);
  }
  return report;
}

}  // namespace

std::vector<BlockedCall> Inspector::blocked_calls() const {
  std::vector<BlockedCall> all;
  for (const Wait* wait : services_.progress.sleepers().fruitless_waits()) {
    wait->what.describe(all.emplace_back(BlockedCall{wait, wait->thread == getpid()}).needs);
  }
  std::ranges::sort(all, {}, [](const BlockedCall& one) { return one.wait->thread; });
  return all;
}

bool Inspector::is_finalizing(const std::vector<BlockedCall>& all) {
  return all.size() == 1 && all.front().needs.is_final;
}

bool Inspector::is_leaving_other_jobs() const {
  return process::Connections::of(services_).is_finalizing();
}

Snapshot Inspector::snapshot() const {
  const std::vector<BlockedCall> all = blocked_calls();
  const Transport& transport = services_.progress.transport();
  Snapshot snapshot{.is_stalled = is_stalled && !all.empty(),
                    .is_finalizing = is_finalizing(all),
                    .barriers = barriers,
                    .changes = {services_.progress.changes()},
                    .pending = transport.activity.pending()};
  snapshot.has_work = transport.has_work_besides(snapshot.pending) ||
                      services_.progress.helper().is_polling() || services_.failures->is_busy();
  snapshot.latest_news = services_.failures->latest_news();
  for (const BlockedCall& one : all) snapshot.changes.push_back(one.wait->number);
  snapshot.depends_on_other_job =
      std::ranges::any_of(all, [](const BlockedCall& one) { return one.needs.awaits_other_job; });
  if (snapshot.is_finalizing) return snapshot;
  if (!process::Connections::of(services_).remote_processes().empty()) {
    for (const BlockedCall& one : all) {
      const auto is_foreign = [&](const Need& need) { return may_be_met_by_other_job(need); };
      snapshot.depends_on_other_job |=
          one.needs.items.empty() || std::ranges::any_of(one.needs.items, is_foreign);
    }
  }
  snapshot.outside_doubt = outside_doubt(all);
  if (has_armed_timer()) snapshot.timer_doubt = "it has a timer running";
  test_other_threads(all, snapshot);
  return snapshot;
}

// A collective passes data on, so it depends on more ranks than it hears from.
bool Inspector::may_be_met_by_other_job(const Need& need) const {
  const Directory& directory = services_.progress.transport().directory();
  const auto is_remote = [&](ProcessId process) { return !directory.is_of_this_job(process); };
  const Comm* comm = need.collective_on;
  return need.is_external || need.providers.empty() ||
         std::ranges::any_of(need.providers, is_remote) ||
         (comm &&
          !(is_within_job(services_, comm->group()) && is_within_job(services_, comm->peers())));
}

std::string Inspector::outside_doubt(const std::vector<BlockedCall>& all) const {
  if (services_.progress.sleepers().is_napping())
    return "it polls for a file's lock, a connection or the effects of a death";
  for (const auto& [wait, is_main_thread, needs] : all) {
    if (needs.items.empty() || std::ranges::any_of(needs.items, &Need::is_external)) {
      return "what it waits for does not depend on the job's MPI calls alone";
    }
  }
  return "";
}

void Inspector::test_other_threads(const std::vector<BlockedCall>& all, Snapshot& snapshot) const {
  std::set<int> exempt = library_threads;
  for (const BlockedCall& one : all) exempt.insert(one.wait->thread);
  // Then no other thread may communicate until the main thread has returned from MPI.
  if (services_.progress.threaded_users == 0 && exempt.contains(getpid())) return;
  ThreadTest test = test_threads(exempt);
  snapshot.thread_doubt = std::move(test.failure);
  snapshot.thread_changes = std::move(test.switches);
  snapshot.main_thread_is_busy = test.main_thread_fails;
  if (!snapshot.thread_changes.empty()) {
    AsyncWakeup wakeup = find_async_wakeup(exempt.contains(getpid()));
    snapshot.signal_doubt = std::move(wakeup.doubt);
    snapshot.catches_only_pythons_interrupt = wakeup.is_only_pythons_interrupt;
  }
  // The wait for the lock that this thread holds would pass for an idle one.
  if (engine_lock.is_wanted()) snapshot.has_work = true;
}

std::vector<ProcessId> Inspector::connected_ranks() const {
  Transport& transport = services_.progress.transport();
  std::vector<ProcessId> ranks;
  for (ProcessId rank = 0; rank < transport.directory().job_size(); ++rank) {
    if (transport.endpoints.is_connected(rank)) ranks.push_back(rank);
  }
  return ranks;
}

Survey Inspector::describe() const {
  Description own;
  for (const auto& [wait, is_main_thread, needs] : blocked_calls())
    own.waits.push_back(report_on(*wait, needs));
  const Snapshot now = snapshot();
  own.doubts = {now.outside_doubt, now.thread_doubt, now.timer_doubt, now.signal_doubt};
  std::erase(own.doubts, "");
  return survey_of(std::move(own));
}

Survey Inspector::describe_polling() const {
  return survey_of({{{text("polling in vain with ", engine_lock.call), place_of(find_caller())}}});
}

Survey Inspector::survey_of(Description description) const {
  const ProcessId self = services_.progress.transport().directory().job().rank;
  description.unreceived = describe_unreceived(services_);
  Survey survey{{{self, std::move(description)}}};
  for (const CollectiveHistory::Entry& entry : services_.history.entries()) {
    const Comm* comm = entry.counts ? services_.contexts.owner_of(entry.context) : nullptr;
    if (!comm) continue;
    // On an intercommunicator, ranks that agree name the root in different ways.
    const CollectiveCall call{sequence_on(*comm, entry.sequence), comm->label(),
                              coll::name_of(static_cast<coll::Kind>(entry.kind)),
                              comm->is_inter() ? coll::no_root : entry.root};
    survey.callers[call] = {self};
  }
  return survey;
}

}  // namespace tagline::watch
