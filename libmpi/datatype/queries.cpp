// The sizes, bounds and contents of datatypes, addresses, and counts of basic elements.
#include <algorithm>

#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/process_state.hpp"
#include "libmpi/support/request_arguments.hpp"
#include "runtime/datatype/contents.hpp"
#include "runtime/datatype/elements.hpp"

using namespace tagline;

namespace {

template <class Count>
int type_size(const MpiFunction& call, MPI_Datatype datatype, Count* size) {
  return guarded(call, [&] {
    arg::out(size, "size") = or_undefined<Count>(arg::mapped_type(datatype).size());
  });
}

template <class Count>
int get_extent(const MpiFunction& call, MPI_Datatype datatype, Count* lb, Count* extent) {
  return guarded(call, [&] {
    const Datatype& type = arg::mapped_type(datatype);
    arg::out(lb, "lb") = type.lower_bound();
    arg::out(extent, "extent") = type.extent();
  });
}

template <class Count>
int get_true_extent(const MpiFunction& call, MPI_Datatype datatype, Count* lb, Count* extent) {
  return guarded(call, [&] {
    const Datatype& type = arg::mapped_type(datatype);
    arg::out(lb, "true_lb") = type.true_lower_bound();
    arg::out(extent, "true_extent") = type.true_extent();
  });
}

// A named type has empty contents.
const Contents& contents_of(MPI_Datatype datatype, bool takes_large_counts) {
  const Contents* contents = arg::mapped_type(datatype).contents();
  if (!contents) return process_state().named_type_contents;
  if (!takes_large_counts && !contents->large_counts.empty()) {
    fail(ErrorClass::type, "a large-count constructor made the datatype; use this call's _c form");
  }
  return *contents;
}

template <class Count>
const Contents& write_envelope(MPI_Datatype datatype, Count* integers, Count* addresses,
                               Count* types, int* combiner) {
  const Contents& contents = contents_of(datatype, sizeof(Count) > sizeof(int));
  arg::out(integers, "num_integers") = or_undefined<Count>(std::ssize(contents.integers));
  arg::out(addresses, "num_addresses") = or_undefined<Count>(std::ssize(contents.addresses));
  arg::out(types, "num_datatypes") = or_undefined<Count>(std::ssize(contents.types));
  arg::out(combiner, "combiner") = contents.combiner;
  return contents;
}

template <class T>
T* room_for(const auto& values, T* array, MPI_Count room, const char* name) {
  if (room < std::ssize(values)) {
    fail(ErrorClass::arg, name, " needs room for ", values.size(), " values, but has ", room);
  }
  return arg::array(array, std::ssize(values), name).data();
}

template <class Count>
int get_contents(const MpiFunction& call, MPI_Datatype datatype, Count max_integers,
                 Count max_addresses, Count max_large_counts, Count max_types, int* integers,
                 MPI_Aint* addresses, MPI_Count* large_counts, MPI_Datatype* types) {
  return guarded(call, [&] {
    const Contents& contents = contents_of(datatype, sizeof(Count) > sizeof(int));
    if (contents.combiner == MPI_COMBINER_NAMED) {
      fail(ErrorClass::type, "a named datatype has no contents");
    }
    std::ranges::copy(contents.integers,
                      room_for(contents.integers, integers, max_integers, "array_of_integers"));
    std::ranges::copy(contents.addresses,
                      room_for(contents.addresses, addresses, max_addresses, "array_of_addresses"));
    std::ranges::copy(contents.large_counts, room_for(contents.large_counts, large_counts,
                                                      max_large_counts, "array_of_large_counts"));
    MPI_Datatype* next = room_for(contents.types, types, max_types, "array_of_datatypes");
    for (const auto& type : contents.types) *next++ = Handles<Datatype>::publish(*type);
  });
}

template <class Count>
int get_elements(const MpiFunction& call, const MPI_Status* status, MPI_Datatype datatype,
                 Count* count) {
  return guarded(call, [&] {
    const auto elements =
        basic_elements_in(arg::mapped_type(datatype), abi::status_bytes(arg::status(status)));
    arg::out(count, "count") = elements ? or_undefined<Count>(*elements) : MPI_UNDEFINED;
  });
}

int set_elements(const MpiFunction& call, MPI_Status* status, MPI_Datatype datatype,
                 MPI_Count count) {
  return guarded(call, [&] {
    abi::set_status_bytes(arg::status(status),
                          bytes_of_basic_elements(arg::mapped_type(datatype), arg::count(count)));
  });
}

}  // namespace

int PMPI_Type_size(MPI_Datatype datatype, int* size) {
  return type_size(fn::Type_size, datatype, size);
}

int PMPI_Type_size_c(MPI_Datatype datatype, MPI_Count* size) {
  return type_size(fn::Type_size_c, datatype, size);
}

int PMPI_Type_size_x(MPI_Datatype datatype, MPI_Count* size) {
  return type_size(fn::Type_size_x, datatype, size);
}

int PMPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent) {
  return get_extent(fn::Type_get_extent, datatype, lb, extent);
}

int PMPI_Type_get_extent_c(MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent) {
  return get_extent(fn::Type_get_extent_c, datatype, lb, extent);
}

int PMPI_Type_get_extent_x(MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent) {
  return get_extent(fn::Type_get_extent_x, datatype, lb, extent);
}

int PMPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint* true_lb, MPI_Aint* true_extent) {
  return get_true_extent(fn::Type_get_true_extent, datatype, true_lb, true_extent);
}

int PMPI_Type_get_true_extent_c(MPI_Datatype datatype, MPI_Count* true_lb, MPI_Count* true_extent) {
  return get_true_extent(fn::Type_get_true_extent_c, datatype, true_lb, true_extent);
}

int PMPI_Type_get_true_extent_x(MPI_Datatype datatype, MPI_Count* true_lb, MPI_Count* true_extent) {
  return get_true_extent(fn::Type_get_true_extent_x, datatype, true_lb, true_extent);
}

int PMPI_Type_get_envelope(MPI_Datatype datatype, int* num_integers, int* num_addresses,
                           int* num_datatypes, int* combiner) {
  return guarded(fn::Type_get_envelope, [&] {
    write_envelope(datatype, num_integers, num_addresses, num_datatypes, combiner);
  });
}

int PMPI_Type_get_envelope_c(MPI_Datatype datatype, MPI_Count* num_integers,
                             MPI_Count* num_addresses, MPI_Count* num_large_counts,
                             MPI_Count* num_datatypes, int* combiner) {
  return guarded(fn::Type_get_envelope_c, [&] {
    const Contents& contents =
        write_envelope(datatype, num_integers, num_addresses, num_datatypes, combiner);
    arg::out(num_large_counts, "num_large_counts") = std::ssize(contents.large_counts);
  });
}

int PMPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses,
                           int max_datatypes, int integers[], MPI_Aint addresses[],
                           MPI_Datatype datatypes[]) {
  return get_contents(fn::Type_get_contents, datatype, max_integers, max_addresses, 0,
                      max_datatypes, integers, addresses, nullptr, datatypes);
}

int PMPI_Type_get_contents_c(MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses,
                             MPI_Count max_large_counts, MPI_Count max_datatypes, int integers[],
                             MPI_Aint addresses[], MPI_Count large_counts[],
                             MPI_Datatype datatypes[]) {
  return get_contents(fn::Type_get_contents_c, datatype, max_integers, max_addresses,
                      max_large_counts, max_datatypes, integers, addresses, large_counts,
                      datatypes);
}

int PMPI_Get_elements(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return get_elements(fn::Get_elements, status, datatype, count);
}

int PMPI_Get_elements_c(const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count) {
  return get_elements(fn::Get_elements_c, status, datatype, count);
}

int PMPI_Get_elements_x(const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count) {
  return get_elements(fn::Get_elements_x, status, datatype, count);
}

int PMPI_Status_set_elements(MPI_Status* status, MPI_Datatype datatype, int count) {
  return set_elements(fn::Status_set_elements, status, datatype, count);
}

int PMPI_Status_set_elements_c(MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  return set_elements(fn::Status_set_elements_c, status, datatype, count);
}

int PMPI_Status_set_elements_x(MPI_Status* status, MPI_Datatype datatype, MPI_Count count) {
  return set_elements(fn::Status_set_elements_x, status, datatype, count);
}

int PMPI_Get_address(const void* location, MPI_Aint* address) {
  return guarded_at_any_time(fn::Get_address, [&] {
    arg::out(address, "address") = reinterpret_cast<MPI_Aint>(location);
  });
}

// Addresses are unsigned, and wrap around.
MPI_Aint PMPI_Aint_add(MPI_Aint base, MPI_Aint disp) {
  return static_cast<MPI_Aint>(static_cast<std::uintptr_t>(base) +
                               static_cast<std::uintptr_t>(disp));
}

MPI_Aint PMPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2) {
  return static_cast<MPI_Aint>(static_cast<std::uintptr_t>(addr1) -
                               static_cast<std::uintptr_t>(addr2));
}

PROFILING_ALIASES(datatype_queries);
