// Programs written to expose one kind of fault each.
#pragma once

#include "contract.h"
#include "program.h"
#include "tandem/workload.h"

namespace reference {

/// A GEMM with every loop unrolled.
[[nodiscard]] Lines flat_gemm(const Contract& contract, const tandem::Workload& gemm);

/// Varies what a GEMM holds fixed: every route, `vld`, `vadd`, and rows other than 0.
[[nodiscard]] Lines vector_program(const Contract& contract, int rows);

/// Reads the accumulators as soon after a write as the contract allows, through every reader.
[[nodiscard]] Lines distance_program(const Contract& contract);

}  // namespace reference
