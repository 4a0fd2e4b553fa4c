#include "grid/wire_network.h"

#include <algorithm>

namespace tandem::grid::wire {

std::vector<Link> route(Tile from, Tile to) {
  std::vector<Link> links;
  while (from != to) {
    Tile next = from;
    if (from.i != to.i) {
      next.i += from.i < to.i ? 1 : -1;
    } else {
      next.j += from.j < to.j ? 1 : -1;
    }
    links.push_back({.from = from, .to = next});
    from = next;
  }
  return links;
}

std::vector<Link> retraced(std::vector<Link> links) {
  std::ranges::reverse(links);
  for (Link& link : links) std::swap(link.from, link.to);
  return links;
}

void Network::add_word(Tile issuer, const std::vector<Link>& links,
                       const std::vector<Cycle>& enters, std::optional<Cycle> served,
                       bool is_request) {
  if (enters.size() != links.size()) {
    illegal(issuer, enters.empty() ? 0 : enters.front(), "a word's path has {} links, not {}",
            links.size(), enters.size());
  }
  for (std::size_t hop = 0; hop < links.size(); ++hop) {
    const bool is_last = hop + 1 == links.size();
    const Cycle moves_on = is_last ? served.value_or(enters[hop] + 1) : enters[hop + 1];
    if (moves_on <= enters[hop])
      illegal(issuer, moves_on, "a word moves on before it has crossed its link");
    crossings_[links[hop]].push_back(
        {.enters = enters[hop], .moves_on = moves_on, .is_request = is_request && is_last});
    const bool is_port_link = links[hop].from.j < 0 || links[hop].to.j < 0;
    energy_fj_ += is_port_link ? 64U : 128U;
  }
}

void Network::check_links() {
  for (auto& [link, crossings] : std::exchange(crossings_, {})) {
    std::ranges::sort(crossings, {}, &Crossing::enters);
    for (std::size_t index = 1; index < crossings.size(); ++index) {
      const Crossing& ahead = crossings[index - 1];
      const Cycle enters = crossings[index].enters;
      if (enters == ahead.enters)
        illegal(link.from, enters, "rule 3: two words enter its link to ({},{})", link.to.i,
                link.to.j);
      if (enters >= ahead.moves_on) continue;
      if (!ahead.is_request)
        illegal(link.to, enters,
                "rule 4: a word comes from ({},{}) while another waits in that link's place",
                link.from.i, link.from.j);
      waits_.push_back({.owner = link.to, .from = enters, .until = ahead.moves_on});
    }
  }
}

void Network::check_pending_places() {
  std::ranges::sort(waits_, {}, [](const Wait& wait) { return std::tie(wait.owner, wait.from); });
  const auto overlap = std::ranges::adjacent_find(
      waits_, [](const Wait& a, const Wait& b) { return a.owner == b.owner && b.from < a.until; });
  if (overlap != waits_.end())
    illegal(overlap->owner, overlap[1].from, "rule 4: two requests are pending");
  waits_.clear();
}

}  // namespace tandem::grid::wire
