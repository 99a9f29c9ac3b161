#include "runtime/observe/profile/profiler.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>

#include "runtime/base/log.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/io/file.hpp"

namespace tagline::observe {
namespace {

constexpr std::size_t room_for_tables = 32 << 20;
// Asking what a wait is for takes a microsecond or more, so only one that has lasted is asked.
constexpr Nanoseconds first_inquiry = 20 * microsecond;
constexpr std::size_t most_suspects = 8;
// Beyond this size, the pairs of an alltoall would take more memory than they are worth.
constexpr int most_ranks_for_blocks = 1024;

Nanoseconds calendar_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * second + now.tv_nsec;
}

std::int64_t length_of(const Buffer& buffer) { return buffer.type ? buffer.bytes() : 0; }

// Between the pieces of a long message polls find nothing either. This is how long they may do so,
// at a byte in a nanosecond, before it counts as waiting.
Nanoseconds pause_in_transfer(std::int64_t bytes) { return std::min(bytes, 2 * millisecond); }

}  // namespace

Profiler::Profiler(int descriptor, std::int64_t trace_events, const Directory& directory)
    : file_(descriptor, room_for_tables + trace_events * Tracer::bytes_of_event),
      tracer_(file_, trace_events) {
  const ProcessName self = directory.name_of(directory.job().rank);
  header_.process = {self.job, self.rank};
  header_.job_size = directory.job_size();
  header_.epoch = calendar_now() - monotonic_now();
  file_.add(report::Names{getpid()},
            serialize(own_host_name(), std::string(program_invocation_short_name)));
}

void Profiler::open(const Directory& directory) {
  tables_.directory = &directory;
  is_open_ = true;
  header_.has_finished = 0;
  set_clock_running();
}

void Profiler::close() {
  is_open_ = false;
  header_.has_finished = 1;
  clock_is_stale_ = true;
}

// The standard leaves other levels to the profiler, and has 2 flush what is always up to date here.
void Profiler::controlled(int level) {
  if (level != 0 && level != 1) return;
  is_paused_ = level == 0;
  clock_is_stale_ = true;
}

void Profiler::set_clock_running() {
  clock_is_stale_ = false;
  const bool runs = is_open_ && !is_paused_;
  if (runs == (header_.recorded_since != 0)) return;
  const Nanoseconds now = clock_.now();
  const Nanoseconds since = std::exchange(header_.recorded_since, runs ? now : 0);
  if (!runs) header_.recorded += now - since;
}

Profiler::Thread& Profiler::find_thread(int number) noexcept {
  while (std::ssize(threads_) <= number) {
    const std::size_t next = threads_.size();
    or_die([&] { threads_.push_back(std::make_unique<Thread>()); });
    if (next < header_.open_calls.size()) threads_[next]->open = &header_.open_calls[next];
  }
  recent_number_ = number;
  return *(recent_thread_ = threads_[number].get());
}

// The time of a call that a callback makes is part of the outer call's.
[[gnu::flatten]] void Profiler::entered(const Call& call) noexcept {
  if (header_.recorded_since == 0) return;
  or_die([&] {
    const Tables::Site& site = tables_.site(call);
    ++site.tally->calls;
    if (call.depth > 0) return;
    Thread& thread = thread_of(call);
    thread.site = &site;
    thread.has_completed = false;
    thread.last_sender = nobody;
    thread.open->began = clock_.now();
    thread.open->tally = file_.offset_of(site.tally);
    if (threads_inside_++ == 0) header_.in_mpi_since = thread.open->began;
    if (rarely(thread.slice || tracer_.is_on())) begin_slice(thread, call.thread);
  });
}

void Profiler::begin_slice(Thread& thread, int number) {
  if (thread.slice && thread.vain_poll == thread.site && thread.slice->calls < INT32_MAX) {
    ++thread.slice->calls;
  } else {
    thread.slice = tracer_.add_slice(*thread.site->tally, number, thread.open->began);
  }
}

[[gnu::flatten]] void Profiler::left(const Call& call) noexcept {
  if (call.depth > 0) return;
  Thread& thread = thread_of(call);
  const Tables::Site* site = std::exchange(thread.site, nullptr);
  thread.vain_poll = site && site->polls && !thread.has_completed ? site : nullptr;
  if (site) {
    const Nanoseconds now = clock_.now();
    const Nanoseconds time = now - thread.open->began;
    *thread.open = {};
    report::Tally& tally = *site->tally;
    tally.time += time;
    tally.longest = std::max(tally.longest, time);
    if (--threads_inside_ == 0) header_.in_mpi += now - std::exchange(header_.in_mpi_since, 0);
    if (thread.vain_poll) tally.waiting += time - std::exchange(thread.waiting, time);
    if (thread.resource) std::exchange(thread.resource, nullptr)->time += time;
    if (thread.slice) {
      thread.slice->ended = now;
      thread.slice->waiting += thread.waiting;
    }
    if (thread.unblamed > 0 && thread.last_sender != nobody)
      or_die([&] { tables_.wait(tally, thread.last_sender, false).time += thread.unblamed; });
    thread.waiting = thread.unblamed = 0;
  }
  if (pending_operations_ == 0) longest_pending_ = 0;
  if (rarely(clock_is_stale_)) set_clock_running();
}

void Profiler::uses(const Call& call, const rma::Window& window) noexcept {
  use(call, false, window.name);
}

void Profiler::uses(const Call& call, const io::File& file) noexcept {
  use(call, true, file.path());
}

void Profiler::use(const Call& call, bool is_file, const std::string& name) {
  or_die([&] {
    Thread& thread = thread_of(call);
    if (!thread.site || thread.resource) return;
    thread.resource = &tables_.resource(is_file, name);
    ++thread.resource->calls;
  });
}

[[gnu::flatten]] void Profiler::began(const Call& call, Operation& operation) {
  ++pending_operations_;
  Thread& thread = thread_of(call);
  if (const auto* send = std::get_if<Send>(&operation.action); rarely(send && tracer_.is_on())) {
    if (send->mode != Mode::partitioned)
      trace_message(thread, operation, send->destination, send->tag);
  }
  if (!thread.site) return;
  std::visit([&](const auto& action) { count(thread, operation, action); }, operation.action);
}

[[gnu::flatten]] void Profiler::ended(const Call& call, Operation& operation,
                                      const Status& status) noexcept {
  --pending_operations_;
  or_die([&] {
    Thread& thread = thread_of(call);
    thread.has_completed = true;
    if (status.source < 0) return;
    if (rarely(tracer_.is_on()) && std::get<Receive>(operation.action).mode != Mode::partitioned)
      trace_message(thread, operation, status.source, status.tag);
    if (!thread.site) return;
    thread.last_sender = operation.comm->peers().process(status.source);
    tally_of(operation).received += status.bytes;
  });
}

void Profiler::trace_message(const Thread& thread, const Operation& operation, int peer, int tag) {
  const Comm& comm = *operation.comm;
  const bool is_send = std::holds_alternative<Send>(operation.action);
  tracer_.add_message(thread.site ? thread.slice : nullptr,
                      tables_.peer(comm.peers().process(peer)),
                      is_send ? comm.envelope_to(peer, tag) : comm.pattern_from(peer, tag).envelope,
                      is_send ? 0 : operation.order);
}

void Profiler::abandoned(const Call& /*call*/, Operation& /*operation*/) noexcept {
  --pending_operations_;
}

void Profiler::count_size(int route, std::int64_t bytes) {
  ++header_.sizes[route][std::bit_width(static_cast<std::uint64_t>(bytes)) % report::size_classes];
  expect_transfer(bytes);
}

void Profiler::count_flow(report::Route route, ProcessId peer, std::int64_t bytes) {
  report::Volume& volume = tables_.peer(peer).traffic[route];
  ++volume.count;
  volume.bytes += bytes;
}

void Profiler::count(Thread& /*thread*/, const Operation& operation, const Send& send) {
  const std::int64_t bytes = send.data.bytes();
  tally_of(operation).sent += bytes;
  count_size(report::messages, bytes);
  count_flow(report::messages, operation.comm->peers().process(send.destination), bytes);
}

void Profiler::count(Thread& /*thread*/, const Operation& /*operation*/, const Receive& receive) {
  expect_transfer(receive.room.bytes());
}

void Profiler::count(Thread& /*thread*/, const Operation& operation, const Collective& collective) {
  if (collective.kind == coll::Kind::barrier) return;
  const std::int64_t sent = collective.sent.blocks.bytes(collective.sent.count);
  const std::int64_t received = collective.received.blocks.bytes(collective.received.count);
  report::Tally& tally = tally_of(operation);
  tally.sent += sent;
  tally.received += received;
  count_size(report::collectives, std::max(sent, received));
  count_blocks(*operation.comm, collective);
}

// Only where each block has one destination. The other collectives have no pairs of their own, only
// those of whichever algorithm is used.
void Profiler::count_blocks(const Comm& comm, const Collective& collective) {
  const auto count_block = [&](int index, int destination) {
    const std::int64_t bytes = collective.sent.blocks[index].bytes();
    if (destination < 0 || bytes == 0) return;
    count_flow(report::collectives, comm.peers().process(destination), bytes);
  };
  const int blocks = collective.sent.count;
  switch (collective.kind) {
    case coll::Kind::gather:
    case coll::Kind::gatherv:
      if (blocks > 0) count_block(0, collective.root);
      break;
    case coll::Kind::alltoall:
    case coll::Kind::alltoallv:
    case coll::Kind::alltoallw:
      if (blocks > most_ranks_for_blocks) break;
      [[fallthrough]];
    case coll::Kind::scatter:
    case coll::Kind::scatterv:
      for (int rank = 0; rank < blocks; ++rank) count_block(rank, rank);
      break;
    case coll::Kind::neighbor_allgather:
    case coll::Kind::neighbor_alltoall:
      for (int i = 0; i < blocks; ++i) count_block(i, comm.topology->destinations()[i]);
      break;
    default: break;
  }
}

void Profiler::count(Thread& thread, const Operation& operation, const WindowAccess& access) {
  const std::int64_t written = length_of(access.data);
  const std::int64_t read = length_of(access.result);
  const ProcessId target = operation.comm->peers().process(access.place.rank);
  if (access.data.type) count_flow(report::windows, target, written);
  if (access.result.type) count_flow(report::window_reads, target, read);
  count_size(report::windows, std::max(written, read));
  tally_of(operation).sent += written;
  tally_of(operation).received += read;
  if (!thread.resource) return;
  thread.resource->written += written;
  thread.resource->read += read;
}

void Profiler::count(Thread& thread, const Operation& operation, const FileAccess& access) {
  const std::int64_t bytes = access.data.bytes();
  count_size(report::file_sizes, bytes);
  report::Tally& tally = tally_of(operation);
  (access.writes ? tally.sent : tally.received) += bytes;
  if (thread.resource) (access.writes ? thread.resource->written : thread.resource->read) += bytes;
}

void Profiler::idled(const Call& call, const Idleness& idleness) noexcept {
  Thread& thread = thread_of(call);
  if (!thread.site) return;
  if (std::exchange(thread.idle_since, idleness.since) != idleness.since) {
    thread.idle_counted_until =
        idleness.since + (idleness.follows_movement ? pause_in_transfer(longest_pending_) : 0);
    thread.next_inquiry = 0;
    thread.suspects.clear();
  }
  const Nanoseconds time = std::max<Nanoseconds>(idleness.now - thread.idle_counted_until, 0);
  thread.idle_counted_until += time;
  thread.site->tally->waiting += time;
  thread.waiting += time;
  thread.unblamed += time;
  // Ranks that come meanwhile drop out, so the question is repeated at ever longer intervals.
  const Nanoseconds lasted = idleness.now - idleness.since;
  if (idleness.what && lasted >= thread.next_inquiry &&
      (idleness.gives_core_away || lasted >= first_inquiry)) {
    thread.next_inquiry = lasted + std::max(lasted, first_inquiry);
    or_die([&] { find_suspects(thread, *idleness.what); });
  }
  blame_suspects(thread);
  thread.open->blocked_since = idleness.gives_core_away ? idleness.now : 0;
  thread.open->wait = thread.suspects.empty() ? 0 : file_.offset_of(thread.suspects.front());
}

// A need that any of several ranks could meet names nobody, until a message has come.
void Profiler::find_suspects(Thread& thread, const Awaited& what) {
  Needs needs;
  what.describe(needs);
  thread.suspects.clear();
  for (const Need& need : needs.items) {
    if (need.providers.size() != 1 || thread.suspects.size() == most_suspects) continue;
    report::Wait* wait =
        &tables_.wait(*thread.site->tally, need.providers.front(), need.collective_on != nullptr);
    if (std::ranges::count(thread.suspects, wait) == 0) thread.suspects.push_back(wait);
  }
}

void Profiler::blame_suspects(Thread& thread) {
  if (thread.suspects.empty()) return;
  const Nanoseconds share = std::exchange(thread.unblamed, 0) / std::ssize(thread.suspects);
  for (report::Wait* wait : thread.suspects) wait->time += share;
}

}  // namespace tagline::observe
