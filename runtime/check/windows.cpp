#include "runtime/check/windows.hpp"

#include <algorithm>

namespace tagline::check {
namespace {

// In one epoch, for each target. Later ones are not compared.
constexpr std::size_t most_accesses = 16384;
// Control messages may come late, so the exposures before the latest are kept too.
constexpr std::size_t kept_exposures = 3;
constexpr std::size_t kept_windows = 4;
// A longer window would take too long to compare at each fence.
constexpr std::int64_t longest_summed = 64 * 1024;

template <class Map>
void keep_latest(Map& map) {
  while (map.size() > kept_exposures) map.erase(map.begin());
}

// Empty for memory that is not this rank's alone.
std::optional<std::uint64_t> checksum_of(const rma::Window& window) {
  const rma::Segment& own = window.own_segment();
  if (window.flavor() == rma::Flavor::shared || window.flavor() == rma::Flavor::dynamic ||
      own.size > longest_summed)
    return {};
  Footprint footprint;
  footprint.add({own.base, own.size, &window.own_type(predefined_type(Predefined::byte))});
  return footprint.checksum();
}

// A call that ends an epoch does so even if it then throws the failure of an access.
template <class Step>
std::exception_ptr failure_of(const Step& step) {
  try {
    step();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

bool have_same_ranks(const Group& one, const Group& other) {
  return &one == &other || one.members() == other.members();
}

}  // namespace

// The start of a control message. Runs follow it.
struct Windows::Batch {
  enum class Epoch : std::uint16_t { fence, start };

  std::int64_t number;  // Of the fence that opened the epoch, or of the start.
  std::int64_t closed_at;
  std::uint32_t context;
  Epoch epoch;
  std::uint16_t no_check;
};

Windows::State* Windows::find(const rma::Window& window) {
  const auto found = states_.find(window.comm().own_range().base());
  return found == states_.end() || !found->second.comm ? nullptr : &found->second;
}

Windows::State* Windows::synchronize(const rma::Window& window) {
  State* state = find(window);
  if (!state) return nullptr;
  state->checksum.reset();
  if (window.flavor() == rma::Flavor::created) {
    for (const auto& [start, memory] : state->memory) memory.check_alive();
  }
  return state;
}

void Windows::exposed(rma::Window& window, Span memory) {
  if (!CommState::of(window.comm())) return;
  State& state = states_[window.comm().own_range().base()];
  if (!state.comm) state = {&window.comm(), &window.comm().group()};
  if (window.flavor() != rma::Flavor::dynamic) state.base = memory.start;
  const bool is_programs =
      window.flavor() == rma::Flavor::created || window.flavor() == rma::Flavor::dynamic;
  if (!is_programs || memory.is_empty()) return;
  Site& site = standing().sites.current();
  for (const auto& [context, other] : states_) {
    if (!other.comm) continue;
    const auto last = other.memory.lower_bound(memory.end);
    if (last == other.memory.begin() || !std::prev(last)->second.span().overlaps(memory) ||
        !remarked_.insert(&site).second)
      continue;
    // The standard allows it (12.2.1), so only accesses that conflict end the job.
    remark(
        "two windows share memory, and must not be written at the same time",
        {own_part(std::prev(last)->second.site(), "made one"), own_part(site, "makes the other")});
    break;
  }
  state.memory.emplace(memory.start, WindowMemory(memory, site));
}

void Windows::detached(rma::Window& window, std::uintptr_t base) {
  State* state = find(window);
  if (const auto memory =
          state ? state->memory.extract(base) : decltype(state->memory)::node_type{})
    memory.mapped().check_alive();
}

void Windows::free(rma::Window& window) {
  State* state = synchronize(window);
  const std::uint32_t context = window.comm().own_range().base();
  window.free();
  if (!state) return;
  for (auto& [rank, target] : state->targets) {
    for (const auto& [operation, buffers] : target.buffers) buffers->forget();
  }
  state->targets.clear();
  state->comm = nullptr;
  freed_.push_back(context);
  if (freed_.size() <= kept_windows) return;
  if (!states_[freed_.front()].comm) states_.erase(freed_.front());
  freed_.pop_front();
}

bool Windows::access(observe::Operation& operation, Site& site, BufferUse& buffers) {
  const auto& access = std::get<observe::WindowAccess>(operation.action);
  State* state = find(*access.window);
  if (!state) return false;
  state->has_written |= access.op != PredefinedOp::no_op || access.result.type != nullptr;
  if (!state->first_fenced_access && !access.window->is_locked_or_started(access.place.rank))
    state->first_fenced_access = &site;
  Target& target = state->targets[access.place.rank];
  if (target.runs.size() >= most_accesses || target.buffers.size() >= most_accesses) return false;
  add_runs(target.runs, operation, site, time_);
  target.buffers.emplace_back(&operation, &buffers);
  return true;
}

void Windows::end_access(const observe::Operation& operation, bool has_failed) {
  const auto& access = std::get<observe::WindowAccess>(operation.action);
  const auto state = states_.find(operation.comm->own_range().base());
  if (state == states_.end() || !state->second.comm || (!has_failed && !access.result.type)) return;
  std::erase_if(state->second.targets[access.place.rank].runs,
                [&](const AccessRun& run) { return run.order == operation.order; });
  if (has_failed) state->second.first_fenced_access = nullptr;
}

// The accesses are complete at this rank.
void Windows::settle(State& state, int rank, Target& target) {
  if (target.runs.size() > 1)
    check_conflicts(target.runs, text("rank ", state.comm->peers().process(rank)));
  for (const auto& [operation, buffers] : target.buffers) buffers->release();
  target.buffers.clear();
}

void Windows::deliver(State& state, int rank, Batch batch) {
  const auto target = state.targets.find(rank);
  if (target == state.targets.end() || target->second.runs.empty()) return;
  const ProcessId process = state.comm->peers().process(rank);
  batch.context = state.comm->base_of(rank);
  std::string body(bytes_of(batch));
  std::uint64_t introduced = 0;
  for (const AccessRun& run : std::exchange(target->second.runs, {})) {
    if (std::exchange(introduced, run.site) != run.site)
      introduce(state.comm->services(), process, standing().sites.with_id(run.site));
    body += bytes_of(run);
  }
  send_control(state.comm->services(), process, Topic::accesses, standing().sites.current(), body);
}

void Windows::flushed(rma::Window& window, int rank, bool is_at_target) {
  State* state = find(window);
  if (!state) return;
  state->checksum.reset();
  auto [first, last] = state->targets.equal_range(rank);
  if (rank == any_source) first = state->targets.begin(), last = state->targets.end();
  for (; first != last; ++first) {
    settle(*state, first->first, first->second);
    // What has given its result has also taken effect.
    std::erase_if(first->second.runs,
                  [&](const AccessRun& run) { return is_at_target || run.fetches; });
  }
}

void Windows::check_fence(const rma::Window& window, Assertions assertions) {
  const std::optional<std::uint64_t> checksum = find(window)->checksum;
  State& state = *synchronize(window);
  Site& site = standing().sites.current();
  if (assertions.no_precede && state.first_fenced_access) {
    accuse("a fence falsely asserts MPI_MODE_NOPRECEDE",
           {own_part(*state.first_fenced_access, "precedes it"), own_part(site, "")});
  }
  const bool has_changed = assertions.no_store && checksum && checksum != checksum_of(window);
  std::int64_t greatest[] = {time_, std::exchange(state.has_written, false) ? 1 : 0};
  collectives_.fence(*state.comm, assertions.no_precede, assertions.no_succeed, site, greatest);
  if (has_changed && greatest[1] == 0) {
    accuse("a fence falsely asserts MPI_MODE_NOSTORE",
           {own_part(*state.fenced[state.fences].opened_by, "came before the window was changed"),
            own_part(site, "")});
  }
  time_ = std::max(time_, greatest[0] + 1);
  state.fenced[state.fences].closed_at = greatest[0] + 1;
}

void Windows::fence(rma::Window& window, Assertions assertions) {
  State* state = find(window);
  // In another epoch it fails by itself.
  if (!state || window.has_other_epoch()) return window.fence(!assertions.no_succeed);
  check_fence(window, assertions);
  const std::exception_ptr failure = failure_of([&] { window.fence(!assertions.no_succeed); });
  for (auto& [rank, target] : state->targets) {
    settle(*state, rank, target);
    deliver(*state, rank,
            {state->fences, state->fenced[state->fences].closed_at, 0, Batch::Epoch::fence, 0});
  }
  state->targets.clear();
  state->first_fenced_access = nullptr;
  state->checksum = checksum_of(window);
  state->fenced[++state->fences] = {&standing().sites.current(), assertions};
  keep_latest(state->fenced);
  if (failure) std::rethrow_exception(failure);
}

void Windows::posted(rma::Window& window, const Group& origins, Assertions assertions) {
  State* state = synchronize(window);
  if (!state) return;
  const Site& site = standing().sites.current();
  state->posted[++state->posts] = {&site, assertions};
  keep_latest(state->posted);
  for (const ProcessId origin : origins.members()) {
    Pairing& pairing = state->pairings[origin];
    pairing.exposure_of_post[++pairing.posts] = state->posts;
    keep_latest(pairing.exposure_of_post);
    const Site* start = std::exchange(pairing.early_start, nullptr);
    if (start && assertions.no_check)
      accuse("a post falsely asserts MPI_MODE_NOCHECK",
             {{origin, start, "came first"}, own_part(site, "")});
  }
}

void Windows::started(rma::Window& window, const Group& targets, Assertions assertions) {
  State* state = synchronize(window);
  if (!state) return;
  Comm& comm = *state->comm;
  for (const ProcessId target : targets.members()) {
    state->started.push_back(comm.peers().rank_of(target));
    const Batch batch{++state->pairings[target].starts, 0, comm.base_of(state->started.back()),
                      Batch::Epoch::start, assertions.no_check};
    send_control(comm.services(), target, Topic::start, standing().sites.current(),
                 bytes_of(batch));
  }
}

void Windows::complete(rma::Window& window) {
  State* state = synchronize(window);
  if (!state) return window.complete();
  const std::exception_ptr failure = failure_of([&] { window.complete(); });
  for (const int rank : std::exchange(state->started, {})) {
    settle(*state, rank, state->targets[rank]);
    deliver(
        *state, rank,
        {state->pairings[state->comm->peers().process(rank)].starts, 0, 0, Batch::Epoch::start, 0});
  }
  if (failure) std::rethrow_exception(failure);
}

void Windows::read(const ControlMessage& control) {
  std::string_view body = control.body;
  const auto batch = take<Batch>(body);
  const auto state = states_.find(batch.context);
  if (state == states_.end()) return;
  control.topic == Topic::start ? take_start(state->second, control, batch)
                                : take_accesses(state->second, control, batch, body);
}

void Windows::take_start(State& state, const ControlMessage& control, const Batch& batch) {
  Pairing& pairing = state.pairings[control.from];
  if (batch.number > pairing.posts) {
    if (batch.no_check != 0) {
      accuse(
          "a start falsely asserts MPI_MODE_NOCHECK",
          {{control.from, control.site, text("came before the post of rank ", standing().self)}});
    }
    pairing.early_start = control.site;
    return;
  }
  const auto post = state.posted.find(pairing.exposure_of_post[batch.number]);
  if (post == state.posted.end() || post->second.assertions.no_check == (batch.no_check != 0))
    return;
  accuse("MPI_MODE_NOCHECK must be asserted by both a post and its start, or by neither",
         {{control.from, control.site, batch.no_check != 0 ? "asserts it" : "does not"},
          own_part(*post->second.opened_by, batch.no_check != 0 ? "does not" : "asserts it")});
}

void Windows::take_accesses(State& state, const ControlMessage& control, const Batch& batch,
                            std::string_view runs) {
  const bool is_fenced = batch.epoch == Batch::Epoch::fence;
  auto& exposures = is_fenced ? state.fenced : state.posted;
  const auto found = exposures.find(
      is_fenced ? batch.number : state.pairings[control.from].exposure_of_post[batch.number]);
  if (found == exposures.end() || found->second.runs.size() >= most_accesses) return;
  Exposure& exposure = found->second;
  while (!runs.empty()) {
    const AccessRun& run = exposure.runs.emplace_back(take<AccessRun>(runs));
    if (run.writes() && exposure.assertions.no_put)
      accuse("a window is written despite MPI_MODE_NOPUT",
             {own_part(*exposure.opened_by, "asserts it"), run.part()});
  }
  check_conflicts(exposure.runs, text("rank ", standing().self));
  if (!is_fenced) return;
  exposure.closed_at = batch.closed_at;
  check_overlapping_windows(state, exposure);
}

void Windows::check_overlapping_windows(const State& state, const Exposure& exposure) const {
  if (state.memory.size() != 1) return;
  for (const auto& [context, other] : states_) {
    if (&other == &state || other.memory.size() != 1 ||
        !other.memory.begin()->second.span().overlaps(state.memory.begin()->second.span()) ||
        !have_same_ranks(*other.group, *state.group))
      continue;
    const auto shift = static_cast<std::int64_t>(other.base - state.base);
    for (const auto& [number, theirs] : other.fenced) {
      // Each of the two began before the fence that completed the other.
      std::vector<AccessRun> concurrent;
      std::ranges::copy_if(exposure.runs, std::back_inserter(concurrent),
                           [&](const AccessRun& run) { return run.time < theirs.closed_at; });
      for (AccessRun run : theirs.runs) {
        run.start += shift;
        run.end += shift;
        if (run.time < exposure.closed_at) concurrent.push_back(run);
      }
      check_conflicts(concurrent, text("rank ", standing().self, ", where two windows overlap"));
    }
  }
}

}  // namespace tagline::check
