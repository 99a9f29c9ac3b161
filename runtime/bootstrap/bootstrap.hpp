// How a process learns its place in the job and finds its peers: its line to the launcher.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/object.hpp"
#include "runtime/bootstrap/placement.hpp"

namespace tagline {

class PmiClient;
class Settings;

struct Job {
  std::string name;  // No other job has it.
  int rank = 0;
  int size = 1;
  int application = 0;  // MPI_APPNUM
  int universe_size = 1;
  Placement placement = Placement::on_one_host(1);
  int usable_cores = 1;     // Shared by the ranks of this host.
  std::string parent_port;  // Empty unless the job was spawned.
  bool parent_has_network = false;
};

class Bootstrap : public Object {
 public:
  // Joins whichever launcher started this process. With none, the process is a job of its own.
  static Ref<Bootstrap> join(const Settings& settings);

  const Job& job() const { return job_; }

  // Peers can look an address up once a fence that followed its publication has ended.
  virtual void publish_address(std::string_view address) = 0;
  virtual std::string address_of(int rank) = 0;
  // For messages. Empty if the launcher does not know.
  virtual std::string host_name_of(int rank) = 0;

  // A barrier over the job that does not block: descriptor() turns readable when there is news.
  virtual void begin_fence() = 0;
  // The same, but it does not wait for processes that have exited. False, and nothing has begun, if
  // the launcher has no such barrier.
  virtual bool begin_optional_fence() { return false; }
  virtual bool fence_has_ended() = 0;
  virtual int descriptor() const = 0;

  // Whether the process uses MPI, and so whether its exit would be a failure. It starts as true.
  // It does not wait for a fence to end.
  virtual void set_in_use(bool in_use) = 0;
  // The process is exiting, with nothing open.
  virtual void leave() = 0;
  // Asks the launcher to end the job.
  virtual void abort(int status) noexcept = 0;

  // "rank 3 on node2", or "rank 3" if its host is this one or unknown.
  std::string describe(int rank);
  // The network has lost a peer. This ends the job, unless the peer had the right to exit or the
  // launcher is dealing with its death.
  void connection_broke(int rank) noexcept;
  // This process enters the fence after which others may exit.
  void expect_departures() { expects_departures_ = true; }

  // The line over which to spawn and to publish names; null if the launcher has none. For a job of
  // its own, this starts mpiexec.
  virtual PmiClient* pmi_line() { return nullptr; }

 protected:
  // Whether the launcher says that the rank has exited.
  virtual bool has_left(int /*rank*/) { return false; }
  [[noreturn]] static void fail_for_lack_of_address(int rank);

  Job job_;

 private:
  bool expects_departures_ = false;
};

}  // namespace tagline
