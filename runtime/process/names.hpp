// Published names. The launcher keeps them, unless TAGLINE_NAME_FOLDER names a folder for them.
#pragma once

#include <string>
#include <string_view>

namespace tagline {
class Bootstrap;
class PmiClient;
class Settings;
}  // namespace tagline

namespace tagline::process {

class Names {
 public:
  Names(Bootstrap& bootstrap, const Settings& settings);

  // These two throw MPI_ERR_SERVICE.
  void publish(std::string_view service, std::string_view port) const;
  void unpublish(std::string_view service, std::string_view port) const;
  // Throws MPI_ERR_NAME.
  std::string look_up(std::string_view service) const;

 private:
  PmiClient& launcher() const;
  std::string link_of(std::string_view service) const;
  std::string find(std::string_view service) const;

  Bootstrap& bootstrap_;
  const std::string& folder_;
};

}  // namespace tagline::process
