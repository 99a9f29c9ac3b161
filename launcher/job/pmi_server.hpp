// The PMI-1 wire protocol for one job: its key-value space and its barrier. It does no I/O itself.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::launcher {

class PmiServer {
 public:
  using Request = std::map<std::string, std::string>;
  // The port of each published service. All the jobs of one mpiexec share them.
  using Names = std::map<std::string, std::string>;

  class Owner {
   public:
    virtual void reply(int rank, std::string_view line) = 0;
    virtual void aborted(int rank, int exit_code) = 0;
    // The job cannot go on because of this rank. `what` continues the sentence "rank 3 ...".
    virtual void broken(int rank, const std::string& what) = 0;
    // Starts a job, with a block for each of its programs, and gives its number. Both calls throw a
    // Failure if that job cannot start.
    virtual int spawn(int rank, const std::vector<Request>& blocks) = 0;
    virtual void check_spawned(int job) = 0;

   protected:
    ~Owner() = default;
  };

  struct Layout {
    std::string name;
    std::vector<int> program_of_rank;
    std::string process_mapping;
    int universe_size = 0;
    std::map<std::string, std::string> values;  // What a spawned job's parent has put for it.
  };

  PmiServer(Owner& owner, Layout layout, Names& names);

  // Bytes from a rank, cut anywhere.
  void receive(int rank, std::string_view bytes);
  // The rank will send no more. No barrier needs one that has died.
  void depart(int rank, bool has_died = false);

  // Whether the rank has sent init with no finalize after it.
  bool is_open(int rank) const { return clients_[rank].open; }
  bool has_finalized(int rank) const { return clients_[rank].finalized; }
  // Whether the ranks have been through a barrier, as they go in starting MPI.
  bool has_passed_barrier() const { return has_passed_barrier_; }

 private:
  struct Client {
    std::string partial_line;
    std::deque<Request> unanswered;  // Replies keep their order, so these wait for the barrier.
    std::vector<Request> spawn_blocks;
    std::size_t backlog = 0;  // Roughly the bytes of both.
    bool is_ignored = false;  // It went beyond a limit.
    bool in_spawn_block = false;
    bool open = false;
    bool finalized = false;
    bool in_barrier = false;
    bool excuses_departed = false;  // Its barrier_in had optional=1, which is Tagline's own.
    bool departed = false;
    bool has_died = false;
  };

  void take_line(int rank, std::string_view line);
  void take_spawn_line(int rank, std::string_view line);
  void serve(int rank);
  bool needs_everyone(int rank) const;
  bool may_release_barrier() const;
  std::optional<int> missed_rank() const;
  void release_barrier();
  void check_barrier();
  // Empty if the request is unknown.
  std::string answer(int rank, Request& request);
  std::string put(Request& request);
  std::string get(Request& request) const;
  std::string spawn(int rank, Request& request);
  std::string serve_name(Request& request);

  Owner& owner_;
  Layout layout_;
  Names& names_;
  std::vector<Client> clients_;
  std::map<std::string, std::string> values_;
  std::vector<int> waiting_;
  std::vector<int> departed_;
  bool has_passed_barrier_ = false;
};

}  // namespace tagline::launcher
