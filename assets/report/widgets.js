// The page's parts. Every string becomes a text node; nothing here parses markup.

const COLOURS = {
  control: "#1c2430",
  win: "#00875a",
  trade: "#0072b2",
  regression: "#8b95a3",
  rejected: "#c4451c",
  pending: "#b58900",
};
const ROWS_AT_ONCE = 100;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) if (child || child === 0) made.append(child);
  return made;
}

const isNumber = (value) => typeof value === "number" || typeof value === "bigint";
const numberFormat = new Intl.NumberFormat("en-US");
const shown = (value) => (isNumber(value) ? numberFormat.format(value) : (value ?? ""));
const percent = (part, whole) => `${((100 * Number(part)) / (Number(whole) || 1)).toFixed(1)}%`;
const note = (text) => element("p", { className: "note" }, text);
const button = (label, onclick) => element("button", { type: "button", onclick }, label);
const columns = (...sections) => element("div", { className: "columns" }, sections);

function badge(text, outcome = text) {
  return element("span", { className: "badge", style: `background: ${COLOURS[outcome]}` }, text);
}

function section(title, controls, ...body) {
  return element("section", {}, element("header", {}, element("h2", {}, title), controls), body);
}

function heading(title, ...notes) {
  document.title = `Tandem: ${title}`;
  return element("header", {}, element("h1", {}, title), notes.map(note));
}

/** Headline figures, each [label, value, remark]. */
function figures(list) {
  const figure = ([label, value, remark]) =>
    element("div", { className: "figure" }, label, element("strong", {}, shown(value)), note(remark));
  return element("div", { className: "figures" }, list.filter(Boolean).map(figure));
}

/** A labelled menu. `onchange` gets the index of the choice. */
function menu(label, options, first, onchange) {
  const select = element("select", {}, options.map((option) => element("option", {}, option)));
  select.selectedIndex = first;
  select.onchange = () => onchange(select.selectedIndex);
  return element("label", {}, `${label} `, select);
}

function csvButton(csv) {
  return button("Save CSV", () => {
    // The byte order mark makes spreadsheets read UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
    element("a", { href, download: "results.csv" }).click();
  });
}

/**
 * A table that sorts by any column and grows as it is scrolled.
 * A column is [title, row => value], with an optional row => what to show for the value.
 */
function table(specification, rows, onchoose) {
  const body = element("tbody");
  const numeric = specification.map(([, value]) => rows.some((row) => isNumber(value(row))));
  const aligned = (index) => ({ className: numeric[index] ? "number" : "" });
  const line = (row) => {
    const cells = specification.map(([, value, show], index) =>
      element("td", aligned(index), show ? show(row) : shown(value(row))),
    );
    const choosing = {
      tabIndex: 0,
      onclick: () => onchoose(row),
      onkeydown: (event) => event.key === "Enter" && onchoose(row),
    };
    return element("tr", onchoose && choosing, cells);
  };
  const grow = () => {
    const from = body.children.length;
    body.append(...rows.slice(from, from + ROWS_AT_ONCE).map(line));
  };
  let sortedBy;
  const sort = (value) => {
    const direction = sortedBy === value ? -1 : 1;
    sortedBy = direction === 1 ? value : undefined;
    const absent = (row) => value(row) == null;
    const order = (a, b) => (value(a) > value(b)) - (value(a) < value(b));
    rows = rows.toSorted((a, b) => absent(a) - absent(b) || direction * order(a, b));
    body.replaceChildren();
    grow();
  };
  const titles = specification.map(([title, value], index) =>
    element("th", aligned(index), button(title, () => sort(value))),
  );
  const head = element("thead", {}, element("tr", {}, titles));
  const box = element("div", { className: "scroll" }, element("table", {}, head, body));
  box.onscroll = () => box.scrollTop + 2 * box.clientHeight > box.scrollHeight && grow();
  grow();
  return box;
}

