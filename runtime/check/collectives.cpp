#include "runtime/check/collectives.hpp"

#include <algorithm>

#include "runtime/coll/collectives.hpp"

namespace tagline::check {
namespace {

using coll::Kind;

constexpr std::uint8_t no_operation = 255;
constexpr std::uint8_t commutative_operation = 254;
constexpr std::uint8_t other_operation = 253;

// Ranks may have different functions for one operation, as different programs must.
std::uint8_t op_code(const Op* op) {
  if (!op) return no_operation;
  if (op->is_predefined()) return static_cast<std::uint8_t>(op->which());
  return op->is_commutative() ? commutative_operation : other_operation;
}

const char* op_words(std::uint8_t code) {
  if (code == commutative_operation) return "a commutative operation of its own";
  if (code == other_operation) return "an operation that does not commute";
  return predefined_op(static_cast<PredefinedOp>(code)).name();
}

constexpr const char* assertion_words[] = {"neither", "MPI_MODE_NOPRECEDE", "MPI_MODE_NOSUCCEED",
                                           "both"};

bool is_one_of(Kind kind, std::initializer_list<Kind> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

}  // namespace

// Who tells whom, and what.
class Collectives::Description {
 public:
  Description(const Comm& comm, observe::Form form, const observe::Collective& call,
              std::uint8_t assertions = 0)
      : facts{static_cast<std::uint8_t>(call.kind),
              static_cast<std::uint8_t>(form),
              op_code(call.op),
              assertions,
              comm.is_inter() ? coll::no_root : call.root,
              0,
              unknown_signature},
        comm_(comm),
        call_(call) {
    if (comm.is_inter() || is({Kind::neighbor_allgather, Kind::neighbor_alltoall}) ||
        has_own_blocks())
      return;
    if (is({Kind::allgatherv, Kind::reduce_scatter})) {
      const Side& all = is({Kind::allgatherv}) ? call.received : call.sent;
      facts.data = {};
      for (int rank = 0; rank < all.count; ++rank) {
        facts.data = facts.data.followed_by(Signature::of(all.blocks[rank]));
        facts.lengths = facts.lengths * 0x100000001b3 + all.blocks[rank].bytes();
      }
    } else if (const Side& side = call.sent.count > 0 ? call.sent : call.received; side.count > 0) {
      facts.data = Signature::of(side.blocks[0]);
    }
  }

  // Calls `visit(peer)` for each that this rank tells, or is told by.
  template <class Visit>
  void for_each_peer(bool tells, const Visit& visit) const {
    const int size = comm_.peers().size();
    const int root = call_.root;
    const bool root_tells = is({Kind::scatterv});
    const bool is_rooted = is({Kind::gatherv, Kind::scatterv});
    if (comm_.is_inter() ||
        (has_own_blocks() && (!is_rooted || (comm_.rank() == root && tells == root_tells)))) {
      for (int peer = 0; peer < size; ++peer) {
        if (comm_.is_inter() || peer != comm_.rank()) visit(peer);
      }
    } else if (size > 1) {
      const int neighbour = (comm_.rank() + (tells ? 1 : size - 1)) % size;
      visit(neighbour);
      if (is_rooted && tells != root_tells && root != neighbour && root != comm_.rank())
        visit(root);
    }
  }

  Signature sent_to(int peer) const {
    return block(call_.sent, peer, is({Kind::scatter, Kind::scatterv}) || is_alltoall(),
                 is({Kind::gather, Kind::gatherv, Kind::reduce}));
  }
  Signature expected_from(int peer) const {
    return block(
        call_.received, peer,
        is({Kind::gather, Kind::gatherv, Kind::allgather, Kind::allgatherv}) || is_alltoall(),
        is({Kind::scatter, Kind::scatterv, Kind::broadcast}));
  }

  Facts facts;

 private:
  using Side = observe::Collective::Side;

  bool is(std::initializer_list<Kind> kinds) const { return is_one_of(call_.kind, kinds); }
  bool is_alltoall() const { return is({Kind::alltoall, Kind::alltoallv, Kind::alltoallw}); }
  bool has_own_blocks() const {
    return is({Kind::gatherv, Kind::scatterv, Kind::alltoallv, Kind::alltoallw});
  }

  Signature block(const Side& side, int peer, bool has_one_each, bool is_for_root) const {
    if (side.count == 0 || (is_for_root && peer != call_.root) ||
        is({Kind::reduce_scatter, Kind::neighbor_allgather, Kind::neighbor_alltoall}))
      return unknown_signature;
    return Signature::of(side.blocks[has_one_each ? peer : 0]);
  }

  const Comm& comm_;
  const observe::Collective& call_;
};

void Collectives::call(Comm& comm, observe::Form form, const observe::Collective& collective,
                       Site& site) {
  if (!CommState::of(comm)) return;
  const Description description(comm, form, collective);
  if (!comm.is_inter()) {
    const Signature sent = description.sent_to(comm.rank());
    const Signature expected = description.expected_from(comm.rank());
    if (!sent.matches(expected)) {
      accuse("a collective's send and receive buffers have different type signatures",
             {own_part(site, text("sends itself ", sent.in_words(), ", but expects ",
                                  expected.in_words()))});
    }
  }
  const Key key = begin(comm, description, site);
  if (form == observe::Form::blocking) agree(comm, key, {});
}

void Collectives::fence(Comm& comm, bool no_precede, bool no_succeed, Site& site,
                        std::span<std::int64_t> values) {
  const observe::Collective fence{Kind::window};
  const Description description(comm, observe::Form::blocking, fence,
                                (no_precede ? 1 : 0) + (no_succeed ? 2 : 0));
  agree(comm, begin(comm, description, site), values);
}

Collectives::Key Collectives::begin(Comm& comm, const Description& description, Site& site) {
  const std::uint32_t sequence = CommState::of(comm)->collectives++;
  description.for_each_peer(true, [&](int peer) {
    const Notice notice{comm.base_of(peer), sequence, description.facts, description.sent_to(peer)};
    send_control(comm.services(), comm.peers().process(peer), Topic::collective, site,
                 bytes_of(notice));
  });
  const Key key{comm.own_range().base(), sequence};
  Round& round = rounds_[key];
  round.site = &site;
  round.comm = comm.label();
  round.facts = description.facts;
  description.for_each_peer(false, [&](int peer) {
    round.awaited.emplace(comm.peers().process(peer), description.expected_from(peer));
  });
  for (const Heard& heard : std::exchange(round.early, {})) compare(round, heard);
  if (round.awaited.empty()) rounds_.erase(key);
  return key;
}

void Collectives::agree(Comm& comm, Key key, std::span<std::int64_t> values) {
  coll::Exchange exchange(comm, Kind::check);
  const DescribedBy what([&](Needs& needs) {
    const auto round = rounds_.find(key);
    if (round == rounds_.end()) return;
    for (const auto& [process, block] : round->second.awaited)
      needs.items.push_back(exchange.need_of(comm.peers().rank_of(process)));
  });
  comm.progress().wait(what, [&] { return !rounds_.contains(key); });
  if (values.empty()) return exchange.run(coll::barrier(exchange));
  const Buffer buffer{values.data(), static_cast<std::int64_t>(values.size()),
                      &predefined_type(Predefined::int64)};
  const Reducer greatest(predefined_op(PredefinedOp::maximum), *buffer.type);
  exchange.run(coll::allreduce(exchange, buffer, buffer, greatest));
}

void Collectives::read(const ControlMessage& control) {
  std::string_view body = control.body;
  const Heard heard{take<Notice>(body), control.from, control.site};
  const Key key{heard.notice.context, heard.notice.sequence};
  Round& round = rounds_[key];
  if (!round.site) return round.early.push_back(heard);
  compare(round, heard);
  if (round.awaited.empty()) rounds_.erase(key);
}

void Collectives::compare(Round& round, const Heard& heard) {
  const Facts& own = round.facts;
  const Facts& other = heard.notice.facts;
  const auto differ = [&](const char* how, const std::string& theirs, const std::string& ours) {
    accuse(text("ranks ", how, " on ", round.comm),
           {{heard.from, heard.site, theirs}, own_part(*round.site, ours)});
  };
  if (own.kind != other.kind || own.form != other.form) {
    const std::string place = text("is its collective number ", heard.notice.sequence + 1);
    differ("call collectives in different orders", place, place);
  }
  if (own.root != other.root)
    differ("give a collective different roots", text("has root ", other.root),
           text("has root ", own.root));
  if (own.op != other.op && own.op != no_operation && other.op != no_operation)
    differ("reduce with different operations", text("has ", op_words(other.op)),
           text("has ", op_words(own.op)));
  if (own.assertions != other.assertions) {
    differ("differ in MPI_MODE_NOPRECEDE or MPI_MODE_NOSUCCEED, which all or none must assert,",
           text("has ", assertion_words[other.assertions & 3]),
           text("has ", assertion_words[own.assertions]));
  }
  const char* how = "give a collective different counts or type signatures";
  if (!own.data.matches(other.data))
    differ(how, text("has ", other.data.in_words()), text("has ", own.data.in_words()));
  if (own.lengths != other.lengths)
    differ(how, "divides the data in one way", "divides it in another");
  const auto awaited = round.awaited.extract(heard.from);
  if (awaited && !awaited.mapped().matches(heard.notice.block)) {
    differ(how, text("sends rank ", standing().self, " ", heard.notice.block.in_words()),
           text("expects ", awaited.mapped().in_words()));
  }
}

void Collectives::check_all_called() const {
  for (const auto& [key, round] : rounds_) {
    if (round.early.empty()) continue;
    accuse(text("rank ", standing().self, " never took part in a collective"),
           {{round.early.front().from, round.early.front().site, "called it"}});
  }
}

}  // namespace tagline::check
