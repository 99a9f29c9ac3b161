// The client side of PMI-1: lines of key=value pairs on a socket to the launcher.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/base/words.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/bootstrap/finalize_proxy.hpp"

namespace tagline {

struct ProgramToSpawn {
  Words command;
  int count;
  std::map<std::string, std::string> hints;
};

class PmiClient final : public Bootstrap {
 public:
  // Each is null if no launcher offers PMI-1 in that way.
  static Ref<PmiClient> from_socket();
  static Ref<PmiClient> from_port();
  // The environment gives the rank.
  static Ref<PmiClient> on_socket(int socket, bool is_mpiexec);

  // `is_mpiexec` says that the server is Tagline's own, which lets a process finalize and return.
  PmiClient(int socket, bool is_mpiexec) : socket_(socket), is_mpiexec_(is_mpiexec) {}

  void publish_address(std::string_view address) override;
  std::string address_of(int rank) override;
  std::string host_name_of(int rank) override;
  void raise(Flag flag) override;
  bool is_raised(Flag flag) override;
  void begin_fence() override;
  bool begin_optional_fence() override;
  bool fence_has_ended() override;
  int descriptor() const override { return socket_; }
  void set_in_use(bool in_use) override;
  void allow_sudden_end(bool owes_fence) override;
  void forbid_sudden_end() override { finalize_proxy_.stop(); }
  void leave() override;
  void abort(int status) noexcept override;
  PmiClient* pmi_client() override { return this; }

  // Beyond the job (pmi_requests.cpp).

  bool is_mpiexec() const { return is_mpiexec_; }
  // Asks for a job that is to connect to the port, and gives its id for check_spawned(). Both
  // throw MPI_ERR_SPAWN once it is known that the job will never come.
  std::string spawn(const std::vector<ProgramToSpawn>& programs, const std::string& port,
                    bool has_network);
  void check_spawned(const std::string& job_id);
  bool publish_name(std::string_view service, std::string_view port);
  bool unpublish_name(std::string_view service);
  std::optional<std::string> look_up_name(std::string_view service);

 private:
  bool has_left(int rank) override;
  void ask_for_rank(int id);
  void learn_job(const char* rank_variable);
  Placement compare_hosts();
  void initialize();
  void finalize();
  std::optional<std::string> get(std::string_view key);
  std::string get_at_once(const std::string& request);
  // Any bytes, of any length.
  void put_bytes(std::string_view name, int rank, std::string_view bytes);
  std::optional<std::string> get_bytes(std::string_view name, int rank);

  // One request and its reply. The protocol allows no request during a fence, so that ends first.
  std::string call(const std::string& request, std::string_view reply_command);
  void write_line(const std::string& line) const;
  std::optional<std::string> read_line(bool wait);

  int socket_;
  bool is_mpiexec_;
  bool is_initialized_ = false;
  int replies_due_ = 0;  // That of a fence, and those that wait behind it.
  std::string space_;    // The name of the job's key-value space.
  std::string unread_;
  int addresses_published_ = 0;
  FinalizeProxy finalize_proxy_;
};

}  // namespace tagline
