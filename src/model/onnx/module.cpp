// Converts between ONNX's Protobuf messages and model/graph.h. It is one file because these headers
// take seconds to compile.
#include <onnx/defs/schema.h>
#include <onnx/inliner/inliner.h>
#include <onnx/shape_inference/implementation.h>

#include <climits>
#include <fstream>

#include "core/text.h"
#include "model/onnx_library.h"

namespace tandem::model {
namespace {

/// The bytes of a tensor that is stored in a file beside its model.
std::optional<std::string> external_bytes(const onnx::TensorProto& proto, const Tensor& tensor,
                                          const fs::path& folder, Wanted wanted) {
  std::map<std::string, std::string> place{{"offset", "0"}};
  for (const auto& entry : proto.external_data()) place[entry.key()] = entry.value();
  const fs::path location = fs::path(place["location"]).lexically_normal();
  if (!is_plain_path(location.string())) {
    bad_input("'{}' is not inside the model's folder", location.string());
  }
  std::string bytes = std::move(*Tensor::zeros(tensor.type, tensor.shape).bytes);
  std::ifstream file(folder / location, std::ios::binary);
  file.seekg(parse_number<int64_t>(place["offset"]).value_or(-1));
  if (file.read(bytes.data(), std::ssize(bytes))) return bytes;
  if (wanted == Wanted::shapes) return std::nullopt;
  bad_input("cannot read its values from {}; keep that file beside the model",
            (folder / location).string());
}

Tensor from_typed_fields(const onnx::TensorProto& proto, const Tensor& described) {
  const int64_t listed = proto.float_data_size() + proto.double_data_size() +
                         proto.int32_data_size() + proto.int64_data_size();
  if (listed != described.count()) bad_input("it has {} of {} values", listed, described.count());
  Tensor tensor = Tensor::zeros(described.type, described.shape);
  int64_t index = 0;
  for (const float value : proto.float_data()) tensor.set_real(index++, value);
  for (const double value : proto.double_data()) tensor.set_real(index++, value);
  for (const int32_t value : proto.int32_data()) tensor.set_integer(index++, value);
  for (const int64_t value : proto.int64_data()) tensor.set_integer(index++, value);
  return tensor;
}

Tensor tensor_of(const onnx::TensorProto& proto, const fs::path& folder, Wanted wanted) try {
  Tensor tensor{static_cast<Type>(proto.data_type()), {proto.dims().begin(), proto.dims().end()}};
  const bool skipped = tensor.count() > kSmallTensor && wanted == Wanted::shapes;
  if (skipped || size_of(tensor.type) == 0) return tensor;
  if (proto.data_location() == onnx::TensorProto::EXTERNAL) {
    auto bytes = external_bytes(proto, tensor, folder, wanted);
    return bytes ? Tensor::from_bytes(tensor.type, tensor.shape, std::move(*bytes)) : tensor;
  }
  return proto.has_raw_data() ? Tensor::from_bytes(tensor.type, tensor.shape, proto.raw_data())
                              : from_typed_fields(proto, tensor);
} catch (const InputError& error) {
  bad_input("tensor '{}': {}", proto.name(), error.what());
}

void fill(onnx::TensorProto& proto, const std::string& name, const Tensor& tensor) {
  proto.set_name(name);
  proto.set_data_type(static_cast<int32_t>(tensor.type));
  proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
  if (tensor.bytes) proto.set_raw_data(*tensor.bytes);
}

std::optional<Attribute> attribute_of(const onnx::AttributeProto& proto, const fs::path& folder,
                                      Wanted wanted) {
  using Proto = onnx::AttributeProto;
  switch (proto.type()) {
    case Proto::INT:
      return proto.i();
    case Proto::FLOAT:
      return proto.f();
    case Proto::STRING:
      return proto.s();
    case Proto::INTS:
      return Sizes(proto.ints().begin(), proto.ints().end());
    case Proto::FLOATS:
      return std::vector<float>(proto.floats().begin(), proto.floats().end());
    case Proto::TENSOR:
      return tensor_of(proto.t(), folder, wanted);
    default:
      return std::nullopt;
  }
}

void fill(onnx::AttributeProto& proto, const std::string& name, const Attribute& attribute) {
  using Proto = onnx::AttributeProto;
  static constexpr std::array kTypes{Proto::INT,  Proto::FLOAT,  Proto::STRING,
                                     Proto::INTS, Proto::FLOATS, Proto::TENSOR};
  proto.set_name(name);
  proto.set_type(kTypes.at(attribute.index()));
  if (const auto* value = std::get_if<int64_t>(&attribute)) proto.set_i(*value);
  if (const auto* value = std::get_if<float>(&attribute)) proto.set_f(*value);
  if (const auto* value = std::get_if<std::string>(&attribute)) proto.set_s(*value);
  if (const auto* value = std::get_if<Tensor>(&attribute)) fill(*proto.mutable_t(), name, *value);
  if (const auto* values = std::get_if<Sizes>(&attribute)) {
    proto.mutable_ints()->Add(values->begin(), values->end());
  }
  if (const auto* values = std::get_if<std::vector<float>>(&attribute)) {
    proto.mutable_floats()->Add(values->begin(), values->end());
  }
}

bool is_standard(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

Node node_of(const onnx::NodeProto& proto, int opset, const fs::path& folder, Wanted wanted) {
  if (proto.output().empty()) bad_input("node '{}' has no output", proto.name());
  Node node{.name = proto.name().empty() ? proto.output(0) : proto.name(),
            .op = (is_standard(proto.domain()) ? "" : proto.domain() + ".") + proto.op_type(),
            .opset = opset,
            .inputs = {proto.input().begin(), proto.input().end()},
            .outputs = {proto.output().begin(), proto.output().end()}};
  for (const auto& attribute : proto.attribute()) {
    if (auto value = attribute_of(attribute, folder, wanted)) {
      node.attributes.emplace(attribute.name(), std::move(*value));
    }
  }
  return node;
}

Tensor constant_of(const Node& node) {
  if (node.attributes.size() != 1) bad_input("{} holds no dense tensor of numbers", node.label());
  const Attribute& value = node.attributes.begin()->second;
  const auto raw = [](Type type, Sizes shape, const auto* first) {
    std::string bytes(reinterpret_cast<const char*>(first), count_of(shape) * sizeof *first);
    return Tensor::from_bytes(type, std::move(shape), std::move(bytes));
  };
  if (const auto* one = std::get_if<int64_t>(&value)) return raw(Type::int64, {}, one);
  if (const auto* one = std::get_if<float>(&value)) return raw(Type::float32, {}, one);
  if (const auto* list = std::get_if<Sizes>(&value)) {
    return raw(Type::int64, {std::ssize(*list)}, list->data());
  }
  if (const auto* list = std::get_if<std::vector<float>>(&value)) {
    return raw(Type::float32, {std::ssize(*list)}, list->data());
  }
  return node.get("value", Tensor{});
}

/// A size with neither a value nor a name is named after its place: "image:0".
GraphInput input_of(const onnx::ValueInfoProto& proto) {
  if (!proto.type().has_tensor_type()) bad_input("input '{}' is not a tensor", proto.name());
  const auto& type = proto.type().tensor_type();
  GraphInput input{.name = proto.name(), .type = static_cast<Type>(type.elem_type())};
  if (!type.has_shape()) return input;
  auto& shape = input.shape.emplace();
  for (const auto& size : type.shape().dim()) {
    if (size.has_dim_value() && size.dim_value() >= 0) {
      shape.emplace_back(size.dim_value());
    } else if (size.dim_param().empty() || size.dim_param() == "?") {
      shape.emplace_back(fmt::format("{}:{}", proto.name(), shape.size()));
    } else {
      shape.emplace_back(size.dim_param());
    }
  }
  return input;
}

onnx::ModelProto parse_model(const fs::path& file) {
  onnx::ModelProto model;
  if (!model.ParseFromString(read_file(file, INT_MAX)) || !model.has_graph()) {
    bad_input("not an ONNX model, or one that was cut short");
  }
  try {
    if (!model.functions().empty()) onnx::inliner::InlineLocalFunctions(model);
  } catch (const std::runtime_error& error) {
    bad_input("cannot inline its functions: {}", error.what());
  }
  return model;
}

/// A graph of just this node. Short vectors keep their values, since shapes may depend on them.
onnx::GraphProto graph_of(const Node& node, const std::vector<const Tensor*>& inputs) {
  onnx::GraphProto graph;
  onnx::NodeProto& proto = *graph.add_node();
  proto.set_op_type(node.op);
  for (const auto& [name, value] : node.attributes) fill(*proto.add_attribute(), name, value);
  for (size_t i = 0; i < node.outputs.size(); ++i) proto.add_output(fmt::format("output{}", i));
  for (const Tensor* input : inputs) {
    const std::string name = input != nullptr ? fmt::format("input{}", proto.input_size()) : "";
    proto.add_input(name);
    if (input == nullptr) continue;
    if (input->bytes && input->rank() <= 1) fill(*graph.add_initializer(), name, *input);
    onnx::ValueInfoProto& value = *graph.add_input();
    value.set_name(name);
    auto& type = *value.mutable_type()->mutable_tensor_type();
    type.set_elem_type(static_cast<int32_t>(input->type));
    auto& shape = *type.mutable_shape();
    for (const int64_t size : input->shape) shape.add_dim()->set_dim_value(size);
  }
  return graph;
}

std::optional<Tensor> described_by(const onnx::TypeProto::Tensor& type) {
  if (!type.has_shape()) return std::nullopt;
  Tensor tensor{.type = static_cast<Type>(type.elem_type())};
  for (const auto& size : type.shape().dim()) {
    if (!size.has_dim_value()) return std::nullopt;
    tensor.shape.push_back(size.dim_value());
  }
  return tensor;
}

class Library : public OnnxLibrary {
 public:
  [[nodiscard]] Graph read_graph(const fs::path& file, Wanted wanted) const override {
    const onnx::ModelProto model = parse_model(file);
    int opset = 1;
    for (const auto& imported : model.opset_import()) {
      if (is_standard(imported.domain())) opset = static_cast<int>(imported.version());
    }
    Graph graph;
    for (const auto& constant : model.graph().initializer()) {
      graph.constants[constant.name()] = tensor_of(constant, file.parent_path(), wanted);
    }
    for (const auto& input : model.graph().input()) {
      if (!graph.constants.contains(input.name())) graph.inputs.push_back(input_of(input));
    }
    for (const auto& output : model.graph().output()) graph.outputs.push_back(output.name());
    if (graph.outputs.empty()) bad_input("the model has no output");
    for (const auto& proto : model.graph().node()) {
      Node node = node_of(proto, opset, file.parent_path(), wanted);
      if (node.op == "Constant") {
        graph.constants[node.outputs[0]] = constant_of(node);
      } else {
        graph.nodes.push_back(std::move(node));
      }
    }
    return graph;
  }

  [[nodiscard]] std::vector<std::optional<Tensor>> infer_outputs(
      const Node& node, const std::vector<const Tensor*>& inputs) const override {
    const auto* registry = onnx::OpSchemaRegistry::Instance();
    const onnx::OpSchema* schema = registry->GetSchema(node.op, node.opset, "");
    if (schema == nullptr) bad_input("ONNX has no such operator in opset {}", node.opset);
    onnx::GraphProto graph = graph_of(node, inputs);
    try {
      schema->Verify(graph.node(0));
      onnx::shape_inference::InferShapes(&graph, {{"", node.opset}}, registry,
                                         onnx::ShapeInferenceOptions(true, 1));
    } catch (const std::exception& error) {
      bad_input("{}", trim(error.what()));
    }
    std::vector<std::optional<Tensor>> outputs(node.outputs.size());
    for (const auto& value : graph.value_info()) {
      for (int i = 0; i < graph.node(0).output_size(); ++i) {
        if (value.name() != graph.node(0).output(i)) continue;
        outputs[i] = described_by(value.type().tensor_type());
      }
    }
    return outputs;
  }

  [[nodiscard]] NamedTensor parse_tensor(const std::string& bytes) const override {
    onnx::TensorProto proto;
    if (!proto.ParseFromString(bytes) || proto.data_type() == 0) bad_input("not an ONNX tensor");
    return {proto.name(), tensor_of(proto, {}, Wanted::values)};
  }

  [[nodiscard]] std::string serialise(const NamedTensor& tensor) const override {
    onnx::TensorProto proto;
    fill(proto, tensor.name, tensor.tensor);
    return proto.SerializeAsString();
  }
};

}  // namespace
}  // namespace tandem::model

extern "C" const tandem::model::OnnxLibrary* tandem_onnx_library() {
  static const tandem::model::Library library;
  return &library;
}
