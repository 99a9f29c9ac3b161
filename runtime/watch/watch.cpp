#include "runtime/watch/watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "runtime/base/assert.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/progress/progress.hpp"
#include "runtime/watch/flush.hpp"
#include "runtime/watch/threads.hpp"

namespace tagline::watch {
namespace {

std::int64_t delay_milliseconds(const Settings& settings) {
  return std::clamp<std::int64_t>(settings.number(Setting::deadlock_milliseconds), 1, INT32_MAX);
}

std::string describe(const WaitReport& wait) {
  std::string line = wait.call;
  const char* link = " ";
  for (const NeedReport& need : wait.needs) {
    line += text(std::exchange(link, wait.one_suffices ? "; or " : "; and "), need.what);
  }
  const std::string caller = describe(wait.caller);
  return caller.empty() ? line : text(line, ", in ", caller);
}

std::string describe_providers(std::set<ProcessId> ranks, const Job& job) {
  ranks.erase(job.rank);
  if (ranks.empty()) return "it waits for itself";
  if (*ranks.begin() >= job.size) return "it waits for another job, which is finalizing";
  return text(
      "it waits for rank ", *ranks.begin(),
      ranks.size() == 1 ? ", which is" : text(" and ", ranks.size() - 1, " more, which are"),
      " finalizing");
}

}  // namespace

Watch::Watch(Services& services, Bootstrap& bootstrap, const std::vector<int>& earlier_threads,
             EndJob end_job)
    : progress_(services.progress),
      transport_(progress_.transport()),
      bootstrap_(bootstrap),
      end_job_(end_job),
      action_(services.settings.text(Setting::on_deadlock)),
      delay_(delay_milliseconds(services.settings) * millisecond),
      inspector_(services),
      local_detector_(
          inspector_,
          [this](ProcessId to, std::string_view bytes) {
            transport_.active_messages.send_marker(transport_.endpoints.path_to(to), bytes);
          },
          bootstrap.job().rank, bootstrap.job().size,
          pause_milliseconds(delay_ / millisecond) * millisecond) {
  find_library_threads(earlier_threads);
  if (bootstrap.descriptor() >= 0) socket_.adopt(bootstrap.reconnected_watch_socket);
  socket_.send(Notice::Kind::hello, delay_ / millisecond);
  transport_.active_messages.set_handler(AmType::watch, this);
  progress_.sleepers().watch_with(this);
}

Watch::~Watch() {
  progress_.sleepers().watch_with(nullptr);
  transport_.active_messages.set_handler(AmType::watch, nullptr);
}

std::vector<int> Watch::program_threads() const {
  std::vector<int> threads = list_threads();
  std::erase_if(threads, [&](int thread) { return inspector_.library_threads.contains(thread); });
  return threads;
}

void Watch::find_library_threads(const std::vector<int>& earlier_threads) {
  inspector_.library_threads = watch::find_library_threads(earlier_threads);
}

// A failure here is none of the program's, and only means that no deadlock will be proved.
Nanoseconds Watch::found_nothing() noexcept {
  try {
    return advance();
  } catch (...) {
    or_die([] { log_line(text("no longer watching for deadlocks: ", current_error().what())); });
    progress_.sleepers().watch_with(nullptr);
    return 0;
  }
}

Nanoseconds Watch::advance() {
  const Nanoseconds now = monotonic_now();
  detect_stall(now);
  if (!unanswered_.empty()) {
    // One at a time, since each answer must follow a poll.
    const auto question = unanswered_.extract(unanswered_.begin());
    answer(question.key(), question.mapped());
    return 0;
  }
  TAGLINE_ASSERT(markers_out_ >= 0 && (marked_round_ != 0 || markers_out_ == 0));
  if (marked_round_ != 0 && markers_out_ == 0) {
    answer(Question::Kind::snapshot, std::exchange(marked_round_, 0));
  }
  if (action_ == "off") return second;
  if (!inspector_.is_stalled) return unchanged_since_ + delay_ - now;
  local_detector_.answer_queries();
  if (!may_detect_locally()) return second;
  announce(local_detector_.advance(now));
  return std::max<Nanoseconds>(local_detector_.due() - now, 0);
}

void Watch::detect_stall(Nanoseconds now) {
  if (const std::uint64_t changes = progress_.changes(); changes != changes_seen_) {
    changes_seen_ = changes;
    unchanged_since_ = now;
    inspector_.is_stalled = false;
    local_detector_.restart();
  }
  if (inspector_.is_stalled || now - unchanged_since_ < delay_ || action_ == "off") return;
  inspector_.is_stalled = true;
  socket_.send(Notice::Kind::stalled, inspector_.is_finalizing() ? 1 : 0);
  // Another launcher gives no warning when a peer has it end the job.
  if (socket_.descriptor() < 0) flush_standard_output();
}

void Watch::read_descriptor() noexcept {
  for (const Question& question : or_die([&] { return socket_.read(); })) {
    if (question.kind == Question::Kind::some_rank_finalizes) {
      some_rank_finalizes_ = true;
    } else if (question.kind == Question::Kind::rank_is_gone) {
      or_die([&] { gone_.insert(static_cast<ProcessId>(question.number)); });
    } else {
      or_die([&] { unanswered_[question.kind] = question.number; });
    }
  }
}

void Watch::answer(Question::Kind kind, std::uint32_t round) {
  if (kind == Question::Kind::mark && inspector_.is_stalled) return send_markers(round);
  const Snapshot snapshot =
      kind == Question::Kind::describe ? inspector_.describe() : inspector_.snapshot();
  if (kind == Question::Kind::flush) flush_program_output();
  socket_.send(Notice::Kind::answer, round, encode(snapshot));
}

void Watch::send_markers(std::uint32_t round) {
  marked_round_ = round;
  markers_out_ = 0;
  const Job& job = bootstrap_.job();
  for (ProcessId rank = 0; rank < job.size; ++rank) {
    if (!transport_.endpoints.is_connected(rank) || gone_.contains(rank)) continue;
    transport_.active_messages.send_marker(transport_.endpoints.path_to(rank),
                                           bytes_of(Marker{Marker::Kind::outward, round, rank}));
    ++markers_out_;
  }
}

void Watch::handle(ActiveMessage& message) {
  std::string_view payload = message.payload;
  const auto marker = take<Marker>(payload);
  if (marker.kind == Marker::Kind::outward) {
    transport_.active_messages.send_marker(
        message.sender, bytes_of(Marker{Marker::Kind::returned, marker.round, marker.subject}));
  } else if (marker.kind == Marker::Kind::returned) {
    markers_out_ -= marker.round == marked_round_ ? 1 : 0;
  } else {
    // The endpoint to another job may have been destroyed by the time of the reply.
    const auto reply = [this, path = message.sender, destroyed = transport_.endpoints.destroyed(),
                        is_remote = marker.kind ==
                                    Marker::Kind::query_from_remote](std::string_view bytes) {
      if (!is_remote || destroyed == transport_.endpoints.destroyed())
        transport_.active_messages.send_marker(path, bytes);
    };
    local_detector_.receive(marker, payload, reply, monotonic_now());
  }
  // The thread that heard it may not be the one that sleeps on the descriptors.
  progress_.sleepers().alert();
}

// mpiexec knows whether any rank of this job finalizes, which spares healthy jobs the questions.
// And a peer's address cannot be looked up before all ranks have started.
bool Watch::may_detect_locally() {
  return announced_ != Verdict::stuck && inspector_.barriers.begun == 0 &&
         (some_rank_finalizes_ || socket_.descriptor() < 0 || inspector_.knows_other_job()) &&
         bootstrap_.fence_has_ended();
}

void Watch::announce(Verdict verdict) {
  if (verdict <= announced_) return;
  announced_ = verdict;
  const bool is_proved = verdict == Verdict::stuck;
  if (socket_.descriptor() >= 0) {
    return socket_.send(is_proved ? Notice::Kind::deadlocked : Notice::Kind::suspicious);
  }
  report_alone(verdict);
  if (!is_proved || action_ != "abort") return;
  // If flushing blocks, the alarm ends the process, and the launcher then ends the job.
  std::signal(SIGALRM, SIG_DFL);
  alarm(1);
  flush_program_output();
  end_job_(deadlock_status);
}

void Watch::report_alone(Verdict verdict) const {
  const Snapshot snapshot = inspector_.describe();
  std::string report = text(verdict == Verdict::stuck ? "deadlock: " : "it may be stuck: ",
                            describe_providers(local_detector_.providers(), bootstrap_.job()));
  for (const WaitReport& wait : snapshot.waits) report += text("\n  ", describe(wait));
  for (const std::string& line : snapshot.unreceived) report += text("\n  ", line);
  for (const std::string& doubt :
       {snapshot.thread_doubt, snapshot.timer_doubt, snapshot.signal_doubt}) {
    if (verdict != Verdict::stuck && !doubt.empty()) report += text("\n  but ", doubt);
  }
  log_line(report);
}

}  // namespace tagline::watch
