#include "model/matrix_layer.h"

#include <cmath>

namespace tandem::model {
namespace {

enum class Form { real, integer, qlinear, qgemm };

const std::map<std::string, Form> kForms{{"Conv", Form::real},
                                         {"Gemm", Form::real},
                                         {"MatMul", Form::real},
                                         {"ConvInteger", Form::integer},
                                         {"MatMulInteger", Form::integer},
                                         {"QLinearConv", Form::qlinear},
                                         {"QLinearMatMul", Form::qlinear},
                                         {"com.microsoft.QGemm", Form::qgemm}};

std::optional<Tensor> optional_input(const Node& node, size_t index, Values& values) {
  if (node.input(index).empty()) return std::nullopt;
  return values.get(node.input(index));
}

/// From three inputs in a row: codes, scale and zero point.
Operand operand_at(const Node& node, size_t first, Values& values) {
  return {values.get(node.input(first)), values.get(node.input(first + 1)),
          optional_input(node, first + 2, values)};
}

const Node* dequantiser_of(const std::string& name, const Values& values) {
  const Node* producer = values.producer(name);
  const bool fits = producer != nullptr && producer->op == "DequantizeLinear" &&
                    producer->integer("block_size") == 0;
  return fits ? producer : nullptr;
}

std::optional<Operand> before_dequantising(const std::string& name, Values& values) {
  const Node* dequantiser = dequantiser_of(name, values);
  if (dequantiser == nullptr) return std::nullopt;
  Operand operand = operand_at(*dequantiser, 0, values);
  operand.axis = dequantiser->integer("axis", 1);
  return operand;
}

/// The first value of a table, or `unread` where only its shape is known.
double first_of(const Tensor& table, double unread) { return table.bytes ? table.real(0) : unread; }

/// Whether a quantised bias is in units of the sum, to within the rounding of its scales.
bool joins_sum(const Operand& bias, const MatrixLayer& layer) {
  const Tensor &a = *layer.a.scale, &b = *layer.b.scale, &own = *bias.scale;
  if (bias.codes.type != Type::int32 || bias.codes.rank() != 1 || a.count() != 1) return false;
  if (layer.node->get("alpha", 1.0F) != 1 || layer.node->get("beta", 1.0F) != 1) return false;
  if (!a.bytes || !b.bytes || !own.bytes || bias.codes.count() == 0) return true;
  const auto of_channel = [](const Tensor& table, int64_t channel) {
    return table.real(table.count() == 1 ? 0 : channel);
  };
  for (int64_t i = 0; i < std::max(b.count(), own.count()); ++i) {
    if (bias.zero && bias.zero->bytes && of_channel(*bias.zero, i) != 0) return false;
    if (std::abs(a.real(0) * of_channel(b, i) / of_channel(own, i) - 1) > 1e-6) return false;
  }
  return true;
}

void set_output(MatrixLayer& layer, const Tensor& scale, const std::optional<Tensor>& zero,
                Type type) {
  if (scale.count() != 1) bad_input("its output must have one scale, not {}", scale.count());
  layer.y_scale = first_of(scale, 1);
  layer.y_zero = zero ? static_cast<int64_t>(first_of(*zero, 0)) : 0;
  layer.y_type = zero ? zero->type : type;
}

/// Takes over a following QuantizeLinear to bytes, and a Relu between the two.
void absorb_quantiser(MatrixLayer& layer, Values& values) {
  std::vector<const Node*> chain{values.only_reader(layer.node->outputs[0])};
  if (chain[0] != nullptr && chain[0]->op == "Relu") {
    chain.push_back(values.only_reader(chain[0]->outputs[0]));
  }
  const Node* last = chain.back();
  if (last == nullptr || last->op != "QuantizeLinear" || !values.has(last->input(1))) return;
  if (!last->input(2).empty() && !values.has(last->input(2))) return;
  const Tensor& scale = values.get(last->input(1));
  const auto zero = optional_input(*last, 2, values);
  const int64_t stated = last->integer("output_dtype");
  const Type type = zero ? zero->type : stated != 0 ? static_cast<Type>(stated) : Type::uint8;
  if (scale.count() != 1 || !is_byte(type)) return;
  set_output(layer, scale, zero, type);
  layer.relu = chain.size() == 2;
  layer.absorbed = std::move(chain);
}

void read_real_form(MatrixLayer& layer, Values& values) {
  const Node& node = *layer.node;
  const auto a = before_dequantising(node.input(0), values);
  const auto b = before_dequantising(node.input(1), values);
  if (!a || !b || !is_byte(a->codes.type) || !is_byte(b->codes.type)) {
    layer.a.codes = values.get(node.input(0));
    layer.b.codes = values.get(node.input(1));
    layer.addend = optional_input(node, 2, values);
    layer.y_type = layer.a.codes.type;
    return;
  }
  layer.a = *a;
  layer.b = *b;
  if (!node.input(2).empty()) {
    const auto bias = before_dequantising(node.input(2), values);
    if (!bias || !joins_sum(*bias, layer)) {
      layer.addend = values.get(node.input(2));
      return;
    }
    layer.bias = bias->codes;
  }
  absorb_quantiser(layer, values);
}

}  // namespace

bool is_matrix_layer(const Node& node) { return kForms.contains(node.op); }

std::string weights_of(const Node& node, const Values& values) {
  const Form form = kForms.at(node.op);
  std::string name = node.input(form == Form::real || form == Form::integer ? 1 : 3);
  const Node* dequantiser = dequantiser_of(name, values);
  return dequantiser != nullptr ? dequantiser->input(0) : name;
}

MatrixLayer read_layer(const Node& node, Values& values) {
  MatrixLayer layer{.node = &node};
  const Form form = kForms.at(node.op);
  if (form == Form::real) {
    read_real_form(layer, values);
    return layer;
  }
  if (form == Form::integer) {
    layer.a = {.codes = values.get(node.input(0)), .zero = optional_input(node, 2, values)};
    layer.b = {.codes = values.get(node.input(1)), .zero = optional_input(node, 3, values)};
    layer.y_type = Type::int32;
  } else {
    layer.a = operand_at(node, 0, values);
    layer.b = operand_at(node, 3, values);
    layer.bias = optional_input(node, form == Form::qgemm ? 6 : 8, values);
    const size_t y = form == Form::qgemm ? 7 : 6;
    if (form == Form::qlinear || !node.input(y).empty()) {
      set_output(layer, values.get(node.input(y)), optional_input(node, y + 1, values),
                 layer.a.codes.type);
    }
  }
  if (!layer.quantised() || (layer.y_scale && !is_byte(layer.y_type))) {
    bad_input("its operands and any requantised result must be int8 or uint8");
  }
  return layer;
}

}  // namespace tandem::model
