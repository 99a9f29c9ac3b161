// This process's ties to other jobs, and their ends (MPI 5.0, 11.10.4).
//
// Every communicator that spans jobs ends with one barrier, so that no process exits while another
// still needs it. A rank enters that barrier when it disconnects, frees or finalizes, whichever the
// others do.
#pragma once

#include <map>
#include <set>

#include "runtime/comm/comm.hpp"
#include "runtime/process/port.hpp"

namespace tagline::process {

class Connections final : public Object {
 public:
  static Connections& of(Services& services);
  explicit Connections(Services& services);
  ~Connections() override;

  bool knows_other_job() const;
  // To follow each connection to another job.
  void review();
  // The processes of other jobs with which this one shares a communicator.
  std::set<ProcessId> remote_processes();

  // These two come just before the program's handle is withdrawn, for any communicator.
  void disconnect(Comm& comm);
  void free(Comm& comm);
  // Waits for all that is still connected through a session, or with null through the world model.
  // `is_last` says that nothing else of MPI is open.
  void finalize(const Object* session, bool is_last = false);
  // From then on, this process does nothing more for another job but to disconnect from it.
  bool is_finalizing() const { return is_finalizing_; }

  Ref<Comm> parent;                        // Null if there is none, or no longer.
  std::map<std::string, Ref<Port>> ports;  // By PortName::socket.

 private:
  class DisconnectBarrier;

  bool spans_jobs(const Comm& comm) const;

  Services& services_;
  std::vector<Ref<DisconnectBarrier>> barriers_;
  bool is_finalizing_ = false;
};

}  // namespace tagline::process
