#include "tests/deadlock/model_job.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <random>

#include "launcher/deadlock/detector.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/local_detector.hpp"

namespace tagline::model {
namespace {

using Action = std::function<void()>;
using watch::Marker;
using watch::Notice;
using watch::Question;

constexpr int stall_milliseconds = 100;
constexpr Nanoseconds stall_time = stall_milliseconds * millisecond;
constexpr Nanoseconds ample_time = 60 * second;
constexpr int mpiexec = -1;  // As one end of a connection.

class Network {
 public:
  explicit Network(unsigned seed) : random_(seed) {}

  Nanoseconds now() const { return now_; }
  Nanoseconds random_delay() {
    const bool is_slow = random_() % 6 == 0;
    return static_cast<Nanoseconds>(random_() % (is_slow ? 8000 : 20)) * stall_time / 1000;
  }
  void after(Nanoseconds delay, Action action) { events_.emplace(now_ + delay, std::move(action)); }
  void send(int from, int to, Action arrive) {
    Nanoseconds& latest = latest_arrival_[{from, to}];
    latest = std::max(latest, now_ + random_delay());
    events_.emplace(latest, std::move(arrive));
  }
  bool run_one() {
    if (events_.empty()) return false;
    const auto event = events_.extract(events_.begin());
    now_ = event.key();
    event.mapped()();
    return true;
  }

 private:
  std::mt19937 random_;
  Nanoseconds now_ = 0;
  std::multimap<Nanoseconds, Action> events_;
  std::map<std::pair<int, int>, Nanoseconds> latest_arrival_;
};

class Rank;

struct ModelJob final : launcher::Detector::Owner {
  ModelJob(int ranks_in_job, Launcher kind, unsigned seed)
      : size(ranks_in_job), has_mpiexec(kind == Launcher::mpiexec), network(seed) {}

  void ask(int rank, std::string_view bytes) override;
  void after(launcher::Duration delay, Action action) override {
    network.after(delay.count() * millisecond, std::move(action));
  }
  void say(const std::string& /*report*/) override { ++outcome.suspicions; }
  void end_deadlocked(const std::string& /*report*/) override {
    outcome.mpiexec_found_deadlock = true;
  }
  bool is_output_held() const override { return false; }

  // For what the programs themselves have under way, as opposed to the search for a deadlock.
  Action as_work(Action action) {
    ++work_under_way;
    return [this, action = std::move(action)] {
      --work_under_way;
      last_work = network.now();
      action();
    };
  }

  int size;
  bool has_mpiexec;
  Network network;
  launcher::Detector detector{*this, size, launcher::OnDeadlock::abort};
  std::vector<std::unique_ptr<Rank>> ranks;
  int work_under_way = 0;
  Nanoseconds last_work = 0;
  int ranks_in_barrier = 0;
  int ranks_exited = 0;
  bool all_are_said_stuck = false;
  Outcome outcome;
};

class Rank final : public watch::RankState {
 public:
  Rank(ModelJob& job, int rank, const std::vector<Step>& steps)
      : job_(job), rank_(rank), steps_(steps.begin(), steps.end()) {}

  void start() {
    notify(Notice::Kind::hello, stall_milliseconds);
    begin_step();
  }

  // Like a real rank, it sees what has arrived only while it waits in MPI.
  void deliver(Action action) {
    inbox_.push_back(std::move(action));
    if (!is_computing()) poll();
  }

  void answer(Question question) {
    if (question.kind == Question::Kind::some_rank_finalizes) {
      some_rank_finalizes_ = true;
    } else if (question.kind != Question::Kind::rank_is_gone) {
      questions_.push_back(question);
    }
  }

  std::vector<watch::BlockedCall> blocked_calls() const override {
    Need need;
    if (!is_finalizing()) {
      for (int peer = 0; peer < job_.size; ++peer) {
        if (accepts(peer)) need.providers.push_back(peer);
      }
    }
    return {{nullptr, true, {{need}}}};
  }
  bool is_finalizing() const override { return steps_.empty(); }
  bool is_leaving_other_jobs() const override { return false; }

  watch::Snapshot snapshot() const override {
    watch::Snapshot snapshot{.is_stalled = is_stalled_,
                             .is_finalizing = is_finalizing(),
                             .barriers = {is_finalizing() ? 1 : 0, 0},
                             .changes = {steps_.size()}};
    if (is_finalizing()) return snapshot;
    const auto [kind, peer] = steps_.front();
    if (kind == Step::Kind::receive) {
      snapshot.pending.receives = {peer == any_source ? Pattern{{}, 0}
                                                      : Pattern{envelope_from(peer)}};
    } else {
      snapshot.pending.sends = {{envelope_from(rank_), peer}};
    }
    return snapshot;
  }

 private:
  struct Message {
    int source;
    bool is_synchronous;
  };

  static Envelope envelope_from(int source) { return Envelope::of(Traffic::user, source, 0); }
  bool is_at(Step::Kind kind) const { return !steps_.empty() && steps_.front().kind == kind; }
  bool is_computing() const { return is_at(Step::Kind::compute); }
  bool accepts(int peer) const {
    return steps_.front().peer == any_source || steps_.front().peer == peer;
  }

  void send(int to, Action arrive) {
    job_.network.send(rank_, to,
                      [this, to, arrive = std::move(arrive)] { job_.ranks[to]->deliver(arrive); });
  }

  void begin_step() {
    is_stalled_ = is_matched_ = false;
    unchanged_since_ = job_.network.now();
    local_detector_.restart();
    if (is_finalizing()) return enter_barrier();
    const auto [kind, to] = steps_.front();
    if (kind == Step::Kind::receive) return match();
    if (kind == Step::Kind::compute) {
      return job_.network.after(job_.network.random_delay(), job_.as_work([this] {
        end_step();
        poll();
      }));
    }
    connected_.insert(to);
    const Message message{rank_, kind == Step::Kind::synchronous_send};
    send(to, job_.as_work([&peer = *job_.ranks[to], message] {
      peer.unexpected_.push_back(message);
      peer.match();
    }));
    if (!message.is_synchronous) end_step();
  }

  void end_step() {
    job_.outcome.has_defied_verdict |=
        job_.all_are_said_stuck || job_.outcome.ranks_that_found_deadlock.contains(rank_);
    steps_.pop_front();
    begin_step();
  }

  // The data of a synchronous send follows the match by any path, as in a rendezvous. Neither rank
  // changes meanwhile.
  void match() {
    if (!is_at(Step::Kind::receive) || is_matched_) return;
    const auto found =
        std::ranges::find_if(unexpected_, [&](const Message& one) { return accepts(one.source); });
    if (found == unexpected_.end()) return;
    const Message message = *found;
    unexpected_.erase(found);
    if (!message.is_synchronous) return end_step();
    is_matched_ = true;
    const Action arrive = job_.as_work([this, source = message.source] {
      send(source, job_.as_work([&sender = *job_.ranks[source]] { sender.end_step(); }));
      end_step();
    });
    job_.network.after(3 * job_.network.random_delay(), [this, arrive] { deliver(arrive); });
  }

  void enter_barrier() {
    if (++job_.ranks_in_barrier < job_.size) return;
    for (const auto& rank : job_.ranks) {
      job_.network.after(job_.network.random_delay(),
                         job_.as_work([&one = *rank] { one.leave(); }));
    }
  }

  void leave() {
    has_exited_ = true;
    ++job_.ranks_exited;
    job_.network.send(rank_, mpiexec, [this] { job_.detector.disconnected(rank_); });
    job_.network.after(job_.network.random_delay(), [this] { job_.detector.exited(rank_); });
  }

  void poll() {
    while (!inbox_.empty() && !is_computing()) {
      const Action action = std::move(inbox_.front());
      inbox_.pop_front();
      action();
    }
    if (is_computing() || has_exited_) return;
    const std::uint64_t sleep = ++sleeps_;
    if (const Nanoseconds due = watch(); due < job_.network.now() + ample_time) {
      job_.network.after(std::max<Nanoseconds>(due - job_.network.now(), 0), [this, sleep] {
        if (sleep == sleeps_) poll();
      });
    }
  }

  // What Watch does before a sleep. Gives the time at which there is more to do.
  Nanoseconds watch() {
    const Nanoseconds now = job_.network.now();
    if (!is_stalled_ && now - unchanged_since_ >= stall_time) {
      is_stalled_ = true;
      notify(Notice::Kind::stalled, is_finalizing() ? 1 : 0);
    }
    for (const auto [kind, round] : std::exchange(questions_, {})) {
      if (kind == Question::Kind::mark && is_stalled_) {
        send_markers(round);
      } else {
        notify(Notice::Kind::answer, round, encode(snapshot()));
      }
    }
    if (marked_round_ != 0 && markers_out_ == 0) {
      notify(Notice::Kind::answer, std::exchange(marked_round_, 0), encode(snapshot()));
    }
    if (!is_stalled_) return unchanged_since_ + stall_time;
    local_detector_.answer_queries();
    std::set<int>& deadlocked = job_.outcome.ranks_that_found_deadlock;
    if (is_finalizing() || deadlocked.contains(rank_) ||
        (job_.has_mpiexec && !some_rank_finalizes_)) {
      return now + ample_time;
    }
    const watch::Verdict verdict = local_detector_.advance(now);
    if (verdict == watch::Verdict::doubtful) ++job_.outcome.suspicions;
    if (verdict == watch::Verdict::stuck) {
      deadlocked.insert(rank_);
      notify(Notice::Kind::deadlocked);
    }
    return local_detector_.due();
  }

  void send_markers(std::uint32_t round) {
    marked_round_ = round;
    markers_out_ = connected_.size();
    for (const int to : connected_) {
      send(to, [this, to, round] {
        job_.ranks[to]->send(rank_,
                             [this, round] { markers_out_ -= round == marked_round_ ? 1 : 0; });
      });
    }
  }

  void send_to_detector(int to, std::string_view bytes) {
    send(to, [from = rank_, &peer = *job_.ranks[to], whole = std::string(bytes)] {
      std::string_view payload = whole;
      const auto marker = take<Marker>(payload);
      const auto reply = [from, &peer](std::string_view answer) {
        peer.send_to_detector(from, answer);
      };
      peer.local_detector_.receive(marker, payload, reply, peer.job_.network.now());
    });
  }

  // In two pieces, as a stream may deliver it.
  void notify(Notice::Kind kind, std::uint32_t number = 0, const std::string& payload = "") {
    if (!job_.has_mpiexec) return;
    const std::string whole = serialize(Notice{kind, number, payload.size()}) + payload;
    const std::size_t cut = job_.network.random_delay() / microsecond % whole.size();
    for (const std::string& piece : {whole.substr(0, cut), whole.substr(cut)}) {
      job_.network.send(rank_, mpiexec, [this, piece] { job_.detector.received(rank_, piece); });
    }
  }

  ModelJob& job_;
  int rank_;
  std::deque<Step> steps_;
  std::deque<Action> inbox_;
  std::deque<Message> unexpected_;
  std::set<int> connected_;
  bool is_matched_ = false;
  bool has_exited_ = false;

  watch::LocalDetector local_detector_{
      *this, [this](ProcessId to, std::string_view bytes) { send_to_detector(to, bytes); }, rank_,
      job_.size, watch::pause_milliseconds(stall_milliseconds) * millisecond};
  std::vector<Question> questions_;
  Nanoseconds unchanged_since_ = 0;
  std::uint64_t sleeps_ = 0;
  std::uint32_t marked_round_ = 0;
  std::size_t markers_out_ = 0;
  bool is_stalled_ = false;
  bool some_rank_finalizes_ = false;
};

// mpiexec asks for descriptions as soon as it has a verdict, its own or a rank's.
void ModelJob::ask(int rank, std::string_view bytes) {
  const auto question = take<Question>(bytes);
  all_are_said_stuck |=
      question.kind == Question::Kind::describe && outcome.ranks_that_found_deadlock.empty();
  network.send(mpiexec, rank, [&one = *ranks[rank], question] {
    one.deliver([&one, question] { one.answer(question); });
  });
}

std::set<int> find_orphaned_ranks(const ModelJob& job) {
  std::set<int> orphaned;
  for (int rank = 0; rank < job.size; ++rank) {
    if (job.ranks[rank]->is_finalizing()) continue;
    const auto is_no_help = [&](int peer) {
      return peer == rank || job.ranks[peer]->is_finalizing();
    };
    const Need need = job.ranks[rank]->blocked_calls()[0].needs.items[0];
    if (std::ranges::all_of(need.providers, is_no_help)) orphaned.insert(rank);
  }
  return orphaned;
}

}  // namespace

Outcome run_job(const Programs& programs, Launcher launcher, unsigned seed) {
  ModelJob job(static_cast<int>(programs.size()), launcher, seed);
  for (int rank = 0; rank < job.size; ++rank) {
    job.ranks.push_back(std::make_unique<Rank>(job, rank, programs[rank]));
  }
  for (const auto& rank : job.ranks) rank->start();
  for (const auto& rank : job.ranks) rank->deliver([] {});
  while (job.network.run_one()) {
    if (job.work_under_way > 0) continue;
    if (job.outcome.mpiexec_found_deadlock || job.network.now() > job.last_work + ample_time) break;
  }
  job.outcome.has_finished = job.ranks_exited == job.size;
  job.outcome.orphaned_ranks = find_orphaned_ranks(job);
  return job.outcome;
}

}  // namespace tagline::model
