// A rank's standard input, where it cannot be mpiexec's own.
#pragma once

#include <memory>

#include "launcher/remote/shared_input.hpp"
#include "launcher/system/sink.hpp"

namespace tagline::launcher {

class InputPipe {
 public:
  InputPipe(EventLoop& loop, SharedInput& input, Descriptor end_to_write)
      : input_(input),
        pipe_(std::move(end_to_write)),
        reader_(input.add([this](std::string_view bytes) { write(bytes); })) {
    sink_ = std::make_unique<Sink>(loop, pipe_.get(), [this] { changed(); });
    changed();
  }

 private:
  void write(std::string_view bytes) {
    if (!bytes.empty()) return sink_->write(bytes);
    sink_.reset();
    pipe_ = {};
  }

  // With the rank as the pipe's only reader, a write fails once it reads no more.
  void changed() {
    if (sink_->error() != 0) return input_.remove(reader_);
    if (sink_->backlog() == 0) input_.request(reader_);
  }

  SharedInput& input_;
  Descriptor pipe_;
  int reader_;
  std::unique_ptr<Sink> sink_;
};

}  // namespace tagline::launcher
