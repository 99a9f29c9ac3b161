// Generalized requests: operations that the program carries out itself (MPI 5.0, 13.2).
#include "libmpi/p2p/request_list.hpp"
#include "libmpi/support/error_codes.hpp"

using namespace tagline;

namespace {

class GeneralizedRequest final : public Request {
 public:
  GeneralizedRequest(MPI_Grequest_query_function* query, MPI_Grequest_free_function* on_free,
                     MPI_Grequest_cancel_function* on_cancel, void* extra_state)
      : Request(nullptr),
        query_(query),
        free_(on_free),
        cancel_(on_cancel),
        extra_state_(extra_state) {}

  void finish() {
    complete();
    if (was_freed_) retire();
  }

  void cancel() override { call(cancel_, "the request's cancel callback", is_pending() ? 0 : 1); }

  void collect(Status& status) override {
    MPI_Status reported{};
    write_empty_status(&reported);
    call(query_, "the request's query callback", &reported);
    const int source = reported.MPI_SOURCE;
    status = {source == MPI_ANY_SOURCE  ? any_source
              : source == MPI_PROC_NULL ? null_process
                                        : source,
              reported.MPI_TAG == MPI_ANY_TAG ? any_tag : reported.MPI_TAG,
              abi::status_bytes(reported), abi::status_cancelled(reported)};
  }

  void retire() override {
    Request::retire();
    call(free_, "the request's free callback");
  }

  void abandon() override {
    was_freed_ = true;
    if (!is_pending()) retire();
  }

  void describe(Needs& needs) const override {
    needs.items.push_back({"waiting for MPI_Grequest_complete", {}, true});
  }

 private:
  template <class Function, class... Rest>
  void call(Function* function, const char* name, Rest... rest) {
    if (!function) return;
    int code = MPI_SUCCESS;
    {
      const Unlocked unlocked;
      code = function(extra_state_, rest...);
    }
    check_callback(code, name);
  }

  MPI_Grequest_query_function* query_;
  MPI_Grequest_free_function* free_;
  MPI_Grequest_cancel_function* cancel_;
  void* extra_state_;
  bool was_freed_ = false;
};

}  // namespace

int PMPI_Grequest_start(MPI_Grequest_query_function* query_fn, MPI_Grequest_free_function* free_fn,
                        MPI_Grequest_cancel_function* cancel_fn, void* extra_state,
                        MPI_Request* request) {
  return guarded(fn::Grequest_start, [&] {
    MPI_Request& result = arg::out(request, "request");
    const auto operation = make<GeneralizedRequest>(query_fn, free_fn, cancel_fn, extra_state);
    operation->start();
    result = Handles<Request>::publish(*operation);
    // The handle must stay valid for MPI_Grequest_complete, even after MPI_Request_free.
    Handles<Request>::publish(*operation);
  });
}

int PMPI_Grequest_complete(MPI_Request request) {
  return guarded(fn::Grequest_complete, [&] {
    const Ref<GeneralizedRequest> operation =
        dynamic_cast<GeneralizedRequest*>(Handles<Request>::find(request));
    if (!operation || !operation->is_pending())
      fail(ErrorClass::request, "the request is not a pending generalized request");
    Handles<Request>::withdraw(*operation);
    operation->finish();
  });
}

PROFILING_ALIASES(p2p_generalized_request);
