// Versions, the host, clocks and memory.
#include <sys/utsname.h>

#include <bit>
#include <cstdlib>

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/info_arguments.hpp"
#include "runtime/base/clock.hpp"
#include "runtime/comm/hardware.hpp"
#include "runtime/config.hpp"

using namespace tagline;

namespace {

std::size_t alignment(const Info* hints) {
  constexpr std::int64_t cache_line = 64;
  const auto asked = hints ? hints->find("mpi_minimum_memory_alignment") : std::nullopt;
  const std::int64_t bytes = parse_integer(asked.value_or("")).value_or(0);
  return std::bit_ceil<std::size_t>(bytes > cache_line ? bytes : cache_line);
}

}  // namespace

int PMPI_Get_version(int* version, int* subversion) {
  return guarded_at_any_time(fn::Get_version, [&] {
    arg::out(version, "version") = MPI_VERSION;
    arg::out(subversion, "subversion") = MPI_SUBVERSION;
  });
}

int PMPI_Get_library_version(char* version, int* resultlen) {
  return guarded_at_any_time(fn::Get_library_version, [&] {
    const auto description = text("Tagline ", TAGLINE_VERSION, " (", abi::name,
                                  " ABI, built against UCX ", TAGLINE_UCX_VERSION, ")");
    arg::out(resultlen, "resultlen") = write_string(description, arg::not_null(version, "version"),
                                                    MPI_MAX_LIBRARY_VERSION_STRING);
  });
}

int PMPI_Get_processor_name(char* name, int* resultlen) {
  return guarded_at_any_time(fn::Get_processor_name, [&] {
    utsname system{};
    uname(&system);
    arg::out(resultlen, "resultlen") =
        write_string(system.nodename, arg::not_null(name, "name"), MPI_MAX_PROCESSOR_NAME);
  });
}

// The same clock for all ranks of a host.
double PMPI_Wtime() { return static_cast<double>(monotonic_now()) / second; }

double PMPI_Wtick() {
  timespec resolution{};
  clock_getres(CLOCK_MONOTONIC, &resolution);
  return static_cast<double>(resolution.tv_sec * second + resolution.tv_nsec) / second;
}

// It is there for profiling libraries to replace; the standard asks nothing more of it.
int PMPI_Pcontrol(int level, ...) {
  return guarded_at_any_time(fn::Pcontrol, [&] { observe::control(level); });
}

int PMPI_Alloc_mem(MPI_Aint size, MPI_Info info, void* baseptr) {
  return guarded(fn::Alloc_mem, [&] {
    void*& result = arg::out(static_cast<void**>(baseptr), "baseptr");
    if (size < 0) fail(ErrorClass::size, "size ", size, " is negative");
    if (posix_memalign(&result, alignment(arg::hints(info)), size > 0 ? size : 1) != 0) {
      fail(ErrorClass::no_mem, "cannot allocate ", size, " bytes");
    }
  });
}

int PMPI_Free_mem(void* base) {
  return guarded(fn::Free_mem, [&] { std::free(base); });
}

int PMPI_Get_hw_resource_info(MPI_Info* hw_info) {
  return guarded(fn::Get_hw_resource_info, [&] {
    MPI_Info& result = arg::out(hw_info, "hw_info");
    const auto info = make<Info>();
    for (const HardwareLevel& level : hardware_levels()) {
      info->set(level.type, level.home ? "true" : "false");
    }
    result = Handles<Info>::publish(*info);
  });
}

PROFILING_ALIASES(environment_environment);
