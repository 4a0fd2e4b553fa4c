#include "accelerator/candidate.h"

#include <algorithm>

#include "accelerator/rejection.h"
#include "nest/layout.h"

namespace tandem {
namespace {

KnobValues read_values(const FileTree& machine, const fs::path& folder) {
  KnobValues knobs;
  try {
    for (const Knob& knob : read_knobs(machine, folder)) {
      if (!knob.value.is_number_integer() ||
          knob.value.get<int64_t>() != knob.value.get<int32_t>()) {
        bad_input("{}: {} must be a whole number of 32 bits", (folder / kKnobsFile).string(),
                  knob.name);
      }
      knobs.values.emplace_back(knob.name, knob.value);
    }
  } catch (const InputError& error) {
    reject_at("build", "{}", error.what());
  }
  return knobs;
}

std::optional<int64_t> value_of(const KnobValues& knobs, const std::string& name) {
  for (const auto& [known, value] : knobs.values) {
    if (known == name) return value;
  }
  return std::nullopt;
}

/// Names reach tools' scripts and #include lines, where anything else could be taken for syntax.
void check_names(const FileTree& files, const fs::path& folder) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./").contains(char(letter));
  };
  for (const auto& [path, bytes] : files) {
    if (!is_plain_path(path) || !std::ranges::all_of(path, allowed)) {
      reject_at("policy", "{}: a file's name may hold only letters, digits, '_', '-' and '.'",
                (folder / path).string());
    }
  }
}

void check_contract(const Design& design, const Candidate& candidate) {
  const std::string file = candidate.folder / kKnobsFile;
  for (const ContractKnob& knob : design.contract) {
    const auto value = value_of(candidate.knobs, knob.name);
    if (!value) reject_at("policy", "{} drops {}, a contract knob of design.toml", file, knob.name);
    if (*value < knob.min || *value > knob.max) {
      reject_at("policy", "{} sets {} to {}; design.toml allows {} to {}", file, knob.name, *value,
                knob.min, knob.max);
    }
    if (!knob.pinned) continue;
    const auto control =
        value_of(read_values(design.control, design.folder / "machine"), knob.name);
    if (control && control != value) {
      reject_at("policy",
                "{} sets {} to {}, but it is pinned: candidate and control are scored at "
                "the same value, {}",
                file, knob.name, *value, *control);
    }
  }
}

int64_t square_side(const Design& design, const Candidate& candidate) {
  return value_of(candidate.knobs, design.row_pitch).value_or(0);
}

}  // namespace

Candidate Candidate::with(const KnobValues& settings) const {
  Candidate changed = *this;
  for (auto& [name, value] : changed.knobs.values) value = value_of(settings, name).value_or(value);
  return changed;
}

Candidate admit(const Design& design, const FileTree& machine, const fs::path& folder) {
  Candidate candidate{subtree(machine, "rtl"), subtree(machine, "encoder"),
                      read_values(machine, folder), folder};
  check_names(candidate.rtl, folder / "rtl");
  check_names(candidate.encoder, folder / "encoder");
  check_contract(design, candidate);
  return candidate;
}

KnobValues contract_values(const Design& design, const Candidate& candidate) {
  KnobValues contract = candidate.knobs;
  std::erase_if(contract.values, [&](const auto& knob) {
    return !std::ranges::contains(design.contract, knob.first, &ContractKnob::name);
  });
  return contract;
}

Layout layout_for(const Design& design, const Candidate& candidate, const Workload& workload) {
  return make_layout(workload, design.ports, square_side(design, candidate));
}

std::string why_unfit(const Design& design, const Candidate& candidate, const Workload& workload) {
  return fmt::format(
      "shape '{}' does not fit this design: it takes single int8 GEMMs with M, K and N up to {} = "
      "{}",
      shape_text(workload), design.row_pitch, square_side(design, candidate));
}

void check_runnable(const Design& design, const Candidate& candidate, Tile tile,
                    const Workload& workload) {
  if (!fits(design, candidate, workload)) throw InputError(why_unfit(design, candidate, workload));
  const Layout layout = make_layout(workload, design.ports);
  const auto least =
      uint64_t(std::max({workload.multiplies() / tile.k / tile.n, layout.b_bytes / design.ports.b,
                         layout.c_bytes / design.ports.c}));
  if (least > design.run_cycles) {
    bad_input(
        "shape '{}' needs at least {} cycles, over the budget of {} for one run. Cycles are never "
        "extrapolated: raise run_cycles in design.toml, or leave the layer out",
        shape_text(workload), with_commas(least), with_commas(design.run_cycles));
  }
}

bool fits(const Design& design, const Candidate& candidate, const Workload& workload) {
  const int64_t side = square_side(design, candidate);
  return side == 0 || (workload.is_plain_gemm() &&
                       std::max<int64_t>({workload.m(), workload.k, workload.n}) <= side);
}

}  // namespace tandem
