// User-level failure mitigation (ULFM): revoking, shrinking, agreeing, and the list of the dead.
#include <algorithm>

#include "libmpi/support/comm_making.hpp"
#include "libmpi/support/group_arguments.hpp"
#include "libmpi/support/guard.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/construct/shrink.hpp"
#include "runtime/failure/agree.hpp"
#include "runtime/failure/monitor.hpp"

using namespace tagline;

namespace {

void finish_agreement(const Comm& comm, Request& request) {
  comm.progress().wait(request, [&] { return !request.is_pending(); });
  Status ignored;
  request.collect(ignored);
}

Ref<Request> start_agreeing(Comm& comm, int* flag) {
  return failure::start_agreement(comm, arg::out(flag, "flag"), {},
                                  [flag](const failure::Agreed& agreed) {
                                    *flag = agreed.flag;
                                    if (agreed.unacknowledged) agreed.unacknowledged->raise();
                                  });
}

// A program may call nothing else while it waits for news.
const Damage* latest_damage(const Comm& comm) {
  comm.services().failures->catch_up();
  return comm.damage();
}

std::size_t acknowledge(const Comm& comm, std::size_t most) {
  Damage* damage = comm.damage();
  if (!damage) return 0;
  return damage->acknowledged =
             std::max(damage->acknowledged, std::min(most, damage->deaths.size()));
}

MPI_Group group_of_dead(const Comm& comm, std::size_t most) {
  std::vector<ProcessId> dead;
  for (std::size_t i = 0; comm.damage() && i < std::min(most, comm.damage()->deaths.size()); ++i)
    dead.push_back(comm.damage()->deaths[i].dead);
  return dead.empty() ? MPI_GROUP_EMPTY : Handles<Group>::publish(*comm.group().derive(dead));
}

}  // namespace

int PMPIX_Comm_revoke(MPI_Comm comm) {
  return guarded(fn::Comm_revoke, comm, [&](Comm& c) { c.services().failures->revoke(c); });
}

int PMPIX_Comm_is_revoked(MPI_Comm comm, int* flag) {
  return guarded(fn::Comm_is_revoked, comm, [&](Comm& c) {
    arg::out(flag, "flag") = latest_damage(c) && c.end_of_all() ? 1 : 0;
  });
}

int PMPIX_Comm_shrink(MPI_Comm comm, MPI_Comm* newcomm) {
  return make_comm(fn::Comm_shrink, comm, newcomm, [&](Comm& c) {
    const construct::PendingCopy shrunk = construct::start_shrink(c);
    finish_agreement(c, *shrunk.request);
    return shrunk.comm;
  });
}

int PMPIX_Comm_ishrink(MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request) {
  return make_comm(fn::Comm_ishrink, comm, newcomm, [&](Comm& c) {
    arg::out(request, "request") = MPI_REQUEST_NULL;
    const construct::PendingCopy shrunk = construct::start_shrink(c);
    *request = publish_started(shrunk.request);
    return shrunk.comm;
  });
}

int PMPIX_Comm_agree(MPI_Comm comm, int* flag) {
  return guarded(fn::Comm_agree, comm,
                 [&](Comm& c) { finish_agreement(c, *start_agreeing(c, flag)); });
}

int PMPIX_Comm_iagree(MPI_Comm comm, int* flag, MPI_Request* request) {
  return guarded(fn::Comm_iagree, comm, [&](Comm& c) {
    arg::out(request, "request") = MPI_REQUEST_NULL;
    *request = publish_started(start_agreeing(c, flag));
  });
}

int PMPIX_Comm_get_failed(MPI_Comm comm, MPI_Group* failedgrp) {
  return guarded(fn::Comm_get_failed, comm, [&](Comm& c) {
    MPI_Group& result = arg::out(failedgrp, "failedgrp");
    result = group_of_dead(c, latest_damage(c) ? SIZE_MAX : 0);
  });
}

int PMPIX_Comm_ack_failed(MPI_Comm comm, int num_to_ack, int* num_acked) {
  return guarded(fn::Comm_ack_failed, comm, [&](Comm& c) {
    int& result = arg::out(num_acked, "num_acked");
    if (num_to_ack < 0) fail(ErrorClass::arg, "num_to_ack ", num_to_ack, " is negative");
    result = latest_damage(c) ? static_cast<int>(acknowledge(c, num_to_ack)) : 0;
  });
}

int PMPIX_Comm_failure_ack(MPI_Comm comm) {
  return guarded(fn::Comm_failure_ack, comm, [&](Comm& c) {
    if (latest_damage(c)) acknowledge(c, SIZE_MAX);
  });
}

int PMPIX_Comm_failure_get_acked(MPI_Comm comm, MPI_Group* failedgrp) {
  return guarded(fn::Comm_failure_get_acked, comm, [&](Comm& c) {
    MPI_Group& result = arg::out(failedgrp, "failedgrp");
    result = group_of_dead(c, acknowledge(c, 0));
  });
}

PROFILING_ALIASES(comm_fault_tolerance);
