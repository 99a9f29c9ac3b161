// Probes, matched probes and matched receives.
#include "libmpi/p2p/arguments.hpp"
#include "libmpi/p2p/matched_arguments.hpp"

using namespace tagline;

namespace {

// A program that polls mostly finds nothing.
[[gnu::always_inline]] inline bool found_nothing_at_once(int source, int tag, MPI_Comm comm,
                                                         const int* flag,
                                                         const MPI_Status* status) {
  return took_fast_path<Comm>(comm, [&](const Comm& c) __attribute__((always_inline)) {
    const bool is_any_source = source == MPI_ANY_SOURCE;
    const bool is_any_tag = tag == MPI_ANY_TAG;
    return usually(flag && (status || status == MPI_STATUS_IGNORE)) &&
           usually(is_any_tag || tag >= 0) &&
           usually(c.is_plain_peer(is_any_source ? 0 : source)) && c.progress().skips_poll() &&
           c.transport().receiver.has_none(
               c.pattern_from(is_any_source ? any_source : source, is_any_tag ? any_tag : tag));
  });
}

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
      if (claimed && rarely(check::is_on))
        check::claimed(*claimed, c, p2p::status_of(c, claimed->arrival));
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

void announce_claimed(const p2p::Message* claimed, observe::Form form, const Buffer& room) {
  if (usually(!observe::is_on) || !claimed) return;
  const Status probed = p2p::status_of(*claimed->comm, claimed->arrival);
  if (check::is_on) check::receiving(*claimed);
  observe::announce(*claimed->comm, form, p2p::Incoming{room, probed.source, probed.tag},
                    observe::Mode::matched);
}

int receive(const MpiFunction& function, void* buf, MPI_Count count, MPI_Datatype datatype,
            MPI_Message* message, MPI_Status* status) {
  return guarded(function, [&](Call& call) {
    p2p::Message* claimed = claimed_message(call, message);
    const Buffer room = arg::message_buffer(buf, count, datatype);
    ReceiveStatusOut result(status);
    announce_claimed(claimed, observe::Form::blocking, room);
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
    announce_claimed(claimed, observe::Form::nonblocking, room);
    result = claimed ? publish_started(p2p::start_receive(*claimed, room)) : null_process_request();
    consume(claimed, message);
  });
}

[[gnu::flatten, gnu::noinline]] int probe_guarded(int source, int tag, MPI_Comm comm, int* flag,
                                                  MPI_Status* status) {
  return probe(fn::Iprobe, p2p::Probing::nonblocking, source, tag, comm, flag, status);
}

[[gnu::flatten, gnu::noinline]] int matched_probe_guarded(int source, int tag, MPI_Comm comm,
                                                          int* flag, MPI_Message* message,
                                                          MPI_Status* status) {
  return matched_probe(fn::Improbe, p2p::Probing::nonblocking, source, tag, comm, flag, message,
                       status);
}

}  // namespace

[[gnu::flatten]] int PMPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  int flag = 0;
  return probe(fn::Probe, p2p::Probing::blocking, source, tag, comm, &flag, status);
}

[[gnu::flatten]] int PMPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag,
                                 MPI_Status* status) {
  if (!found_nothing_at_once(source, tag, comm, flag, status))
    return probe_guarded(source, tag, comm, flag, status);
  *flag = 0;
  return MPI_SUCCESS;
}

[[gnu::flatten]] int PMPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message* message,
                                 MPI_Status* status) {
  int flag = 0;
  return matched_probe(fn::Mprobe, p2p::Probing::blocking, source, tag, comm, &flag, message,
                       status);
}

[[gnu::flatten]] int PMPI_Improbe(int source, int tag, MPI_Comm comm, int* flag,
                                  MPI_Message* message, MPI_Status* status) {
  if (rarely(!message) || !found_nothing_at_once(source, tag, comm, flag, status)) {
    return matched_probe_guarded(source, tag, comm, flag, message, status);
  }
  *flag = 0;
  *message = MPI_MESSAGE_NULL;
  return MPI_SUCCESS;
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
