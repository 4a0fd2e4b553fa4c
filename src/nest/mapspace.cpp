#include "nest/mapspace.h"

#include "nest/baseline_mapspace.h"
#include "nest/tiled_mapspace.h"

namespace tandem {

const std::vector<std::string>& mapspace_names() {
  static const std::vector<std::string> names{"baseline", "tiled"};
  return names;
}

std::unique_ptr<Mapspace> make_mapspace(std::string_view name, const Workload& workload, Tile tile,
                                        PortBytes ports) {
  return name == "tiled" ? make_tiled_mapspace(workload, tile, ports)
                         : make_baseline_mapspace(workload, tile);
}

}  // namespace tandem
