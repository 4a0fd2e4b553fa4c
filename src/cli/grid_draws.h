#pragma once

#include "cli/command.h"
#include "core/error.h"
#include "learn/accuracy.h"

namespace tandem::cli {

/// The options that say which MNIST draws a command works on.
struct DrawArguments {
  fs::path mnist;
  std::string tier;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> draws;
  bool labels_last = false;

  void declare(Arguments& arguments, bool several_draws) {
    arguments.add("--mnist", mnist, "The folder of MNIST's IDX files, gzipped or not")
        .shown_as("DIR")
        .required();
    arguments.add("--tier", tier, "The benchmark's tier").choices(learn::tier_names()).required();
    arguments.add("--seed", seed,
                  several_draws ? "The first draw's dataset seed; each next draw adds 1"
                                : "The dataset seed");
    if (several_draws)
      arguments.add("--draws", draws, "How many: 11 by default, and 1 in the original tier")
          .range(1, learn::kMaxDraws);
    arguments.flag("--labels-last", labels_last, "Put the training labels after the test images");
  }

  [[nodiscard]] learn::DrawSettings settings() const {
    if (!seed && learn::tier_named(tier).is_sampled())
      bad_input("--seed is required in the {} tier", tier);
    return {.first_seed = seed.value_or(0),
            .draws = static_cast<std::uint32_t>(draws.value_or(0)),
            .order = labels_last ? learn::LabelOrder::last : learn::LabelOrder::before_test_images};
  }
};

}  // namespace tandem::cli
