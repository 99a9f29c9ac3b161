// Packing into the program's own buffers, natively and in external32.
#include "libmpi/support/comm_arguments.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "runtime/coll/host_copy.hpp"
#include "runtime/datatype/constructors.hpp"
#include "runtime/datatype/external32.hpp"

using namespace tagline;

namespace {

// Gives the next `bytes` of a packed buffer, and moves the position past them.
template <class Size>
Buffer advance(const void* packed, Size size, Size* position, std::int64_t bytes) {
  Size& at = arg::out(position, "position");
  if (at < 0 || at > size) {
    fail(ErrorClass::arg, "position ", at, " is outside a packed buffer of ", size, " bytes");
  }
  if (bytes > size - at) {
    fail(ErrorClass::truncate, "the data takes ", bytes, " bytes, but the packed buffer has only ",
         size - at, " left");
  }
  if (bytes > 0 && !packed) fail(ErrorClass::buffer, "the packed buffer is a null pointer");
  return located(
      byte_buffer(displaced(packed, std::exchange(at, static_cast<Size>(at + bytes))), bytes));
}

std::int64_t external_bytes(const char* datarep, std::int64_t count, const Datatype& type) {
  if (arg::string(datarep, "datarep") != "external32") {
    fail(ErrorClass::unsupported_datarep, "the representation \"", datarep,
         "\" is not \"external32\"");
  }
  return checked_product(count, external32_size(type));
}

template <class Size>
int pack_native(const MpiFunction& call, const void* inbuf, MPI_Count count, MPI_Datatype datatype,
                void* outbuf, Size size, Size* position, MPI_Comm comm) {
  return guarded(call, comm, [&](Comm&) {
    const Buffer data = arg::buffer(inbuf, count, datatype);
    const Buffer packed = advance(outbuf, size, position, data.bytes());
    packed.is_contiguous() ? pack(data, 0, packed.base, packed.count) : copy(data, packed);
  });
}

template <class Size>
int unpack_native(const MpiFunction& call, const void* inbuf, Size size, Size* position,
                  void* outbuf, MPI_Count count, MPI_Datatype datatype, MPI_Comm comm) {
  return guarded(call, comm, [&](Comm&) {
    const Buffer room = arg::buffer(outbuf, count, datatype);
    copy(advance(inbuf, size, position, room.bytes()), room);
  });
}

template <class Size>
int pack_size(const MpiFunction& call, MPI_Count count, MPI_Datatype datatype, MPI_Comm comm,
              Size* size) {
  return guarded(call, comm, [&](Comm&) {
    arg::out(size, "size") =
        or_undefined<Size>(checked_product(arg::count(count), arg::mapped_type(datatype).size()));
  });
}

template <class Size>
int pack_external(const MpiFunction& call, const char* datarep, const void* inbuf, MPI_Count count,
                  MPI_Datatype datatype, void* outbuf, Size size, Size* position) {
  return guarded(call, [&] {
    const Buffer data = arg::buffer(inbuf, count, datatype);
    const std::int64_t bytes = external_bytes(datarep, count, *data.type);
    const coll::HostCopy packed(advance(outbuf, size, position, bytes));
    pack_external32(data, packed.buffer().base);
    packed.write_back();
  });
}

template <class Size>
int unpack_external(const MpiFunction& call, const char* datarep, const void* inbuf, Size size,
                    Size* position, void* outbuf, MPI_Count count, MPI_Datatype datatype) {
  return guarded(call, [&] {
    const Buffer room = arg::buffer(outbuf, count, datatype);
    const std::int64_t bytes = external_bytes(datarep, count, *room.type);
    const coll::HostCopy packed(advance(inbuf, size, position, bytes));
    packed.fill();
    unpack_external32(room, packed.buffer().base, bytes);
  });
}

template <class Size>
int external_size(const MpiFunction& call, const char* datarep, MPI_Count count,
                  MPI_Datatype datatype, Size* size) {
  return guarded(call, [&] {
    arg::out(size, "size") = external_bytes(datarep, arg::count(count), arg::mapped_type(datatype));
  });
}

}  // namespace

int PMPI_Pack(const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
              int* position, MPI_Comm comm) {
  return pack_native(fn::Pack, inbuf, incount, datatype, outbuf, outsize, position, comm);
}

int PMPI_Pack_c(const void* inbuf, MPI_Count incount, MPI_Datatype datatype, void* outbuf,
                MPI_Count outsize, MPI_Count* position, MPI_Comm comm) {
  return pack_native(fn::Pack_c, inbuf, incount, datatype, outbuf, outsize, position, comm);
}

int PMPI_Unpack(const void* inbuf, int insize, int* position, void* outbuf, int outcount,
                MPI_Datatype datatype, MPI_Comm comm) {
  return unpack_native(fn::Unpack, inbuf, insize, position, outbuf, outcount, datatype, comm);
}

int PMPI_Unpack_c(const void* inbuf, MPI_Count insize, MPI_Count* position, void* outbuf,
                  MPI_Count outcount, MPI_Datatype datatype, MPI_Comm comm) {
  return unpack_native(fn::Unpack_c, inbuf, insize, position, outbuf, outcount, datatype, comm);
}

int PMPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int* size) {
  return pack_size(fn::Pack_size, incount, datatype, comm, size);
}

int PMPI_Pack_size_c(MPI_Count incount, MPI_Datatype datatype, MPI_Comm comm, MPI_Count* size) {
  return pack_size(fn::Pack_size_c, incount, datatype, comm, size);
}

int PMPI_Pack_external(const char* datarep, const void* inbuf, int incount, MPI_Datatype datatype,
                       void* outbuf, MPI_Aint outsize, MPI_Aint* position) {
  return pack_external(fn::Pack_external, datarep, inbuf, incount, datatype, outbuf, outsize,
                       position);
}

int PMPI_Pack_external_c(const char* datarep, const void* inbuf, MPI_Count incount,
                         MPI_Datatype datatype, void* outbuf, MPI_Count outsize,
                         MPI_Count* position) {
  return pack_external(fn::Pack_external_c, datarep, inbuf, incount, datatype, outbuf, outsize,
                       position);
}

int PMPI_Unpack_external(const char datarep[], const void* inbuf, MPI_Aint insize,
                         MPI_Aint* position, void* outbuf, int outcount, MPI_Datatype datatype) {
  return unpack_external(fn::Unpack_external, datarep, inbuf, insize, position, outbuf, outcount,
                         datatype);
}

int PMPI_Unpack_external_c(const char datarep[], const void* inbuf, MPI_Count insize,
                           MPI_Count* position, void* outbuf, MPI_Count outcount,
                           MPI_Datatype datatype) {
  return unpack_external(fn::Unpack_external_c, datarep, inbuf, insize, position, outbuf, outcount,
                         datatype);
}

int PMPI_Pack_external_size(const char* datarep, int incount, MPI_Datatype datatype,
                            MPI_Aint* size) {
  return external_size(fn::Pack_external_size, datarep, incount, datatype, size);
}

int PMPI_Pack_external_size_c(const char* datarep, MPI_Count incount, MPI_Datatype datatype,
                              MPI_Count* size) {
  return external_size(fn::Pack_external_size_c, datarep, incount, datatype, size);
}

PROFILING_ALIASES(datatype_pack);
