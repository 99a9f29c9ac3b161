// Groups.
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "runtime/comm/group_algebra.hpp"

using namespace tagline;

namespace {

using Combination = Ref<const Group>(const Group&, const Group&);
using Selection = Ref<const Group>(const Group&, std::span<const int>);

template <class T>
std::span<T> list(T* first, int length, const char* name) {
  if (length < 0) fail(ErrorClass::arg, "n is negative: ", length);
  return arg::array(first, length, name);
}

int checked_rank(const Group& group, std::int64_t rank) {
  if (rank < 0 || rank >= group.size()) {
    fail(ErrorClass::rank, "rank ", rank, " is outside the group of ", group.size(), " ranks");
  }
  return static_cast<int>(rank);
}

int rank_or_undefined(int rank) { return rank == Group::no_rank ? MPI_UNDEFINED : rank; }

std::vector<int> ranks_in(const Group& group, std::span<int[3]> ranges) {
  std::vector<int> ranks;
  for (const auto& [first, last, stride] : ranges) {
    if (stride == 0 || (stride > 0 ? first > last : first < last)) {
      fail(ErrorClass::arg, "a stride of ", stride, " does not lead from ", first, " to ", last);
    }
    for (std::int64_t rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride) {
      ranks.push_back(checked_rank(group, rank));
    }
  }
  return ranks;
}

int combine(const MpiFunction& call, Combination* combination, MPI_Group left, MPI_Group right,
            MPI_Group* newgroup) {
  return guarded(call, [&] {
    MPI_Group& result = arg::out(newgroup, "newgroup");
    result = Handles<Group>::publish(*combination(arg::group(left), arg::group(right)));
  });
}

int select_ranks(const MpiFunction& call, Selection* selection, MPI_Group group, int n,
                 const int* ranks, MPI_Group* newgroup) {
  return guarded(call, [&] {
    MPI_Group& result = arg::out(newgroup, "newgroup");
    result = Handles<Group>::publish(*selection(arg::group(group), list(ranks, n, "ranks")));
  });
}

int select_ranges(const MpiFunction& call, Selection* selection, MPI_Group group, int n,
                  int ranges[][3], MPI_Group* newgroup) {
  return guarded(call, [&] {
    MPI_Group& result = arg::out(newgroup, "newgroup");
    const Group& whole = arg::group(group);
    result = Handles<Group>::publish(*selection(whole, ranks_in(whole, list(ranges, n, "ranges"))));
  });
}

}  // namespace

int PMPI_Group_size(MPI_Group group, int* size) {
  return guarded(fn::Group_size, [&] { arg::out(size, "size") = arg::group(group).size(); });
}

int PMPI_Group_rank(MPI_Group group, int* rank) {
  return guarded(fn::Group_rank,
                 [&] { arg::out(rank, "rank") = rank_or_undefined(arg::group(group).rank()); });
}

int PMPI_Group_translate_ranks(MPI_Group group1, int n, const int ranks1[], MPI_Group group2,
                               int ranks2[]) {
  return guarded(fn::Group_translate_ranks, [&] {
    const Group& from = arg::group(group1);
    const Group& to = arg::group(group2);
    int* translated = list(ranks2, n, "ranks2").data();
    for (const int rank : list(ranks1, n, "ranks1")) {
      *translated++ = rank == MPI_PROC_NULL
                          ? MPI_PROC_NULL
                          : rank_or_undefined(to.rank_of(from.process(checked_rank(from, rank))));
    }
  });
}

int PMPI_Group_compare(MPI_Group group1, MPI_Group group2, int* result) {
  return guarded(fn::Group_compare, [&] {
    constexpr int answers[] = {MPI_IDENT, MPI_SIMILAR, MPI_UNEQUAL};
    arg::out(result, "result") =
        answers[static_cast<int>(compare(arg::group(group1), arg::group(group2)))];
  });
}

int PMPI_Group_union(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return combine(fn::Group_union, union_of, group1, group2, newgroup);
}

int PMPI_Group_intersection(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return combine(fn::Group_intersection, intersection_of, group1, group2, newgroup);
}

int PMPI_Group_difference(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return combine(fn::Group_difference, difference_of, group1, group2, newgroup);
}

int PMPI_Group_incl(MPI_Group group, int n, const int ranks[], MPI_Group* newgroup) {
  return select_ranks(fn::Group_incl, including, group, n, ranks, newgroup);
}

int PMPI_Group_excl(MPI_Group group, int n, const int ranks[], MPI_Group* newgroup) {
  return select_ranks(fn::Group_excl, excluding, group, n, ranks, newgroup);
}

int PMPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return select_ranges(fn::Group_range_incl, including, group, n, ranges, newgroup);
}

int PMPI_Group_range_excl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return select_ranges(fn::Group_range_excl, excluding, group, n, ranges, newgroup);
}

// A group may outlive its session, and freeing it then does no harm.
int PMPI_Group_free(MPI_Group* group) {
  return guarded_at_any_time(fn::Group_free, [&] {
    Handles<Group>::withdraw(arg::group(arg::out(group, "group")));
    *group = MPI_GROUP_NULL;
  });
}

PROFILING_ALIASES(comm_group);
