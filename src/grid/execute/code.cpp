#include "grid/execute/code.h"

#include <algorithm>
#include <map>

namespace tandem::grid {
namespace {

class Compiler {
 public:
  Compiler(const Program& program, const LaneChoices& choices)
      : program_(program), choices_(choices) {
    code_.steps.reserve(program.nodes.size());
  }

  Code run() && {
    compile_body(0, static_cast<NodeId>(program_.nodes.size()));
    return std::move(code_);
  }

 private:
  /// The cursors of a loop that is being compiled, by parent and stride.
  using Cursors = std::map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t>;

  void compile_body(NodeId first, NodeId end) {
    for (NodeId id = first; id < end; id = program_.nodes[id].end) {
      const Node& node = program_.nodes[id];
      if (adds_product(program_, id)) {
        code_.steps.push_back(product_step(Step::Form::add_product, id++, kNoNode));
      } else if (!node.is_loop()) {
        compile_instruction(node);
      } else if (choice_ != nullptr && id == choice_->loop.lane) {
        compile_body(id + 1, node.end);
      } else if (choice_ == nullptr && choices_.contains(id)) {
        compile_lanes(choices_.at(id));
      } else if (is_dot_product(program_, id)) {
        compile_dot(id);
      } else {
        const std::size_t at = open_loop();
        compile_body(id + 1, node.end);
        code_.steps[at] = {.form = Step::Form::loop,
                           .detail = static_cast<std::uint32_t>(code_.loops.size())};
        code_.loops.push_back(close_loop(id, at));
      }
    }
  }

  std::size_t open_loop() {
    code_.steps.emplace_back();
    return code_.steps.size() - 1;
  }

  LoopCode close_loop(NodeId id, std::size_t at) {
    LoopCode loop{.count = program_.nodes[id].count,
                  .steps = static_cast<std::uint32_t>(code_.steps.size() - at - 1)};
    for (const auto& [key, cursor] : open_[id])
      loop.advances.push_back({.cursor = cursor, .parent = key.first, .stride = key.second});
    open_.erase(id);
    return loop;
  }

  void compile_instruction(const Node& node) {
    Step step{.op = node.op, .predicate = node.predicate, .detail = node.imm};
    const auto sources = static_cast<std::uint32_t>(source_count(node.op));
    for (std::uint32_t index = 0; index < sources; ++index)
      bind_source(step, index, node.first_operand + index, kNoNode);
    step.out = address_of(node.first_operand + sources, kNoNode);
    code_.steps.push_back(step);
  }

  /// For the `mul` and the `add` after it.
  Step product_step(Step::Form form, NodeId mul, NodeId ignored_loop) {
    Step step{.form = form};
    for (std::uint32_t index = 0; index < 3; ++index)
      bind_source(step, index, program_.nodes[mul].first_operand + index, ignored_loop);
    step.out = address_of(program_.nodes[mul + 1].first_operand + 2, ignored_loop);
    return step;
  }

  void compile_dot(NodeId loop) {
    Step step = product_step(Step::Form::dot, loop + 1, loop);
    step.detail = static_cast<std::uint32_t>(code_.dots.size());
    const std::uint32_t first = program_.nodes[loop + 1].first_operand;
    const auto stride_of = [&](std::uint32_t operand) {
      return scaled(operand, program_.stride(program_.operands[operand], loop));
    };
    code_.dots.push_back(
        {.count = program_.nodes[loop].count, .strides = {stride_of(first), stride_of(first + 1)}});
    code_.steps.push_back(step);
  }

  void compile_lanes(const LaneChoice& choice) {
    choice_ = &choice;
    lane_cursors_ = 1;
    windows_.clear();
    std::int64_t buffer = 0;
    for (const Window& window : choice.loop.windows) {
      const Address memory{.offset = static_cast<std::uint32_t>(window.first),
                           .cursor = strip_cursor(window.anchor)};
      windows_.push_back({.window = window, .memory = memory, .buffer = buffer});
      buffer += window.rows * choice.width;
    }
    const std::size_t at = open_loop();
    compile_body(choice.loop.head, program_.nodes[choice.loop.head].end);
    code_.steps[at] = {.form = Step::Form::lanes,
                       .detail = static_cast<std::uint32_t>(code_.lanes.size())};
    code_.lanes.push_back({.loop = close_loop(choice.loop.lane, at),
                           .width = choice.width,
                           .threaded = choice.threaded,
                           .windows = windows_});
    code_.window_words = std::max(code_.window_words, buffer);
    code_.lane_cursors = std::max(code_.lane_cursors, lane_cursors_);
    choice_ = nullptr;
  }

  [[nodiscard]] Binding binding_of(std::uint32_t operand) const {
    if (choice_ == nullptr) return {};
    return choice_->loop.bindings[operand - program_.nodes[choice_->loop.head].first_operand];
  }

  void bind_source(Step& step, std::uint32_t index, std::uint32_t operand, NodeId ignored_loop) {
    step.in.at(index) = address_of(operand, ignored_loop);
    if (binding_of(operand).kind == Binding::Kind::uniform)
      step.uniform |= static_cast<std::uint8_t>(1U << index);
  }

  /// A distance in memory, as a distance in the operand's window if it has one.
  [[nodiscard]] std::int64_t scaled(std::uint32_t operand, std::int64_t words) const {
    const Binding binding = binding_of(operand);
    if (binding.kind != Binding::Kind::window) return words;
    return words / windows_[binding.window].window.spacing * choice_->width;
  }

  Address address_of(std::uint32_t index, NodeId ignored_loop) {
    const Operand& operand = program_.operands[index];
    const Binding binding = binding_of(index);
    std::int64_t offset = operand.address;
    std::uint32_t cursor = kRootCursor;
    if (binding.kind == Binding::Kind::window) {
      const WindowCode& window = windows_[binding.window];
      offset = window.buffer + scaled(index, operand.address - window.window.first);
    } else if (choice_ != nullptr) {
      cursor = strip_cursor(index);
    }
    for (const Term& term : program_.terms_of(operand)) {
      const bool is_counted =
          choice_ != nullptr && (term.loop < choice_->loop.head || term.loop == choice_->loop.lane);
      if (!is_counted && term.loop != ignored_loop)
        cursor = cursor_for(term.loop, cursor, scaled(index, term.coefficient));
    }
    return {.offset = static_cast<std::uint32_t>(offset), .cursor = cursor};
  }

  /// The lane loop's cursor for an operand's outer loops and for the strip's first lane.
  std::uint32_t strip_cursor(std::uint32_t index) {
    const Operand& operand = program_.operands[index];
    std::uint32_t outer = kRootCursor;
    for (const Term& term : program_.terms_of(operand)) {
      if (term.loop < choice_->loop.head) outer = cursor_for(term.loop, outer, term.coefficient);
    }
    return cursor_for(choice_->loop.lane, outer, program_.stride(operand, choice_->loop.lane));
  }

  std::uint32_t cursor_for(NodeId loop, std::uint32_t parent, std::int64_t stride) {
    std::uint32_t& next =
        choice_ != nullptr && loop >= choice_->loop.head ? lane_cursors_ : code_.cursors;
    const auto [entry, is_new] = open_[loop].try_emplace({parent, stride}, next);
    if (is_new) ++next;
    return entry->second;
  }

  const Program& program_;
  const LaneChoices& choices_;
  Code code_;
  std::map<NodeId, Cursors> open_;
  const LaneChoice* choice_ = nullptr;  // the lane loop being compiled, which the rest belong to
  std::vector<WindowCode> windows_;
  std::uint32_t lane_cursors_ = 1;
};

}  // namespace

Code compile(const Program& flat, const LaneChoices& choices) {
  return Compiler(flat, choices).run();
}

}  // namespace tandem::grid
