// How a process learns its place in the job and finds its peers: its connection to the launcher.
#pragma once

#include <cstdint>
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
  // Whether this process has namespaces other than its launcher's, as in a container of its own.
  bool has_own_ipc = false;
  bool has_own_network = false;
  std::string memory_folder;  // For files of shared memory. Empty unless the launcher removes it.
};

// What any process can tell the whole job along with its address.
enum class Flag : std::uint8_t { own_ipc, own_network, has_not_waited };

class Bootstrap : public Object {
 public:
  // Joins whichever launcher started this process. With none, the process is a job of its own.
  static Ref<Bootstrap> join(const Settings& settings);

  // Whether an ancestor has joined already. It can tell only before this process does.
  static bool is_below_rank();

  const Job& job() const { return job_; }

  // Peers can look an address up once a fence that followed its publication has ended.
  // A process may publish a second one if all do.
  virtual void publish_address(std::string_view address) = 0;
  virtual std::string address_of(int rank) = 0;
  // Without the launcher's help, no flag is ever seen to be raised.
  virtual void raise(Flag /*flag*/) {}
  virtual bool is_raised(Flag /*flag*/) { return false; }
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
  // Until it is in use again, the process may end without its exit handlers, and the launcher must
  // not take that for a failure. `owes_fence` says that the others will enter one more.
  virtual void allow_sudden_end(bool /*owes_fence*/) {}
  virtual void forbid_sudden_end() {}
  // The process is exiting, with nothing open.
  virtual void leave() = 0;
  // Asks the launcher to end the job.
  virtual void abort(int status) noexcept = 0;

  // "rank 3 on node2", or "rank 3" if its host is this one or unknown.
  std::string describe(int rank);
  // The network has lost a peer. This ends the job, unless the peer had the right to exit or the
  // launcher is dealing with its death.
  void connection_broke(int rank, std::string_view detail) noexcept;
  // This process enters the fence after which others may exit.
  void expect_exits() { expects_exits_ = true; }

  // The client by which to spawn and to publish names; null if the launcher has none. For a job of
  // its own, this starts mpiexec.
  virtual PmiClient* pmi_client() { return nullptr; }

  // mpiexec's socket for the search for deadlocks, if it was not inherited. Else negative.
  int reconnected_watch_socket = -1;

 protected:
  // Whether the launcher says that the rank has exited.
  virtual bool has_left(int /*rank*/) { return false; }
  bool expects_exits() const { return expects_exits_; }
  [[noreturn]] static void fail_for_lack_of_address(int rank);

  Job job_;

 private:
  bool expects_exits_ = false;
};

}  // namespace tagline
