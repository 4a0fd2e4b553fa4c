#include "grid/computation.h"

#include "core/error.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "grid/benchmark_scorer.h"
#include "grid/canonical_json.h"
#include "grid/format.h"
#include "grid/initialisation.h"
#include "grid/placement.h"
#include "grid/serial_trace.h"

namespace tandem::grid {
namespace {

class ProgramComputation final : public Computation {
 public:
  ProgramComputation(Program program, std::optional<Document> document)
      : program_(std::move(program)),
        document_(std::move(document)),
        initialised_words_(naming_file([&] { return prove_initialised(program_); })) {}

  [[nodiscard]] std::uint64_t input_words() const override { return program_.input_words; }
  [[nodiscard]] std::uint64_t output_words() const override { return program_.output_words; }

  [[nodiscard]] Score score() const override {
    return naming_file([&] { return score_program(program_, initialised_words_); });
  }

  [[nodiscard]] Json hashes() const override {
    Background placement([&] { return placement_sha256(program_.words); });
    const std::string canonical = naming_file([&] {
      return document_ ? canonical_json(document_->text()) : canonical_json(program_json(program_));
    });
    return {{"program_sha256", sha256(canonical)}, {"placement_sha256", placement.get()}};
  }

  [[nodiscard]] Runner runner() const override {
    return std::bind_front(&Executable::run, naming_file([&] { return Executable(program_); }));
  }

  void trace(Uint128 first, const TraceSink& sink) const override {
    trace_program(program_, first, sink);
  }

  [[nodiscard]] std::optional<std::string> benchmark_objection() const override {
    return benchmark_scorer_objection(program_);
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> naming_file(Work work) const {
    try {
      return work();
    } catch (const InputError& error) {
      if (!document_) throw;
      bad_input("{}: {}", document_->name(), error.what());
    }
  }

  Program program_;
  std::optional<Document> document_;  // the hash covers keys that the program does not keep
  std::int64_t initialised_words_;
};

}  // namespace

std::unique_ptr<Computation> program_computation(Program program) {
  return std::make_unique<ProgramComputation>(std::move(program), std::nullopt);
}

std::unique_ptr<Computation> program_computation(Document document) {
  Program program = read_program(document);
  return std::make_unique<ProgramComputation>(std::move(program), std::move(document));
}

}  // namespace tandem::grid
