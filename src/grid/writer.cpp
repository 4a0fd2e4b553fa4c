#include <fmt/format.h>

#include "grid/canonical_json.h"
#include "grid/format.h"

namespace tandem::grid {
namespace {

class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  std::string write() && {
    out_ += "{\n";
    for (const auto& [key, value] : kProgramHeader)
      out_ += fmt::format("\"{}\":\"{}\",\n", key, value);
    out_ += fmt::format("\"metadata\":{},\n\"regions\":[", program_.metadata);
    for (const Region& region : program_.regions) {
      out_ += &region == program_.regions.data() ? "\n {\"name\":" : ",\n {\"name\":";
      append_json_string(out_, region.name);
      number(",\"words\":", region.words);
      out_ += '}';
    }
    out_ += "],\n";
    write_body(0, static_cast<NodeId>(program_.nodes.size()));
    out_ += "\n}\n";
    return std::move(out_);
  }

 private:
  template <class Integer>
  void number(std::string_view prefix, Integer value) {
    out_.append(prefix).append(fmt::format_int(value).c_str());
  }

  void write_body(NodeId first, NodeId end) {
    out_ += "\"body\":[";
    for (NodeId id = first; id < end; id = program_.nodes[id].end) {
      const Node& node = program_.nodes[id];
      out_.append(id == first ? "\n" : ",\n").append(node.depth + 1U, ' ');
      if (node.is_loop()) {
        out_ += "{\"loop\":";
        append_json_string(out_, program_.names[node.variable]);
        number(",\"start\":", node.start);
        number(",\"count\":", node.count);
        out_ += ',';
        write_body(id + 1, node.end);
      } else {
        write_instruction(node);
      }
      out_ += '}';
    }
    out_ += ']';
  }

  void write_instruction(const Node& node) {
    out_.append(R"({"op":")").append(name_of(node.op)).append("\"");
    if (node.op == Op::cmp && node.predicate != Predicate::lt) {
      out_.append(R"(,"predicate":")").append(name_of(node.predicate)).append("\"");
    }
    if (has_destination(node.op)) {
      out_ += ",\"dst\":";
      write_operand(program_.destination_of(node));
    }
    if (node.op == Op::set) {
      number(",\"imm\":", node.imm);
      return;
    }
    out_ += ",\"src\":[";
    for (const Operand& source : program_.sources_of(node)) {
      if (out_.back() != '[') out_ += ',';
      write_operand(source);
    }
    out_ += ']';
  }

  void write_operand(const Operand& operand) {
    out_ += "{\"region\":";
    append_json_string(out_, program_.regions[operand.region].name);
    number(",\"offset\":", operand.offset);
    out_ += ",\"coefficients\":{";
    for (const Term& term : program_.terms_of(operand)) {
      if (out_.back() != '{') out_ += ',';
      append_json_string(out_, program_.names[term.variable]);
      number(":", term.coefficient);
    }
    out_ += "}}";
  }

  const Program& program_;
  std::string out_;
};

}  // namespace

std::string program_json(const Program& program) { return Writer(program).write(); }

}  // namespace tandem::grid
