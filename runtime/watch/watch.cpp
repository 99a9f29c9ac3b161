#include "runtime/watch/watch.hpp"

#include <algorithm>
#include <ctime>

#include "runtime/base/counters.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/failure/monitor.hpp"
#include "runtime/progress/progress.hpp"
#include "runtime/watch/flush.hpp"
#include "runtime/watch/threads.hpp"

namespace tagline::watch {
namespace {

// How often a rank that polls looks for mpiexec's questions.
constexpr Nanoseconds look_interval = 20 * millisecond;

Nanoseconds delay_in(const Settings& settings) {
  return std::clamp<std::int64_t>(settings.number(Setting::deadlock_milliseconds), 1, INT32_MAX) *
         millisecond;
}

}  // namespace

Watch::Watch(Services& services, Bootstrap& bootstrap, const std::vector<int>& earlier_threads,
             Announcer::EndJob end_job)
    : services_(services),
      progress_(services.progress),
      transport_(progress_.transport()),
      bootstrap_(bootstrap),
      is_on_(services.settings.text(Setting::on_deadlock) != "off"),
      delay_(delay_in(services.settings)),
      inspector_(services),
      local_detector_(
          inspector_, [this](ProcessId to, std::string_view bytes) { send_marker(to, bytes); },
          bootstrap.job().rank, bootstrap.job().size, pause_for(delay_)),
      job_detector_(inspector_, *this, bootstrap.job().rank, bootstrap.job().size,
                    pause_for(delay_)),
      announcer_(inspector_, job_detector_, *this, socket_,
                 {bootstrap.job().rank, bootstrap.job().size, pause_for(delay_),
                  services.settings.text(Setting::on_deadlock) == "abort" ? end_job : nullptr}) {
  find_library_threads(earlier_threads);
  if (bootstrap.descriptor() >= 0) socket_.adopt(bootstrap.reconnected_watch_socket);
  socket_.send(Notice::Kind::hello);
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

// Only mpiexec is sure to give addresses during a barrier, or after it.
void Watch::begin_finalize_barrier() {
  have_all_started_ = true;
  if (inspector_.barriers.begun++ > 0 || !is_on_ || socket_.descriptor() >= 0) return;
  for (const Subtree child :
       children_of(subtree_of(bootstrap_.job().rank, bootstrap_.job().size))) {
    transport_.endpoints.keep_address(child.root);
  }
}

// A failure here is none of the program's, and only means that no deadlock will be proved.
void Watch::give_up() noexcept {
  or_die([] { log_line(text("no longer watching for deadlocks: ", current_error().what())); });
  progress_.sleepers().watch_with(nullptr);
}

Nanoseconds Watch::found_nothing() noexcept {
  try {
    const Nanoseconds now = monotonic_now();
    return std::clamp<Nanoseconds>(advance(now) - now, 0, second);
  } catch (...) {
    give_up();
    return 0;
  }
}

// Gives the time at which there is more to do.
Nanoseconds Watch::advance(Nanoseconds now) {
  detect_stall(now);
  if (!unanswered_.empty()) {
    answer_one(false);  // Each answer must follow a poll.
    return now;
  }
  if (!is_on_) return never;
  const Nanoseconds stall = inspector_.is_stalled ? never : unchanged_since_ + delay_;
  if (!inspector_.is_stalled && !job_detector_.is_in_wave()) return stall;
  if (have_all_started_) return std::min(stall, search(now));
  // No address can be looked up until then. That may be just what this thread waits for.
  have_all_started_ = bootstrap_.fence_has_ended();
  return have_all_started_ ? now : stall;
}

// The search's own messages wake threads, which then spin for a while. One that waits within a wait
// counts twice, and so seems never to sleep.
bool Watch::awaits_other_threads(Nanoseconds now) {
  const bool are_asleep = progress_.waits() == 1 ||
                          progress_.waits() == std::ssize(progress_.sleepers().fruitless_waits());
  some_thread_awake_since_ = are_asleep ? never : std::min(some_thread_awake_since_, now);
  return !are_asleep && now - some_thread_awake_since_ < delay_;
}

// A part that has sent something, or let go of the engine lock, is followed by a poll.
Nanoseconds Watch::search(Nanoseconds now) {
  if (awaits_other_threads(now)) return now + millisecond;
  Nanoseconds due = job_detector_.advance(now, inspector_.is_stalled);
  if (due <= now || !inspector_.is_stalled) return due;
  transport_.endpoints.admit_own_hosts();
  local_detector_.answer_queries();
  if (announcer_.own_verdict() != Verdict::stuck && inspector_.barriers.begun == 0) {
    const Verdict verdict = local_detector_.advance(now);
    announcer_.announce_orphan(verdict, local_detector_.providers(), now);
    due = std::min(due, local_detector_.due());
  }
  return std::min(due, announcer_.advance(now));
}

void Watch::detect_stall(Nanoseconds now) {
  if (const std::uint64_t changes = progress_.changes(); changes != changes_seen_) {
    changes_seen_ = changes;
    unchanged_since_ = now;
    inspector_.is_stalled = false;
    local_detector_.restart();
    job_detector_.restart();
    announcer_.restart();
  }
  if (inspector_.is_stalled || now - unchanged_since_ < delay_ || !is_on_) return;
  inspector_.is_stalled = true;
  tell_stall();
  // Another launcher gives no warning when a peer has it end the job.
  if (socket_.descriptor() < 0) flush_standard_output();
}

void Watch::tell_stall() { socket_.send(Notice::Kind::stalled, job_detector_.gone().size()); }

void Watch::read_descriptor() noexcept {
  or_die([&] {
    const std::size_t gone = job_detector_.gone().size();
    for (const Question& question : socket_.read()) {
      if (question.kind == Question::Kind::rank_is_gone) {
        job_detector_.exclude(static_cast<ProcessId>(question.number));
      } else if (question.kind == Question::Kind::news) {
        services_.failures->hear(question.news);
      } else {
        unanswered_[question.kind] = question.number;
      }
    }
    if (job_detector_.gone().size() > gone && inspector_.is_stalled) tell_stall();
    if (job_detector_.gone().size() > gone || !unanswered_.empty()) progress_.sleepers().alert();
  });
}

void Watch::answer_one(bool is_polling) {
  const auto question = unanswered_.extract(unanswered_.begin());
  Survey survey;
  if (question.key() == Question::Kind::flush) {
    flush_output();
  } else {
    survey = is_polling ? inspector_.describe_polling() : inspector_.describe();
  }
  socket_.send(Notice::Kind::answer, question.mapped(), serialize(survey));
}

void Watch::tested_in_vain() noexcept {
  timespec coarse{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &coarse);
  const Nanoseconds now = coarse.tv_sec * second + coarse.tv_nsec;
  if (usually(now < next_look_)) return;
  next_look_ = now + look_interval;
  try {
    look_while_polling();
  } catch (...) {
    give_up();
  }
}

// It answers only if nothing has happened since the last look, and no other thread can.
void Watch::look_while_polling() {
  const std::uint64_t traffic =
      progress_.changes() + counters.messages_sent + counters.messages_received;
  if (std::exchange(traffic_at_look_, traffic) != traffic) return;
  if (socket_.descriptor() < 0 || progress_.has_waits()) return;
  read_descriptor();
  if (!unanswered_.empty()) answer_one(true);
}

void Watch::handle(ActiveMessage& message) {
  std::string_view payload = message.payload;
  const auto marker = take<Marker>(payload);
  // The endpoint to another job may have been destroyed by the time of the reply.
  const auto reply = [this, path = message.sender, destroyed = transport_.endpoints.destroyed(),
                      is_remote =
                          marker.kind == Marker::Kind::query_from_remote](std::string_view bytes) {
    if (!is_remote || destroyed == transport_.endpoints.destroyed())
      transport_.active_messages.send_marker(path, bytes);
  };
  if (marker.kind <= Marker::Kind::answer) {
    job_detector_.receive(marker.kind, payload, reply);
  } else if (marker.kind == Marker::Kind::orphaned) {
    announcer_.receive(payload, monotonic_now());
  } else {
    local_detector_.receive(marker, payload, reply, monotonic_now());
  }
  // The thread that heard it may not be the one that sleeps on the descriptors.
  progress_.sleepers().alert();
}

void Watch::send(ProcessId to, std::string_view bytes) {
  if (const auto path = transport_.endpoints.try_path_to(to)) {
    transport_.active_messages.send(*path, AmType::watch, bytes);
  }
}

void Watch::send_marker(ProcessId to, std::string_view bytes) {
  if (const auto path = transport_.endpoints.try_path_to(to)) {
    transport_.active_messages.send_marker(*path, bytes);
  }
}

void Watch::found(Verdict verdict, const Survey& all_ranks) {
  announcer_.announce_job(verdict, all_ranks, monotonic_now());
}

void Watch::flush_output() { flush_program_output(); }

}  // namespace tagline::watch
