#include "model/tensor_file.h"

#include <fmt/ranges.h>

#include <set>

#include "core/text.h"

namespace tandem::model {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

const std::map<std::string, Type, std::less<>> kNumpyTypes{
    {"f4", Type::float32}, {"f8", Type::float64}, {"u1", Type::uint8},
    {"i1", Type::int8},    {"u2", Type::uint16},  {"i2", Type::int16},
    {"i4", Type::int32},   {"i8", Type::int64},   {"b1", Type::boolean}};

/// The text between `open` and `close` that follows a key in the header, a Python dict.
std::string_view field(std::string_view header, std::string_view key, char open, char close) {
  const size_t first = header.find(open, header.find(':', header.find(key)));
  const size_t last = header.find(close, first + 1);
  if (std::max(first, last) == std::string_view::npos) bad_input("its header has no {}", key);
  return trim(header.substr(first + 1, last - first - 1));
}

NamedTensor read_tensor(const fs::path& file) {
  const std::string bytes = read_file(file, kMaxTensorBytes + 4096);
  try {
    const bool protobuf = lower_case(file.extension().string()) == ".pb";
    NamedTensor read =
        protobuf ? onnx_library().parse_tensor(bytes) : NamedTensor{"", parse_npy(bytes)};
    if (read.name.empty()) read.name = file.stem().string();
    return read;
  } catch (const InputError& error) {
    bad_input("{}: {}", file.string(), printable(error.what()));
  }
}

std::string file_name_for(std::string name) {
  const auto unsafe = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '-' && letter != '.';
  };
  std::ranges::replace_if(name, unsafe, '_');
  return (name.empty() || name.starts_with('.') ? "_" : "") + name.substr(0, 200);
}

}  // namespace

Tensor parse_npy(std::string_view bytes) {
  if (!bytes.starts_with(kMagic) || bytes.size() < 12) {
    bad_input("not a NumPy array; write it with numpy.save, or as an ONNX tensor named *.pb");
  }
  const size_t start = bytes[6] == 1 ? 10 : 12;
  size_t length = 0;
  for (size_t i = start; i-- > 8;) length = length << 8 | static_cast<uint8_t>(bytes[i]);
  if (start + length > bytes.size()) bad_input("it was cut short");
  const std::string_view header = bytes.substr(start, length);

  const std::string_view code = field(header, "descr", '\'', '\'');
  const auto type = kNumpyTypes.find(code.substr(code.empty() ? 0 : 1));
  if (type == kNumpyTypes.end()) bad_input("NumPy type '{}' is not supported", excerpt(code, 40));
  Sizes shape;
  for (const std::string_view size : split(field(header, "shape", '(', ')'), ',')) {
    if (!trim(size).empty()) shape.push_back(parse_number<int64_t>(trim(size)).value_or(-1));
  }
  Tensor stored =
      Tensor::from_bytes(type->second, shape, std::string(bytes.substr(start + length)));
  for (int64_t i = 0; code.starts_with('>') && i < stored.count(); ++i) {
    std::reverse(stored.element(i), stored.element(i) + size_of(stored.type));
  }
  if (field(header, "fortran_order", ':', ',') != "True") return stored;
  Sizes strides = strides_of({shape.rbegin(), shape.rend()});
  std::ranges::reverse(strides);
  return strided(stored, shape, strides);
}

std::string npy_bytes(const Tensor& tensor) {
  const auto type =
      std::ranges::find(kNumpyTypes, tensor.type, [](auto& entry) { return entry.second; });
  std::string header =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}", type->first,
                  fmt::join(tensor.shape, ", "), tensor.rank() == 1 ? "," : "");
  header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(header.size()),
                                       static_cast<char>(header.size() >> 8)};
  return std::string(kMagic) + version_and_length + header + *tensor.bytes;
}

Tensors read_inputs(const Graph& graph, const std::vector<std::string>& files) {
  Tensors inputs;
  std::vector<NamedTensor> plain;
  for (const std::string& file : files) {
    const size_t equals = fs::exists(file) ? std::string::npos : file.find('=');
    if (equals == std::string::npos) {
      plain.push_back(read_tensor(file));
    } else if (!inputs.emplace(file.substr(0, equals), read_tensor(file.substr(equals + 1)).tensor)
                    .second) {
      bad_input("input '{}' is given twice", file.substr(0, equals));
    }
  }
  std::vector<std::string> open;
  for (const GraphInput& input : graph.inputs) {
    if (!inputs.contains(input.name)) open.push_back(input.name);
  }
  if (plain.size() > open.size()) {
    bad_input("{} input files were given, but the model has {} inputs", files.size(),
              graph.inputs.size());
  }
  std::set<std::string> matched;
  for (const NamedTensor& given : plain) {
    if (std::ranges::contains(open, given.name)) matched.insert(given.name);
  }
  for (size_t i = 0; i < plain.size(); ++i) {
    inputs[matched.size() == plain.size() ? plain[i].name : open[i]] = plain[i].tensor;
  }
  return inputs;
}

std::vector<fs::path> write_outputs(const std::vector<NamedTensor>& outputs, const fs::path& folder,
                                    std::string_view extension) {
  std::vector<fs::path> files;
  for (const NamedTensor& output : outputs) {
    std::string name = file_name_for(output.name);
    while (std::ranges::contains(files, folder / (name + std::string(extension)))) name += '_';
    files.push_back(folder / (name + std::string(extension)));
    write_file(files.back(),
               extension == ".pb" ? onnx_library().serialise(output) : npy_bytes(output.tensor));
  }
  return files;
}

}  // namespace tandem::model
