// All that is known of one candidate.

const LANES = { array: "array", prog: "program port", a: "A port", b: "B port", c: "C port" };

/** The control's gates give the order: a rejected candidate passed those before its own. */
function gateBadges(report, control) {
  const gates = report.gates ?? control.gates ?? [];
  if (report.status !== "rejected") return gates.map((gate) => badge(`✓ ${gate}`, "win"));
  const passed = gates.slice(0, Math.max(0, gates.indexOf(report.gate)));
  return [...passed.map((gate) => badge(`✓ ${gate}`, "win")), badge(`✗ ${report.gate}`, "rejected")];
}

function diffSection(diff) {
  const kinds = { "+": "added", "-": "removed", "@": "hunk" };
  const line = (text) => element("span", { className: kinds[text[0]] ?? "" }, `${text}\n`);
  return section("Diff", [], element("pre", {}, diff.trimEnd().split("\n").map(line)));
}

function shapesSection(shapes, control) {
  const before = (shape) => control.shapes?.find((other) => other.shape === shape.shape)?.cycles;
  const specification = [
    ["shape", (shape) => shape.shape],
    ["count", (shape) => shape.count],
    ["cycles", (shape) => shape.cycles],
    ["control", before],
    ["floor", (shape) => shape.floor_cycles],
    ["utilisation", (shape) => shape.utilisation, (shape) => percent(shape.utilisation, 1)],
    ["nests", (shape) => shape.nests],
    ["encodable", (shape) => shape.encodable],
    ["chosen nest", (shape) => shape.chosen.nest],
  ];
  return section("Cycles", [], table(specification, shapes));
}

function refusalsSection(shapes) {
  const causes = new Map();
  for (const shape of shapes) {
    for (const [cause, count] of Object.entries(shape.refusals)) {
      const nests = count + (causes.get(cause)?.nests ?? 0);
      causes.set(cause, { cause, nests, meaning: shape.causes[cause].meaning });
    }
  }
  const rows = [...causes.values()].sort((a, b) => b.nests - a.nests);
  const specification = ["cause", "nests", "meaning"].map((key) => [key, (row) => row[key]]);
  const body = rows.length > 0 ? table(specification, rows) : note("No nest was refused.");
  return section("Refusals by cause, in the encoder's words", [], body);
}

function resourcesSection(report) {
  const counts = Object.keys(report.resources).map((name) => [name, ([, used]) => used[name]]);
  const rows = [["total", report.resources], ...Object.entries(report.modules)];
  const box = element("div");
  const fill = (nested) => {
    const listed = rows.filter(([name]) => nested || !name.includes("."));
    box.replaceChildren(table([["module", ([name]) => name], ...counts], listed));
  };
  fill(false);
  const { from, to } = report.critical_path;
  return section(
    "Resources by module",
    [menu("levels", ["top", "all"], 0, fill)],
    box,
    note(`Clock: ${report.clock_ns} ns by cell delays, from ${from} to ${to}.`),
  );
}

function activitySection(shapes) {
  let chosen = shapes.length - 1;
  const plot = new Plot("activity", 210, () => {
    const { activity, cycles } = shapes[chosen];
    const { bucket_cycles: width, ...lanes } = activity.timeline;
    const label = (lane) => `${LANES[lane]} ${percent(activity[lane].busy, cycles)}`;
    const share = (busy, bucket) => (100 * busy) / Math.min(width, cycles - bucket * width);
    const heatmap = {
      type: "heatmap",
      x0: width / 2,
      dx: width,
      y: Object.keys(lanes).map((lane) => plain(label(lane))),
      z: Object.values(lanes).map((buckets) => buckets.map(share)),
      zmin: 0,
      zmax: 100,
      ygap: 4,
      colorscale: [[0, "#f1f4f8"], [1, COLOURS.trade]],
      colorbar: { title: { text: "% busy" }, thickness: 12 },
      hovertemplate: "cycle %{x}: %{z:.0f}% busy<extra></extra>",
    };
    const layout = {
      xaxis: axis("cycle", { range: [0, cycles] }),
      yaxis: axis("", { autorange: "reversed" }),
    };
    return { data: [heatmap], layout };
  });
  const choose = (index) => {
    chosen = index;
    plot.redraw();
  };
  const names = shapes.map((shape) => shape.shape);
  return plot.section("Array and port activity", [menu("shape", names, chosen, choose)]);
}

function measuredSections(report, control) {
  if (report.shapes) {
    return [
      shapesSection(report.shapes, control),
      activitySection(report.shapes),
      columns(refusalsSection(report.shapes), resourcesSection(report)),
    ];
  }
  const accuracy = `${report.mean_percent}% ± ${report.deviation_points}`;
  const right = `${shown(report.correct)} of ${shown(report.total)}`;
  return [figures([["Accuracy", accuracy, right]]), breakdownSections(report)];
}

async function reportOf({ id }) {
  return document.getElementById(`part-${id}`) && parseExactly(await embedded(`part-${id}`));
}

function candidateSection(candidate, report, control, run) {
  const title = candidate.id === 0 ? "The control" : `Candidate ${candidate.id}`;
  const verdict = [badge(candidate.outcome)];
  const command = note(`Its files: tandem export RUN ${candidate.id}`);
  const about = element("p", {}, [candidate.author, candidate.summary].filter(Boolean).join(": "));
  if (!report) {
    const why = candidate.outcome === "pending" ? "Not measured yet." : "Left out of a page this long.";
    return section(title, verdict, about, note(why), command);
  }
  const over = (candidate.over_limits ?? []).map((name) => `${name} is over ${run.limits[name]}`);
  return section(
    title,
    verdict,
    about,
    element("p", {}, gateBadges(report, control)),
    [...over, ...(report.notes ?? [])].map(note),
    report.status === "rejected"
      ? element("pre", { className: "reason" }, report.reason)
      : measuredSections(report, control),
    report.diff && diffSection(report.diff),
    command,
  );
}

