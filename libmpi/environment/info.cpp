// Info objects. They may be used at any time.
#include "libmpi/support/arguments.hpp"
#include "libmpi/support/info_arguments.hpp"

using namespace tagline;

namespace {

Info& named_info(MPI_Info handle) { return Handles<Info>::get(handle); }

std::string_view checked_key(const char* key) {
  if (!key) fail(ErrorClass::info_key, "the key is a null pointer");
  const std::string_view word = key;
  if (word.empty() || word.size() >= MPI_MAX_INFO_KEY) {
    fail(ErrorClass::info_key, "a key has 1 to ", MPI_MAX_INFO_KEY - 1, " characters, not ",
         word.size());
  }
  return word;
}

// Calls `use` with the key's value, if it has one.
template <class Use>
int look_up(const MpiFunction& call, MPI_Info info, const char* key, int* flag, const Use& use) {
  return guarded_at_any_time(call, [&] {
    const auto value = named_info(info).find(checked_key(key));
    arg::out(flag, "flag") = value ? 1 : 0;
    if (value) use(*value);
  });
}

int checked_length(int length) {
  if (length < 0) fail(ErrorClass::arg, "the length ", length, " is negative");
  return length;
}

}  // namespace

int PMPI_Info_create(MPI_Info* info) {
  return guarded_at_any_time(fn::Info_create, [&] {
    MPI_Info& result = arg::out(info, "info");
    result = Handles<Info>::publish(*make<Info>());
  });
}

int PMPI_Info_create_env(int argc, char* argv[], MPI_Info* info) {
  return guarded_at_any_time(fn::Info_create_env, [&] {
    MPI_Info& result = arg::out(info, "info");
    result = Handles<Info>::publish(*describe_environment(argc, argv));
  });
}

int PMPI_Info_dup(MPI_Info info, MPI_Info* newinfo) {
  return guarded_at_any_time(fn::Info_dup, [&] {
    MPI_Info& result = arg::out(newinfo, "newinfo");
    result = Handles<Info>::publish(*named_info(info).duplicate());
  });
}

int PMPI_Info_free(MPI_Info* info) {
  return guarded_at_any_time(fn::Info_free, [&] {
    if (arg::out(info, "info") == MPI_INFO_ENV)
      fail(ErrorClass::info, "MPI_INFO_ENV cannot be freed");
    Handles<Info>::withdraw(named_info(*info));
    *info = MPI_INFO_NULL;
  });
}

int PMPI_Info_set(MPI_Info info, const char* key, const char* value) {
  return guarded_at_any_time(fn::Info_set, [&] {
    Info& object = named_info(info);
    if (!value) fail(ErrorClass::info_value, "the value is a null pointer");
    if (std::strlen(value) > MPI_MAX_INFO_VAL) {
      fail(ErrorClass::info_value, "a value has at most ", MPI_MAX_INFO_VAL, " characters, not ",
           std::strlen(value));
    }
    object.set(checked_key(key), value);
  });
}

int PMPI_Info_delete(MPI_Info info, const char* key) {
  return guarded_at_any_time(fn::Info_delete, [&] {
    if (!named_info(info).erase(checked_key(key)))
      fail(ErrorClass::info_nokey, "there is no key '", key, "'");
  });
}

int PMPI_Info_get_string(MPI_Info info, const char* key, int* buflen, char* value, int* flag) {
  return look_up(fn::Info_get_string, info, key, flag, [&](std::string_view found) {
    if (checked_length(arg::out(buflen, "buflen")) > 0)
      write_string(found, arg::not_null(value, "value"), *buflen);
    *buflen = static_cast<int>(found.size()) + 1;
  });
}

int PMPI_Info_get(MPI_Info info, const char* key, int valuelen, char* value, int* flag) {
  return look_up(fn::Info_get, info, key, flag, [&](std::string_view found) {
    // Here the length leaves the terminator out.
    write_string(found.substr(0, checked_length(valuelen)), arg::not_null(value, "value"), INT_MAX);
  });
}

int PMPI_Info_get_valuelen(MPI_Info info, const char* key, int* valuelen, int* flag) {
  return look_up(fn::Info_get_valuelen, info, key, flag, [&](std::string_view found) {
    arg::out(valuelen, "valuelen") = static_cast<int>(found.size());
  });
}

int PMPI_Info_get_nkeys(MPI_Info info, int* nkeys) {
  return guarded_at_any_time(fn::Info_get_nkeys, [&] {
    arg::out(nkeys, "nkeys") = static_cast<int>(named_info(info).entries().size());
  });
}

int PMPI_Info_get_nthkey(MPI_Info info, int n, char* key) {
  return guarded_at_any_time(fn::Info_get_nthkey, [&] {
    const auto& entries = named_info(info).entries();
    if (n < 0 || n >= std::ssize(entries))
      fail(ErrorClass::arg, "there is no key ", n, " among the ", entries.size(), " keys");
    write_string(entries[n].key, arg::not_null(key, "key"), MPI_MAX_INFO_KEY);
  });
}

PROFILING_ALIASES(environment_info);
