// What the library says about its ABI (MPI 5.0, chapter 20).
#include <bit>

#include "libmpi/support/arguments.hpp"
#include "libmpi/support/info_arguments.hpp"

using namespace tagline;

namespace {

constexpr bool is_standard_abi = std::string_view(abi::name) == "standard";

// The Fortran datatypes are those of GNU Fortran's defaults.
Ref<Info> fortran_properties() {
  auto info = make<Info>();
  for (const char* type : {"logical", "integer", "real"})
    info->set(text("mpi_", type, "_size"), "4");
  info->set("mpi_double_precision_size", "8");
  for (const char* type :
       {"logical1", "logical2", "logical4", "logical8", "logical16", "integer1", "integer2",
        "integer4", "integer8", "integer16", "real2", "real4", "real8", "real16", "complex4",
        "complex8", "complex16", "complex32", "double_complex"}) {
    info->set(text("mpi_", type, "_supported"), "true");
  }
  // Open MPI's headers give programs no names for these.
  if (std::string_view(abi::name) == "openmpi") {
    for (const char* type : {"logical16", "integer16", "real2", "complex4"}) {
      info->set(text("mpi_", type, "_supported"), "false");
    }
  }
  return info;
}

// The properties can be set only once, and a library that knows them counts as having set them.
[[noreturn]] void refuse_change() {
  fail(ErrorClass::abi, "the Fortran properties are fixed; MPI_Abi_get_fortran_info gives them");
}

}  // namespace

int PMPI_Abi_get_version(int* abi_major, int* abi_minor) {
  return guarded_at_any_time(fn::Abi_get_version, [&] {
    arg::out(abi_major, "abi_major") = is_standard_abi ? 1 : -1;
    arg::out(abi_minor, "abi_minor") = is_standard_abi ? 0 : -1;
  });
}

int PMPI_Abi_get_info(MPI_Info* info) {
  return guarded_at_any_time(fn::Abi_get_info, [&] {
    MPI_Info& result = arg::out(info, "info");
    const auto sizes = make<Info>();
    sizes->set("mpi_aint_size", text(sizeof(MPI_Aint)));
    sizes->set("mpi_count_size", text(sizeof(MPI_Count)));
    sizes->set("mpi_offset_size", text(sizeof(MPI_Offset)));
    result = Handles<Info>::publish(*sizes);
  });
}

int PMPI_Abi_get_fortran_info(MPI_Info* info) {
  return guarded_at_any_time(fn::Abi_get_fortran_info, [&] {
    MPI_Info& result = arg::out(info, "info");
    result = Handles<Info>::publish(*fortran_properties());
  });
}

int PMPI_Abi_set_fortran_info(MPI_Info info) {
  return guarded_at_any_time(fn::Abi_set_fortran_info, [&] {
    Handles<Info>::get(info);
    refuse_change();
  });
}

int PMPI_Abi_get_fortran_booleans(int logical_size, void* logical_true, void* logical_false,
                                  int* is_set) {
  return guarded_at_any_time(fn::Abi_get_fortran_booleans, [&] {
    if (logical_size < 1 || logical_size > 16 || !std::has_single_bit<unsigned>(logical_size)) {
      fail(ErrorClass::arg, "there is no LOGICAL of ", logical_size, " bytes");
    }
    std::memset(arg::not_null(logical_false, "logical_false"), 0, logical_size);
    std::memset(arg::not_null(logical_true, "logical_true"), 0, logical_size);
    static_cast<char*>(
        logical_true)[std::endian::native == std::endian::little ? 0 : logical_size - 1] = 1;
    arg::out(is_set, "is_set") = 1;
  });
}

int PMPI_Abi_set_fortran_booleans(int /*logical_size*/, void* /*logical_true*/,
                                  void* /*logical_false*/) {
  return guarded_at_any_time(fn::Abi_set_fortran_booleans, [&] { refuse_change(); });
}

PROFILING_ALIASES(environment_abi_queries);
