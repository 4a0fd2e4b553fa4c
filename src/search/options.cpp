#include "search/options.h"

#include "core/error.h"
#include "core/text.h"

namespace tandem::search {
namespace {

constexpr size_t kMaxTaskBytes = size_t{1} << 20;
constexpr double kMostDefaultCallUsd = 5;

}  // namespace

std::optional<SwarmPlan> plan_swarm(const SearchOptions& options) {
  if (options.agent.empty() && options.agent_command.empty()) {
    if (!options.model.empty() || !options.task.empty() || !options.prices.empty() ||
        options.budget_usd || options.total_budget_usd || options.call_usd) {
      bad_input("--model, --task, --prices and the budgets need --agent or --agent-command");
    }
    return std::nullopt;
  }
  if (!options.agent.empty() && !options.agent_command.empty()) {
    bad_input("give --agent or --agent-command, not both");
  }
  if (!(options.budget_usd > 0)) {
    bad_input("an agent spends money: give --budget-usd, the most that this run may cost");
  }
  SwarmPlan plan{
      .agent = {.name = options.agent, .command = options.agent_command, .model = options.model},
      .task = options.task.empty() ? "" : read_file(options.task, kMaxTaskBytes),
      .workers = options.workers.value_or(1),
      .iterations = options.iterations.value_or(options.hours ? SIZE_MAX : kDefaultAgentIterations),
      .call_seconds = 60 * options.call_minutes};
  if (!options.task.empty() && trim(plan.task).empty()) {
    bad_input("{} is empty; write the agent's goal in it", options.task.string());
  }
  if (!options.prices.empty()) plan.agent.price = read_price(options.prices, options.model);

  const size_t calls =
      plan.workers * std::clamp<size_t>(plan.iterations, 1, kDefaultAgentIterations);
  const double share = std::min(*options.budget_usd / double(calls), kMostDefaultCallUsd);
  plan.budget = {.run_usd = *options.budget_usd,
                 .call_usd = options.call_usd.value_or(share),
                 .total_usd = options.total_budget_usd};
  const bool call_fits = plan.budget.call_usd > 0 && plan.budget.call_usd <= plan.budget.run_usd;
  if (!call_fits) {
    bad_input("--call-usd must be above 0 and no more than --budget-usd");
  }
  return plan;
}

}  // namespace tandem::search
