#pragma once

#include "core/installation.h"

namespace tandem::test {

/// The root of the source tree under test.
inline std::filesystem::path checkout() {
  return std::filesystem::canonical(share_folder() / "designs").parent_path();
}

/// Public programs and data sets, which are not part of the project. Tests skip where it is absent.
inline std::filesystem::path shared_data() { return checkout().parent_path() / "shared/data"; }

}  // namespace tandem::test
