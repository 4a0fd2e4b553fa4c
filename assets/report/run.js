// The page of a search.

/** Per outcome. A longer run is thinned evenly, which never drops a point of the front. */
const POINTS_SHOWN = 2000;
const OUTCOMES = ["regression", "trade", "win", "control"];

const dollars = (amount) => `$${amount.toFixed(2)}`;

function change(cost, control) {
  const ratio = Number(cost) / Number(control) - 1;
  return `${ratio > 0 ? "+" : ""}${(100 * ratio).toFixed(1)}%`;
}

/** Each is [name, candidate => cost]: the total, its parts, then the secondary costs. */
function costsOf({ control, unit }) {
  const each = (kind) =>
    Object.keys(control[kind] ?? {}).map((name) => [name, (one) => one[kind]?.[name]]);
  const parts = each("primary");
  const total = [parts.length > 1 ? `total ${unit}` : unit, (one) => one.total];
  return [total, ...(parts.length > 1 ? parts : []), ...each("secondary")];
}

function scatter(name, candidates, x, y, marker) {
  const step = Math.ceil(candidates.length / POINTS_SHOWN);
  const points = candidates.filter((_, index) => index % step === 0 || name === "Pareto front");
  return {
    name,
    mode: "markers",
    x: points.map((one) => Number(x(one))),
    y: points.map((one) => Number(y(one))),
    customdata: points,
    text: points.map((one) => plain(`#${one.id} ${one.summary.slice(0, 80)}`)),
    hovertemplate: "%{text}<br>%{x:,}; %{y:,}<extra></extra>",
    marker,
  };
}

function byOutcome(candidates, x, y) {
  return OUTCOMES.map((outcome) => {
    const isControl = outcome === "control";
    const size = isControl ? 11 : candidates.length > 200 ? 5 : 8;
    const marker = { color: COLOURS[outcome], size, symbol: isControl ? "diamond" : "circle" };
    return scatter(outcome, candidates.filter((one) => one.outcome === outcome), x, y, marker);
  });
}

function paretoSection(run, show) {
  const costs = costsOf(run);
  const front = run.candidates.filter((one) => one.onFront);
  const chosen = { x: costs.length - Object.keys(run.control.secondary).length, y: 0 };
  const describe = () => {
    const [[xName, x], [yName, y]] = [costs[chosen.x], costs[chosen.y]];
    const ring = { symbol: "circle-open", size: 16, color: COLOURS.control };
    return {
      data: [...byOutcome(run.candidates, x, y), scatter("Pareto front", front, x, y, ring)],
      layout: { xaxis: axis(xName), yaxis: axis(yName) },
    };
  };
  const plot = new Plot("front", 340, describe, show);
  const choice = (side) =>
    menu(side, costs.map(([name]) => name), chosen[side], (index) => {
      chosen[side] = index;
      plot.redraw();
    });
  const remark = "Ringed: no other candidate is as good on every cost. Click a point for details.";
  return plot.section("Pareto front", [choice("x"), choice("y")], note(remark));
}

function progressSection(run, show) {
  const [name, total] = costsOf(run)[0];
  const measured = run.candidates.filter((one) => one.total !== undefined);
  measured.sort((a, b) => a.finished - b.finished);
  const minutes = (one) => Math.round((one.finished - run.candidates[0].finished) / 0.6) / 100;
  const clocks = [["candidate", (one) => one.id], ["minutes since the control", minutes]];
  let clock = 0;
  const describe = () => {
    const [clockName, when] = clocks[clock];
    const ordered = measured.toSorted((a, b) => when(a) - when(b));
    const records = [];
    for (const one of ordered) {
      if (!one.over_limits && !(records.at(-1)?.total <= one.total)) records.push(one);
    }
    const best = {
      name: "best so far",
      mode: "lines",
      line: { shape: "hv", color: COLOURS.control, width: 1.5 },
      hoverinfo: "skip",
      x: [...records, ordered.at(-1)].map(when),
      y: [...records, ...records.slice(-1)].map((one) => Number(one.total)),
    };
    return {
      data: [best, ...byOutcome(measured, when, total)],
      layout: { xaxis: axis(clockName), yaxis: axis(name) },
    };
  };
  const plot = new Plot("progress", 340, describe, show);
  const choose = (index) => {
    clock = index;
    plot.redraw();
  };
  return plot.section("Progress", [menu("by", ["candidate", "time"], 0, choose)]);
}

function spendSections({ calls, budget_usd }) {
  let spent = 0;
  const x = calls.map((_, index) => index + 1);
  const y = calls.map((call) => (spent += call.usd));
  const cap = { dash: "dash", color: COLOURS.rejected };
  const plot = new Plot("spend", 280, () => ({
    data: [
      { name: "spent", x: [0, ...x], y: [0, ...y], line: { shape: "hv", color: COLOURS.trade } },
      { name: "budget", mode: "lines", x: [0, x.length], y: [budget_usd, budget_usd], line: cap },
    ],
    layout: {
      xaxis: axis("agent calls", { dtick: Math.ceil(x.length / 10) }),
      yaxis: axis("US dollars"),
    },
  }));
  const fields = ["worker", "iteration", "model", "outcome", "candidate"];
  const specification = fields.map((field) => [field, (call) => call[field]]);
  specification.push(["cost", (call) => call.usd, (call) => dollars(call.usd)]);
  return columns(plot.section("Spend"), section("Agent calls", [], table(specification, calls)));
}

function candidatesSection(run, show) {
  const verdict = (one) => [badge(one.outcome), one.gate && `at ${one.gate}`];
  const standing = (one) =>
    one.over_limits ? "over a limit" : one.id === run.best?.id ? "best" : one.onFront ? "front" : null;
  const specification = [
    ["#", (one) => one.id],
    ["verdict", (one) => one.outcome, verdict],
    ["standing", standing],
    ...costsOf(run),
    ["author", (one) => one.author],
    ["change", (one) => one.summary, (one) => one.summary.slice(0, 200)],
  ];
  return section("Candidates", [csvButton(run.csv)], table(specification, run.candidates, show));
}

function runFigures({ control, best, counts, unit, front, calls, spent_usd, budget_usd }) {
  const tally = Object.entries(counts).filter(([, count]) => count > 0);
  const bestOne = best
    ? ["Best", best.total, `${unit}; #${best.id}, ${change(best.total, control.total)}`]
    : ["Best", "none", "nothing beats the control"];
  return figures([
    ["Control", control.total ?? control.outcome, unit],
    bestOne,
    [
      "Candidates",
      tally.reduce((sum, [, count]) => sum + count, 0),
      tally.map(([outcome, count]) => `${outcome} ${shown(count)}`).join(", "),
    ],
    ["On the front", front.length, "not counting the control"],
    calls.length > 0 && ["Spent", dollars(spent_usd), `of ${dollars(budget_usd ?? 0)}`],
  ]);
}

async function draw(run) {
  const front = new Set([...run.front, run.control_on_front && 0]);
  for (const one of run.candidates) one.onFront = front.has(one.id);
  const first = run.candidates.find((one) => one.id === (run.best?.id ?? 0));
  const [control, firstReport] = await Promise.all([run.candidates[0], first].map(reportOf));
  const detail = element("div", { id: "candidate" });
  const fill = (one, report) => {
    for (const plot of detail.querySelectorAll(".js-plotly-plot")) Plotly.purge(plot);
    detail.replaceChildren(candidateSection(one, report, control, run));
  };
  const show = async (one) => {
    fill(one, await reportOf(one));
    detail.scrollIntoView({ behavior: "smooth" });
  };
  fill(first, firstReport);
  const tools = Object.entries(run.tools).map((tool) => tool.join(" "));
  return [
    heading(`A search of ${run.design}`, `Seed ${run.seed}; ${tools.join(", ")}`),
    runFigures(run),
    run.control.total !== undefined && columns(paretoSection(run, show), progressSection(run, show)),
    run.calls.length > 0 && spendSections(run),
    candidatesSection(run, show),
    detail,
  ];
}

