// Every collective against a serial model, in random forms, lengths, roots and layouts. The
// settings under which it runs decide which algorithms it reaches. TEST_SEED gives other cases.
#include "tests/mpi/collective_model.hpp"

#include <cstdlib>

namespace {

template <class Length>
std::vector<int> lengths(int blocks, Length length_of_block) {
  std::vector<int> all(blocks);
  for (int i = 0; i < blocks; ++i) all[i] = length_of_block(i);
  return all;
}

void barrier(Case& c) {
  Vector none(c.any_shape(), 0);
  c.check(none, none, [&](MPI_Request* request) {
    return IN_FORM(c.form, Barrier, Ibarrier, , request, c.comm);
  });
}

void broadcast(Case& c) {
  Vector data(c.any_shape(), c.agreed_length());
  if (c.is_root) data.fill(0, c.data(c.root_id));
  Vector expected = data;
  if (c.is_member) expected.fill(0, c.data(c.root_id));
  CHECK_CALL(c, data, expected, Bcast, Ibcast, data.base(), data.counts[0], data.shape.type, c.root,
             c.comm);
}

// One rank's block, and a buffer with a block for each peer.
struct Gathering {
  Gathering(Case& c, bool is_listed, int length)
      : one(c.any_shape(), is_listed ? c.share(length, c.me()) : length),
        all(c.any_shape(),
            lengths(c.peers,
                    [&](int i) { return is_listed ? c.share(length, c.peer(i)) : length; }),
            is_listed) {}

  Vector one;
  Vector all;
};

int block_length(Case& c) { return c.agreed_length(c.is_inter ? c.size + c.peers : c.size); }

template <bool is_listed, bool has_root>
void gather(Case& c) {
  Gathering g(c, is_listed, block_length(c));
  Vector& all = g.all;
  const bool receives = c.is_root || !has_root;
  const bool is_in_place = c.is_in_place && receives;
  (is_in_place ? all : g.one).fill(is_in_place ? c.rank : 0, c.data(c.me()));
  Vector expected = all;
  for (int i = 0; i < c.peers && receives; ++i) expected.fill(i, c.data(c.peer(i)));
  const void* from = is_in_place ? MPI_IN_PLACE : g.one.base();
  const int count = g.one.counts[0];
  MPI_Datatype type = g.one.shape.type;
  const Integers counts(all.counts);
  const Integers places(all.displacements);
  if constexpr (has_root && is_listed) {
    CHECK_CALL(c, all, expected, Gatherv, Igatherv, from, count, type, all.base(), counts, places,
               all.shape.type, c.root, c.comm);
  } else if constexpr (has_root) {
    CHECK_CALL(c, all, expected, Gather, Igather, from, count, type, all.base(), all.counts[0],
               all.shape.type, c.root, c.comm);
  } else if constexpr (is_listed) {
    CHECK_CALL(c, all, expected, Allgatherv, Iallgatherv, from, count, type, all.base(), counts,
               places, all.shape.type, c.comm);
  } else {
    CHECK_CALL(c, all, expected, Allgather, Iallgather, from, count, type, all.base(),
               all.counts[0], all.shape.type, c.comm);
  }
}

template <bool is_listed>
void scatter(Case& c) {
  Gathering g(c, is_listed, block_length(c));
  Vector& all = g.all;
  for (int i = 0; i < c.peers && c.is_root; ++i) all.fill(i, c.data(c.peer(i)));
  const bool is_in_place = c.is_in_place && c.is_root;
  Vector expected = g.one;
  if (c.is_member && !is_in_place) expected.fill(0, c.data(c.me()));
  void* to = is_in_place ? MPI_IN_PLACE : g.one.base();
  if constexpr (is_listed) {
    CHECK_CALL(c, g.one, expected, Scatterv, Iscatterv, all.base(), Integers(all.counts),
               Integers(all.displacements), all.shape.type, to, g.one.counts[0], g.one.shape.type,
               c.root, c.comm);
  } else {
    CHECK_CALL(c, g.one, expected, Scatter, Iscatter, all.base(), all.counts[0], all.shape.type, to,
               g.one.counts[0], g.one.shape.type, c.root, c.comm);
  }
}

enum class Variant : std::uint8_t { plain, v, w };

template <Variant variant>
void alltoall(Case& c) {
  constexpr bool is_listed = variant != Variant::plain;
  const int length = block_length(c);
  const auto between = [&](int from, int to) {
    if (c.is_in_place && from > to) std::swap(from, to);
    return is_listed ? c.share(length, from, to) : length;
  };
  Vector out(c.any_shape(), lengths(c.peers, [&](int i) { return between(c.me(), c.peer(i)); }),
             is_listed);
  Vector in(c.any_shape(), lengths(c.peers, [&](int i) { return between(c.peer(i), c.me()); }),
            is_listed);
  Vector expected = in;
  for (int i = 0; i < c.peers; ++i) {
    (c.is_in_place ? in : out).fill(i, c.data(c.me(), c.peer(i)));
    expected.fill(i, c.data(c.peer(i), c.me()));
  }
  const void* from = c.is_in_place ? MPI_IN_PLACE : out.base();
  if constexpr (variant == Variant::plain) {
    CHECK_CALL(c, in, expected, Alltoall, Ialltoall, from, out.counts[0], out.shape.type, in.base(),
               in.counts[0], in.shape.type, c.comm);
  } else if constexpr (variant == Variant::v) {
    CHECK_CALL(c, in, expected, Alltoallv, Ialltoallv, from, Integers(out.counts),
               Integers(out.displacements), out.shape.type, in.base(), Integers(in.counts),
               Integers(in.displacements), in.shape.type, c.comm);
  } else {
    const std::vector out_types(c.peers, out.shape.type);
    const std::vector in_types(c.peers, in.shape.type);
    CHECK_CALL(c, in, expected, Alltoallw, Ialltoallw, from, Integers(out.counts),
               Integers(out.displacements, 4 * out.extent()), out_types.data(), in.base(),
               Integers(in.counts), Integers(in.displacements, 4 * in.extent()), in_types.data(),
               c.comm);
  }
}

// A pair (a, b) is the map x -> ax + b. Composing such maps is associative but does not commute.
// NOLINTNEXTLINE(readability-non-const-parameter): the standard's signature.
void compose(void* in, void* inout, int* count, MPI_Datatype* type) {
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(*type, &lower_bound, &extent);
  const MPI_Aint spread = extent / 8;
  const auto* left = static_cast<const unsigned*>(in);
  auto* right = static_cast<unsigned*>(inout);
  for (int i = 0; i < *count; ++i, left += 2 * spread, right += 2 * spread) {
    right[spread] += right[0] * left[spread];
    right[0] *= left[0];
  }
}

// MPI_SUM on any shape, or compose() on one whose elements are pairs.
class Reduction {
 public:
  explicit Reduction(Case& c) : case_(c), is_sum_(c.agreed(2) == 0), shape(c.any_shape()) {
    if (is_sum_) return;
    MPI_Op_create(compose, 0, &op);
    if (shape.per_element == 1) shape = c.shapes.all[1 + shape.spread];
  }
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;
  ~Reduction() {
    if (!is_sum_) MPI_Op_free(&op);
  }

  // Odd, so that a product never forgets an operand.
  auto operand(int from) const {
    return [data = case_.data(from)](int i) { return data(i) | 1; };
  }
  // The result for the first `ranks` peers, from the integer `first` on.
  auto result(int ranks, int length, int first = 0) const {
    std::vector<unsigned> sum(length, 0);
    unsigned* pairs = sum.data();
    for (int i = 0; i < length && !is_sum_; i += 2) pairs[i] = 1;
    for (int rank = 0; rank < ranks; ++rank) {
      const auto next = case_.data(case_.peer(rank));
      for (int i = 0; i < length; i += 2) {
        const unsigned a = next(first + i) | 1;
        const unsigned b = next(first + i + 1) | 1;
        pairs[i] = is_sum_ ? pairs[i] + a : pairs[i] * a;
        pairs[i + 1] = (is_sum_ ? pairs[i + 1] : pairs[i + 1] * a) + b;
      }
    }
    return [all = std::move(sum)](int i) { return all[i]; };
  }

 private:
  const Case& case_;
  bool is_sum_;

 public:
  Shape shape;
  MPI_Op op = MPI_SUM;
};

enum class Reach : std::uint8_t { root, all, prefix, earlier };

template <Reach reach>
void reduce(Case& c) {
  if (c.is_inter && reach >= Reach::prefix) return;
  const Reduction r(c);
  const int length = c.agreed_length();
  Vector out(r.shape, length);
  Vector in = out;
  const bool is_in_place = c.is_in_place && (reach != Reach::root || c.is_root);
  (is_in_place ? in : out).fill(0, r.operand(c.me()));
  const int ranks[] = {c.is_root ? c.peers : 0, c.peers, c.rank + 1, c.rank};
  Vector expected = in;
  if (const int n = ranks[static_cast<int>(reach)]) expected.fill(0, r.result(n, length));
  const void* from = is_in_place ? MPI_IN_PLACE : out.base();
  const int count = in.counts[0];
  if constexpr (reach == Reach::root) {
    CHECK_CALL(c, in, expected, Reduce, Ireduce, from, in.base(), count, r.shape.type, r.op, c.root,
               c.comm);
  } else if constexpr (reach == Reach::all) {
    CHECK_CALL(c, in, expected, Allreduce, Iallreduce, from, in.base(), count, r.shape.type, r.op,
               c.comm);
  } else if constexpr (reach == Reach::prefix) {
    CHECK_CALL(c, in, expected, Scan, Iscan, from, in.base(), count, r.shape.type, r.op, c.comm);
  } else {
    CHECK_CALL(c, in, expected, Exscan, Iexscan, from, in.base(), count, r.shape.type, r.op,
               c.comm);
  }
}

template <bool is_listed>
void reduce_scatter(Case& c) {
  const Reduction r(c);
  // Both groups of an intercommunicator have vectors of one length.
  const int block =
      c.is_inter ? c.agreed_length(c.size * c.peers) * c.peers : c.agreed_length(c.size);
  std::vector<int> shares(c.size, block);
  for (int i = 0; is_listed && i + 1 < c.size; ++i) {
    const int moved = c.share(shares[i], i);
    shares[i] -= moved;
    shares[i + 1] += moved;
  }
  const Vector layout(r.shape, shares, false);
  Vector out(r.shape, block * c.size);
  out.fill(0, r.operand(c.me()));
  Vector in = c.is_in_place ? out : Vector(r.shape, shares[c.rank]);
  Vector expected = in;
  const int count = expected.counts[0] = layout.counts[c.rank];
  expected.fill(
      0, r.result(c.peers, shares[c.rank], layout.displacements[c.rank] * r.shape.per_element));
  // In place, the rest of the vector may change.
  if (c.is_in_place) in.checked = Vector::margin + count * in.extent();
  const void* from = c.is_in_place ? MPI_IN_PLACE : out.base();
  if constexpr (is_listed) {
    CHECK_CALL(c, in, expected, Reduce_scatter, Ireduce_scatter, from, in.base(),
               Integers(layout.counts), r.shape.type, r.op, c.comm);
  } else {
    CHECK_CALL(c, in, expected, Reduce_scatter_block, Ireduce_scatter_block, from, in.base(), count,
               r.shape.type, r.op, c.comm);
  }
}

const std::pair<const char*, void (*)(Case&)> collectives[] = {
    {"barrier", barrier},
    {"broadcast", broadcast},
    {"gather", gather<false, true>},
    {"gatherv", gather<true, true>},
    {"scatter", scatter<false>},
    {"scatterv", scatter<true>},
    {"allgather", gather<false, false>},
    {"allgatherv", gather<true, false>},
    {"alltoall", alltoall<Variant::plain>},
    {"alltoallv", alltoall<Variant::v>},
    {"alltoallw", alltoall<Variant::w>},
    {"reduce", reduce<Reach::root>},
    {"allreduce", reduce<Reach::all>},
    {"scan", reduce<Reach::prefix>},
    {"exscan", reduce<Reach::earlier>},
    {"reduce_scatter", reduce_scatter<true>},
    {"reduce_scatter_block", reduce_scatter<false>},
};

// The lengths count integers.
void check_all(MPI_Comm comm, int side, unsigned seed, std::initializer_list<int> longest_vectors) {
  if (const char* given = std::getenv("TEST_SEED")) seed += 1000 * std::strtoul(given, nullptr, 10);
  for (const int longest : longest_vectors) {
    for (const auto& [name, collective] : collectives) {
      Case c(comm, side, longest, ++seed);
      INFO(name << " of up to " << longest << " integers, seed " << seed << ", rank " << c.rank
                << ", form " << static_cast<int>(c.form) << ", in place " << c.is_in_place);
      collective(c);
    }
  }
}

}  // namespace

MPI_TEST("every collective agrees with the model") {
  check_all(MPI_COMM_WORLD, 0, size * 100000, {0, 1, 40, 900, 9000, size <= 5 ? 90000 : 30});
}

MPI_TEST("long vectors agree with the model on any number of ranks") {
  // These take several steps through shared memory, which persistent calls do not use.
  unsigned seed = size;
  for (const auto collective : {broadcast, gather<false, false>, alltoall<Variant::plain>,
                                reduce<Reach::root>, reduce<Reach::all>}) {
    while (Case(MPI_COMM_WORLD, 0, 0, ++seed).form == Form::persistent) {
    }
    Case c(MPI_COMM_WORLD, 0, size <= 3 ? 1100000 : 300000, seed);
    collective(c);
  }
}

MPI_TEST("every collective agrees with the model when the ranks are shuffled") {
  MPI_Comm shuffled = MPI_COMM_NULL;
  OK(MPI_Comm_split(MPI_COMM_WORLD, 0, rank * 7 % 5, &shuffled));
  check_all(shuffled, 0, size * 200000, {1, 3000});
  OK(MPI_Comm_free(&shuffled));
}

MPI_TEST("every collective agrees with the model on an intercommunicator") {
  if (size == 1) return;
  const int side = rank % 3 == 1 ? 1 : 0;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  OK(MPI_Comm_split(MPI_COMM_WORLD, side, rank, &half));
  OK(MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &inter));
  check_all(inter, side, size * 300000, {0, 1, 3000});
  OK(MPI_Comm_free(&inter));
  OK(MPI_Comm_free(&half));
}
