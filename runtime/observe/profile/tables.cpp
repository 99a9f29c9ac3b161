#include "runtime/observe/profile/tables.hpp"

#include "runtime/base/words.hpp"

namespace tagline::observe {
namespace {

constexpr std::string_view polling_functions =
    "MPI_Test MPI_Testany MPI_Testall MPI_Testsome MPI_Request_get_status "
    "MPI_Request_get_status_any MPI_Request_get_status_all MPI_Request_get_status_some "
    "MPI_Iprobe MPI_Improbe MPI_Parrived MPI_Win_test";

// The map takes no more keys once the record is full.
template <class Map, class Entry, class Add>
Entry& find_or_add(Map& map, const typename Map::key_type& key, Entry& spare, const Add& add) {
  if (const auto known = map.find(key); known != map.end()) return *known->second;
  Entry* added = add();
  return added ? *(map[key] = added) : spare;
}

}  // namespace

const Tables::Site& Tables::find_site(const Call& call) {
  Site& site = sites_[{call.site, call.function}];
  if (site.tally) return site;
  report::Tally* added =
      file_.add(report::Tally{}, serialize(std::string(call.function), place_of(call.site)));
  return site = {call.site, call.function, added ? added : &spare_tally_,
                 is_among(call.function, polling_functions)};
}

report::Peer& Tables::add_peer(ProcessId process) {
  if (process >= std::ssize(peers_)) peers_.resize(process + 1);
  const ProcessName name = directory->name_of(process);
  report::Peer* added = file_.add(report::Peer{{name.job, name.rank}});
  return *(peers_[process] = added ? added : &spare_peer_);
}

report::Wait& Tables::wait(const report::Tally& tally, ProcessId process, bool is_collective) {
  return find_or_add(waits_, {&tally, process, is_collective}, spare_wait_, [&] {
    return file_.add(report::Wait{file_.offset_of(&tally), file_.offset_of(&peer(process)), 0,
                                  is_collective ? 1 : 0});
  });
}

report::Resource& Tables::resource(bool is_file, const std::string& name) {
  return find_or_add(resources_[is_file ? 1 : 0], name, spare_resource_,
                     [&] { return file_.add(report::Resource{is_file ? 1 : 0}, serialize(name)); });
}

}  // namespace tagline::observe
