#include "cli/command.hpp"
#include "runner/worker.hpp"

namespace cleave {
namespace {

// Only `cleave run` starts this.
class WorkerCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("SOCKET", &socket_, "The descriptor of the supervisor's socket");
    arguments.required("BOARD", &board_, "The descriptor of the shared memory");
    arguments.required("SUPERVISOR", &supervisor_, "The supervisor's process");
  }

  ExitStatus run() override {
    runner::work(static_cast<int>(socket_), static_cast<int>(board_), static_cast<pid_t>(supervisor_));
  }

  bool computes_here() const override { return false; }  // it learns its threads from the supervisor

 private:
  std::size_t socket_ = 0;
  std::size_t board_ = 0;
  std::size_t supervisor_ = 0;
};

const bool has_worker = add_command<WorkerCommand>("worker", "");

}  // namespace
}  // namespace cleave
