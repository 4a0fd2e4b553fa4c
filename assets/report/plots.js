// Plots, each in a section with a button that saves it as SVG.

/** Plotly reads a few tags, links among them, and %{fields} in its labels. This keeps them text. */
const plain = (text) => String(text).replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const axis = (title, options = {}) => ({
  title: { text: plain(title), standoff: 8 },
  automargin: true,
  gridcolor: "#edf0f4",
  zeroline: false,
  ...options,
});

const drawing = new Set();

class Plot {
  /** `describe` returns {data, layout}. It is called whenever the plot is drawn. */
  constructor(name, height, describe, onpoint) {
    Object.assign(this, { name, height, describe, onpoint });
    this.box = element("div", { className: "plot", style: `height: ${height}px` });
    this.redraw();
  }

  redraw() {
    // Plotly measures its box, so it waits until the caller has put the box in the page.
    const drawn = new Promise((resume) => setTimeout(resume)).then(() => this.draw());
    drawing.add(drawn);
    drawn.finally(() => drawing.delete(drawn));
  }

  async draw() {
    const { data, layout } = this.describe();
    const common = {
      height: this.height,
      margin: { l: 10, r: 10, t: 10, b: 10 },
      font: { family: "system-ui, sans-serif", size: 12, color: COLOURS.control },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      hovermode: "closest",
    };
    const config = { responsive: true, displayModeBar: false };
    await Plotly.react(this.box, data, { ...common, ...layout }, config);
    this.box.removeAllListeners("plotly_click");
    this.box.on("plotly_click", ({ points }) => this.onpoint?.(points[0].customdata));
  }

  section(title, controls = [], ...remarks) {
    const save = () => Plotly.downloadImage(this.box, { format: "svg", filename: this.name });
    return section(title, [...controls, button("Save SVG", save)], this.box, remarks);
  }
}

/** Horizontal bars, the first at the top. Each is {label, value, text}. */
function bars(name, unit, items) {
  const rows = items.map((_, index) => index);
  return new Plot(name, 70 + 22 * items.length, () => ({
    data: [
      {
        type: "bar",
        orientation: "h",
        y: rows,
        x: items.map((item) => Number(item.value)),
        text: items.map((item) => plain(item.text)),
        cliponaxis: false,
        hoverinfo: "x",
        marker: { color: COLOURS.trade },
      },
    ],
    layout: {
      margin: { l: 10, r: 40, t: 10, b: 10 },
      xaxis: axis(unit, { exponentformat: "SI" }),
      yaxis: axis("", {
        autorange: "reversed",
        showgrid: false,
        tickvals: rows,
        ticktext: items.map((item) => `${plain(item.label.slice(0, 40))} `),
      }),
    },
  }));
}

