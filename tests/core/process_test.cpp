#include "core/process.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>

#include "core/cache.h"
#include "core/error.h"
#include "core/interrupt.h"
#include "core/sandbox.h"

namespace tandem {
namespace {

using testing::HasSubstr;

Invocation shell(const std::string& script, Limits limits = {}) {
  return {.argv = {"/bin/sh", "-c", script}, .limits = limits};
}

TEST(Process, PassesMoreInputThanAPipeHolds) {
  const std::string input(3 << 20, 'x');
  const Outcome outcome = run(shell("cat; echo oops >&2; exit 4"), input);
  EXPECT_EQ(outcome.out, input);
  EXPECT_EQ(outcome.err, "oops\n");
  EXPECT_EQ(outcome.ending(), "exited with status 4");
}

TEST(Process, AnswersLineByLine) {
  Child child(shell("while read -r word; do echo \"<$word>\"; done"));
  child.send("a\nb\n");
  EXPECT_EQ(child.receive_line(), "<a>");
  EXPECT_EQ(child.receive(4), "<b>\n");
  EXPECT_TRUE(child.finish().ok());
}

TEST(Process, InheritsNoEnvironment) {
  setenv("TANDEM_TEST_SECRET", "key", 1);
  EXPECT_EQ(run(shell("echo \"[$TANDEM_TEST_SECRET]\"")).out, "[]\n");
}

TEST(Process, AMissingProgramIsAToolError) {
  EXPECT_THROW((void)run({.argv = {"/no/such/program"}}), ToolError);
}

TEST(Process, AProgramJustWrittenRunsWhileOthersStart) {
  const ScratchFolder scratch;
  const auto write_and_run = [&](const char* name) {
    const fs::path program = scratch.path() / name;
    for (int attempt = 0; attempt < 100; ++attempt) {
      write_file(program, "#!/bin/sh\n" + std::string(1 << 18, '#'));
      fs::permissions(program, fs::perms::owner_all);
      wait_for_starting_children();
      EXPECT_TRUE(run({.argv = {program}}).ok());
    }
  };
  std::vector<Background<void>> others;
  for (const char* name : {"a", "b", "c", "d"}) others.emplace_back([=] { write_and_run(name); });
  for (Background<void>& other : others) other.get();
}

TEST(Process, LimitsEndARunawayChild) {
  EXPECT_THAT(run(shell("yes", {.output_bytes = 1 << 20})).ending(), HasSubstr("1 MiB of output"));
  EXPECT_THAT(run(shell("sleep 60", {.wall_seconds = 0.05})).ending(), HasSubstr("s of time"));
  EXPECT_THAT(run(shell("sleep 60", {.idle_seconds = 1})).ending(), HasSubstr("doing nothing"));
}

TEST(Process, ChatterAndChildrenEscapeNoLimit) {
  EXPECT_THAT(run(shell("while echo >&2; do sleep 0.3; done", {.idle_seconds = 1})).ending(),
              HasSubstr("doing nothing"));
  const char* relay = "while :; do (i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done); done";
  EXPECT_THAT(run(shell(relay, {.cpu_seconds = 1})).ending(), HasSubstr("1 s of CPU time"));
}

TEST(Process, AStopRequestInterruptsTheWait) {
  std::stop_source stop;
  const StopScope scope(stop.get_token());
  Background work([] { return run(shell("sleep 60")); });
  stop.request_stop();
  EXPECT_THROW(work.get(), Interrupted);
}

/// A shell whose child holds a named pipe open for as long as it lives.
class Grandchild {
 public:
  Grandchild() {
    const fs::path fifo = scratch_.path() / "held";
    mkfifo(fifo.c_str(), 0600);
    reader_ = Descriptor(open(fifo.c_str(), O_RDONLY | O_NONBLOCK));
  }

  [[nodiscard]] Invocation parent(const std::string& prefix = "") const {
    Invocation parent = shell(prefix + " sh -c 'echo started; exec sleep 60' 3>held & wait");
    parent.folder = scratch_.path();
    return parent;
  }

  [[nodiscard]] bool ends_within(int milliseconds) const {
    pollfd hung_up{.fd = reader_.get()};
    return poll(&hung_up, 1, milliseconds) == 1;
  }

 private:
  ScratchFolder scratch_;
  Descriptor reader_;
};

TEST(ProcessDeathTest, GrandchildrenEndWhenTandemIsKilled) {
  const Grandchild grandchild;
  const auto start_and_die = [&] {
    Child child(grandchild.parent());
    if (child.receive_line()) raise(SIGKILL);
  };
  EXPECT_EXIT(start_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(grandchild.ends_within(30'000));
}

bool a_process_names(const fs::path& folder) {
  return std::ranges::any_of(fs::directory_iterator("/proc"), [&](const fs::path& process) {
    std::string arguments;
    std::getline(std::ifstream(process / "cmdline"), arguments);
    return arguments.contains(folder.native());
  });
}

TEST(SandboxDeathTest, EndsAtWhateverPointOfItsStartTandemIsKilled) {
  if (sandbox_problem()) GTEST_SKIP() << *sandbox_problem();
  const ScratchFolder scratch;
  const Invocation sleeper = sandboxed(shell("sleep 60"), {.readable = {scratch.path()}});
  for (int microseconds = 0; microseconds < 6000; microseconds += 100) {
    const auto start_and_die = [&] {
      const Child child(sleeper);
      std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
      raise(SIGKILL);
    };
    EXPECT_EXIT(start_and_die(), testing::KilledBySignal(SIGKILL), "");
  }
  for (int tries = 0; tries < 300 && a_process_names(scratch.path()); ++tries) {
    pause_for(std::chrono::milliseconds(100));
  }
  EXPECT_FALSE(a_process_names(scratch.path()));
}

TEST(ProcessDeathTest, AChildCannotReachTandemsTerminal) {
  const auto run_on_a_terminal = [] {
    setsid();
    const int master = posix_openpt(O_RDWR);
    unlockpt(master);
    ioctl(open(ptsname(master), O_RDWR), TIOCSCTTY, 0);
    const bool has_terminal = open("/dev/tty", O_RDWR) >= 0;
    _exit(has_terminal && !run(shell(": </dev/tty")).ok() ? 0 : 1);
  };
  EXPECT_EXIT(run_on_a_terminal(), testing::ExitedWithCode(0), "");
}

TEST(Sandbox, NothingInItOutlivesTheChild) {
  if (sandbox_problem()) GTEST_SKIP() << *sandbox_problem();
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Grandchild grandchild;
    const Invocation parent = grandchild.parent(attempt % 2 == 0 ? "" : "setsid");
    ASSERT_EQ(Child(sandboxed(parent, {.writable = {parent.folder}})).receive_line(), "started");
    ASSERT_TRUE(grandchild.ends_within(0));
  }
}

TEST(Sandbox, ShowsOnlyWhatIsMounted) {
  if (sandbox_problem()) GTEST_SKIP() << *sandbox_problem();
  const ScratchFolder scratch;
  write_tree(scratch.path(), {{"decoy", "secret"}, {"in/file", "given"}, {"out/file", ""}});
  Invocation script = shell("cat file ../decoy; echo no > file; echo yes > ../out/file");
  script.folder = scratch.path() / "in";
  EXPECT_EQ(run(sandboxed(script, {.writable = {scratch.path() / "out"}})).out, "given");
  EXPECT_EQ(read_tree(scratch.path()),
            (FileTree{{"decoy", "secret"}, {"in/file", "given"}, {"out/file", "yes\n"}}));
}

}  // namespace
}  // namespace tandem
