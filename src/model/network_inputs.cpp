#include "model/network_inputs.h"

#include <fmt/ranges.h>

#include "core/text.h"

namespace tandem::model {
namespace {

std::string text_of(const GraphInput& input) {
  if (!input.shape) return name_of(input.type);
  std::vector<std::string> sizes;
  for (const Dimension& size : *input.shape) {
    sizes.push_back(std::visit([](const auto& value) { return fmt::to_string(value); }, size));
  }
  return fmt::format("{} [{}]", name_of(input.type), fmt::join(sizes, ", "));
}

bool fits(const GraphInput& input, const Tensor& tensor) {
  if (!input.shape) return input.type == tensor.type;
  const auto matches = [](const Dimension& stated, int64_t size) {
    return !std::holds_alternative<int64_t>(stated) || std::get<int64_t>(stated) == size;
  };
  return input.type == tensor.type && std::ranges::equal(*input.shape, tensor.shape, matches);
}

}  // namespace

Tensors describe_inputs(const Graph& graph, const SymbolicSizes& sizes) {
  Tensors inputs;
  std::vector<std::string> symbols, needed;
  const GraphInput* first_open = nullptr;
  for (const GraphInput& input : graph.inputs) {
    if (!input.shape) {
      bad_input("input '{}'{}, has no stated shape; export the model with one", input.name,
                graph.read_by(input.name));
    }
    Tensor& tensor = inputs[input.name] = {.type = input.type};
    for (const Dimension& size : *input.shape) {
      const auto* symbol = std::get_if<std::string>(&size);
      const bool open = symbol != nullptr && !sizes.contains(*symbol);
      if (symbol != nullptr && !std::ranges::contains(symbols, *symbol)) {
        symbols.push_back(*symbol);
        if (open) needed.push_back("--dim " + shell_word(*symbol + "=VALUE"));
      }
      if (open && first_open == nullptr) first_open = &input;
      if (!open) tensor.shape.push_back(symbol != nullptr ? sizes.at(*symbol) : get<int64_t>(size));
    }
  }
  for (const auto& [name, value] : sizes) {
    if (symbols.empty()) bad_input("it has no symbolic size; leave out --dim {}={}", name, value);
    if (!std::ranges::contains(symbols, name)) {
      bad_input("it has no symbolic size '{}'; {}", name, suggest(name, symbols));
    }
  }
  if (first_open != nullptr) {
    bad_input("input '{}'{}, is {}, and a symbolic size needs a value; give {}", first_open->name,
              graph.read_by(first_open->name), text_of(*first_open), fmt::join(needed, " "));
  }
  return inputs;
}

void check_inputs(const Graph& graph, const Tensors& inputs) {
  std::vector<std::string> names;
  names.reserve(graph.inputs.size());
  for (const GraphInput& input : graph.inputs) names.push_back(input.name);
  for (const auto& [name, tensor] : inputs) {
    if (!std::ranges::contains(names, name)) {
      bad_input("it has no input '{}'; {}", name, suggest(name, names));
    }
  }
  for (const GraphInput& input : graph.inputs) {
    const auto given = inputs.find(input.name);
    if (given == inputs.end()) {
      bad_input(
          "'{}'{}, is not a constant and has no value; give it as an input ({}), or store it "
          "in the model as an initializer",
          input.name, graph.read_by(input.name), text_of(input));
    }
    if (!fits(input, given->second)) {
      bad_input("input '{}' must be {}, but {} {} was given", input.name, text_of(input),
                name_of(given->second.type), given->second.shape);
    }
  }
}

}  // namespace tandem::model
