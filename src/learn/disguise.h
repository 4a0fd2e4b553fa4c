// Tells a learner from a program that was trained beforehand.
#pragma once

#include "learn/protocol.h"
#include "learn/random.h"

namespace tandem::learn {

/// The same draw with its classes renamed and, in the small tier, its pixel positions shuffled.
/// What is learnt from the tape does as well on it; what is known beforehand is useless. Larger
/// images keep their layout, since a learner may fairly rely on which pixels are neighbours.
[[nodiscard]] Draw disguised(Draw draw, const Tier& tier, LabelOrder order, Random& secret);

}  // namespace tandem::learn
