// The objects of the tool information interface, and the frame of its functions. These work before
// MPI_Init and after MPI_Finalize, and return their errors without calling any handler.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "libmpi/support/guard.hpp"
#include "libmpi/tools/performance_variable.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/base/settings.hpp"

namespace tagline::tools {

// No value is given twice, so a freed handle is an error.
std::uintptr_t new_handle_value();

// The objects behind one type of handle.
template <class Handle, class T, int invalid_code = MPI_T_ERR_INVALID_HANDLE>
struct Registry {
  Handle add(T object) {
    const auto handle = reinterpret_cast<Handle>(new_handle_value());
    objects.emplace(handle, std::move(object));
    return handle;
  }
  T& at(Handle handle) {
    const auto found = objects.find(handle);
    require(found != objects.end(), invalid_code);
    return found->second;
  }
  void remove(Handle handle) { require(objects.erase(handle) > 0, invalid_code); }

  std::map<Handle, T> objects;
};

// The items are numbered from zero.
struct Enumeration {
  std::string name;
  std::vector<std::string> items;
};

using PerformanceSession = Registry<MPI_T_pvar_handle, PerformanceHandle>;

struct EventInstance {
  std::array<int, 2> elements;  // The error's code and class.
  Nanoseconds time;
};

struct EventCallback {
  MPI_T_event_cb_function* function;
  void* user_data;
};

struct EventRegistration {
  std::map<MPI_T_cb_safety, EventCallback> callbacks;
  MPI_T_event_dropped_cb_function* on_drop = nullptr;
  MPI_Count dropped = 0;
  bool is_in_callback = false;
  bool was_freed = false;
  MPI_T_event_free_cb_function* on_free = nullptr;
  void* free_data = nullptr;
};

struct State {
  // The same for all enumerations of one name.
  MPI_T_enum handle_of(const Enumeration& enumeration);

  int users = 0;  // The calls of MPI_T_init_thread that have not been finalized.
  int thread_level = 0;
  std::uintptr_t latest_handle = 1024;  // Above the predefined handles.
  Registry<MPI_T_enum, Enumeration> enumerations;
  Registry<MPI_T_cvar_handle, Setting> control_handles;
  Registry<MPI_T_pvar_session, PerformanceSession, MPI_T_ERR_INVALID_SESSION> sessions;
  Registry<MPI_T_event_registration, EventRegistration> registrations;
  Registry<MPI_T_event_instance, EventInstance> instances;
};

inline State& state() { return lasting<State>(); }

// The code for the exception being handled.
int current_code();

template <class Body>
int guarded(const MpiFunction& function, const Body& body) {
  const Call call(function);
  try {
    require(state().users > 0, MPI_T_ERR_NOT_INITIALIZED);
    body();
    return MPI_SUCCESS;
  } catch (...) {
    return current_code();
  }
}

}  // namespace tagline::tools
