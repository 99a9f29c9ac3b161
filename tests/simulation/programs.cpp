#include "tests/simulation/programs.hpp"

#include <stdexcept>

#include "runtime/coll/collectives.hpp"
#include "runtime/coll/operation.hpp"

namespace tagline::simulation {
namespace {

using coll::Blocks;
using coll::Exchange;
using coll::Kind;
using Number = std::uint64_t;

const Datatype& number_type() { return predefined_type(Predefined::uint64); }

Number datum(int from, int to, std::int64_t index) {
  return ((from + Number{1}) * 0x9e3779b97f4a7c15 + to) * 0xbf58476d1ce4e5b9 + index;
}

// The program's own memory, with blocks one after the other.
class Numbers {
 public:
  explicit Numbers(std::int64_t count) {
    const Charging to_nobody(nullptr);
    values_.resize(count + 1, guard);
  }
  Numbers(int blocks, FunctionRef<std::int64_t(int)> count_of, bool are_equal)
      : Numbers(are_equal ? blocks * count_of(0) : sum(blocks, count_of)) {
    const Charging to_nobody(nullptr);
    std::int64_t used = 0;
    const auto next = [&](int i) {
      return buffer().slice(std::exchange(used, used + count_of(i)), count_of(i));
    };
    blocks_ = are_equal ? Blocks(buffer().slice(0, count_of(0))) : Blocks(blocks, next);
  }

  Buffer buffer() { return {values_.data(), std::ssize(values_) - 1, &number_type()}; }
  const Blocks& blocks() const { return blocks_; }
  // It checks the guard too.
  std::int64_t bytes() {
    require(values_.back() == guard, "a buffer was overrun");
    return buffer().bytes();
  }

 private:
  static constexpr Number guard = 0xdeadbeef;
  static std::int64_t sum(int blocks, FunctionRef<std::int64_t(int)> count_of) {
    std::int64_t total = 0;
    for (int i = 0; i < blocks; ++i) total += count_of(i);
    return total;
  }

  std::vector<Number> values_;
  Blocks blocks_;
};

void fill(const Buffer& buffer, auto value) {
  for (std::int64_t i = 0; i < buffer.count; ++i) static_cast<Number*>(buffer.base)[i] = value(i);
}

void check(const Arguments& arguments, const Buffer& buffer, auto value) {
  for (std::int64_t i = 0; i < buffer.count && arguments.is_checked; ++i) {
    require(static_cast<Number*>(buffer.base)[i] == value(i), "a result is wrong");
  }
}

auto data(int from, int to = 0) {
  return [=](std::int64_t index) { return datum(from, to, index); };
}

// It is the same both ways, as a call in place needs.
std::int64_t count_between(const Arguments& arguments, bool is_listed, int from, int to) {
  if (!is_listed) return arguments.count;
  if (arguments.sparseness == 0) return from == arguments.root ? arguments.count : 0;
  const Number draw = datum(std::min(from, to), std::max(from, to), 0) >> 40;
  if (draw % arguments.sparseness != 0) return 0;
  return arguments.count * static_cast<std::int64_t>(1 + draw / arguments.sparseness % 3) / 3;
}

void launch(Comm& comm, Kind kind, int root, const Arguments& arguments,
            FunctionRef<Task(Exchange&)> algorithm) {
  if (arguments.form == coll::Lifetime::once) {
    Exchange x(comm, kind, arguments.form, root);
    return x.run(algorithm(x));
  }
  const Ref<coll::Operation> request = make_operation(comm, kind, algorithm, arguments.form, root);
  request->start();
  comm.progress().wait(*request, [&] { return !request->is_pending(); });
  Status status;
  request->collect(status);
}

// A number stands for a run of ranks, with its first in the upper half and its end in the lower.
// Only neighbouring runs join, so any other order gives nonsense.
class JoinRuns final : public Op {
 public:
  JoinRuns() : Op(false) {}
  void apply(const void* in, void* inout, std::int64_t count,
             const Datatype& /*type*/) const override {
    for (std::int64_t i = 0; i < count; ++i) {
      const Number left = static_cast<const Number*>(in)[i];
      Number& right = static_cast<Number*>(inout)[i];
      right = (left & UINT32_MAX) == right >> 32 ? left >> 32 << 32 | (right & UINT32_MAX) : 0;
    }
  }
};

Reducer reducer_for(const Arguments& arguments) {
  static const JoinRuns join_runs;
  const Op& op =
      arguments.commutes ? predefined_op(PredefinedOp::sum) : static_cast<const Op&>(join_runs);
  return {op, number_type()};
}

// What the ranks from `first` to `end` reduce to, from an element on.
auto reduced(const Arguments& arguments, Number first, Number end, std::int64_t offset = 0) {
  return [=, commutes = arguments.commutes](std::int64_t index) {
    const Number i = offset + index + 1;
    return commutes ? i * (end * (end + 1) - first * (first + 1)) / 2
                    : (first + i) << 32 | (end + i);
  };
}

std::int64_t barrier(Comm& comm, const Arguments& arguments) {
  launch(comm, Kind::barrier, coll::no_root, arguments,
         [](Exchange& x) { return coll::barrier(x); });
  return 0;
}

std::int64_t broadcast(Comm& comm, const Arguments& arguments) {
  Numbers numbers(arguments.count);
  const int root = arguments.root;
  if (comm.rank() == root) fill(numbers.buffer(), data(root));
  launch(comm, Kind::broadcast, root, arguments,
         [&](Exchange& x) { return coll::broadcast(x, numbers.buffer(), root); });
  check(arguments, numbers.buffer(), data(root));
  return numbers.bytes();
}

template <Kind kind>
std::int64_t collect(Comm& comm, const Arguments& arguments) {
  constexpr bool is_listed =
      kind == Kind::gatherv || kind == Kind::scatterv || kind == Kind::allgatherv;
  constexpr bool scatters = kind == Kind::scatter || kind == Kind::scatterv;
  constexpr bool has_root = kind != Kind::allgather && kind != Kind::allgatherv;
  const int root = has_root ? arguments.root : coll::no_root;
  const int blocks = !has_root || comm.rank() == root ? comm.size() : 0;
  const auto count_of = [&](int rank) { return count_between(arguments, is_listed, rank, 0); };
  const bool is_in_place = arguments.is_in_place && blocks > 0;
  Numbers all(blocks, count_of, !is_listed);
  Numbers own(is_in_place ? 0 : count_of(comm.rank()));
  const Buffer mine = is_in_place ? all.blocks()[comm.rank()] : own.buffer();
  if (!scatters) fill(mine, data(comm.rank()));
  for (int rank = 0; rank < blocks && scatters; ++rank) fill(all.blocks()[rank], data(rank));
  launch(comm, kind, root, arguments, [&](Exchange& x) {
    if (!has_root) return coll::allgather(x, mine, all.blocks());
    return scatters ? coll::scatter(x, all.blocks(), mine, root)
                    : coll::gather(x, mine, all.blocks(), root);
  });
  check(arguments, mine, data(comm.rank()));
  for (int rank = 0; rank < blocks; ++rank) check(arguments, all.blocks()[rank], data(rank));
  return all.bytes() + own.bytes();
}

template <Kind kind>
std::int64_t alltoall(Comm& comm, const Arguments& arguments) {
  constexpr bool is_listed = kind != Kind::alltoall;
  // Whatever passes through ranks that do not run is lost, so all data is then for those.
  const bool is_one_way = is_listed && arguments.is_alone;
  const auto count_of = [&](int rank) {
    if (is_one_way && comm.transport().directory().is_local(comm.group().process(rank)))
      return std::int64_t{0};
    return count_between(arguments, is_listed, comm.rank(), rank);
  };
  const auto arriving = [&](int rank) { return is_one_way ? 0 : count_of(rank); };
  Numbers in(comm.size(), arriving, !is_listed);
  Numbers out(arguments.is_in_place ? 0 : comm.size(), count_of, !is_listed);
  const Blocks& leaving = arguments.is_in_place ? in.blocks() : out.blocks();
  for (int rank = 0; rank < comm.size(); ++rank) fill(leaving[rank], data(comm.rank(), rank));
  launch(comm, kind, coll::no_root, arguments,
         [&](Exchange& x) { return coll::alltoall(x, leaving, in.blocks()); });
  for (int rank = 0; rank < comm.size(); ++rank)
    check(arguments, in.blocks()[rank], data(rank, comm.rank()));
  return in.bytes() + out.bytes();
}

template <Kind kind>
std::int64_t reduce(Comm& comm, const Arguments& arguments) {
  const int rank = comm.rank();
  const int root = kind == Kind::reduce ? arguments.root : coll::no_root;
  const int covered = kind == Kind::scan                     ? rank + 1
                      : kind == Kind::exscan                 ? rank
                      : kind == Kind::reduce && rank != root ? 0
                                                             : comm.size();
  Numbers in(covered > 0 ? arguments.count : 0);
  Numbers out(arguments.is_in_place && covered > 0 ? 0 : arguments.count);
  const Buffer result = covered > 0 ? in.buffer() : coll::nothing();
  const Buffer mine = arguments.is_in_place && covered > 0 ? result : out.buffer();
  fill(mine, reduced(arguments, rank, rank + 1));
  const Reducer reducer = reducer_for(arguments);
  launch(comm, kind, root, arguments,
         [&](Exchange& x) { return coll::reduce(x, mine, result, reducer, root); });
  check(arguments, result, reduced(arguments, 0, covered));
  check(arguments, out.buffer(), reduced(arguments, rank, rank + 1));
  return in.bytes() + out.bytes();
}

template <bool is_listed>
std::int64_t reduce_scatter(Comm& comm, const Arguments& arguments) {
  const int rank = comm.rank();
  const auto count_of = [&](int owner) { return count_between(arguments, is_listed, owner, 0); };
  Numbers out(comm.size(), count_of, false);
  Numbers in(arguments.is_in_place ? 0 : count_of(rank));
  const Buffer result = arguments.is_in_place ? out.buffer().slice(0, count_of(rank)) : in.buffer();
  fill(out.buffer(), reduced(arguments, rank, rank + 1));
  const Reducer reducer = reducer_for(arguments);
  launch(comm, Kind::reduce_scatter, coll::no_root, arguments,
         [&](Exchange& x) { return coll::reduce_scatter(x, out.blocks(), result, reducer); });
  check(arguments, result, reduced(arguments, 0, comm.size(), out.blocks().joined(rank).count));
  if (!arguments.is_in_place) check(arguments, out.buffer(), reduced(arguments, rank, rank + 1));
  return in.bytes() + out.bytes();
}

constexpr Collective collectives[] = {
    {"barrier", barrier},
    {"broadcast", broadcast},
    {"reduce", reduce<Kind::reduce>},
    {"allreduce", reduce<Kind::allreduce>},
    {"scan", reduce<Kind::scan>},
    {"exscan", reduce<Kind::exscan>},
    {"gather", collect<Kind::gather>},
    {"gatherv", collect<Kind::gatherv>},
    {"scatter", collect<Kind::scatter>},
    {"scatterv", collect<Kind::scatterv>},
    {"allgather", collect<Kind::allgather>, true},
    {"allgatherv", collect<Kind::allgatherv>, true},
    {"alltoall", alltoall<Kind::alltoall>, true},
    {"alltoallv", alltoall<Kind::alltoallv>, true},
    {"reduce_scatter_block", reduce_scatter<false>, true},
    {"reduce_scatter", reduce_scatter<true>, true},
};

}  // namespace

std::span<const Collective> all_collectives() { return collectives; }

const Collective& collective(std::string_view name) {
  const auto* found = std::ranges::find(collectives, name, &Collective::name);
  require(found != std::end(collectives), "there is no such collective");
  return *found;
}

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

}  // namespace tagline::simulation
