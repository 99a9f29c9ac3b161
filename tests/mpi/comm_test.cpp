// Groups, and every way to make a communicator.
#include <array>
#include <cstdlib>
#include <string>

#include "tests/mpi/harness.hpp"

namespace {

using Numbers = std::vector<int>;

MPI_Group group_of(MPI_Comm comm) {
  MPI_Group group = MPI_GROUP_NULL;
  OK(MPI_Comm_group(comm, &group));
  return group;
}

MPI_Group world_group_of(const Numbers& ranks) {
  MPI_Group group = MPI_GROUP_NULL;
  OK(MPI_Group_incl(group_of(MPI_COMM_WORLD), static_cast<int>(ranks.size()), ranks.data(),
                    &group));
  return group;
}

// first, first + step and so on, within the world.
Numbers every(int first, int step, int size) {
  Numbers ranks;
  for (int rank = first; rank >= 0 && rank < size; rank += step) ranks.push_back(rank);
  return ranks;
}

Numbers world_ranks(MPI_Group group) {
  int size = 0;
  OK(MPI_Group_size(group, &size));
  Numbers ranks = every(0, 1, size);
  OK(MPI_Group_translate_ranks(group, size, ranks.data(), group_of(MPI_COMM_WORLD), ranks.data()));
  return ranks;
}

Numbers ranks_on_this_host(int size) {
  using Name = std::array<char, MPI_MAX_PROCESSOR_NAME>;
  Name own{};
  int length = 0;
  OK(MPI_Get_processor_name(own.data(), &length));
  std::vector<Name> names(size);
  OK(MPI_Allgather(&own, sizeof own, MPI_CHAR, names.data(), sizeof own, MPI_CHAR, MPI_COMM_WORLD));
  Numbers ranks = every(0, 1, size);
  std::erase_if(ranks, [&](int rank) { return names[rank] != own; });
  return ranks;
}

// Checks by messages that the peers are these world ranks, and frees the communicator.
void verify(MPI_Comm& comm, const Numbers& peers) {
  int own = 0;
  OK(MPI_Comm_rank(MPI_COMM_WORLD, &own));
  const int count = static_cast<int>(peers.size());
  std::vector<MPI_Request> sends(count);
  for (int peer = 0; peer < count; ++peer)
    OK(MPI_Isend(&own, 1, MPI_INT, peer, 3, comm, &sends[peer]));
  Numbers heard(count, -1);
  for (int i = 0; i < count; ++i) {
    int value = -1;
    MPI_Status status;
    OK(MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status));
    heard.at(status.MPI_SOURCE) = value;
  }
  OK(MPI_Waitall(count, sends.data(), MPI_STATUSES_IGNORE));
  REQUIRE(heard == peers);
  OK(MPI_Barrier(comm));
  OK(MPI_Comm_free(&comm));
  REQUIRE(comm == MPI_COMM_NULL);
}

int comparison(MPI_Comm left, MPI_Comm right) {
  int result = -1;
  OK(MPI_Comm_compare(left, right, &result));
  return result;
}

// Between the even and the odd ranks.
MPI_Comm make_intercomm(int rank) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  OK(MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half));
  OK(MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &inter));
  OK(MPI_Comm_free(&half));
  return inter;
}

MPI_Comm split_by(int type, const char* resource) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Comm part = MPI_COMM_NULL;
  OK(MPI_Info_create(&info));
  OK(MPI_Info_set(info, "mpi_hw_resource_type", resource));
  OK(MPI_Comm_split_type(MPI_COMM_WORLD, type, 0, info, &part));
  OK(MPI_Info_free(&info));
  return part;
}

}  // namespace

MPI_TEST("set operations on groups keep the order of the first group") {
  MPI_Group all = world_group_of(every(size - 1, -1, size));
  MPI_Group evens = world_group_of(every(0, 2, size));
  MPI_Group result = MPI_GROUP_NULL;
  Numbers expected = every(0, 2, size);
  const Numbers falling_odds = every(size / 2 * 2 - 1, -2, size);
  expected.insert(expected.end(), falling_odds.begin(), falling_odds.end());
  OK(MPI_Group_union(evens, all, &result));
  REQUIRE(world_ranks(result) == expected);
  OK(MPI_Group_intersection(all, evens, &result));
  REQUIRE(world_ranks(result) == every((size - 1) / 2 * 2, -2, size));
  OK(MPI_Group_difference(all, evens, &result));
  REQUIRE(world_ranks(result) == falling_odds);
  OK(MPI_Group_difference(evens, all, &result));
  REQUIRE(result == MPI_GROUP_EMPTY);
  OK(MPI_Group_free(&result));

  int answer = -1;
  OK(MPI_Group_compare(all, group_of(MPI_COMM_WORLD), &answer));
  REQUIRE(answer == (size == 1 ? MPI_IDENT : MPI_SIMILAR));
  OK(MPI_Group_rank(evens, &answer));
  REQUIRE(answer == (rank % 2 == 0 ? rank / 2 : MPI_UNDEFINED));
}

MPI_TEST("ranges select ranks, and bad selections are errors") {
  MPI_Group world = group_of(MPI_COMM_WORLD);
  MPI_Group result = MPI_GROUP_NULL;
  int evens[][3] = {{0, size - 1, 2}};
  OK(MPI_Group_range_incl(world, 1, evens, &result));
  REQUIRE(world_ranks(result) == every(0, 2, size));
  OK(MPI_Group_range_excl(world, 1, evens, &result));
  REQUIRE(world_ranks(result) == every(1, 2, size));

  int standing[][3] = {{0, 0, 0}};
  const int twice[] = {0, 0};
  REQUIRE(MPI_Group_range_incl(world, 1, standing, &result) == MPI_ERR_ARG);
  REQUIRE(MPI_Group_incl(world, 2, twice, &result) == MPI_ERR_RANK);
  REQUIRE(MPI_Group_excl(world, 1, &size, &result) == MPI_ERR_RANK);
  REQUIRE(MPI_Group_size(MPI_GROUP_NULL, &size) == MPI_ERR_GROUP);
}

MPI_TEST("a duplicate has its own messages and its parent's error handler") {
  // The ranks' contexts then differ.
  MPI_Comm copy = MPI_COMM_NULL;
  for (int i = 0; i < rank; ++i) OK(MPI_Comm_dup(MPI_COMM_SELF, &copy));
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &copy));
  REQUIRE(comparison(copy, MPI_COMM_WORLD) == MPI_CONGRUENT);
  REQUIRE(MPI_Send(&rank, 1, MPI_INT, size, 0, copy) == MPI_ERR_RANK);
  int value = -1;
  SendsAhead ahead;
  ahead.send(&size, 1, MPI_INT, next, 3, MPI_COMM_WORLD);
  MPI_Comm freed = copy;
  verify(copy, every(0, 1, size));
  OK(MPI_Recv(&value, 1, MPI_INT, previous, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  REQUIRE(value == size);
  REQUIRE(MPI_Comm_free(&freed) == MPI_ERR_COMM);
  MPI_Comm world = MPI_COMM_WORLD;
  REQUIRE(MPI_Comm_free(&world) == MPI_ERR_COMM);
}

NONPORTABLE_TEST("ten pending duplicates are distinct and usable") {
  MPI_Comm copies[10];
  MPI_Request requests[10];
  for (int i = 0; i < 10; ++i) OK(MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &requests[i]));
  OK(MPI_Waitall(10, requests, MPI_STATUSES_IGNORE));
  for (int i = 0; i < 10; ++i) OK(MPI_Send(&i, 1, MPI_INT, next, 0, copies[i]));
  for (int i = 9; i >= 0; --i) {
    int value = -1;
    OK(MPI_Recv(&value, 1, MPI_INT, previous, 0, copies[i], MPI_STATUS_IGNORE));
    REQUIRE(value == i);
    OK(MPI_Comm_disconnect(&copies[i]));
  }
}

MPI_TEST("operations outlive the handle of their communicator") {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Request requests[2];
  int value = -1;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &copy));
  OK(MPI_Irecv(&value, 1, MPI_INT, previous, 0, copy, &requests[0]));
  OK(MPI_Issend(&rank, 1, MPI_INT, next, 0, copy, &requests[1]));
  OK(MPI_Comm_free(&copy));
  OK(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
  REQUIRE(value == previous);
}

MPI_TEST("a split orders each color by key, and leaves out MPI_UNDEFINED") {
  MPI_Comm part = MPI_COMM_NULL;
  OK(MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &part));
  verify(part, every(size - 1 - (size - 1 - rank) % 2, -2, size));
  OK(MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? MPI_UNDEFINED : 9, 0, &part));
  if (rank != 0) verify(part, every(1, 1, size));
  REQUIRE(part == MPI_COMM_NULL);
  REQUIRE(MPI_Comm_split(MPI_COMM_WORLD, -7, 0, &part) == MPI_ERR_ARG);
}

MPI_TEST("communicators are made from disjoint groups at once, with or without the other ranks") {
  const Numbers mine = every(size - 1 - (size - 1 - rank) % 2, -2, size);
  MPI_Group group = world_group_of(mine);
  MPI_Comm made = MPI_COMM_NULL;
  OK(MPI_Comm_create(MPI_COMM_WORLD, group, &made));
  verify(made, mine);
  for (int round = 0; round < 2 + rank % 2; ++round) {
    OK(MPI_Comm_create_group(MPI_COMM_WORLD, group, 5, &made));
    verify(made, mine);
    OK(MPI_Comm_create_from_group(group, "tag", MPI_INFO_NULL, MPI_ERRORS_RETURN, &made));
    verify(made, mine);
  }
  OK(MPI_Comm_create_group(MPI_COMM_WORLD, group_of(MPI_COMM_WORLD), 5, &made));
  verify(made, every(0, 1, size));
  OK(MPI_Comm_create_group(MPI_COMM_WORLD, MPI_GROUP_EMPTY, 5, &made));
  REQUIRE(made == MPI_COMM_NULL);
  if (size > 1)
    REQUIRE(MPI_Comm_create(MPI_COMM_SELF, group_of(MPI_COMM_WORLD), &made) == MPI_ERR_GROUP);
}

MPI_TEST("splits by type follow the hosts and the hardware") {
  const Numbers neighbors = std::getenv("TAGLINE_SHM") ? Numbers{rank} : ranks_on_this_host(size);
  MPI_Comm part = split_by(MPI_COMM_TYPE_SHARED, "ignored");
  verify(part, neighbors);
  for (const char* resource :
       {"mpi_shared_memory", "hwloc://Machine", "HWLOC://Machine", "machine"}) {
    part = split_by(MPI_COMM_TYPE_HW_GUIDED, resource);
    verify(part, neighbors);
  }
  REQUIRE(split_by(MPI_COMM_TYPE_RESOURCE_GUIDED, "no such thing") == MPI_COMM_NULL);

  MPI_Info hardware = MPI_INFO_NULL;
  char value[8];
  int flag = 0;
  OK(MPI_Get_hw_resource_info(&hardware));
  OK(MPI_Info_get(hardware, "hwloc://PU", 7, value, &flag));
  REQUIRE(flag == 1);
  part = split_by(MPI_COMM_TYPE_RESOURCE_GUIDED, "hwloc://PU");
  REQUIRE((part != MPI_COMM_NULL) == (std::string(value) == "true"));

  // Each step gives a strictly smaller part, so this ends.
  for (part = MPI_COMM_WORLD; part != MPI_COMM_NULL;) {
    MPI_Comm whole = part;
    OK(MPI_Comm_split_type(whole, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &part));
    if (part != MPI_COMM_NULL) REQUIRE(comparison(part, whole) == MPI_UNEQUAL);
  }
}

MPI_TEST("an intercommunicator can be duplicated, split, restricted and merged") {
  if (size == 1) return;
  const Numbers others = every(1 - rank % 2, 2, size);
  MPI_Comm inter = make_intercomm(rank);
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Group remote = MPI_GROUP_NULL;
  OK(MPI_Comm_remote_group(inter, &remote));
  REQUIRE(world_ranks(remote) == others);

  MPI_Request request = MPI_REQUEST_NULL;
  OK(MPI_Comm_idup(inter, &made, &request));
  OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  REQUIRE(comparison(made, inter) == MPI_CONGRUENT);
  verify(made, others);

  OK(MPI_Comm_split(inter, rank / 2, 0, &made));
  if ((rank ^ 1) < size) verify(made, {rank ^ 1});
  REQUIRE(made == MPI_COMM_NULL);

  OK(MPI_Comm_create(inter, world_group_of({rank % 2}), &made));
  if (rank < 2) verify(made, {1 - rank});
  REQUIRE(made == MPI_COMM_NULL);

  Numbers odds_first = every(1, 2, size);
  for (const int even : every(0, 2, size)) odds_first.push_back(even);
  OK(MPI_Intercomm_merge(inter, 1 - rank % 2, &made));
  verify(made, odds_first);
  OK(MPI_Intercomm_merge(inter, 0, &made));
  verify(made, world_ranks(group_of(made)));
  verify(inter, others);
}

MPI_TEST("an intercommunicator is made from two groups, if they are disjoint") {
  MPI_Comm inter = MPI_COMM_NULL;
  REQUIRE(MPI_Intercomm_create(MPI_COMM_WORLD, 0, MPI_COMM_WORLD, 0, 0, &inter) == MPI_ERR_COMM);
  REQUIRE(MPI_Intercomm_merge(MPI_COMM_WORLD, 0, &inter) == MPI_ERR_COMM);
  if (size == 1) return;
  const Numbers mine = every(rank % 2, 2, size);
  const Numbers others = every(1 - rank % 2, 2, size);
  OK(MPI_Intercomm_create_from_groups(world_group_of(mine), static_cast<int>(mine.size()) - 1,
                                      world_group_of(others), static_cast<int>(others.size()) - 1,
                                      "both", MPI_INFO_NULL, MPI_ERRORS_RETURN, &inter));
  verify(inter, others);
}
