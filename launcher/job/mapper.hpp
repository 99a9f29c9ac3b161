// Gives each rank a host. It remembers the slots that are taken, so later jobs fill the free ones.
#pragma once

#include <map>

#include "launcher/command/options.hpp"

namespace tagline::launcher {

class Mapper {
 public:
  explicit Mapper(const HostOptions& options) : options_(options) {}

  // The hosts whose room has to be set before these programs are placed.
  Words hosts_to_survey(const std::vector<Program>& programs);
  void set_room(const std::string& host, const Room& room) { use_of(host).room = room; }
  // Of the run's list of hosts.
  int slots();

  // The name of each rank's host. One host always has one name, however it was written. Throws a
  // Failure if the hosts have no room.
  Words place(const std::vector<Program>& programs);
  // A rank on the host has ended.
  void release(const std::string& host) { --use_of(host).ranks; }

  // It is lost, and gets no more ranks.
  void close(const std::string& host) { use_of(host).is_closed = true; }

 private:
  struct Use {
    std::string name;
    int ranks = 0;
    Room room;
    bool is_closed = false;
  };

  const HostList& hosts_of(const Program& program) const {
    return program.hosts.empty() ? options_.list : program.hosts;
  }
  int slots_of(const HostSlots& host);
  int limit_of(const HostSlots& host);
  Words place_one(int count, const HostList& hosts);
  void rank(std::vector<std::size_t>& chosen, const std::vector<Use*>& uses) const;
  Use& use_of(const std::string& name);

  const HostOptions& options_;
  std::map<std::string, Use> uses_;  // By host_key().
  // Later jobs are not bound, and a sequence of hosts does not speak of them.
  bool is_first_job_ = true;
};

}  // namespace tagline::launcher
