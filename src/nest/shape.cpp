#include "nest/shape.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace tandem {
namespace {

constexpr int32_t kMaxExtent = 1 << 24;
constexpr double kMaxTensorBytes = 1 << 30;

struct Flag {
  std::string_view word;
  bool Workload::* field;
};

constexpr std::array<Flag, 6> kFlags{{{"a=uint8", &Workload::a_unsigned},
                                      {"b=uint8", &Workload::b_unsigned},
                                      {"a_zero", &Workload::a_zero_point},
                                      {"b_zero", &Workload::b_zero_point},
                                      {"bias", &Workload::bias},
                                      {"relu", &Workload::relu}}};

/// Applied in this order.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kSpellings{
    {{"×", "x"}, {"\t", " "}, {"\u00a0", " "}, {" x ", "x"}, {" = ", "="}}};

/// The numbers of "3x5", which must be as many as one of `counts`.
std::vector<int32_t> numbers(std::string_view text, std::initializer_list<size_t> counts,
                             std::string_view form) {
  std::vector<int32_t> values;
  for (const std::string_view part : split(text, 'x')) {
    const auto value = parse_number<int32_t>(part);
    if (!value) bad_input("'{}' is not {}", text, form);
    values.push_back(*value);
  }
  if (!std::ranges::contains(counts, values.size())) bad_input("'{}' is not {}", text, form);
  return values;
}

int32_t number(std::string_view text) { return numbers(text, {1}, "a whole number").front(); }

void set_axes(Workload& workload, int32_t Axis::* field, std::string_view text) {
  const auto values = numbers(text, {1, 2}, "N or HxW");
  workload.rows.*field = values.front();
  workload.columns.*field = values.back();
}

bool set_convolution_option(Workload& workload, std::string_view key, std::string_view value) {
  if (key == "filters") {
    workload.n = number(value);
  } else if (key == "images") {
    workload.images = number(value);
  } else if (key == "groups") {
    workload.groups = number(value);
  } else if (key == "kernel") {
    set_axes(workload, &Axis::taps, value);
  } else if (key == "stride") {
    set_axes(workload, &Axis::stride, value);
  } else if (key == "dilation") {
    set_axes(workload, &Axis::dilation, value);
  } else if (key == "pad") {
    const auto pads = numbers(value, {1, 2, 4}, "N, HxW or TxLxBxR");
    workload.rows.pad_before = pads[0];
    workload.columns.pad_before = pads[1 % pads.size()];
    workload.rows.pad_after = pads[2 % pads.size()];
    workload.columns.pad_after = pads[3 % pads.size()];
  } else {
    return false;
  }
  return true;
}

void set_option(Workload& workload, std::string_view word, bool convolution) {
  const std::string_view key = word.substr(0, word.find('='));
  const std::string_view value = word.substr(std::min(word.size(), key.size() + 1));
  if (const auto* flag = std::ranges::find(kFlags, word, &Flag::word); flag != kFlags.end()) {
    workload.*flag->field = true;
  } else if (word == "out=int32" || word == "out=int8" || word == "out=uint8") {
    workload.result = value == "int32" ? Result::int32 : Result::requantised;
    workload.c_unsigned = value == "uint8";
  } else if (key == "batch") {
    workload.images = number(value);
    workload.weights_per_image = !convolution && workload.images > 1;
  } else if (word != "a=int8" && word != "b=int8" &&
             !(convolution && set_convolution_option(workload, key, value))) {
    std::vector<std::string> allowed{"batch=N", "out=int32", "out=int8", "out=uint8"};
    for (const Flag& known : kFlags) allowed.emplace_back(known.word);
    if (convolution) {
      allowed.insert(allowed.end(), {"filters=N", "images=N", "groups=N", "kernel=HxW",
                                     "stride=HxW", "dilation=HxW", "pad=TxLxBxR"});
    }
    bad_input("'{}' is unknown; {}", word, suggest(word, allowed));
  }
}

Workload parse_words(std::vector<std::string_view> words) {
  std::erase(words, "");
  const bool convolution = !words.empty() && words.front() == "conv";
  if (convolution) words.erase(words.begin());
  const auto sizes = numbers(words.empty() ? "" : words.front(), {3},
                             convolution ? "HxWxC, such as 28x28x8" : "MxKxN, such as 16x16x8");
  Workload workload = Workload::gemm(sizes[0], sizes[1], sizes[2]);
  if (convolution) workload = {.rows = {sizes[0]}, .columns = {sizes[1]}, .k = sizes[2], .n = 0};
  for (const std::string_view word : std::span(words).subspan(1)) {
    set_option(workload, word, convolution);
  }
  if (convolution && workload.n == 0) bad_input("a convolution needs filters=N");
  if (workload.groups < 1 || workload.k % workload.groups != 0 ||
      workload.n % workload.groups != 0) {
    bad_input("groups must divide both the channels and the filters");
  }
  workload.k /= workload.groups;
  workload.n /= workload.groups;
  check_workload(workload);
  return workload;
}

std::string convolution_text(const Workload& workload) {
  const Axis& rows = workload.rows;
  const Axis& columns = workload.columns;
  std::string text = fmt::format("conv {}x{}x{} filters={} kernel={}x{}", rows.input, columns.input,
                                 workload.k * workload.groups, workload.n * workload.groups,
                                 rows.taps, columns.taps);
  const auto add_pair = [&](std::string_view key, int32_t down, int32_t across, int32_t usual) {
    if (down != across) {
      text += fmt::format(" {}={}x{}", key, down, across);
    } else if (down != usual) {
      text += fmt::format(" {}={}", key, down);
    }
  };
  add_pair("stride", rows.stride, columns.stride, 1);
  add_pair("dilation", rows.dilation, columns.dilation, 1);
  if (rows.pad_before == rows.pad_after && columns.pad_before == columns.pad_after) {
    add_pair("pad", rows.pad_before, columns.pad_before, 0);
  } else {
    text += fmt::format(" pad={}x{}x{}x{}", rows.pad_before, columns.pad_before, rows.pad_after,
                        columns.pad_after);
  }
  if (workload.groups > 1) text += fmt::format(" groups={}", workload.groups);
  if (workload.images > 1 && !workload.weights_per_image) {
    text += fmt::format(" images={}", workload.images);
  }
  return text;
}

}  // namespace

Workload parse_shape(std::string_view text) {
  std::string plain = lower_case(trim(text));
  for (const auto& [typed, meant] : kSpellings) plain = replace_all(plain, typed, meant);
  try {
    return parse_words(split(plain, ' '));
  } catch (const InputError& error) {
    bad_input("shape '{}': {}", text, error.what());
  }
}

std::string shape_text(const Workload& workload) {
  const bool gemm = workload.rows == Axis{} && workload.columns == Axis{workload.columns.input} &&
                    workload.groups == 1 && (workload.images == 1 || workload.weights_per_image);
  std::string text = gemm ? fmt::format("{}x{}x{}", workload.columns.input, workload.k, workload.n)
                          : convolution_text(workload);
  if (workload.images > 1 && workload.weights_per_image) {
    text += fmt::format(" batch={}", workload.images);
  }
  for (const Flag& flag : kFlags) {
    if (workload.*flag.field) text += fmt::format(" {}", flag.word);
  }
  if (workload.result == Result::int32) text += " out=int32";
  if (workload.result == Result::requantised)
    text += workload.c_unsigned ? " out=uint8" : " out=int8";
  return text;
}

void check_workload(const Workload& workload) {
  const auto check = [](int32_t value, int32_t least, std::string_view what) {
    if (value < least || value > kMaxExtent) {
      bad_input("{} is {}; allowed: {} to {}", what, value, least, kMaxExtent);
    }
  };
  check(workload.images, 1, "the batch");
  check(workload.groups, 1, "the number of groups");
  check(workload.k, 1, "K");
  check(workload.n, 1, "N");
  for (const Axis& axis : {workload.rows, workload.columns}) {
    check(axis.input, 1, "M, or a side of the input,");
    check(axis.taps, 1, "a side of the kernel");
    check(axis.stride, 1, "a stride");
    check(axis.dilation, 1, "a dilation");
    check(axis.pad_before, 0, "a padding");
    check(axis.pad_after, 0, "a padding");
    const int64_t padded = int64_t{axis.input} + axis.pad_before + axis.pad_after;
    if (axis.reach() > padded) {
      bad_input("the kernel spans {} pixels, but the padded input has {}", axis.reach(), padded);
    }
  }
  // In floating point, since the products of hostile sizes overflow.
  const double images = workload.images;
  const double groups = workload.groups;
  const auto padded = [](int32_t bytes) { return std::max(bytes, 4); };
  const double a =
      images * workload.rows.input * workload.columns.input * groups * padded(workload.k);
  const double b = (workload.weights_per_image ? images : 1) * groups * double(workload.taps()) *
                   workload.k * padded(workload.n);
  const double c = images * double(workload.rows.output()) * double(workload.columns.output()) *
                   groups * padded(workload.n * (workload.result == Result::int32 ? 4 : 1));
  if (std::max({a, b, c}) > kMaxTensorBytes) bad_input("a tensor is over the limit of 1 GiB");
}

}  // namespace tandem
