// Probes, matched probes and matched receives.
#include "libmpi/p2p/arguments.hpp"
#include "libmpi/p2p/matched_arguments.hpp"

using namespace tagline;

namespace {

int probe(const MpiFunction& call, p2p::Probing probing, int source, int tag, MPI_Comm comm,
          int* flag, MPI_Status* status) {
  return guarded(call, comm, [&](Comm& c) {
    const int peer = arg::source(c, source);
    const int wanted = arg::receive_tag(tag);
    int& found = arg::out(flag, "flag");
    arg::status_or_ignore(status);
    const auto result =
        peer == null_process ? p2p::null_process_status : p2p::probe(c, peer, wanted, probing);
    found = result ? 1 : 0;
    if (result) write_status(*result, status);
  });
}

int matched_probe(const MpiFunction& call, p2p::Probing probing, int source, int tag, MPI_Comm comm,
                  int* flag, MPI_Message* message, MPI_Status* status) {
  return guarded(call, comm, [&](Comm& c) {
    const int peer = arg::source(c, source);
    const int wanted = arg::receive_tag(tag);
    int& found = arg::out(flag, "flag");
    MPI_Message& result = arg::out(message, "message");
    arg::status_or_ignore(status);
    if (peer == null_process) {
      result = MPI_MESSAGE_NO_PROC;
      write_status(p2p::null_process_status, status);
    } else {
      const Ref<p2p::Message> claimed = p2p::claim(c, peer, wanted, probing);
      result = Handles<p2p::Message>::publish_or_null(claimed);
      if (claimed) write_status(p2p::status_of(c, claimed->arrival), status);
    }
    found = result != MPI_MESSAGE_NULL ? 1 : 0;
  });
}

// Null for MPI_MESSAGE_NO_PROC. From here on, errors are raised on the message's communicator.
p2p::Message* claimed_message(Call& call, MPI_Message* message) {
  if (arg::out(message, "message") == MPI_MESSAGE_NO_PROC) return nullptr;
  p2p::Message& claimed = Handles<p2p::Message>::get(*message);
  call.raise_on(claimed.comm.get());
  return &claimed;
}

void consume(const p2p::Message* claimed, MPI_Message* message) {
  if (claimed) Handles<p2p::Message>::withdraw(*claimed);
  *message = MPI_MESSAGE_NULL;
}

int receive(const MpiFunction& function, void* buf, MPI_Count count, MPI_Datatype datatype,
            MPI_Message* message, MPI_Status* status) {
  return guarded(function, [&](Call& call) {
    p2p::Message* claimed = claimed_message(call, message);
    const Buffer room = arg::message_buffer(buf, count, datatype);
    StatusOut result(status);
    if (claimed) return p2p::receive(*claimed, room, result, [&] { consume(claimed, message); });
    result.source = null_process;
    consume(nullptr, message);
  });
}

int start_receive(const MpiFunction& function, void* buf, MPI_Count count, MPI_Datatype datatype,
                  MPI_Message* message, MPI_Request* request) {
  return guarded(function, [&](Call& call) {
    p2p::Message* claimed = claimed_message(call, message);
    const Buffer room = arg::message_buffer(buf, count, datatype);
    MPI_Request& result = arg::out(request, "request");
    result = claimed ? publish_started(p2p::start_receive(*claimed, room)) : null_process_request();
    consume(claimed, message);
  });
}

}  // namespace

[[gnu::flatten]] int PMPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  int flag = 0;
  return probe(fn::Probe, p2p::Probing::blocking, source, tag, comm, &flag, status);
}

[[gnu::flatten]] int PMPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag,
                                 MPI_Status* status) {
  return probe(fn::Iprobe, p2p::Probing::nonblocking, source, tag, comm, flag, status);
}

[[gnu::flatten]] int PMPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message* message,
                                 MPI_Status* status) {
  int flag = 0;
  return matched_probe(fn::Mprobe, p2p::Probing::blocking, source, tag, comm, &flag, message,
                       status);
}

[[gnu::flatten]] int PMPI_Improbe(int source, int tag, MPI_Comm comm, int* flag,
                                  MPI_Message* message, MPI_Status* status) {
  return matched_probe(fn::Improbe, p2p::Probing::nonblocking, source, tag, comm, flag, message,
                       status);
}

[[gnu::flatten]] int PMPI_Mrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
                                MPI_Status* status) {
  return receive(fn::Mrecv, buf, count, datatype, message, status);
}

[[gnu::flatten]] int PMPI_Mrecv_c(void* buf, MPI_Count count, MPI_Datatype datatype,
                                  MPI_Message* message, MPI_Status* status) {
  return receive(fn::Mrecv_c, buf, count, datatype, message, status);
}

int PMPI_Imrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
                MPI_Request* request) {
  return start_receive(fn::Imrecv, buf, count, datatype, message, request);
}

int PMPI_Imrecv_c(void* buf, MPI_Count count, MPI_Datatype datatype, MPI_Message* message,
                  MPI_Request* request) {
  return start_receive(fn::Imrecv_c, buf, count, datatype, message, request);
}

PROFILING_ALIASES(p2p_probe);
