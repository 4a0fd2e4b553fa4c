#include "search/agents/turn.h"

#include "core/cache.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/interrupt.h"
#include "core/sandbox.h"
#include "core/text.h"
#include "search/agents/adapter.h"
#include "search/agents/call_log.h"
#include "search/ledger.h"
#include "search/mcp/workbench.h"
#include "search/workers.h"

namespace tandem::search {
namespace {

constexpr size_t kMaxTranscriptBytes = size_t{64} << 20;
constexpr size_t kMaxNoteBytes = 2000;
constexpr double kSecondsBetweenSaves = 5;
/// EX_TEMPFAIL, by which a command tells of a rate limit or an outage.
constexpr int kTryAgainLater = 75;
/// Decides only when to stop a model with no known price. It is above the usual prices.
constexpr Price kCautiousPrice{.input = 15, .cached_input = 1.5, .output = 75};

std::unique_ptr<Adapter> adapter_for(const Agent& agent) {
  if (agent.name.empty()) return command_adapter();
  if (agent.name == "claude") return claude_adapter();
  if (agent.name == "codex") return codex_adapter();
  if (agent.name == "opencode") return opencode_adapter();
  bad_input("no agent '{}'; allowed: claude, codex, opencode", agent.name);
}

fs::path find_agent(const Agent& agent) {
  if (agent.name.empty()) return "/bin/sh";
  const auto program = find_on_path(agent.name);
  if (!program) tool_failed("{} is not on PATH; docs/agents.md says how to install it", agent.name);
  return *program;
}

std::vector<fs::path> judge_folders(Run& run) {
  std::vector<fs::path> folders{install_prefix(),     toolchain_prefix(),
                                cache_root(),         shared_ledger_folder(),
                                run.store().folder(), run.store().info().design};
  for (const auto& entry : fs::directory_iterator(share_folder())) folders.push_back(entry.path());
  std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
  return folders;
}

/// A known CLI can write only to its own home. The user's own command keeps their rights, but for
/// the judge's folders.
Invocation confined(Invocation invocation, Run& run, const Launch& launch) {
  std::vector<std::string> argv{tool("bwrap"), "--unshare-pid", "--die-with-parent", "--cap-drop",
                                "ALL"};
  if (launch.turn.agent.name.empty()) {
    argv.insert(argv.end(), {"--dev-bind", "/", "/"});
    for (const fs::path& folder : judge_folders(run)) {
      argv.insert(argv.end(), {"--ro-bind", fs::canonical(folder), fs::canonical(folder)});
    }
  } else {
    argv.insert(argv.end(), {"--ro-bind", "/", "/", "--dev", "/dev", "--chdir", launch.home});
    Environment& variables = invocation.environment;
    std::erase_if(variables, [](const auto& entry) { return entry.first.starts_with("XDG_"); });
    variables["HOME"] = launch.home;
    variables["TMPDIR"] = launch.home / "tmp";
    fs::create_directory(launch.home / "tmp");
  }
  // Beside this call's scratch folder lie the other workers' sockets and homes.
  const fs::path own = launch.home.parent_path();
  argv.insert(argv.end(),
              {"--tmpfs", own.parent_path(), "--bind", own, own, "--proc", "/proc", "--"});
  const fs::path prompt = launch.home / "prompt.md";
  write_file(prompt, launch.turn.prompt);
  argv.insert(argv.end(), {"/bin/sh", "-c", R"(exec "$@" <"$0")", prompt});
  invocation.argv.insert(invocation.argv.begin(), argv.begin(), argv.end());
  return invocation;
}

double cost_of_tokens(const Account& account, const Price& price) {
  return (account.input_tokens * price.input + account.cached_tokens * price.cached_input +
          account.output_tokens * price.output) /
         1e6;
}

/// What the account comes to, if that can be told: no dollars for some tokens is no price of 0.
std::optional<double> cost_of(const Account& account, const Agent& agent) {
  if (account.usd > 0) return account.usd;
  if (account.input_tokens + account.cached_tokens + account.output_tokens == 0) {
    return account.answered && !agent.name.empty() ? std::nullopt : std::optional(0.0);
  }
  return agent.price.transform([&](const Price& price) { return cost_of_tokens(account, price); });
}

bool has_overspent(const Account& account, const Turn& turn) {
  const std::optional<double> cost = cost_of(account, turn.agent);
  // A command is left to keep its allowance itself, as any report may be its last.
  if (turn.agent.name.empty()) return cost > turn.reserved_usd;
  return !account.finished &&
         cost.value_or(cost_of_tokens(account, kCautiousPrice)) > turn.allowance_usd;
}

/// Reads the agent's output to its end; nothing if it had to be stopped for its spending.
std::optional<Outcome> follow(Child& child, Adapter& adapter, const Turn& turn, Account& account,
                              std::string& transcript, RunStore& store) {
  const auto take = [&](const std::string& line) {
    if (transcript.size() < kMaxTranscriptBytes) transcript.append(line).append("\n");
    const Json event = Json::parse(line, nullptr, false);
    if (event.is_object()) adapter.read(event, account);
  };
  Deadline next_save(0);
  while (const auto line = child.receive_line()) {
    take(*line);
    if (next_save.passed()) {
      save_transcript(store, turn.id, Redactor()(transcript));
      next_save = Deadline(kSecondsBetweenSaves);
    }
    if (has_overspent(account, turn)) return std::nullopt;
  }
  Outcome outcome = child.finish();
  if (!outcome.out.empty()) take(outcome.out);
  if (!outcome.err.empty()) transcript += "stderr:\n" + outcome.err;
  return outcome;
}

void judge_ending(const Outcome& outcome, const Agent& agent, const Account& account,
                  TurnResult& result) {
  const bool is_command = agent.name.empty();
  const bool asks_to_wait = is_command && outcome.status == kTryAgainLater;
  const bool ended_itself = outcome.exceeded.empty() && outcome.status < 128;
  // A request that the service turned away is not billed.
  const bool turned_away = !is_command && ended_itself && !account.answered;
  result.cost_known = ended_itself && (account.complete || turned_away) && cost_of(account, agent);
  if (account.error.empty() && (outcome.ok() || (!is_command && account.complete))) {
    result.outcome = kDone;
    return;
  }
  // Some CLIs retry in silence for as long as the model is away.
  const bool silent = !is_command && !account.answered && !outcome.exceeded.empty();
  result.outcome = turned_away ? kRefused : kFailed;
  if (account.outage || asks_to_wait || silent) result.outcome = kOutage;
  result.note = account.error.empty() ? "it " + last_gasp(outcome) : account.error;
}

}  // namespace

std::string agent_version(const Agent& agent) {
  if (agent.name.empty()) return "a command, which is not tried";
  return std::string(trim(ask_agent(find_agent(agent), {"--version"})));
}

void check_credentials(const Agent& agent) {
  adapter_for(agent)->check_credentials(agent, user_environment());
}

void check_agent(const Agent& agent) {
  require_sandbox("an agent");
  std::ignore = find_agent(agent);
  check_credentials(agent);
}

TurnResult take_turn(Run& run, const Turn& turn) {
  const ScratchFolder scratch;
  const fs::path socket = fs::canonical(scratch.path()) / "tools";
  const Launch launch{.turn = turn,
                      .home = socket.parent_path() / "home",
                      .server = {install_prefix() / "bin/tandem", "relay", socket}};
  fs::create_directory(launch.home);
  const auto adapter = adapter_for(turn.agent);
  Invocation invocation{.argv = {find_agent(turn.agent)},
                        .environment = user_environment(),
                        .limits = {.wall_seconds = turn.seconds}};
  adapter->configure(invocation, launch);

  Workbench workbench(run.target(),
                      {.run = [&]() -> Run& { return run; }, .name = worker_name(turn.worker)});
  Listener listener(socket);
  TurnResult result;
  Account account{.model = turn.agent.model};
  try {
    const Background serving([&] { workbench.serve(listener); });
    Child child(confined(std::move(invocation), run, launch));
    if (const auto outcome =
            follow(child, *adapter, turn, account, result.transcript, run.store())) {
      judge_ending(*outcome, turn.agent, account, result);
    } else {
      result = {.outcome = kDone,
                .note = "stopped at its allowance",
                .transcript = std::move(result.transcript)};
    }
  } catch (const Interrupted&) {
    result.outcome = kInterrupted;
  }
  const Redactor redact;
  result.seen_usd = cost_of(account, turn.agent).value_or(0);
  result.model = redact(account.model);
  result.note =
      excerpt(redact(result.note.empty() ? account.last_words : result.note), kMaxNoteBytes);
  result.transcript = redact(std::move(result.transcript));
  return result;
}

}  // namespace tandem::search
