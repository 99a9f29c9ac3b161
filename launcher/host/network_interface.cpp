#include "launcher/host/network_interface.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <memory>

#include "launcher/system/failure.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/path.hpp"

namespace tagline::launcher {
namespace {

// Empty for anything but an IP address.
std::string numeric_address(const sockaddr* address) {
  char digits[NI_MAXHOST] = "";
  if (!address || (address->sa_family != AF_INET && address->sa_family != AF_INET6)) return "";
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  getnameinfo(address, size, digits, sizeof digits, nullptr, 0, NI_NUMERICHOST);
  return digits;
}

std::string interface_named(const std::string& name) {
  if (if_nametoindex(name.c_str()) != 0) return name;
  ifaddrs* first_interface = nullptr;
  checked(getifaddrs(&first_interface), "list the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> interfaces(first_interface, freeifaddrs);
  addrinfo* first_address = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, nullptr, &first_address) != 0) first_address = nullptr;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first_address, freeaddrinfo);
  for (const addrinfo* wanted = addresses.get(); wanted; wanted = wanted->ai_next) {
    for (const ifaddrs* own = interfaces.get(); own; own = own->ifa_next) {
      if (numeric_address(own->ifa_addr) == numeric_address(wanted->ai_addr)) return own->ifa_name;
    }
  }
  throw Failure(status::usage, "this host has no network interface with the name or address ",
                name);
}

}  // namespace

// With the interface alone, "-iface ib0" would trade RDMA for TCP over InfiniBand.
std::string devices_of_interface(const std::string& name, const std::string& interfaces) {
  const std::string interface = interface_named(name);
  const fs::path folder = fs::path(interfaces) / interface;
  const auto port = parse_integer(read_kernel_file(folder / "dev_port")).value_or(0) + 1;
  std::string devices = interface;
  std::error_code ignored;
  for (const auto& adapter : fs::directory_iterator(folder / "device/infiniband", ignored)) {
    devices += text(",", base_name(adapter), ":", port);
  }
  return devices;
}

}  // namespace tagline::launcher
