#include "runtime/failure/agree.hpp"

#include <map>

#include "runtime/base/wire.hpp"
#include "runtime/comm/group_wire.hpp"
#include "runtime/failure/monitor.hpp"
#include "runtime/progress/operation_queue.hpp"

namespace tagline::failure {

auto wire_members(MaybeConst<Ballot> auto& ballot) {
  return std::tie(ballot.flag, ballot.second_flag, ballot.acknowledged, ballot.reservations);
}

auto wire_members(MaybeConst<Vote> auto& vote) {
  return std::tie(vote.kind, vote.number, vote.sender, vote.deaths, vote.ballot);
}

// Hands each vote to its party. It may come before this rank's first agreement on the communicator.
class Parties final : public Object, private AmHandler {
 public:
  explicit Parties(Transport& transport) {
    transport.active_messages.set_handler(AmType::vote, this);
  }

  Party& of(Comm& comm);

 private:
  void handle(ActiveMessage& message) override;

  std::map<CommName, Ref<Party>> parties_;
  std::multimap<CommName, Vote> early_;
  std::size_t sweep_at_ = 16;
};

// The members of a communicator's agreements: its ranks, or those of both its groups in an order
// that both share.
class Party final : public Object {
 public:
  explicit Party(const Comm& comm)
      : turns(comm.progress(), 1),
        is_second(is_second_group(comm)),
        first(is_second ? comm.peers().processes() : comm.group().processes()),
        second(!comm.is_inter() ? RankList()
               : is_second      ? comm.group().processes()
                                : comm.peers().processes()),
        self(comm.rank() + (is_second ? first.size() : 0)),
        agreements(self, size()),
        transport_(comm.transport()),
        name_(name_of(comm)) {}

  int size() const { return first.size() + second.size(); }
  ProcessId process(int member) const {
    return member < first.size() ? first[member] : second[member - first.size()];
  }

  bool lags_behind(const Comm& comm) const {
    return comm.damage() && agreements.deaths() < comm.damage()->deaths.size();
  }

  void catch_up(const Comm& comm) {
    while (lags_behind(comm)) {
      const ProcessId dead = comm.damage()->deaths[agreements.deaths()].dead;
      const int rank = comm.group().rank_of(dead);
      const bool is_local = rank != Group::no_rank;
      agreements.note_death((is_local ? rank : comm.peers().rank_of(dead)) +
                            (is_local == is_second ? first.size() : 0));
    }
  }

  void send() {
    for (const auto& [member, vote] : std::exchange(agreements.outbox, {})) {
      transport_.active_messages.send(process(member), AmType::vote, serialize(name_, vote),
                                      *in_flight_);
    }
  }

  // Whether all that was sent will arrive without another poll by this process.
  bool is_drained() const { return !in_flight_->is_shared(); }

  OperationQueue turns;
  const bool is_second;
  const RankList first;
  const RankList second;
  const int self;
  Agreements agreements;

 private:
  Transport& transport_;
  CommName name_;
  Ref<Object> in_flight_ = make<Object>();
};

// Where ranks may die, a party outlives its communicator, since it may yet be asked for its
// decision.
Party& Parties::of(Comm& comm) {
  if (comm.party) return *comm.party;
  if (!comm.transport().casualties().are_tolerated() && parties_.size() >= sweep_at_) {
    std::erase_if(parties_, [](const auto& entry) { return !entry.second->is_shared(); });
    sweep_at_ = 2 * parties_.size() + 16;
  }
  const CommName name = name_of(comm);
  Party& party = *(parties_[name] = comm.party = make<Party>(comm));
  while (const auto early = early_.extract(name)) party.agreements.receive(early.mapped());
  return party;
}

void Parties::handle(ActiveMessage& message) {
  std::string_view payload = message.payload;
  const auto name = take<CommName>(payload);
  const auto vote = take<Vote>(payload);
  if (const auto found = parties_.find(name); found != parties_.end()) {
    found->second->agreements.receive(vote);
    found->second->send();
  } else {
    early_.emplace(name, vote);
  }
}

namespace {

// Those of the members from `first` up to `end`, which become ranks from zero.
std::vector<Reservation> part_of(const std::vector<Reservation>& all, int first, int end) {
  std::vector<Reservation> part;
  for (const Reservation& one : all) {
    if (one.first >= end) break;
    if (one.first <= first) part.clear();
    part.push_back({part.empty() ? 0 : one.first - first, one.position, one.local_position});
  }
  return part;
}

class AgreementRequest final : public Request, private TaskObserver {
 public:
  AgreementRequest(Comm& comm, int flag, Reservation own,
                   std::function<void(const Agreed&)> conclude)
      : Request(&comm),
        comm_(comm),
        party_(get_or_make(comm.services().parties, comm.transport()).of(comm)),
        conclude_(std::move(conclude)) {
    (party_.is_second ? ballot_.second_flag : ballot_.flag) = flag;
    ballot_.acknowledged = comm.damage() ? comm.damage()->acknowledged : 0;
    ballot_.reservations = {{party_.self, own.position, own.local_position}};
  }

  void cancel() override { fail(ErrorClass::request, "an agreement cannot be cancelled"); }

  void collect(Status& /*status*/) override {
    try {
      task_.rethrow_failure();
      if (conclude_) std::exchange(conclude_, nullptr)(agreed_);
    } catch (...) {
      failure_ = std::current_exception();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  void describe(Needs& needs) const override {
    if (turn_.is_waiting()) return turn_.describe(needs);
    for (const int member : party_.agreements.awaited()) {
      const ProcessId process = party_.process(member);
      const int rank = comm_.group().rank_of(process);
      needs.items.push_back(
          {text("on ", comm_.label(), ", waiting for ",
                rank == Group::no_rank ? "the remote group" : text("rank ", rank)),
           {process}});
    }
  }

 private:
  void begin() override {
    turn_.join(party_.turns);
    task_ = run();
    task_.start(this);
  }

  void task_ended() noexcept override {
    turn_.leave();
    complete();
  }

  Task run() {
    co_await turn_;
    party_.catch_up(comm_);
    party_.agreements.begin(ballot_);
    const auto is_over = [this] { return party_.agreements.result() && party_.is_drained(); };
    const auto has_news = [&] { return is_over() || party_.lags_behind(comm_); };
    for (party_.send(); !is_over(); party_.send()) {
      auto news = comm_.progress().until(has_news);
      co_await news;
      party_.catch_up(comm_);
    }
    read(*party_.agreements.result());
  }

  void read(const Vote& decision) {
    const Ballot& sum = decision.ballot;
    agreed_.flag = comm_.is_inter() && !party_.is_second ? sum.second_flag : sum.flag;
    for (std::size_t i = 0; i < decision.deaths; ++i)
      agreed_.deaths.push_back(comm_.damage()->deaths[i]);
    if (sum.acknowledged < decision.deaths)
      agreed_.unacknowledged = agreed_.deaths[sum.acknowledged];
    agreed_.local = part_of(sum.reservations, 0, party_.first.size());
    agreed_.remote = part_of(sum.reservations, party_.first.size(), party_.size());
    if (party_.is_second) std::swap(agreed_.local, agreed_.remote);
  }

  Comm& comm_;
  Party& party_;
  Ballot ballot_;
  Agreed agreed_{};
  std::function<void(const Agreed&)> conclude_;
  std::exception_ptr failure_;
  OperationQueue::Place turn_{*this};
  Task task_;
};

}  // namespace

Ref<Request> start_agreement(Comm& comm, int flag, Reservation own,
                             std::function<void(const Agreed&)> conclude) {
  if (!comm.identity())
    fail(ErrorClass::comm, "the communicator is still being made; complete its request first");
  auto request = make<AgreementRequest>(comm, flag, own, std::move(conclude));
  request->start();
  return request;
}

Task hand_over_decision(Comm& comm) {
  if (!comm.party || !comm.transport().casualties().are_tolerated()) co_return;
  Party& party = *comm.party;
  for (int member = 0; member < party.size(); ++member) {
    if (!comm.transport().directory().is_of_this_job(party.process(member)))
      party.agreements.hand_decision_to(member);
  }
  party.send();
  auto drained = comm.progress().until([&party] { return party.is_drained(); });
  co_await drained;
}

}  // namespace tagline::failure
