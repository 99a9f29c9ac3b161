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

  // To follow each meeting with another job.
  void review();
  // The processes of other jobs with which this one shares a communicator.
  std::set<ProcessId> strangers();

  // These two come just before the program's handle is withdrawn, for any communicator.
  void disconnect(Comm& comm);
  void free(Comm& comm);
  // Waits for all that is still connected through a session, or with null through the world model.
  void finalize(const Object* session);

  Ref<Comm> parent;                        // Null if there is none, or no longer.
  std::map<std::string, Ref<Port>> ports;  // By PortName::socket.

 private:
  class Parting;

  bool spans_jobs(const Comm& comm) const;
  bool has_met_other_job() const;

  Services& services_;
  std::vector<Ref<Parting>> partings_;
};

}  // namespace tagline::process
