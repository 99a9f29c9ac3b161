#include "runtime/observe/profile/recording.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <optional>

#include "runtime/base/descriptor.hpp"
#include "runtime/base/lasting.hpp"
#include "runtime/base/log.hpp"
#include "runtime/base/path.hpp"
#include "runtime/bootstrap/bootstrap.hpp"
#include "runtime/bootstrap/variables.hpp"
#include "runtime/coll/collectives.hpp"
#include "runtime/observe/helper_program.hpp"
#include "runtime/observe/profile/profiler.hpp"
#include "runtime/observe/signal_action.hpp"
#include "runtime/report/salvage.hpp"

namespace tagline::observe {
namespace {

struct Recording {
  bool was_opened = false;
  std::optional<Profiler> profiler;
};

Recording& recording() { return lasting<Recording>(); }

void on_interruption(int signal) {
  if (!has_handler(signal, on_interruption)) return;  // The program's own handler has called it.
  report_at_signal();
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void catch_interruptions() {
  struct sigaction own{};
  own.sa_handler = on_interruption;
  sigfillset(&own.sa_mask);  // The helper inherits it, and so outlasts a second signal.
  for (const int signal : {SIGINT, SIGTERM}) {
    if (has_handler(signal, SIG_DFL)) sigaction(signal, &own, nullptr);
  }
}

// What a rank needs if the ranks write the files. It lasts as long as the process.
struct Duty {
  Duty(report::Salvage how, int own_rank) : salvage(std::move(how)), rank(own_rank) {
    for (const std::string& word : words) helper_arguments.push_back(word.c_str());
    helper_arguments.push_back(nullptr);
  }

  const report::Salvage salvage;
  const int rank;
  const pid_t process = getpid();
  const Words words = salvage.arguments();
  std::vector<const char*> helper_arguments{nullptr};
};

constinit std::atomic<Duty*> pending_duty = nullptr;

void accept_duty(const report::Salvage& salvage, int rank) {
  pending_duty = &lasting<std::optional<Duty>>().emplace(salvage, rank);
  locate_helper_program();
  catch_interruptions();
}

// Only the first caller gets it.
Duty* take_duty() noexcept {
  Duty* duty = pending_duty.exchange(nullptr);
  return duty && duty->process == getpid() ? duty : nullptr;
}

std::int64_t trace_events_for(const Settings& settings, const Job& job) {
  constexpr std::int64_t fewest = 100;
  constexpr std::int64_t most = std::int64_t{1} << 32;
  if (settings.text(Setting::trace).empty()) return 0;
  return std::clamp(settings.number(Setting::trace_events) / job.size, fewest, most);
}

// None, with errno set, on failure.
Descriptor make_file_for_mpiexec(const std::string& path) {
  mkdir(fs::path(path).parent_path().c_str(), 0700);
  return Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
}

// The job goes on without the record of a rank that has no room for one.
void begin_recording(const Settings& settings, const Directory& directory) {
  Recording& state = recording();
  const Job& job = directory.job();
  const report::Files files = report::Files::named_in(settings);
  const std::string path(launcher_text("TAGLINE_JOB_RECORD"));
  // A spawned job would write over its parent's files.
  if (!files.are_wanted() || (path.empty() && !job.parent_port.empty())) return;
  const std::string memory_name = text("tagline-record-", directory.name_of(job.rank).job);
  if (path.empty()) {
    if (job.rank == 0) or_die([&] { files.check(); });
    accept_duty({files, memory_name}, job.rank);
  }
  Descriptor file = path.empty() ? Descriptor(memfd_create(memory_name.c_str(), MFD_CLOEXEC))
                                 : make_file_for_mpiexec(path);
  // The file is that of the rank which has started this program.
  if (!file && errno == EEXIST) return;
  try {
    if (!file) fail(ErrorClass::io, system_reason(errno));
    add(state.profiler.emplace(file.get(), trace_events_for(settings, job), directory));
  } catch (const Error& error) {
    return log_line(text("cannot keep a record for the profile", path.empty() ? "" : " in ", path,
                         ": ", error.what()));
  }
  // It stays open so that the host's other ranks can find it, but not as a standard stream.
  if (path.empty()) fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

// Rank 0 gets them all.
std::vector<std::string> gather_records(Comm& world, const std::string& own) {
  const int count = world.rank() == 0 ? world.size() : 0;
  const std::int64_t length = std::ssize(own);
  std::vector<std::int64_t> lengths(count);
  coll::Exchange first(world, coll::Kind::gather, coll::Lifetime::once, 0);
  const Buffer own_length = byte_buffer(&length, sizeof length);
  const coll::Blocks all_lengths(byte_buffer(lengths.data(), sizeof length));
  first.run(coll::gather(first, own_length, all_lengths, 0));

  std::vector<std::string> records(count);
  const Buffer own_record = byte_buffer(own.data(), length);
  const coll::Blocks all_records(count, [&](int rank) {
    records[rank].resize(lengths[rank]);
    return byte_buffer(records[rank].data(), lengths[rank]);
  });
  coll::Exchange next(world, coll::Kind::gatherv, coll::Lifetime::once, 0);
  next.run(coll::gather(next, own_record, all_records, 0));
  return records;
}

void log_failed_report() noexcept {
  or_die([] { log_line(text("cannot write the profile: ", current_error().what())); });
}

}  // namespace

void open_recording(const Services& services) {
  Recording& state = recording();
  const Directory& directory = services.progress.transport().directory();
  if (!std::exchange(state.was_opened, true)) begin_recording(services.settings, directory);
  if (state.profiler) state.profiler->open(directory);
}

void close_recording() {
  if (auto& profiler = recording().profiler) profiler->close();
}

bool report_at_finalize(Comm& world) noexcept {
  Recording& state = recording();
  const Duty* duty = take_duty();
  if (!duty) return false;
  try {
    close_recording();
    std::string own;
    if (state.profiler) report::mark_as_read(own = state.profiler->file().bytes());
    std::vector<std::string> records = gather_records(world, own);
    if (world.rank() == 0)
      log_line(report::write_files(duty->salvage.files(), std::move(records)).summary);
  } catch (...) {
    log_failed_report();
  }
  return true;
}

// The others may exit as soon as the barrier is over.
void report_at_exit(FunctionRef<void()> last_barrier) {
  const Duty* duty = take_duty();
  if (!duty || duty->rank != 0) return last_barrier();
  const std::vector<Descriptor> records = duty->salvage.open_records();
  last_barrier();
  log_line(duty->salvage.write(records));
}

void report_at_abort() noexcept {
  const Duty* duty = take_duty();
  if (!duty) return;
  try {
    if (const auto summary = duty->salvage.write_once()) log_line(*summary);
  } catch (...) {
    log_failed_report();
  }
}

void report_at_signal() noexcept {
  if (Duty* duty = take_duty()) run_helper_program(duty->helper_arguments.data());
}

}  // namespace tagline::observe
