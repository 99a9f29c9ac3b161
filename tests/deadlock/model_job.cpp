#include "tests/deadlock/model_job.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <random>

#include "launcher/deadlock/collector.hpp"
#include "runtime/base/wire.hpp"
#include "runtime/watch/job_detector.hpp"
#include "runtime/watch/local_detector.hpp"
#include "runtime/watch/pace.hpp"

namespace tagline::model {
namespace {

using Action = std::function<void()>;
using watch::Marker;
using watch::Notice;
using watch::Question;

constexpr Nanoseconds stall_time = 100 * millisecond;
constexpr Nanoseconds ample_time = 200 * second;
constexpr int mpiexec = -1;  // As one end of a connection.

class Network {
 public:
  explicit Network(unsigned seed) : random_(seed) {}

  Nanoseconds now() const { return now_; }
  Nanoseconds random_delay() {
    const bool is_slow = random_() % 6 == 0;
    return static_cast<Nanoseconds>(random_() % (is_slow ? 8000 : 20)) * stall_time / 1000;
  }
  static Nanoseconds slowest_delay() { return 8 * stall_time; }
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

struct ModelJob final : launcher::Collector::Io {
  ModelJob(int ranks_in_job, unsigned seed) : size(ranks_in_job), network(seed) {}

  void ask(int rank, std::string_view bytes) override;
  void after(launcher::Duration delay, Action action) override {
    network.after(delay.count() * millisecond, std::move(action));
  }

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
  Network network;
  launcher::Collector collector{*this, size, nullptr};
  std::vector<std::unique_ptr<Rank>> ranks;
  int work_under_way = 0;
  Nanoseconds last_work = 0;
  int ranks_in_barrier = 0;
  int ranks_exited = 0;
  Outcome outcome;
};

class Rank final : public watch::RankState, private watch::JobDetector::Owner {
 public:
  Rank(ModelJob& job, int rank, const std::vector<Step>& steps)
      : job_(job), rank_(rank), steps_(steps.begin(), steps.end()) {}

  void start() {
    notify(Notice::Kind::hello);
    begin_step();
  }

  // Like a real rank, it sees what has arrived only while it waits in MPI.
  void deliver(Action action) {
    inbox_.push_back(std::move(action));
    if (!is_computing()) poll();
  }

  void hear_who_is_gone(std::string_view news) {
    while (!news.empty()) job_detector_.exclude(static_cast<int>(take<Question>(news).number));
    if (is_stalled_) notify(Notice::Kind::stalled, job_detector_.gone().size());
  }

  std::vector<watch::BlockedCall> blocked_calls() const override {
    Need need;
    if (!is_finalizing() && steps_.front().peer == any_source) {
      for (int peer = 0; peer < job_.size; ++peer) need.providers.push_back(peer);
    } else if (!is_finalizing()) {
      need.providers = {steps_.front().peer};
    }
    return {{nullptr, true, {{need}}}};
  }
  bool is_finalizing() const override { return steps_.empty(); }
  bool is_leaving_other_jobs() const override { return false; }
  bool has_exited_early() const { return is_at(Step::Kind::exit); }
  watch::Survey describe() const override { return {{{rank_, {}}}}; }
  std::vector<ProcessId> connected_ranks() const override {
    return {connected_.begin(), connected_.end()};
  }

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

  void transmit(int to, Action arrive) {
    job_.network.send(rank_, to,
                      [this, to, arrive = std::move(arrive)] { job_.ranks[to]->deliver(arrive); });
  }

  void begin_step() {
    is_stalled_ = is_matched_ = false;
    unchanged_since_ = job_.network.now();
    local_detector_.restart();
    job_detector_.restart();
    if (is_finalizing()) return enter_barrier();
    const auto [kind, to] = steps_.front();
    if (kind == Step::Kind::receive) return match();
    if (kind == Step::Kind::exit) return exit_early();
    if (kind == Step::Kind::compute) {
      return job_.network.after(job_.network.random_delay(), job_.as_work([this] {
        end_step();
        poll();
      }));
    }
    connected_.insert(to);
    const Message message{rank_, kind == Step::Kind::synchronous_send};
    transmit(to, job_.as_work([&peer = *job_.ranks[to], message] {
      peer.unexpected_.push_back(message);
      peer.match();
    }));
    if (!message.is_synchronous) end_step();
  }

  void end_step() {
    job_.outcome.has_defied_verdict |=
        job_.outcome.found_job_stuck || job_.outcome.ranks_that_found_deadlock.contains(rank_);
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
      transmit(source, job_.as_work([&sender = *job_.ranks[source]] { sender.end_step(); }));
      end_step();
    });
    job_.network.after(3 * job_.network.random_delay(), [this, arrive] { deliver(arrive); });
  }

  // The barrier excuses those that have exited.
  void enter_barrier() {
    if (++job_.ranks_in_barrier < job_.size) return;
    for (const auto& rank : job_.ranks) {
      if (rank->has_exited_early()) continue;
      job_.network.after(job_.network.random_delay(),
                         job_.as_work([&one = *rank] { one.leave(); }));
    }
  }

  // All that it has sent has arrived by the time that the launcher knows.
  void exit_early() {
    has_exited_ = true;
    job_.network.after(Network::slowest_delay(), job_.as_work([this] {
      leave();
      enter_barrier();
    }));
  }

  void leave() {
    has_exited_ = true;
    ++job_.ranks_exited;
    job_.network.send(rank_, mpiexec, [this] { job_.collector.set_gone(rank_); });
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
      notify(Notice::Kind::stalled, job_detector_.gone().size());
    }
    const Nanoseconds due = job_detector_.advance(now, is_stalled_);
    if (!is_stalled_) return std::min(due, unchanged_since_ + stall_time);
    local_detector_.answer_queries();
    std::set<int>& deadlocked = job_.outcome.ranks_that_found_deadlock;
    if (is_finalizing() || deadlocked.contains(rank_)) return due;
    const watch::Verdict verdict = local_detector_.advance(now);
    if (verdict == watch::Verdict::doubtful) ++job_.outcome.suspicions;
    if (verdict == watch::Verdict::stuck) deadlocked.insert(rank_);
    return std::min(due, local_detector_.due());
  }

  void send_marker(ProcessId to, std::string_view bytes) override {
    transmit(to, [from = rank_, &peer = *job_.ranks[to], whole = std::string(bytes)] {
      if (peer.has_exited_) return;
      std::string_view payload = whole;
      const auto marker = take<Marker>(payload);
      const auto reply = [from, &peer](std::string_view answer) { peer.send_marker(from, answer); };
      if (marker.kind <= Marker::Kind::answer) {
        peer.job_detector_.receive(marker.kind, payload, reply);
      } else {
        peer.local_detector_.receive(marker, payload, reply, peer.job_.network.now());
      }
    });
  }

  void send(ProcessId to, std::string_view bytes) override {
    tree_peers_.insert(to);
    int& most = job_.outcome.most_tree_peers;
    most = std::max(most, static_cast<int>(tree_peers_.size()));
    send_marker(to, bytes);
  }

  void found(watch::Verdict verdict, const watch::Survey& all_ranks) override {
    job_.outcome.suspicions += verdict == watch::Verdict::doubtful ? 1 : 0;
    job_.outcome.found_job_stuck = verdict == watch::Verdict::stuck &&
                                   std::ssize(all_ranks.ranks) + job_.ranks_exited == job_.size;
  }

  void flush_output() override {}

  // In two pieces, as a stream may deliver it.
  void notify(Notice::Kind kind, std::uint32_t number = 0) {
    const std::string whole = serialize(Notice{kind, number, 0});
    const std::size_t cut = job_.network.random_delay() / microsecond % whole.size();
    for (const std::string& piece : {whole.substr(0, cut), whole.substr(cut)}) {
      job_.network.send(rank_, mpiexec, [this, piece] { job_.collector.received(rank_, piece); });
    }
  }

  ModelJob& job_;
  int rank_;
  std::deque<Step> steps_;
  std::deque<Action> inbox_;
  std::deque<Message> unexpected_;
  std::set<int> connected_;
  std::set<int> tree_peers_;
  bool is_matched_ = false;
  bool has_exited_ = false;

  watch::LocalDetector local_detector_{
      *this, [this](ProcessId to, std::string_view bytes) { send_marker(to, bytes); }, rank_,
      job_.size, watch::pause_for(stall_time)};
  watch::JobDetector job_detector_{*this, *this, rank_, job_.size, watch::pause_for(stall_time)};
  Nanoseconds unchanged_since_ = 0;
  std::uint64_t sleeps_ = 0;
  bool is_stalled_ = false;
};

void ModelJob::ask(int rank, std::string_view bytes) {
  network.send(mpiexec, rank, [&one = *ranks[rank], news = std::string(bytes)] {
    one.deliver([&one, news] { one.hear_who_is_gone(news); });
  });
}

std::set<int> find_orphaned_ranks(const ModelJob& job) {
  std::set<int> orphaned;
  for (int rank = 0; rank < job.size; ++rank) {
    if (job.ranks[rank]->is_finalizing() || job.ranks[rank]->has_exited_early()) continue;
    const auto is_no_help = [&](int peer) {
      return peer == rank || job.ranks[peer]->is_finalizing();
    };
    const Need need = job.ranks[rank]->blocked_calls()[0].needs.items[0];
    if (std::ranges::all_of(need.providers, is_no_help)) orphaned.insert(rank);
  }
  return orphaned;
}

}  // namespace

Outcome run_job(const Programs& programs, unsigned seed) {
  ModelJob job(static_cast<int>(programs.size()), seed);
  for (int rank = 0; rank < job.size; ++rank) {
    job.ranks.push_back(std::make_unique<Rank>(job, rank, programs[rank]));
  }
  for (const auto& rank : job.ranks) rank->start();
  for (const auto& rank : job.ranks) rank->deliver([] {});
  while (job.network.run_one()) {
    if (job.work_under_way > 0) continue;
    const Outcome& so_far = job.outcome;
    if (job.network.now() > job.last_work + ample_time ||
        (so_far.found_job_stuck && so_far.ranks_that_found_deadlock == find_orphaned_ranks(job))) {
      break;
    }
  }
  job.outcome.has_finished = job.ranks_exited == job.size;
  job.outcome.orphaned_ranks = find_orphaned_ranks(job);
  return job.outcome;
}

}  // namespace tagline::model
