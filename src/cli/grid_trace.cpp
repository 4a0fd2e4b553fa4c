#include <cstring>

#include "cli/command.h"
#include "core/error.h"
#include "core/interrupt.h"
#include "grid/computation.h"

namespace tandem::cli {
namespace {

class GridTrace : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add("program", program_, "A program or a plan, as .json or .json.gz").required();
    arguments.add("--start,--from", start_,
                  "The first instruction, counted from 0 with the tape copies");
    arguments.add("--limit,--count", limit_, "Stop after this many");
  }

  Exit run(const Output& output) override {
    const auto computation = grid::load_computation(program_);
    std::uint64_t left = limit_.value_or(UINT64_MAX);
    const bool one_object = output.wants_json();
    std::string lines = one_object ? "{\"trace\":[\n" : "";
    std::string_view separator;
    bool is_read = true;
    if (left > 0) {
      computation->trace(start_, [&](const grid::TraceLine& line) {
        if (one_object) lines += std::exchange(separator, ",");
        grid::append_json(lines, line);
        if (lines.size() >= kBufferBytes) is_read = flush(lines);
        return is_read && --left > 0;
      });
    }
    if (one_object) lines += "]}\n";
    if (is_read) flush(lines);
    return kDone;
  }

 private:
  static constexpr std::size_t kBufferBytes = 1 << 16;

  /// False once the reader has gone, as `head` does.
  static bool flush(std::string& lines) {
    check_interrupt();
    const bool is_written = std::fwrite(lines.data(), 1, lines.size(), stdout) == lines.size() &&
                            std::fflush(stdout) == 0;
    if (!is_written && errno != EPIPE)
      tool_failed("cannot write the trace: {}", std::strerror(errno));
    lines.clear();
    return is_written;
  }

  fs::path program_;
  std::uint64_t start_ = 0;
  std::optional<std::uint64_t> limit_;
};

const Registration<GridTrace> grid_trace_command(
    {.name = "grid trace",
     .summary = "Stream the concrete schedule of a program or plan, as JSON Lines",
     .example = "tandem grid trace program.json.gz --start 1000000 --limit 10"});

}  // namespace
}  // namespace tandem::cli
