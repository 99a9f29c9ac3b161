#include "tests/simulation/cluster.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <climits>
#include <deque>
#include <limits>
#include <random>
#include <set>
#include <stdexcept>

#include "runtime/base/text.hpp"
#include "runtime/bootstrap/bootstrap.hpp"

namespace tagline::simulation {
namespace {

constexpr std::size_t stack_bytes = 128 << 10;

class ModelLauncher final : public Bootstrap {
 public:
  ModelLauncher(int rank, int size, const Placement& placement) {
    job_.rank = rank;
    job_.size = size;
    job_.placement = placement;
  }
  void publish_address(std::string_view /*address*/) override {}
  std::string address_of(int rank) override { return Network::address_of(rank); }
  std::string host_name_of(int rank) override { return text("host", job_.placement.host_of(rank)); }
  void begin_fence() override {}
  bool fence_has_ended() override { return true; }
  int descriptor() const override { return -1; }
  void set_in_use(bool /*in_use*/) override {}
  void leave() override {}
  void abort(int /*status*/) noexcept override { std::abort(); }
};

// What the Engine has. A crowded rank yields at once when it waits, and this one never sleeps.
struct ModelEngine {
  ModelEngine(int rank, const Blueprint& blueprint, const Placement& placement)
      : launcher(rank, blueprint.ranks, placement),
        transport(launcher, blueprint.settings, Network::worker()),
        progress(transport, {true, std::numeric_limits<Nanoseconds>::max(), false}),
        services{blueprint.settings, progress, rank},
        world(make<Comm>(services, make<Group>(0, blueprint.ranks, rank),
                         services.contexts.reserve(blueprint.ranks), PeerBases(0))) {}

  ModelLauncher launcher;
  Transport transport;
  Progress progress;
  Services services;
  Ref<Comm> world;
};

struct ModelRank {
  int number = 0;
  int host = 0;
  bool is_running = false;
  bool is_due = false;
  std::int64_t bytes_before = 0;
  std::unique_ptr<ModelEngine> engine;
  Account account;
  Pool own_pool;
  ucontext_t context;
};

ucontext_t scheduler_context;
ModelRank* running_rank = nullptr;

// For its lifetime, the runtime's global state is that of one rank.
class AsRank {
 public:
  AsRank(ModelRank& rank, Network& network) : charging_(&rank.account) {
    running_rank = &rank;
    network.switch_to(rank.number);
    std::swap(pool, rank.own_pool);
  }
  AsRank(const AsRank&) = delete;
  AsRank& operator=(const AsRank&) = delete;
  ~AsRank() { std::swap(pool, std::exchange(running_rank, nullptr)->own_pool); }

 private:
  Charging charging_;
};

}  // namespace

// The linker's --wrap leads the runtime's calls here.
extern "C" int __wrap_sched_yield() {
  return running_rank ? swapcontext(&running_rank->context, &scheduler_context) : 0;
}

// A rank that never sleeps needs no doorbell, and a process has too few descriptors for all.
extern "C" int __real_eventfd(unsigned count, int flags);
extern "C" int __wrap_eventfd(unsigned count, int flags) {
  return running_rank ? INT_MAX : __real_eventfd(count, flags);
}

class Cluster::Scheduler {
 public:
  explicit Scheduler(Blueprint plan)
      : blueprint(std::move(plan)),
        placement_(placement_in(blueprint)),
        network_(blueprint.ranks, placement_, blueprint.least_rendezvous),
        stacks_(static_cast<std::byte*>(map_memory(stack_bytes * blueprint.ranks))),
        by_number_(blueprint.ranks),
        random_(blueprint.seed) {
    for (int number = 0; number < blueprint.ranks; ++number) {
      const int host = placement_.host_of(number);
      if (host != blueprint.only_host.value_or(host)) continue;
      ModelRank& rank = ranks.emplace_back(number, host);
      by_number_[number] = &rank;
      if (host >= std::ssize(hosts_)) hosts_.resize(host + 1);
      hosts_[host].push_back(&rank);
      network_.join(number, rank.account);
      const AsRank as(rank, network_);
      rank.engine = std::make_unique<ModelEngine>(number, blueprint, placement_);
      rank.engine->services.seat = blueprint.seat_of(static_cast<int>(hosts_[host].size()) - 1);
    }
  }

  // A rank that is stuck is in the middle of using its engine.
  ~Scheduler() {
    for (ModelRank& rank : ranks) {
      const AsRank as(rank, network_);
      if (rank.is_running) std::ignore = rank.engine.release();
      rank.engine.reset();
      pool.trim();
    }
    munmap(stacks_, stack_bytes * blueprint.ranks);
  }

  Cost run(Program program) {
    program_ = &program;
    instance_ = this;
    for (ModelRank& rank : ranks) start(rank);
    Cost cost;
    for (; !due_.empty(); ++cost.rounds) run_round();
    --cost.rounds;
    for (ModelRank& rank : ranks) {
      if (rank.is_running && failure_.empty()) failure_ = text("rank ", rank.number, " is stuck");
      const TrafficCounts counts = network_.take_counts(rank.number);
      for (const auto count : {&TrafficCounts::messages, &TrafficCounts::bytes,
                               &TrafficCounts::peers, &TrafficCounts::messages_to_other_hosts}) {
        cost.*count = std::max(cost.*count, counts.*count);
      }
      cost.all_messages_to_other_hosts += counts.messages_to_other_hosts;
      cost.staged_bytes = std::max(cost.staged_bytes, rank.account.peak - rank.bytes_before);
      cost.kept_bytes = std::max(cost.kept_bytes, rank.account.bytes - rank.bytes_before);
    }
    if (!failure_.empty()) throw std::runtime_error(std::exchange(failure_, {}));
    return cost;
  }

  const Blueprint blueprint;
  std::deque<ModelRank> ranks;

 private:
  static Placement placement_in(const Blueprint& plan) {
    const auto placement = Placement::from_mapping(plan.mapping, plan.ranks);
    if (!placement) throw std::invalid_argument(plan.mapping);
    return *placement;
  }

  static void live() {
    ModelRank& rank = *running_rank;
    engine_lock.enter();
    try {
      (*instance_->program_)(*rank.engine->world);
    } catch (const std::exception& error) {
      const Charging to_nobody(nullptr);
      if (instance_->failure_.empty())
        instance_->failure_ = text("rank ", rank.number, ": ", error.what());
    }
    engine_lock.leave();
    rank.is_running = false;
  }

  void start(ModelRank& rank) {
    getcontext(&rank.context);
    rank.context.uc_stack = {stacks_ + rank.number * stack_bytes, 0, stack_bytes};
    rank.context.uc_link = &scheduler_context;
    makecontext(&rank.context, live, 0);
    rank.is_running = true;
    rank.bytes_before = rank.account.peak = rank.account.bytes;
    make_due(rank);
  }

  void make_due(ModelRank& rank) {
    if (rank.is_running && !std::exchange(rank.is_due, true)) due_.push_back(&rank);
  }

  // The ranks are looked at only after all have run, so news crosses shared memory as it does the
  // network.
  void run_round() {
    std::set<int> with_segments;
    for (ModelRank* rank : std::exchange(due_, {})) {
      if (blueprint.seed != 0 && random_() % 3 == 0) {
        due_.push_back(rank);
        continue;
      }
      rank->is_due = false;
      const bool had_segments = rank->engine->services.collective_segments > 0;
      resume(*rank);
      if (had_segments || rank->engine->services.collective_segments > 0)
        with_segments.insert(rank->host);
    }
    for (const int number : network_.end_round()) make_due(*by_number_[number]);
    for (const int host : with_segments) {
      for (ModelRank* rank : hosts_[host]) {
        if (rank->is_running && !rank->is_due && has_ready_task(*rank)) make_due(*rank);
      }
    }
  }

  void resume(ModelRank& rank) {
    const AsRank as(rank, network_);
    swapcontext(&scheduler_context, &rank.context);
  }

  // It lets the loop look for one, and not resume it.
  static bool has_ready_task(const ModelRank& rank) {
    bool is_first = true;
    const auto only_once = [&] { return std::exchange(is_first, false); };
    return rank.engine->progress.run_tasks_while(only_once);
  }

  static inline constinit Scheduler* instance_ = nullptr;
  Placement placement_;
  Network network_;
  std::byte* stacks_;
  std::vector<ModelRank*> by_number_;
  std::vector<std::vector<ModelRank*>> hosts_;
  std::vector<ModelRank*> due_;
  std::mt19937 random_;
  const Program* program_ = nullptr;
  std::string failure_;
};

Blueprint Blueprint::of(int ranks, int ranks_per_host) {
  return {ranks, text("(vector,(0,", (ranks - 1) / ranks_per_host + 1, ",", ranks_per_host, "))")};
}

Cluster::Cluster(Blueprint blueprint)
    : scheduler_(std::make_unique<Scheduler>(std::move(blueprint))) {}

Cluster::~Cluster() = default;

int Cluster::size() const { return scheduler_->blueprint.ranks; }

std::int64_t Cluster::bytes_held() const {
  std::int64_t most = 0;
  for (const ModelRank& rank : scheduler_->ranks) most = std::max(most, rank.account.bytes);
  return most;
}

Cost Cluster::run(Program program) { return scheduler_->run(program); }

}  // namespace tagline::simulation
