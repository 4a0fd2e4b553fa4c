#include "learn/submission.h"

#include "core/error.h"
#include "core/text.h"
#include "grid/score_file.h"

namespace tandem::learn {
namespace {

/// `text` as plain words in Markdown, in a table cell too.
std::string markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&#~!").contains(letter)) escaped += '\\';
    escaped += letter == '\n' ? ' ' : letter;
  }
  return escaped;
}

std::string table_of(const std::string& name, const Submission& entry) {
  const auto deviation = entry.accuracy.deviation_points();
  return fmt::format(
      "| Entry | Tier | Accuracy | Energy (mJ) | Time (ms) |\n|---|---|---|---|---|\n| {} | {} | "
      "{:.2f}%{} | {} | {} |\n",
      markdown(name), entry.accuracy.tier.name, entry.accuracy.mean_percent(),
      deviation ? fmt::format(" ± {:.2f}", *deviation) : "", grid::in_millijoules(entry.cost),
      grid::in_milliseconds(entry.cost));
}

std::string commands_of(const SubmissionSettings& settings, const Accuracy& accuracy,
                        const std::string& pattern) {
  const std::string first = replace_all(pattern, "{d}", "0");
  const std::string data = fmt::format(
      "--mnist \"$MNIST\" --tier {} --seed {}{}", accuracy.tier.name, settings.draws.first_seed,
      settings.draws.order == LabelOrder::last ? " --labels-last" : "");
  return fmt::format(
      "tandem grid score {0} --output repeated\n"
      "tandem grid accuracy {1} {2} --draws {3}\n"
      "# The first draw by hand; accuracy.json has the three checksums.\n"
      "tandem grid tape {2} -o repeated\n"
      "tandem grid run {0} --input repeated/input.bin --output repeated/output.bin\n"
      "sha256sum repeated/input.bin repeated/labels.bin repeated/output.bin\n",
      first, shell_word(pattern), data, accuracy.draws.size());
}

std::string readme_of(const std::string& name, const Submission& entry,
                      const std::string& commands) {
  const Accuracy& accuracy = entry.accuracy;
  std::string text = fmt::format("# {}\n\n{}\nExactly {} fJ and {} cycles a draw; see `{}`.\n\n",
                                 markdown(name), entry.table, with_commas(entry.cost.energy_fj),
                                 with_commas(entry.cost.cycles), grid::kScoreFile);
  if (entry.benchmark_objection)
    text += fmt::format("**The benchmark's own scorer would refuse this entry:** {}.\n\n",
                        markdown(*entry.benchmark_objection));
  if (!accuracy.is_official())
    text += fmt::format(
        "**Not a benchmark result:** that takes {} draws from the published MNIST files.\n\n",
        accuracy.tier.draws);
  text +=
      fmt::format("## Accuracy\n\n{} of {} correct, from running the program that was scored.\n\n",
                  with_commas(accuracy.correct()), with_commas(accuracy.total()));
  for (const std::uint32_t percent : accuracy.tier.thresholds) {
    const std::uint64_t needed = accuracy.needed_for(percent);
    text += fmt::format("- {}% needs {}: {}\n", percent, with_commas(needed),
                        accuracy.correct() >= needed ? "met" : "not met");
  }
  text += "\n| Draw | Dataset seed | Correct | SHA-256 of the output |\n|---|---|---|---|\n";
  for (std::size_t index = 0; const DrawResult& draw : accuracy.draws) {
    text += fmt::format("| {} | {} | {} | `{}` |\n", index++, draw.seed, draw.correct,
                        draw.output_sha256);
  }
  return text + fmt::format(
                    "\n## Repeating it\n\nIn this folder, with `MNIST` set to the data set's "
                    "folder:\n\n```sh\n{}```\n",
                    commands);
}

/// What accuracy.json says of a draw's program. Generators record the learner seed in its metadata.
Json program_record(const std::string& file, const Json& score) {
  const Json configuration =
      parse_json(to_text(score.value("configuration", Json::object())), file);
  return {
      {"program", file},
      {"program_sha256", score.value("program_sha256", Json())},
      {"learner_seed", configuration.is_object() ? configuration.value("seed", Json()) : Json()}};
}

}  // namespace

Submission prepare_submission(const SubmissionSettings& settings) {
  const Tier& tier = tier_named(settings.tier);
  const Dataset dataset(settings.mnist_folder, tier);
  const std::vector<fs::path> sources = program_files(settings.program, tier, settings.draws);
  const std::string pattern = fmt::format("program{}.json{}", sources.size() > 1 ? "-{d}" : "",
                                          settings.program.ends_with(".gz") ? ".gz" : "");

  Submission entry;
  std::vector<grid::Runner> runners;
  std::vector<Json> programs;
  for (const fs::path& source : sources) {
    const grid::ScoredFile scored = grid::score_file(source);
    require_tier(*scored.computation, tier, source.string());
    const Json score = grid::full_score_json(scored);
    if (runners.empty()) {
      entry.cost = scored.score.cost;
      entry.files[grid::kScoreFile] = to_text(score, true) + '\n';
    } else if (scored.score.cost != entry.cost) {
      bad_input(
          "{}: its cost differs from that of {}; the draws' programs may differ only in their "
          "literals",
          source.string(), sources[0].string());
    }
    if (!entry.benchmark_objection)
      entry.benchmark_objection = scored.computation->benchmark_objection();
    const std::string file = replace_all(pattern, "{d}", std::to_string(runners.size()));
    entry.files[file] = read_file(source);
    programs.push_back(program_record(file, score));
    runners.push_back(scored.computation->runner());
  }

  entry.accuracy = measure_accuracy(runners, dataset, settings.draws);
  entry.table = table_of(settings.name, entry);
  Json accuracy = to_json(entry.accuracy);
  for (std::size_t index = 0; Json& draw : accuracy["draws"])
    draw.update(programs[index++ % programs.size()]);
  entry.files["accuracy.json"] = to_text(accuracy, true) + '\n';
  entry.files["README.md"] =
      readme_of(settings.name, entry, commands_of(settings, entry.accuracy, pattern));
  return entry;
}

Json to_json(const Submission& submission) {
  Json object = {{"energy_fj", exact_count(submission.cost.energy_fj)},
                 {"cycles", exact_count(submission.cost.cycles)},
                 {"energy_mj", grid::millijoules(submission.cost)},
                 {"time_ms", grid::milliseconds(submission.cost)},
                 {"benchmark_scorer_accepts", !submission.benchmark_objection},
                 {"benchmark_scorer_objection",
                  submission.benchmark_objection ? Json(*submission.benchmark_objection) : Json()},
                 {"table", submission.table}};
  object.update(to_json(submission.accuracy));
  return object;
}

}  // namespace tandem::learn
