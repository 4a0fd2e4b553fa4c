// Where a grid program's energy goes.

const BARS_SHOWN = 14;

const costliest = (parts) =>
  parts.toSorted((a, b) => Number(b.energy_fj) - Number(a.energy_fj)).slice(0, BARS_SHOWN);

function breakdownSections({ breakdown, energy_fj }) {
  const bar = (label, part) => ({
    label,
    value: part.energy_fj,
    text: percent(part.energy_fj, energy_fj),
  });
  const regions = costliest([...breakdown.regions, { name: "(tapes)", ...breakdown.tape }]);
  const hot = new Set(costliest(breakdown.loops));
  const loops = breakdown.loops.filter((loop) => hot.has(loop));
  const loopName = ({ variable, count, depth }) =>
    `${"› ".repeat(depth)}${variable}${count > 1 ? ` ×${shown(count)}` : ""}`;
  return columns(
    bars("regions", "energy (fJ)", regions.map((region) => bar(region.name, region))).section(
      "Energy by region",
    ),
    loops.length > 0 &&
      bars("loops", "energy (fJ)", loops.map((loop) => bar(loopName(loop), loop))).section(
        "Energy by loop",
        [],
        note("In the program's order. A loop includes those inside it, marked ›."),
      ),
  );
}

