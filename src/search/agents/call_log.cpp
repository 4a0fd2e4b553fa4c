#include "search/agents/call_log.h"

namespace tandem::search {

std::vector<Call> read_calls(const RunStore& store) {
  std::vector<Call> calls;
  auto rows = store.database().query(
      "SELECT id, worker, iteration, agent, model, outcome, note, candidate, "
      "coalesce(cost, reserved) / 1e6, started FROM calls JOIN spend USING (id) ORDER BY id");
  while (rows.next()) {
    calls.push_back({.id = rows.integer(0),
                     .worker = rows.integer(1),
                     .iteration = rows.integer(2),
                     .agent = rows.text(3),
                     .model = rows.text(4),
                     .outcome = rows.text(5),
                     .note = rows.text(6),
                     .candidate = rows.is_null(7) ? std::nullopt : std::optional(rows.integer(7)),
                     .usd = rows.real(8),
                     .started = rows.real(9)});
  }
  return calls;
}

void begin_call(RunStore& store, const Turn& turn) {
  store.database().run(
      "INSERT INTO calls (id, worker, iteration, agent, model, outcome, started, prompt) "
      "VALUES (?, ?, ?, ?, ?, 'running', ?, ?)",
      turn.id, turn.worker, turn.iteration, turn.agent.label(), turn.agent.model,
      seconds_since_1970(), turn.prompt);
}

void save_transcript(RunStore& store, int64_t id, std::string_view transcript) {
  store.database().run("UPDATE calls SET transcript = ? WHERE id = ?", transcript, id);
}

void end_call(RunStore& store, int64_t id, const TurnResult& result,
              std::optional<CandidateId> candidate) {
  store.database().run(
      "UPDATE calls SET model = coalesce(nullif(?, ''), model), outcome = ?, note = ?, "
      "candidate = ?, ended = ?, transcript = ? WHERE id = ?",
      result.model, result.outcome, result.note, candidate, seconds_since_1970(), result.transcript,
      id);
}

void close_abandoned_calls(RunStore& store) {
  store.database().run("UPDATE calls SET outcome = ? WHERE outcome = 'running'", kInterrupted);
}

}  // namespace tandem::search
