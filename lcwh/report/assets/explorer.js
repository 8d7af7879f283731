// Filtering the curves, and showing one with its verdicts and forecast.
const plotlyText = (text) => element("span", {}, text).innerHTML;

function curveFigure({ axes, marks }) {
  const { colours } = shared;
  const area = (x, y, fillcolor) => ({ x, y, mode: "none", fill: "toself", fillcolor, opacity: 0.25, hoverinfo: "skip" });
  const span = (x, bottom, colour) => ({
    ...area([x[0], x.at(-1), x.at(-1), x[0]], [bottom, bottom, 1, 1], colour), yaxis: "y2",
  });
  const line = (x, y, color, dash) => ({ x, y, mode: "lines", line: { color, dash } });
  const traces = {
    MEAN: (x, y) => ({ ...line(x, y, colours.curve), mode: "lines+markers" }),
    SPREAD: (x, _, lows, highs) => area([...x, ...x.toReversed()], [...highs, ...lows.toReversed()], colours.curve),
    REFERENCE: (x, y) => line(x, y, colours.aside, "dashdot"),
    // Drops fill the height and the dip is a bar along the top, so that both show where they overlap.
    DROP: (x) => span(x, 0, colours.drop),
    DIP: (x) => ({ ...span(x, 0.96, colours.dip), opacity: 1 }),
    PLATEAU: (x, y) => ({ x, y, mode: "markers", marker: { symbol: "circle-open", size: 16, color: colours.curve } }),
    DIVERGED: (x, y) => ({ x, y, mode: "markers", marker: { symbol: "x", color: colours.dip } }),
    FIT: (x, y) => line(x, y, colours.aside, "dash"),
    FORECAST: (x, y, lows, highs) => ({
      ...line(x, y, colours.forecast, "dot"),
      error_y: { array: y.map((mid, i) => highs[i] - mid), arrayminus: y.map((mid, i) => mid - lows[i]) },
    }),
  };
  const data = marks.map(([kind, name, ...points], i) => ({
    ...traces[kind](...points), name, legendgroup: kind, showlegend: kind !== marks[i - 1]?.[0],
  }));
  const sizes = marks[0][2];
  // Over a wide range, labels between the powers of ten would collide.
  const dtick = sizes.at(-1) > 30 * sizes[0] ? 1 : "D2";
  const layout = {
    xaxis: { type: "log", dtick, minorloglabels: "complete", title: { text: axes[0] }, automargin: true },
    yaxis: { title: { text: plotlyText(axes[1]) }, automargin: true, zeroline: false },
    yaxis2: { overlaying: "y", range: [0, 1], visible: false },
  };
  return { data, layout };
}

// By the share of letter pairs in common.
function nearNames(typed, names) {
  const pairs = (text) => new Set([...text.toLowerCase()].map((letter, i, letters) => letter + (letters[i + 1] ?? "")));
  const wanted = pairs(typed);
  const scored = [...new Set(names)].map((name) => {
    const own = pairs(name);
    return [name, (2 * [...own].filter((pair) => wanted.has(pair)).length) / (own.size + wanted.size)];
  });
  return scored.filter(([, score]) => score > 0.3).sort((a, b) => b[1] - a[1]).slice(0, 4).map(([name]) => name);
}

function readGzipped(script) {
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Explorer {
  constructor(root, drawings) {
    this.form = root.querySelector("form");
    this.panel = root.querySelector("#curve");
    this.message = root.querySelector("#message");
    this.drawings = drawings;
    const options = { unlisted: ["curve_id", "is_primary"], onPick: (row) => this.show(row) };
    this.table = new Table(root.querySelector("#curves"), options);
    this.selects = [...this.form.querySelectorAll("select")];
    for (const select of this.selects) {
      const values = [...new Set(this.table.all.map((row) => row[select.name]))].filter(Boolean).sort(collator.compare);
      select.append(...values.map((value) => new Option(value, value)));
    }
    this.form.oninput = () => this.filter();
    this.form.onsubmit = (event) => event.preventDefault();
    this.filter();
  }

  filter() {
    const typed = this.form.elements.words.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    const names = (row) => [row.learner, row.dataset_name, row.dataset];
    const isSelected = (row) => this.selects.every(({ name, value }) => !value || row[name] === value);
    this.table.filter((row) => {
      const text = [...names(row), row.labels].join(" ").toLowerCase();
      return isSelected(row) && words.every((word) => text.includes(word));
    });
    const [first] = this.table.rows;
    const near = first ? [] : nearNames(typed, this.table.all.filter(isSelected).flatMap(names));
    const hint = near.length ? `Did you mean ${near.map((name) => `"${name}"`).join(" or ")}?` : "Loosen the filters.";
    this.present(first, `No curve matches. ${hint}`);
  }

  open(source, dataset, learner) {
    this.form.reset();
    this.table.filter((row) => row.is_primary && row.source === source && row.dataset === dataset && row.learner === learner);
    this.present(this.table.rows[0], "That curve is not among those that the page holds.");
    if (this.table.rows.length) {
      this.message.hidden = false;
      this.message.replaceChildren("Chosen on the map. ", element("button", { onclick: () => this.filter() }, "Show all"));
    }
    this.form.scrollIntoView();
  }

  present(row, otherwise) {
    Object.assign(this.message, { hidden: Boolean(row), textContent: row ? "" : otherwise });
    this.panel.hidden = !row;
    if (row) this.table.pick(row);
  }

  show(row) {
    const curve = this.drawings[row.index];
    this.panel.querySelector("h3").textContent = curve.title;
    this.panel.querySelector("ul").replaceChildren(...curve.sentences.map((line) => element("li", {}, line)));
    draw(this.panel.querySelector(".drawing"), curveFigure(curve));
  }
}
