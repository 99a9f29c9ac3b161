#include "runtime/failure/monitor.hpp"

#include <algorithm>

#include <poll.h>
#include "runtime/base/log.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/failure/losses.hpp"

namespace tagline::failure {
namespace {

// A rank may die just after it has done its part of a collective, and the others then need a moment
// to finish theirs. After this long, no collective of its communicators goes on.
constexpr Nanoseconds grace = 40 * millisecond;

// After any news, other ranks recall their sends and ask for decisions. For this long the helper
// thread answers them, even if the program computes.
constexpr Nanoseconds aftermath = 250 * millisecond;

constexpr Nanoseconds retry_interval = 200 * microsecond;
constexpr Nanoseconds usual_patience = 5 * second;

Loss loss_of(const Directory& directory, ProcessId dead) {
  return {dead, directory.is_of_this_job(dead)};
}

bool has_member(const Comm& comm, ProcessId process) {
  return comm.peers().rank_of(process) != Group::no_rank ||
         (comm.is_inter() && comm.group().rank_of(process) != Group::no_rank);
}

}  // namespace

CommName name_of(const Comm& comm) {
  const CommIdentity identity =
      comm.identity().value_or(CommIdentity{comm.services().self, comm.own_range().position()});
  return {comm.transport().directory().name_of(identity.leader), identity.position};
}

Monitor::Monitor(Services& services, NewsLink& link)
    : services_(services),
      transport_(services.progress.transport()),
      link_(link),
      patience_(usual_patience),
      obituaries_(transport_, link),
      work_(work()) {
  work_.start();
  services.failures = this;
  transport_.active_messages.set_handler(AmType::revocation, this);
  transport_.casualties().on_suspicion = [this] { stir(); };
}

Monitor::~Monitor() {
  transport_.casualties().on_suspicion = nullptr;
  transport_.active_messages.set_handler(AmType::revocation, nullptr);
  services_.failures = nullptr;
  services_.comm_observer = nullptr;
}

void Monitor::listen() {
  if (!tolerates_deaths() || listener_) return;
  link_.tell({News::Kind::listening});
  for (is_greeted_ = false; !is_greeted_; link_.read_descriptor()) {
    pollfd watched{link_.descriptor(), POLLIN, 0};
    if (watched.fd < 0)
      fail(ErrorClass::other,
           "fault tolerance needs mpiexec's socket in TAGLINE_JOB_WATCH, which is closed");
    poll(&watched, 1, -1);
  }
  listener_ = std::make_unique<Listener>(link_);
}

void Monitor::rest() {
  if (!listener_) return;
  link_.tell({News::Kind::resting});
  unechoed_.clear();
  const std::unique_ptr<Listener> ended = std::move(listener_);
}

void Monitor::hear(const News& news) {
  using Kind = News::Kind;
  if (news.kind == Kind::ping) return link_.tell({Kind::pong, news.number});
  latest_news_ = std::max(latest_news_, news.number);
  if (news.kind == Kind::greeting) {
    patience_ = static_cast<Nanoseconds>(news.value);
    is_greeted_ = true;
  } else if (news.kind == Kind::revocation) {
    unechoed_.erase({news.process, news.value});
    note_revocation({news.process, news.value});
  } else if (news.kind == Kind::fenced) {
    obituaries_.fence_has_ended();
  } else if (news.kind == Kind::departure
                 ? transport_.directory().find(news.process).has_value()
                 : std::ranges::count(deaths_, news.process, &Death::process) == 0 &&
                       !obituaries_.mention(news.process)) {
    obituaries_.add(news);
    stir();
  }
}

void Monitor::handle(ActiveMessage& revocation) {
  std::string_view payload = revocation.payload;
  note_revocation(take<CommName>(payload));
}

// A rank that has finished making a communicator may revoke it while others have not.
void Monitor::note_revocation(const CommName& name) {
  std::size_t finished = 0;
  for (Comm* comm : services_.contexts.owners()) {
    if (!comm->identity()) continue;
    ++finished;
    if (name_of(*comm) != name) continue;
    if (comm->end_of_all()) return;
    end_all(*comm, Loss::revocation());
    return stir();
  }
  if (finished == services_.contexts.ranges_in_use()) return revoked_.clear();
  revoked_.insert(name);
  services_.comm_observer = this;
}

void Monitor::revoke(Comm& comm) {
  if (comm.end_of_all()) return;
  give_up(comm, Loss::revocation());
  if (!comm.identity()) return;
  tell_members(comm);
  if (!listener_) return;
  const CommName name = name_of(comm);
  unechoed_.insert(name);
  link_.tell({News::Kind::revocation, latest_news_, name.leader, name.position});
}

// Where ranks may die, mpiexec passes a revocation on, so that it reaches all or none. But another
// job may have another mpiexec.
void Monitor::tell_members(const Comm& comm) {
  std::vector<ProcessId> members = comm.peers().members();
  if (comm.is_inter()) std::ranges::copy(comm.group().members(), std::back_inserter(members));
  for (const ProcessId member : members) {
    if (member == services_.self || (listener_ && transport_.directory().is_of_this_job(member)))
      continue;
    try {
      transport_.active_messages.send(member, AmType::revocation, bytes_of(name_of(comm)));
    } catch (const Error&) {
      continue;  // It has exited, and so waits for nothing.
    }
  }
}

void Monitor::give_up(Comm& comm, Loss loss) {
  end_all(comm, loss);
  assess_all();
  end_lost_transfers(services_);
  stir();
}

void Monitor::require_all_alive(const Comm& comm) {
  if (!listener_) return;
  link_.read_descriptor();
  if (const Damage* damage = comm.damage(); damage && !damage->deaths.empty())
    damage->deaths.front().raise();
  if (obituaries_.is_empty()) return;
  const Directory& directory = transport_.directory();
  for (const ProcessId member : comm.peers().members()) {
    if (obituaries_.mention(directory.name_of(member))) loss_of(directory, member).raise();
  }
}

void Monitor::catch_up() {
  services_.progress.test([] { return false; });
  const DescribedBy what([](Needs& needs) {
    needs.items.push_back({"taking in the last messages of the dead", {}, true});
  });
  services_.progress.wait(what, [this] { return obituaries_.is_empty(); });
}

void Monitor::made(Comm& comm) {
  if (comm.identity() && revoked_.erase(name_of(comm)) > 0) {
    end_all(comm, Loss::revocation());
    stir();
  }
  assess(comm);
}

// A process of another job may have died before this one heard of it at all.
void Monitor::assess(Comm& comm) {
  const Directory& directory = transport_.directory();
  for (std::size_t i = 0; i < deaths_.size(); ++i) {
    const auto dead = directory.find(deaths_[i].process);
    if (!dead || !has_member(comm, *dead)) continue;
    const Loss death = loss_of(directory, *dead);
    transport_.bury(death);
    Damage& damage = comm.take_damage();
    if (!damage.death_of(*dead)) damage.deaths.push_back(death);
    if (i < deaths_past_grace_ && !damage.end_of_collectives) damage.end_of_collectives = death;
  }
  if (const auto loss = comm.revoked_with ? comm.revoked_with->end_of_all() : std::nullopt)
    end_all(comm, *loss);
  if (const auto loss = comm.end_of_collectives(); loss && comm.is_inter())
    comm.local().take_damage().end_of_collectives = loss;
}

void Monitor::assess_all() {
  for (Comm* comm : services_.contexts.owners()) assess(*comm);
}

// UCX callbacks may call it.
void Monitor::stir() noexcept {
  has_news_ = true;
  if (!background_) background_.emplace();
  if (!std::exchange(is_busy_, true)) services_.progress.schedule(resumption_);
  services_.progress.sleepers().alert();
}

Task Monitor::work() {
  const Parking parking{{}, resumption_};
  const auto is_due = [this] { return has_news_ || monotonic_now() >= next_step_; };
  for (;;) {
    co_await parking;
    const Sleepers::Napping napping(services_.progress.sleepers());
    while (or_die([this] { return take_step(); })) {
      auto next = services_.progress.until(is_due);
      co_await next;
    }
    is_busy_ = false;
    background_.reset();
  }
}

// False if there is nothing more to do.
bool Monitor::take_step() {
  const Nanoseconds now = monotonic_now();
  const std::size_t deaths_before = deaths_.size() + deaths_past_grace_;
  take_obituaries(now);
  while (deaths_past_grace_ < deaths_.size() && now >= deaths_[deaths_past_grace_].grace_end)
    ++deaths_past_grace_;

  const bool has_changed =
      std::exchange(has_news_, false) || deaths_.size() + deaths_past_grace_ != deaths_before;
  if (has_changed || (quiet_from_ != 0 && now >= quiet_from_)) {
    quiet_from_ = has_changed ? now + aftermath : 0;
    assess_all();
    discard_lost_messages(services_);
    end_lost_transfers(services_);
  }

  next_step_ = judge_suspects(now);
  if (quiet_from_ != 0) next_step_ = std::min(next_step_, quiet_from_);
  if (deaths_past_grace_ < deaths_.size())
    next_step_ = std::min(next_step_, deaths_[deaths_past_grace_].grace_end);
  if (!obituaries_.is_empty()) next_step_ = monotonic_now() + retry_interval;
  return has_news_ || next_step_ != INT64_MAX;
}

void Monitor::take_obituaries(Nanoseconds now) {
  while (const auto news = obituaries_.take_settled()) {
    const auto process = transport_.directory().find(news->process);
    const Loss loss = process ? loss_of(transport_.directory(), *process) : Loss{};
    if (news->kind == News::Kind::departure) {
      transport_.abandon_sends(loss);
      continue;
    }
    if (process) transport_.bury(loss);
    deaths_.push_back({news->process, now + grace});
    has_deaths = true;
    services_.comm_observer = this;
  }
}

// One that mpiexec does not declare dead in time is dealt with as in any other job. Gives the time
// for the next.
Nanoseconds Monitor::judge_suspects(Nanoseconds now) {
  Nanoseconds next = INT64_MAX;
  Casualties& casualties = transport_.casualties();
  for (const auto& [process, suspicion] : std::map(casualties.suspects())) {
    if (now < suspicion.since + patience_ || !obituaries_.is_empty()) {
      next = std::min(next, suspicion.since + patience_);
      continue;
    }
    if (process != Casualties::some_sender)
      transport_.directory().connection_broke(process, suspicion.detail);
    casualties.release(process, std::nullopt);
  }
  return next;
}

}  // namespace tagline::failure
