// In a folder, each name is a symbolic link to its port: that is made whole or not at all, also on
// a network file system.
#include "runtime/process/names.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/error.hpp"
#include "runtime/base/path.hpp"
#include "runtime/base/settings.hpp"
#include "runtime/bootstrap/pmi_client.hpp"
#include "runtime/bootstrap/pmi_wire.hpp"

namespace tagline::process {
namespace {

constexpr std::size_t longest_service = 255;

bool is_service_name(std::string_view service) {
  return !service.empty() && service.size() <= longest_service;
}

// Whoever can list it learns the ports' secrets, and whoever can write to it can mislead clients.
void require_private(const std::string& folder) {
  struct stat facts{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      stat(folder.c_str(), &facts) != 0) {
    fail(ErrorClass::service, "cannot use TAGLINE_NAME_FOLDER ", folder, ": ",
         system_reason(errno));
  }
  if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() ||
      (facts.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    fail(ErrorClass::service, "TAGLINE_NAME_FOLDER ", folder,
         " must be a folder of your own that nobody else may use (chmod 700)");
  }
}

}  // namespace

Names::Names(Bootstrap& bootstrap, const Settings& settings)
    : bootstrap_(bootstrap), folder_(settings.text(Setting::name_folder)) {
  if (!folder_.empty()) require_private(folder_);
}

PmiClient& Names::launcher() const {
  PmiClient* client = bootstrap_.pmi_client();
  if (!client) fail(ErrorClass::service, "under PMIx, published names need TAGLINE_NAME_FOLDER");
  return *client;
}

std::string Names::link_of(std::string_view service) const {
  return text(folder_, "/", pmi::escape(service, "/"), ".port");
}

// Empty if it is not published.
std::string Names::find(std::string_view service) const {
  if (!is_service_name(service)) return "";
  if (folder_.empty()) return launcher().look_up_name(service).value_or("");
  return link_target(link_of(service));
}

void Names::publish(std::string_view service, std::string_view port) const {
  if (!is_service_name(service)) {
    fail(ErrorClass::service, "a service name has from 1 to ", longest_service, " bytes");
  }
  if (port.empty()) fail(ErrorClass::port, "the port name is empty");
  if (!find(service).empty()) fail(ErrorClass::service, "'", service, "' is published already");
  if (folder_.empty()) {
    if (launcher().publish_name(service, port)) return;
    fail(ErrorClass::service, "the launcher refused to publish '", service,
         "'; TAGLINE_NAME_FOLDER does without it");
  }
  std::error_code error;
  fs::create_symlink(port, link_of(service), error);
  if (error)
    fail(ErrorClass::service, "cannot publish '", service, "' in ", folder_, ": ", error.message());
}

void Names::unpublish(std::string_view service, std::string_view port) const {
  std::error_code error;
  const bool is_withdrawn =
      !port.empty() && find(service) == port &&
      (folder_.empty() ? launcher().unpublish_name(service) : fs::remove(link_of(service), error));
  if (is_withdrawn) return;
  fail(ErrorClass::service, "'", service.substr(0, longest_service),
       "' is not published with that port");
}

std::string Names::look_up(std::string_view service) const {
  std::string port = find(service);
  if (!port.empty()) return port;
  fail(ErrorClass::name, "'", service.substr(0, longest_service), "' is not published",
       folder_.empty() ? "; separately started jobs share names through TAGLINE_NAME_FOLDER" : "");
}

}  // namespace tagline::process
