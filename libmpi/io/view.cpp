// File views and data representations.
#include <array>

#include "libmpi/io/stored_type.hpp"
#include "libmpi/support/datatype_arguments.hpp"
#include "libmpi/support/file_arguments.hpp"
#include "libmpi/support/info_arguments.hpp"
#include "runtime/coll/host_copy.hpp"
#include "runtime/io/portions.hpp"

using namespace tagline;
using io::File;

namespace {

// Section 14.5.3. Count is `int` or MPI_Count; a portion's count fits either.
template <class Count>
class UserRepresentation final : public io::Representation {
 public:
  using Convert = int(void*, MPI_Datatype, Count, void*, MPI_Offset, void*);

  UserRepresentation(std::string_view name, Convert* read, Convert* write,
                     MPI_Datarep_extent_function* extent, void* state)
      : Representation(name), read_(read), write_(write), extent_(extent), state_(state) {}

  bool is_user_defined() const override { return true; }
  bool converts() const override { return true; }

  std::int64_t size_of_basic(const Datatype& basic) const override {
    std::int64_t& known = sizes_[static_cast<std::size_t>(basic.which())];
    if (known == 0) known = ask_size(basic);
    return known;
  }

  void encode(const Buffer& data, const io::Elements& range, std::byte* out) const override {
    if (!write_) return Representation::encode(data, range, out);
    const coll::HostCopy readable(data);
    readable.fill(range.packed_offset, range.packed_bytes);
    convert(write_, "write conversion", readable.buffer(), range, out);
  }

  void decode(const Buffer& data, const io::Elements& range, const std::byte* in) const override {
    if (!read_) return Representation::decode(data, range, in);
    const coll::HostCopy writable(data);
    convert(read_, "read conversion", writable.buffer(), range, const_cast<std::byte*>(in));
    writable.write_back(range.packed_offset, range.packed_bytes);
  }

 private:
  void call_back(const char* role, const Datatype& type,
                 FunctionRef<int(MPI_Datatype)> function) const {
    const TemporaryHandle<Datatype> temporary(type);
    const Unlocked unlocked;
    if (const int code = function(temporary.handle); code != MPI_SUCCESS) {
      fail(ErrorClass::conversion, "the ", role, " function of ", name(), " returned ", code);
    }
  }

  std::int64_t ask_size(const Datatype& basic) const {
    MPI_Aint size = 0;
    call_back("extent", basic, [&](MPI_Datatype type) { return extent_(type, &size, state_); });
    if (size > 0 && size <= io::Portions::largest) return size;
    fail(size == MPI_UNDEFINED ? ErrorClass::value_too_large : ErrorClass::conversion,
         "the extent function of ", name(), " gave ", size, " for ", basic.name());
  }

  void convert(Convert* function, const char* role, const Buffer& data, const io::Elements& range,
               std::byte* stored) const {
    call_back(role, *data.type, [&](MPI_Datatype type) {
      return function(data.base, type, static_cast<Count>(range.count), stored, range.first,
                      state_);
    });
  }

  Convert* read_;
  Convert* write_;
  MPI_Datarep_extent_function* extent_;
  void* state_;
  mutable std::array<std::int64_t, predefined_type_count> sizes_{};
};

template <class Count>
int register_datarep(const MpiFunction& call, const char* datarep,
                     typename UserRepresentation<Count>::Convert* read,
                     typename UserRepresentation<Count>::Convert* write,
                     MPI_Datarep_extent_function* extent, void* state) {
  return guarded_null_file(call, [&](Call& /*call*/) {
    const std::string_view name = arg::string(datarep, "datarep");
    if (name.empty() || name.size() >= MPI_MAX_DATAREP_STRING) {
      fail(ErrorClass::arg, "the name has ", name.size(), " characters, and must have 1-",
           MPI_MAX_DATAREP_STRING - 1);
    }
    io::register_representation(std::make_unique<UserRepresentation<Count>>(
        name, read, write, arg::not_null(extent, "dtype_file_extent_fn"), state));
  });
}

io::ViewType view_type(MPI_Datatype handle, const io::Representation& representation) {
  arg::committed_type(handle);
  const Datatype& given = arg::mapped_type(handle);
  return {&given, stored_type(given, representation)};
}

template <class Extent>
int get_type_extent(const MpiFunction& call, MPI_File fh, MPI_Datatype datatype, Extent* extent) {
  return guarded_file(call, fh, [&](File& file) {
    arg::out(extent, "extent") =
        stored_type(arg::mapped_type(datatype), file.view().representation())->extent();
  });
}

}  // namespace

int PMPI_File_set_view(MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
                       const char* datarep, MPI_Info info) {
  return guarded_file(fn::File_set_view, fh, [&](File& file) {
    file.set_view([&] {
      const bool is_current = disp == MPI_DISPLACEMENT_CURRENT;
      if (disp < 0 && !is_current) fail(ErrorClass::arg, "displacement ", disp, " is negative");
      const auto& representation = io::find_representation(arg::string(datarep, "datarep"));
      io::View view(view_type(etype, representation), view_type(filetype, representation),
                    representation, file.mode().writes);
      if (!is_current) view.displacement = disp;
      return io::NewView{view, is_current, arg::hints(info)};
    });
  });
}

int PMPI_File_get_view(MPI_File fh, MPI_Offset* disp, MPI_Datatype* etype, MPI_Datatype* filetype,
                       char* datarep) {
  return guarded_file(fn::File_get_view, fh, [&](File& file) {
    const io::View& view = file.view();
    MPI_Datatype& elementary = arg::out(etype, "etype");
    MPI_Datatype& pattern = arg::out(filetype, "filetype");
    arg::out(disp, "disp") = view.displacement;
    write_string(view.representation().name(), arg::not_null(datarep, "datarep"),
                 MPI_MAX_DATAREP_STRING);
    elementary = Handles<Datatype>::publish(view.etype());
    pattern = Handles<Datatype>::publish(view.filetype());
  });
}

int PMPI_File_get_type_extent(MPI_File fh, MPI_Datatype datatype, MPI_Aint* extent) {
  return get_type_extent(fn::File_get_type_extent, fh, datatype, extent);
}

int PMPI_File_get_type_extent_c(MPI_File fh, MPI_Datatype datatype, MPI_Count* extent) {
  return get_type_extent(fn::File_get_type_extent_c, fh, datatype, extent);
}

int PMPI_Register_datarep(const char* datarep, MPI_Datarep_conversion_function* read_conversion_fn,
                          MPI_Datarep_conversion_function* write_conversion_fn,
                          MPI_Datarep_extent_function* dtype_file_extent_fn, void* extra_state) {
  return register_datarep<int>(fn::Register_datarep, datarep, read_conversion_fn,
                               write_conversion_fn, dtype_file_extent_fn, extra_state);
}

int PMPI_Register_datarep_c(const char* datarep,
                            MPI_Datarep_conversion_function_c* read_conversion_fn,
                            MPI_Datarep_conversion_function_c* write_conversion_fn,
                            MPI_Datarep_extent_function* dtype_file_extent_fn, void* extra_state) {
  return register_datarep<MPI_Count>(fn::Register_datarep_c, datarep, read_conversion_fn,
                                     write_conversion_fn, dtype_file_extent_fn, extra_state);
}

PROFILING_ALIASES(io_view);
