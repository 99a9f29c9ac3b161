// Gives each rank a host. It remembers the slots that are taken, so later jobs fill the free ones.
#pragma once

#include <map>

#include "launcher/command/options.hpp"

namespace tagline::launcher {

class Mapper {
 public:
  explicit Mapper(const HostOptions& options) : options_(options) {}

  // The name of each rank's host. One host always has one name, however it was written.
  Words place(const std::vector<Program>& programs);
  // A rank on the host has ended.
  void release(const std::string& host) { --use_of(host).ranks; }

 private:
  struct Use {
    std::string name;
    int ranks = 0;
  };

  Words place_one(int count, const HostList& hosts);
  Use& use_of(const std::string& name);

  const HostOptions& options_;
  std::map<std::string, Use> uses_;  // By host_key().
};

}  // namespace tagline::launcher
