#include "runtime/comm/group_wire.hpp"

#include "runtime/base/wire.hpp"
#include "runtime/comm/comm.hpp"
#include "runtime/progress/progress.hpp"
#include "runtime/transport/directory.hpp"

namespace tagline {
namespace {

// The first byte says what the others are.
enum class Encoding : std::uint8_t { runs, names, addresses };

// The address follows it.
struct AddressHead {
  ProcessName name;
  std::uint64_t host;
  std::uint32_t has_network;
  std::uint32_t address_length;
};

Directory& directory_of(const Services& services) {
  return services.progress.transport().directory();
}

std::string encode_runs(const Group& group) {
  std::string bytes(bytes_of(Encoding::runs));
  const RankRuns runs = group.processes().runs();
  for (const RankRun& run : runs.all()) bytes += bytes_of(run);
  return bytes;
}

ProcessAddress take_address(std::string_view& bytes) {
  const auto head = take<AddressHead>(bytes);
  if (head.address_length > bytes.size()) fail(ErrorClass::intern, "a peer's address is cut off");
  ProcessAddress address{head.name, head.host, head.has_network != 0,
                         std::string(bytes.substr(0, head.address_length))};
  bytes.remove_prefix(head.address_length);
  return address;
}

}  // namespace

bool is_within_job(const Services& services, const Group& group) {
  const Directory& directory = directory_of(services);
  if (directory.size() == directory.job_size()) return true;
  for (int rank = 0; rank < group.size(); ++rank) {
    if (!directory.is_of_this_job(group.process(rank))) return false;
  }
  return true;
}

std::string group_key(const Services& services, const Group& group) {
  if (is_within_job(services, group)) return encode_runs(group);
  std::string bytes(bytes_of(Encoding::names));
  for (const ProcessId member : group.members()) {
    bytes += bytes_of(directory_of(services).name_of(member));
  }
  return bytes;
}

std::string encode_group(const Services& services, const Group& group, const Group* readers) {
  if (readers && is_within_job(services, *readers) && is_within_job(services, group)) {
    return encode_runs(group);
  }
  std::string bytes(bytes_of(Encoding::addresses));
  for (const ProcessId member : group.members()) {
    const ProcessAddress address = directory_of(services).full_address_of(member);
    bytes += bytes_of(AddressHead{address.name, address.host, address.has_network ? 1U : 0U,
                                  static_cast<std::uint32_t>(address.worker.size())});
    bytes += address.worker;
  }
  return bytes;
}

std::vector<ProcessId> decode_group(Services& services, std::string_view bytes) {
  const auto encoding = take<Encoding>(bytes);
  std::vector<ProcessId> members;
  while (!bytes.empty()) {
    if (encoding == Encoding::runs) {
      const auto run = take<RankRun>(bytes);
      for (int i = 0; i < run.count; ++i) members.push_back(run[i]);
    } else {
      members.push_back(services.progress.transport().endpoints.admit(take_address(bytes)));
    }
  }
  return members;
}

bool precedes(const Services& services, ProcessId left, ProcessId right) {
  const Directory& directory = directory_of(services);
  return directory.name_of(left) < directory.name_of(right);
}

bool is_second_group(const Comm& comm) {
  return comm.is_inter() &&
         precedes(comm.services(), comm.peers().process(0), comm.group().process(0));
}

}  // namespace tagline
