#include "runtime/process/port_name.hpp"

#include <arpa/inet.h>

#include <cctype>

#include "runtime/base/error.hpp"
#include "runtime/base/machine.hpp"
#include "runtime/base/words.hpp"

namespace tagline::process {
namespace {

constexpr std::string_view scheme = "tagline";
constexpr std::size_t longest_host = 64;

bool has_digits(const std::string& word, std::size_t count) {
  return word.size() == count && from_hex(word);
}

std::optional<sockaddr_in> parse_address(const std::string& word) {
  const Words parts = split(word, ':');
  if (parts.size() != 2) return std::nullopt;
  const auto port = parse_integer(parts[1]).value_or(0);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
  if (port < 1 || port > UINT16_MAX) return std::nullopt;
  if (inet_pton(AF_INET, parts[0].c_str(), &address.sin_addr) != 1) return std::nullopt;
  return address;
}

[[noreturn]] void refuse(std::string_view name) {
  fail(ErrorClass::port, "'", name.substr(0, PortName::longest),
       "' is not a name that MPI_Open_port gave");
}

}  // namespace

// A name that was read from a file may still have its line break.
PortName PortName::parse(std::string_view name) {
  if (name.size() > longest) refuse(name);
  const Words words = split(name.substr(0, name.find_last_not_of(" \r\n") + 1), '/');
  if (words.size() < 4 || words.size() > 4 + most_addresses || words[0] != scheme ||
      !has_digits(words[2], socket_digits) || !has_digits(words[3], secret_digits)) {
    refuse(name);
  }
  PortName parsed{words[1], words[2], words[3]};
  for (std::size_t i = 4; i < words.size(); ++i) {
    const auto address = parse_address(words[i]);
    if (!address) refuse(name);
    parsed.addresses.push_back(*address);
  }
  return parsed;
}

std::string PortName::format() const {
  std::string name = text(scheme, "/", host, "/", socket, "/", secret);
  for (const sockaddr_in& address : addresses) {
    char digits[INET_ADDRSTRLEN];
    name += text("/", inet_ntop(AF_INET, &address.sin_addr, digits, sizeof digits), ":",
                 ntohs(address.sin_port));
  }
  return name;
}

std::string host_label() {
  std::string label = own_host_name().substr(0, longest_host);
  std::ranges::replace_if(
      label, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  return label;
}

}  // namespace tagline::process
