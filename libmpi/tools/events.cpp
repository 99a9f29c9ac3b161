// Events (MPI 5.0, 15.3.8). There is one type, "error_raised", and one source, the monotonic clock.
// A callback runs at once, in the thread whose call failed, and nothing is buffered.
#include "libmpi/support/info_arguments.hpp"
#include "libmpi/support/process_state.hpp"
#include "libmpi/tools/state.hpp"
#include "runtime/base/clock.hpp"

using namespace tagline;
using namespace tagline::tools;

namespace {

constexpr Named sources[] = {{"monotonic_clock", "The host's monotonic clock, in nanoseconds"}};
constexpr Named events[] = {
    {"error_raised", "An MPI call has failed, and its error handler is about to be called"}};

EventRegistration& registration_of(MPI_T_event_registration handle) {
  EventRegistration& registration = state().registrations.at(handle);
  require(!registration.was_freed, MPI_T_ERR_INVALID_HANDLE);
  return registration;
}

void check_safety(MPI_T_cb_safety safety) {
  require(safety == MPI_T_CB_REQUIRE_NONE || safety == MPI_T_CB_REQUIRE_MPI_RESTRICTED ||
              safety == MPI_T_CB_REQUIRE_THREAD_SAFE ||
              safety == MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE,
          MPI_T_ERR_INVALID);
}

// No hint is understood, so those in use are always none.
void give_no_hints(MPI_Info* info) {
  if (info) *info = Handles<Info>::publish(*make<Info>());
}

void end_if_freed(MPI_T_event_registration handle) {
  const EventRegistration registration = state().registrations.at(handle);
  if (!registration.was_freed || registration.is_in_callback) return;
  state().registrations.remove(handle);
  if (!registration.on_free) return;
  const Unlocked unlocked;
  registration.on_free(handle, MPI_T_CB_REQUIRE_NONE, registration.free_data);
}

// A registration runs one callback at a time. That keeps a callback that is not thread safe from
// overlapping itself, and one whose own MPI call fails from recurring. Such events count as
// dropped.
void deliver(MPI_T_event_instance instance, MPI_T_event_registration handle) {
  auto& all = state().registrations.objects;
  const auto found = all.find(handle);
  if (found == all.end() || found->second.was_freed || found->second.callbacks.empty()) return;
  EventRegistration& registration = found->second;
  if (std::exchange(registration.is_in_callback, true)) {
    ++registration.dropped;
    return;
  }
  const EventCallback callback = registration.callbacks.begin()->second;
  const MPI_Count dropped = std::exchange(registration.dropped, 0);
  auto* const on_drop = dropped > 0 ? registration.on_drop : nullptr;
  {
    const Unlocked unlocked;
    if (on_drop) on_drop(dropped, handle, 0, MPI_T_CB_REQUIRE_NONE, callback.user_data);
    callback.function(instance, handle, MPI_T_CB_REQUIRE_NONE, callback.user_data);
  }
  if (!all.contains(handle)) return;  // MPI_T_finalize has ended it.
  registration.is_in_callback = false;
  end_if_freed(handle);
}

// The program's callbacks run before it returns.
void raise_error_event(int code, int error_class) {
  std::vector<MPI_T_event_registration> handles;
  for (const auto& [handle, unused] : state().registrations.objects) handles.push_back(handle);
  if (handles.empty()) return;
  const auto instance = state().instances.add({{code, error_class}, monotonic_now()});
  for (const auto handle : handles) deliver(instance, handle);
  state().instances.remove(instance);
}

template <class Body>
int on_instance(const MpiFunction& call, MPI_T_event_instance instance, const Body& body) {
  return tools::guarded(call, [&] { body(state().instances.at(instance)); });
}

}  // namespace

std::vector<Category> tools::event_categories() { return {Category::tagline}; }

int PMPI_T_source_get_num(int* num_sources) {
  return tools::guarded(fn::T_source_get_num,
                        [&] { arg::out(num_sources, "num_sources") = std::size(sources); });
}

int PMPI_T_source_get_info(int source_index, char* name, int* name_len, char* desc, int* desc_len,
                           MPI_T_source_order* ordering, MPI_Count* ticks_per_second,
                           MPI_Count* max_ticks, MPI_Info* info) {
  return tools::guarded(fn::T_source_get_info, [&] {
    const Named& source = entry_at(sources, source_index);
    give_string(source.name, name, name_len);
    give_string(source.description, desc, desc_len);
    // The callbacks of two threads may overtake each other.
    give(ordering, MPI_T_SOURCE_UNORDERED);
    give(ticks_per_second, second);
    give(max_ticks, INT64_MAX);
    give_no_hints(info);
  });
}

int PMPI_T_source_get_timestamp(int source_index, MPI_Count* timestamp) {
  return tools::guarded(fn::T_source_get_timestamp, [&] {
    entry_at(sources, source_index);
    arg::out(timestamp, "timestamp") = monotonic_now();
  });
}

int PMPI_T_event_get_num(int* num_events) {
  return tools::guarded(fn::T_event_get_num,
                        [&] { arg::out(num_events, "num_events") = std::size(events); });
}

int PMPI_T_event_get_info(int event_index, char* name, int* name_len, int* verbosity,
                          MPI_Datatype array_of_datatypes[], MPI_Aint array_of_displacements[],
                          int* num_elements, MPI_T_enum* enumtype, MPI_Info* info, char* desc,
                          int* desc_len, int* bind) {
  return tools::guarded(fn::T_event_get_info, [&] {
    const Named& event = entry_at(events, event_index);
    const Enumeration elements{event.name, {"error_code", "error_class"}};
    for (int i = 0; num_elements && i < *num_elements && i < std::ssize(elements.items); ++i) {
      if (array_of_datatypes) array_of_datatypes[i] = MPI_INT;
      if (array_of_displacements) give(&array_of_displacements[i], i * sizeof(int));
    }
    give(num_elements, elements.items.size());
    give_string(event.name, name, name_len);
    give_string(event.description, desc, desc_len);
    give(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    give(enumtype, state().handle_of(elements));
    give(bind, MPI_T_BIND_NO_OBJECT);
    give_no_hints(info);
  });
}

int PMPI_T_event_get_index(const char* name, int* event_index) {
  return tools::guarded(fn::T_event_get_index, [&] {
    const std::string_view wanted = arg::string(name, "name");
    arg::out(event_index, "event_index") =
        index_where(events, [&](const Named& event) { return event.name == wanted; });
  });
}

int PMPI_T_event_handle_alloc(int event_index, void* /*obj_handle*/, MPI_Info info,
                              MPI_T_event_registration* event_registration) {
  return tools::guarded(fn::T_event_handle_alloc, [&] {
    entry_at(events, event_index);
    arg::hints(info);
    MPI_T_event_registration& result = arg::out(event_registration, "event_registration");
    result = state().registrations.add({});
    process_state().error_observer = raise_error_event;
  });
}

int PMPI_T_event_handle_free(MPI_T_event_registration event_registration, void* user_data,
                             MPI_T_event_free_cb_function free_cb_function) {
  return tools::guarded(fn::T_event_handle_free, [&] {
    EventRegistration& registration = registration_of(event_registration);
    registration.was_freed = true;
    registration.on_free = free_cb_function;
    registration.free_data = user_data;
    end_if_freed(event_registration);
  });
}

int PMPI_T_event_handle_set_info(MPI_T_event_registration event_registration, MPI_Info info) {
  return tools::guarded(fn::T_event_handle_set_info, [&] {
    registration_of(event_registration);
    arg::hints(info);
  });
}

int PMPI_T_event_handle_get_info(MPI_T_event_registration event_registration, MPI_Info* info_used) {
  return tools::guarded(fn::T_event_handle_get_info, [&] {
    registration_of(event_registration);
    give_no_hints(arg::not_null(info_used, "info_used"));
  });
}

int PMPI_T_event_register_callback(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info, void* user_data,
                                   MPI_T_event_cb_function event_cb_function) {
  return tools::guarded(fn::T_event_register_callback, [&] {
    auto& callbacks = registration_of(event_registration).callbacks;
    check_safety(cb_safety);
    arg::hints(info);
    callbacks.erase(cb_safety);
    if (event_cb_function) callbacks[cb_safety] = {event_cb_function, user_data};
  });
}

int PMPI_T_event_callback_set_info(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info) {
  return tools::guarded(fn::T_event_callback_set_info, [&] {
    registration_of(event_registration);
    check_safety(cb_safety);
    arg::hints(info);
  });
}

int PMPI_T_event_callback_get_info(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info* info_used) {
  return tools::guarded(fn::T_event_callback_get_info, [&] {
    registration_of(event_registration);
    check_safety(cb_safety);
    give_no_hints(arg::not_null(info_used, "info_used"));
  });
}

int PMPI_T_event_set_dropped_handler(MPI_T_event_registration event_registration,
                                     MPI_T_event_dropped_cb_function dropped_cb_function) {
  return tools::guarded(fn::T_event_set_dropped_handler,
                        [&] { registration_of(event_registration).on_drop = dropped_cb_function; });
}

int PMPI_T_event_read(MPI_T_event_instance event_instance, int element_index, void* buffer) {
  return on_instance(fn::T_event_read, event_instance, [&](const EventInstance& instance) {
    arg::out(static_cast<int*>(buffer), "buffer") = entry_at(instance.elements, element_index);
  });
}

int PMPI_T_event_copy(MPI_T_event_instance event_instance, void* buffer) {
  return on_instance(fn::T_event_copy, event_instance, [&](const EventInstance& instance) {
    std::memcpy(arg::not_null(buffer, "buffer"), &instance.elements, sizeof instance.elements);
  });
}

int PMPI_T_event_get_timestamp(MPI_T_event_instance event_instance, MPI_Count* event_timestamp) {
  return on_instance(fn::T_event_get_timestamp, event_instance, [&](const EventInstance& instance) {
    arg::out(event_timestamp, "event_timestamp") = instance.time;
  });
}

int PMPI_T_event_get_source(MPI_T_event_instance event_instance, int* source_index) {
  return on_instance(fn::T_event_get_source, event_instance,
                     [&](const EventInstance&) { arg::out(source_index, "source_index") = 0; });
}

PROFILING_ALIASES(tools_events);
