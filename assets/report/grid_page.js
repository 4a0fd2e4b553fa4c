// The page of `grid score --report` and `grid optimize --report`.

const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 }).format;

/** The range of a tile coordinate that is in use, with a margin where the grid has one. */
function span(values, size) {
  const first = Math.max(0, values.reduce((a, b) => Math.min(a, b)) - 2);
  const last = Math.min(size - 1, values.reduce((a, b) => Math.max(a, b)) + 2);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function tileSection(tiles) {
  const x = span(tiles.map(([i]) => i), 250);
  const y = span(tiles.map(([, j]) => j), 125);
  const [z, text] = [null, ""].map((blank) => y.map(() => x.map(() => blank)));
  for (const [i, j, energy] of tiles) {
    z[j - y[0]][i - x[0]] = Math.log10(Number(energy));
    text[j - y[0]][i - x[0]] = `tile ${i}, ${j}: ${shown(energy)} fJ`;
  }
  const whole = { showgrid: false, tickformat: "d" };
  const plot = new Plot("tiles", 360, () => ({
    data: [
      {
        type: "heatmap",
        x,
        y,
        z,
        text,
        hoverinfo: "text",
        hoverongaps: false,
        colorscale: "Viridis",
        colorbar: { title: { text: "log₁₀ fJ" }, thickness: 12 },
      },
    ],
    layout: {
      plot_bgcolor: "#f4f6f9",
      xaxis: axis("column", whole),
      yaxis: axis("row", { ...whole, dtick: Math.ceil(y.length / 8) }),
    },
  }));
  const remark = `Accesses to the cells of ${shown(tiles.length)} tiles. The ports are under row 0.`;
  return plot.section("Energy by tile", [], note(remark));
}

function frontSection({ front, source, lower_bound }) {
  const trace = (name, points, color, symbol, size, mode = "markers") => ({
    name,
    mode,
    x: points.map((point) => Number(point.cycles)),
    y: points.map((point) => Number(point.energy_fj)),
    text: points.map(
      (point) =>
        `${shown(point.energy_fj)} fJ<br>${shown(point.cycles)} cycles` +
        (point.processors ? `<br>${shown(point.processors)} processors` : ""),
    ),
    hoverinfo: "text",
    marker: { color, symbol, size, line: { width: 2, color } },
    line: { color, width: 1 },
  });
  const plot = new Plot("front", 360, () => ({
    data: [
      trace("front", front, COLOURS.trade, "circle", 6, "lines+markers"),
      trace("chosen", front.filter((point) => point.chosen), COLOURS.win, "circle-open", 16),
      trace("source", [source], COLOURS.control, "diamond", 9),
      trace("lower bound", [lower_bound], COLOURS.regression, "x-thin", 9),
    ],
    layout: {
      xaxis: axis("cycles", { type: "log", exponentformat: "SI" }),
      yaxis: axis("energy (fJ)", { exponentformat: "SI" }),
    },
  }));
  return plot.section("Energy and time", [], note("Every point is scored exactly."));
}

function draw(score) {
  const scored = "energy_fj" in score;
  const gain = (cost) => {
    if (!score.source) return "";
    const ratio = Number(score.source[cost]) / Number(score[cost]);
    return ratio < 1 ? `; ${significant(1 / ratio)}× more` : `; ${significant(ratio)}× less`;
  };
  const energy = `${shown(score.energy_fj)} fJ${gain("energy_fj")}`;
  const time = `${shown(score.cycles)} cycles${gain("cycles")}`;
  return [
    heading(score.program, scored ? "Exact costs on the grid." : "Nothing is within the limit."),
    csvButton(score.csv),
    scored &&
      figures([
        ["Energy", `${significant(score.energy_mj)} mJ`, energy],
        ["Time", `${significant(score.time_ms)} ms`, time],
        ["Instructions", score.instructions],
      ]),
    columns(
      score.front && frontSection(score),
      score.tile_energy.length > 0 && tileSection(score.tile_energy),
    ),
    scored && breakdownSections(score),
  ];
}

