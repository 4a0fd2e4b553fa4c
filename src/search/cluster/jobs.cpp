#include "search/cluster/jobs.h"

#include <fmt/ranges.h>

#include <ranges>

#include "core/cache.h"
#include "core/error.h"
#include "core/installation.h"
#include "core/sandbox.h"
#include "search/agents/turn.h"
#include "search/encoding.h"
#include "search/standings.h"

namespace tandem::search {
namespace {

/// How many of the front, and of the latest candidates, an agent on another machine can look at.
constexpr size_t kSharedCandidates = 20;

std::string pack(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

Json unpack(std::string_view bytes) { return Json::from_cbor(bytes); }

std::string job_of(std::string_view kind, Json fields) {
  fields.update({{"kind", kind}, {"tools", tool_versions()}});
  return pack(fields);
}

Json encode_agent(const Agent& agent) {
  Json encoded{{"name", agent.name}, {"command", agent.command}, {"model", agent.model}};
  if (const auto& price = agent.price) {
    encoded["price"] = {price->input, price->cached_input, price->output};
  }
  return encoded;
}

Agent decode_agent(const Json& encoded) {
  Agent agent{.name = encoded["name"], .command = encoded["command"], .model = encoded["model"]};
  if (encoded.contains("price")) {
    const Json& price = encoded["price"];
    agent.price = {.input = price[0], .cached_input = price[1], .output = price[2]};
  }
  return agent;
}

Json encode_candidate(const RunStore& store, CandidateId id, bool with_log) {
  const Candidate brief = store.candidate(id);
  Json encoded{{"id", id},
               {"author", brief.author},
               {"summary", brief.summary},
               {"machine", encode(store.machine(id))}};
  if (auto evaluation = store.evaluation(id)) {
    if (with_log) evaluation->log = store.log(id);
    encoded["evaluation"] = encode(*evaluation);
  }
  return encoded;
}

void take_candidate(RunStore& store, const Json& encoded, std::optional<CandidateId> id) {
  id = store.add({.machine = decode_tree(encoded["machine"]),
                  .author = encoded["author"],
                  .summary = encoded["summary"]},
                 id);
  if (encoded.contains("evaluation")) store.record(*id, decode_evaluation(encoded["evaluation"]));
}

Json do_turn(const Json& job, const TargetSpec& spec, const SharedTarget& target) {
  const ScratchFolder scratch;
  Run run(scratch.path(), spec, target, job["seed"].get<uint64_t>());
  RunStore& store = run.store();
  RunInfo info = store.info();
  info.limits = job["limits"];
  store.update(info);
  for (const Json& known : job["candidates"])
    take_candidate(store, known, known["id"].get<int64_t>());
  const Turn turn{.agent = decode_agent(job["agent"]),
                  .prompt = job["prompt"],
                  .worker = job["worker"],
                  .iteration = job["iteration"],
                  .reserved_usd = job["reserved_usd"],
                  .allowance_usd = job["allowance_usd"],
                  .seconds = job["seconds"]};
  store.save_workspace(worker_name(turn.worker), decode_tree(job["copy"]));

  const TurnResult result = take_turn(run, turn);
  Json made = Json::array();
  for (const Candidate& candidate : store.candidates()) {
    if (candidate.id > job["candidates"].back()["id"]) {
      made.push_back(encode_candidate(store, candidate.id, true));
    }
  }
  return {{"outcome", result.outcome},
          {"note", result.note},
          {"model", result.model},
          {"seen_usd", result.seen_usd},
          {"cost_known", result.cost_known},
          {"transcript", result.transcript},
          {"copy", encode(store.workspace(worker_name(turn.worker)))},
          {"candidates", made}};
}

void refuse_unless_fit(const Json& job) {
  if (const std::map<std::string, std::string> wanted = job.at("tools");
      wanted != tool_versions()) {
    bad_input("its tool versions, {}, differ from the control's, {}", tool_versions(), wanted);
  }
  try {
    require_sandbox("work from another machine");
    if (job.contains("agent")) check_agent(decode_agent(job["agent"]));
  } catch (const ToolError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

std::string evaluation_job(const TargetSpec& spec, uint64_t seed, const FileTree& machine) {
  return job_of("evaluate", {{"spec", encode(spec)}, {"seed", seed}, {"machine", encode(machine)}});
}

Evaluation read_evaluation_answer(std::string_view answer) {
  return decode_evaluation(unpack(answer));
}

std::string agent_check_job(const Agent& agent) {
  return job_of("check", {{"agent", encode_agent(agent)}});
}

std::string turn_job(const RunStore& store, const Turn& turn) {
  const Standings standings = read_standings(store);
  std::set<CandidateId> shared{kControlId, standings.best.value_or(kControlId)};
  shared.insert_range(standings.front | std::views::take(kSharedCandidates));
  shared.insert_range(standings.candidates | std::views::reverse |
                      std::views::take(kSharedCandidates) | std::views::transform(&Candidate::id));
  Json candidates = Json::array();
  for (const CandidateId id : shared) candidates.push_back(encode_candidate(store, id, false));
  return job_of("turn", {{"spec", encode(store.spec())},
                         {"seed", standings.info.seed},
                         {"limits", standings.info.limits},
                         {"candidates", candidates},
                         {"copy", encode(store.workspace(worker_name(turn.worker)))},
                         {"agent", encode_agent(turn.agent)},
                         {"prompt", turn.prompt},
                         {"worker", turn.worker},
                         {"iteration", turn.iteration},
                         {"reserved_usd", turn.reserved_usd},
                         {"allowance_usd", turn.allowance_usd},
                         {"seconds", turn.seconds}});
}

TurnResult read_turn_answer(std::string_view answer, RunStore& store, const Turn& turn) {
  const Json result = unpack(answer);
  store.save_workspace(worker_name(turn.worker), decode_tree(result["copy"]));
  for (const Json& made : result["candidates"]) take_candidate(store, made, std::nullopt);
  return {.outcome = result["outcome"],
          .note = result["note"],
          .model = result["model"],
          .seen_usd = result["seen_usd"],
          .cost_known = result["cost_known"],
          .transcript = result["transcript"]};
}

std::string do_job(std::string_view job, const OpenTarget& open) {
  const Json fields = unpack(job);
  refuse_unless_fit(fields);
  if (fields["kind"] == "check") return {};
  const TargetSpec spec = decode_spec(fields["spec"]);
  const SharedTarget target = open(spec);
  try {
    if (fields["kind"] == "turn") return pack(do_turn(fields, spec, target));
    return pack(
        encode(evaluate_here(spec, *target, fields["seed"], decode_tree(fields["machine"]))));
  } catch (const InputError& error) {
    throw ToolError(error.what());
  }
}

}  // namespace tandem::search
