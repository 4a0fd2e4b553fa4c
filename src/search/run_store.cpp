#include "search/run_store.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <chrono>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"
#include "search/documentation.h"
#include "search/encoding.h"
#include "search/schema.h"

namespace tandem::search {
namespace {

constexpr const char* kStoreFile = "run.db";
constexpr size_t kMaxLogBytes = size_t{1} << 20;
constexpr std::string_view kSelectBrief =
    "SELECT id, author, summary, outcome, gate, total, primary_costs, secondary_costs, finished "
    "FROM candidates";

const DatabaseFormat& store_format() {
  static const std::string schema = std::string(kRunSchema).append(kSpendSchema);
  static const DatabaseFormat format{
      .what = "run store", .application_id = 0x54616e52, .version = 1, .schema = schema};
  return format;
}

fs::path existing_store(const fs::path& folder) {
  if (!RunStore::exists(folder)) {
    bad_input("{} is not a run; `tandem search` makes one", folder.string());
  }
  return folder / kStoreFile;
}

Json stored_json(std::string_view text) { return parse_json(text, kStoreFile); }

std::vector<uint64_t> parse_costs(std::string_view text) {
  std::vector<uint64_t> costs;
  for (const std::string_view word : split(text, ' ')) {
    costs.push_back(parse_number<uint64_t>(word).value_or(0));
  }
  return costs;
}

Candidate read_brief(const Database::Rows& row) {
  Candidate candidate{.id = row.integer(0),
                      .author = row.text(1),
                      .summary = row.text(2),
                      .outcome = row.text(3),
                      .gate = row.text(4),
                      .finished = row.real(8)};
  if (!row.is_null(5)) {
    candidate.score = {.primary = parse_costs(row.text(6)), .secondary = parse_costs(row.text(7))};
    for (const char digit : row.text(5)) {
      candidate.score->total = 10 * candidate.score->total + unsigned(digit - '0');
    }
  }
  return candidate;
}

/// Where the design lies and how its knobs were set matter only to messages.
Json measuring_options(const RunInfo& info) {
  Json options = stored_json(to_text(info.options));
  options.erase("folder");
  options.erase("settings");
  return options;
}

std::string owner_of(CandidateId id) { return fmt::format("candidate {}", id); }

}  // namespace

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// A search that is killed as it starts leaves a store with no run in it.
bool RunStore::exists(const fs::path& folder) {
  return fs::exists(folder / kStoreFile) &&
         Database(folder / kStoreFile, store_format()).run("SELECT id FROM run");
}

RunStore::RunStore(const fs::path& folder)
    : folder_(folder),
      database_(existing_store(folder), store_format()),
      control_(subtree(spec().files, kMachineFolder)) {}

RunStore::RunStore(fs::path folder, const TargetSpec& spec, const RunInfo& info)
    : folder_(std::move(folder)),
      database_(folder_ / kStoreFile, store_format()),
      control_(subtree(spec.files, kMachineFolder)),
      in_use_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  database_.transaction([&] {
    const bool alone = flock(in_use_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    flock(in_use_.get(), LOCK_SH);
    if (database_.run("SELECT id FROM run")) {
      const auto other = difference(spec, info);
      if (!other) return;
      require_room_for(spec, info);
      if (!alone) {
        bad_input("{} is in use for a run with {}; choose another --out", folder_.string(), *other);
      }
      for (const std::string table : {"results", "candidates", "files"}) {
        database_.run("DELETE FROM " + table);
      }
    }
    update(info);
    save_files("design", changes_between({}, spec.files));
    add({.machine = control_, .author = "control"}, kControlId);
  });
}

std::optional<std::string> RunStore::difference(const TargetSpec& spec, const RunInfo& info) const {
  const RunInfo stored = this->info();
  if (const Changes changes = changes_between(this->spec().files, spec.files); !changes.empty()) {
    return fmt::format("another design ({} differs)", changes.begin()->first);
  }
  if (measuring_options(stored) != measuring_options(info)) return "other workloads or options";
  if (stored.seed != info.seed) return fmt::format("--seed {}", stored.seed);
  if (stored.tools != info.tools) return fmt::format("other tool versions, {}", stored.tools);
  return std::nullopt;
}

void RunStore::require_room_for(const TargetSpec& spec, const RunInfo& info) const {
  const auto other = difference(spec, info);
  if (other && database_.run("SELECT 1 FROM candidates WHERE id > 0 UNION ALL SELECT 1 FROM spend "
                             "UNION ALL SELECT 1 FROM files WHERE owner != 'design' LIMIT 1")) {
    bad_input("{} holds a run with {}, so it cannot be resumed; choose another --out",
              folder_.string(), *other);
  }
}

TargetSpec RunStore::spec() const {
  RunInfo stored = info();
  return {.name = std::move(stored.design),
          .files = with_changes({}, load_files("design")),
          .options = std::move(stored.options)};
}

RunInfo RunStore::info() const {
  auto row = database_.query("SELECT info FROM run");
  if (!row.next()) bad_input("{} holds no run", folder_.string());
  const Json stored = stored_json(row.text(0));
  RunInfo info{.design = stored.at("design"),
               .options = stored.at("options"),
               .seed = stored.at("seed"),
               .tools = stored.at("tools"),
               .unit = stored.at("unit"),
               .secondary_names = stored.at("secondary"),
               .limits = stored.at("limits")};
  if (stored.contains("budget_usd")) info.budget_usd = stored.at("budget_usd").get<double>();
  return info;
}

void RunStore::update(const RunInfo& info) {
  Json stored{{"design", info.design}, {"options", info.options},
              {"seed", info.seed},     {"tools", info.tools},
              {"unit", info.unit},     {"secondary", info.secondary_names},
              {"limits", info.limits}};
  if (info.budget_usd) stored["budget_usd"] = *info.budget_usd;
  database_.run("REPLACE INTO run VALUES (1, ?)", to_text(stored));
}

CandidateId RunStore::add(const Proposal& proposal, std::optional<CandidateId> id) {
  const Changes changes = changes_between(control_, proposal.machine);
  const std::string hash = sha256(proposal.machine);
  const auto knobs =
      proposal.knobs.is_null() ? std::nullopt : std::optional(to_text(proposal.knobs));
  database_.transaction([&] {
    if (const auto seen = database_.run("SELECT id FROM candidates WHERE machine_hash = ?", hash)) {
      id = seen;
      return;
    }
    id = database_.run(
        "INSERT INTO candidates (id, machine_hash, author, summary, knobs) "
        "VALUES (?, ?, ?, ?, ?) RETURNING id",
        id, hash, proposal.author, proposal.summary, knobs);
    save_files(owner_of(*id), changes);
  });
  return *id;
}

void RunStore::record(CandidateId id, Evaluation evaluation) {
  const FileTree files = machine(id);
  const std::string changes = make_diff(control_, files);
  std::string outcome = evaluation.rejection ? "rejected" : "control";
  if (id != kControlId) {
    evaluation.report = report_beside(evaluation, this->evaluation(kControlId).value());
    note_lost_documentation(evaluation.report, files, control_);
    outcome = evaluation.report.value("verdict", outcome);
  }
  const std::string log = excerpt(std::exchange(evaluation.log, {}), kMaxLogBytes);
  const std::string encoded = to_text(encode(evaluation));
  database_.transaction([&] {
    if (!candidate(id).pending()) return;
    database_.run("INSERT INTO results VALUES (?, ?, ?, ?, ?)", id, encoded, changes,
                  to_text(info().tools), log);
    database_.run("UPDATE candidates SET outcome = ?, obstacles = ?, finished = ? WHERE id = ?",
                  outcome, to_text(evaluation.obstacles), seconds_since_1970(), id);
    if (const auto score = score_of(evaluation)) {
      database_.run(
          "UPDATE candidates SET total = ?, primary_costs = ?, secondary_costs = ? WHERE id = ?",
          fmt::to_string(score->total), fmt::to_string(fmt::join(score->primary, " ")),
          fmt::to_string(fmt::join(score->secondary, " ")), id);
    } else {
      database_.run("UPDATE candidates SET gate = ? WHERE id = ?", evaluation.rejection->gate, id);
    }
  });
}

std::vector<Candidate> RunStore::candidates() const {
  std::vector<Candidate> all;
  for (auto rows = database_.query(fmt::format("{} ORDER BY id", kSelectBrief)); rows.next();) {
    all.push_back(read_brief(rows));
  }
  return all;
}

std::vector<KnobTrial> RunStore::knob_trials() const {
  std::vector<KnobTrial> trials;
  auto rows = database_.query(
      "SELECT id, knobs, coalesce(obstacles, '{}') FROM candidates WHERE knobs NOT NULL "
      "ORDER BY id");
  while (rows.next()) {
    trials.push_back({.id = rows.integer(0),
                      .knobs = stored_json(rows.text(1)),
                      .obstacles = stored_json(rows.text(2))});
  }
  return trials;
}

Candidate RunStore::candidate(CandidateId id) const {
  auto row = database_.query(fmt::format("{} WHERE id = ?", kSelectBrief), id);
  if (!row.next()) {
    bad_input("{} has no candidate {}; its ids run from 0, the control, to {}", folder_.string(),
              id, database_.run("SELECT max(id) FROM candidates").value_or(0));
  }
  return read_brief(row);
}

FileTree RunStore::machine(CandidateId id) const {
  return with_changes(control_, load_files(owner_of(candidate(id).id)));
}

std::optional<std::string> RunStore::result_field(std::string_view column, CandidateId id) const {
  auto row =
      database_.query(fmt::format("SELECT {} FROM results WHERE id = ?", column), candidate(id).id);
  return row.next() ? std::optional(row.text(0)) : std::nullopt;
}

std::string RunStore::diff(CandidateId id) const {
  auto stored = result_field("diff", id);
  return stored ? std::move(*stored) : make_diff(control_, machine(id));
}

std::string RunStore::log(CandidateId id) const { return result_field("log", id).value_or(""); }

std::optional<Evaluation> RunStore::evaluation(CandidateId id) const {
  const auto stored = result_field("evaluation", id);
  if (!stored) return std::nullopt;
  return decode_evaluation(stored_json(*stored));
}

FileTree RunStore::workspace(std::string_view name) const {
  return with_changes(control_, load_files(fmt::format("workspace {}", name)));
}

void RunStore::save_workspace(std::string_view name, const FileTree& machine) {
  save_files(fmt::format("workspace {}", name), changes_between(control_, machine));
}

Changes RunStore::load_files(std::string_view owner) const {
  Changes files;
  auto rows = database_.query("SELECT path, bytes FROM files WHERE owner = ?", owner);
  while (rows.next()) {
    files[rows.text(0)] = rows.is_null(1) ? std::nullopt : std::optional(rows.text(1));
  }
  return files;
}

void RunStore::save_files(std::string_view owner, const Changes& files) {
  database_.transaction([&] {
    database_.run("DELETE FROM files WHERE owner = ?", owner);
    for (const auto& [path, bytes] : files) {
      database_.run("INSERT INTO files VALUES (?, ?, ?)", owner, path, bytes);
    }
  });
}

}  // namespace tandem::search
