// Connecting to processes that are already running, and publishing names for them to find.
#include "libmpi/support/comm_making.hpp"
#include "runtime/engine/engine.hpp"
#include "runtime/engine/world.hpp"
#include "runtime/process/connect.hpp"
#include "runtime/process/names.hpp"

using namespace tagline;

namespace {

static_assert(process::PortName::longest < MPI_MAX_PORT_NAME);

// No more is read than a buffer for a port's name holds.
std::string_view port_of(const char* port_name) {
  const std::size_t length = strnlen(arg::not_null(port_name, "port_name"), MPI_MAX_PORT_NAME);
  if (length == MPI_MAX_PORT_NAME) fail(ErrorClass::port, "the port name is too long");
  return {port_name, length};
}

// No hint changes what the name service does, but the handle must be valid.
process::Names names(MPI_Info info) {
  arg::hints(info);
  return {Engine::current().bootstrap(), Engine::current().services().settings};
}

int accept_or_connect(const MpiFunction& call, decltype(process::accept)& side,
                      const char* port_name, MPI_Info info, int root, MPI_Comm comm,
                      MPI_Comm* newcomm) {
  return make_comm(call, comm, newcomm, [&](Comm& c) {
    Engine::current().await_job();
    return side(c, arg::root(arg::intracommunicator(c), root),
                [&] { return process::PortArguments{port_of(port_name), arg::hints(info)}; });
  });
}

}  // namespace

int PMPI_Open_port(MPI_Info info, char* port_name) {
  return guarded(fn::Open_port, [&] {
    arg::hints(info);
    arg::not_null(port_name, "port_name");
    write_string(process::open_port(Engine::current().services()), port_name, MPI_MAX_PORT_NAME);
  });
}

int PMPI_Close_port(const char* port_name) {
  return guarded(fn::Close_port,
                 [&] { process::close_port(Engine::current().services(), port_of(port_name)); });
}

int PMPI_Comm_accept(const char* port_name, MPI_Info info, int root, MPI_Comm comm,
                     MPI_Comm* newcomm) {
  return accept_or_connect(fn::Comm_accept, process::accept, port_name, info, root, comm, newcomm);
}

int PMPI_Comm_connect(const char* port_name, MPI_Info info, int root, MPI_Comm comm,
                      MPI_Comm* newcomm) {
  return accept_or_connect(fn::Comm_connect, process::connect, port_name, info, root, comm,
                           newcomm);
}

int PMPI_Comm_join(int fd, MPI_Comm* intercomm) {
  return guarded(fn::Comm_join, [&] {
    arg::out(intercomm, "intercomm") = MPI_COMM_NULL;
    Engine::current().await_job();
    const Ref<Comm> joined = process::join(Engine::current().services(), fd);
    if (joined && world.comm_self()) joined->error_handler = world.comm_self()->error_handler;
    *intercomm = Handles<Comm>::publish_or_null(joined);
  });
}

int PMPI_Publish_name(const char* service_name, MPI_Info info, const char* port_name) {
  return guarded(fn::Publish_name, [&] {
    names(info).publish(arg::string(service_name, "service_name"), port_of(port_name));
  });
}

int PMPI_Unpublish_name(const char* service_name, MPI_Info info, const char* port_name) {
  return guarded(fn::Unpublish_name, [&] {
    names(info).unpublish(arg::string(service_name, "service_name"), port_of(port_name));
  });
}

int PMPI_Lookup_name(const char* service_name, MPI_Info info, char* port_name) {
  return guarded(fn::Lookup_name, [&] {
    arg::not_null(port_name, "port_name");
    const std::string port = names(info).look_up(arg::string(service_name, "service_name"));
    write_string(port_of(port.c_str()), port_name, MPI_MAX_PORT_NAME);
  });
}

PROFILING_ALIASES(process_ports);
