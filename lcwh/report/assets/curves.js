// A chart of learning curves. Which marks a curve has, and how many a chart has room for, comes from Python.
const GREY = "#55636e";
const PLOT_STYLE = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
const CHARACTER_WIDTH = 7;
const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sizeTick = (size) => compactNumber.format(size).replace("K", "k");

const along = { x: "x", y: "y" };
const stretch = (points) => ({ x1: points[0].x, x2: points.at(-1).x });
const dotted = (points, colour) =>
  Plot.line(points, { ...along, stroke: colour, strokeWidth: 2, strokeDasharray: "1 5" });

// In the order of drawing. Among several curves, shading the whole height would not tell whose fall it is.
const LOOKS = {
  DIP: (points, { colour, isAlone }) =>
    isAlone
      ? Plot.rect([0], { ...stretch(points), fill: "#a33a00", fillOpacity: 0.2 })
      : Plot.line(points, { ...along, stroke: colour, strokeWidth: 9, strokeOpacity: 0.35 }),
  // A bar along the bottom, so that both show where a drop and a dip overlap.
  DROP: (points, { floor }) => Plot.ruleY([floor], { ...stretch(points), stroke: "#e69f00", strokeWidth: 6 }),
  SPREAD: (points, { colour }) =>
    Plot.areaY(points, { x: "x", y1: "low", y2: "high", fill: colour, fillOpacity: 0.14 }),
  REFERENCE: (points, { colour }) =>
    Plot.line(points, { ...along, stroke: colour, strokeWidth: 1, strokeDasharray: "8 3 1 3" }),
  FIT: (points) => Plot.line(points, { ...along, stroke: GREY, strokeWidth: 1, strokeDasharray: "5 4" }),
  FORECAST_LINE: (points, { colour }) => dotted(points, colour),
  FORECAST: (points, { colour, symbol, shift }) => [
    dotted(points, colour),
    Plot.ruleX(points.slice(1), { x: "x", y1: "low", y2: "high", stroke: colour, dx: shift, marker: "tick" }),
    Plot.dot(points.slice(1), { ...along, symbol, stroke: colour, fill: "white", r: 3, dx: shift }),
  ],
  MEAN: (points, { colour, symbol, isAlone }) => {
    const every = Math.ceil(points.length / (isAlone ? 30 : 10));
    return [
      Plot.line(points, { ...along, stroke: colour, strokeWidth: 2 }),
      Plot.dot(
        points.filter((_, i) => (points.length - 1 - i) % every === 0),
        { ...along, symbol, fill: colour, r: 3.2 },
      ),
    ];
  },
  PLATEAU: (points, { colour }) => Plot.dot(points, { ...along, stroke: colour, r: 8 }),
  DIVERGED: (points, { colour }) => Plot.dot(points, { ...along, symbol: "times", stroke: colour, r: 5 }),
};

function marksOf(lines) {
  const { kinds } = shared.detail.find(({ most }) => lines.length <= most);
  return lines.flatMap((line, place) => {
    // Bars at the same size would hide one another.
    const shift = 3 * (place - (lines.length - 1) / 2);
    const style = { ...(line.style ?? shared.styles[place]), shift, isAlone: lines.length === 1 };
    return line.marks
      .filter(([kind]) => kinds.includes(kind))
      .map(([kind, detail, sizes, scores, lows, highs]) => {
        const points = sizes.map((x, i) => ({ x, y: scores[i], low: lows[i], high: highs[i], line, kind }));
        return { kind, detail, style, points, place };
      });
  });
}

function pointText({ x, y, low, high, line, kind }) {
  const unit = 10 ** Math.max(-line.decimals, 0);
  const score = (value) =>
    d3.format(`,.${Math.max(line.decimals, 0)}f`)(unit > 1 ? Math.round(value / unit) * unit : value);
  const range = low === undefined ? "" : ` (${score(low)} to ${score(high)})`;
  return `${line.name}\n${shared.key[kind]} at ${x.toLocaleString("en")}: ${score(y)}${range}`;
}

function sizeAxis(points, label, width) {
  const [low, high] = d3.extent(points, ({ x }) => x);
  if (low === high) return { ticks: [low], label };
  const room = width / 55;
  const nDecades = Math.log10(high / low);
  const isRound = (size) => /^[125]e/.test(size.toExponential(0));
  const logarithmic = d3.scaleLog().domain([low, high]);
  let ticks = logarithmic.ticks(room).filter((size) => Number.isInteger(+Math.log10(size).toFixed(6)));
  if (3 * nDecades < room) ticks = logarithmic.ticks(20).filter(isRound);
  if (high < 6 * low) ticks = d3.ticks(low, high, room / 2);
  return { type: "log", domain: [low, high], inset: 18, ticks, label };
}

function scoreAxis(points, label) {
  const [low, high] = d3.extent(points.flatMap(({ y, low, high }) => [y, low, high]));
  const margin = low === high ? Math.abs(low) / 20 || 1 : 0;
  const scale = d3
    .scaleLinear()
    .domain([low - margin, high + margin])
    .nice(20);
  const [domain, ticks, tickFormat] = [scale.domain(), scale.ticks(6), scale.tickFormat(6)];
  return { domain, ticks, tickFormat, label, labelArrow: "none", grid: true, inset: 10 };
}

function curvesChart({ label, axes, lines, isClose }, width) {
  const marks = marksOf(lines);
  const pointsOf = (test, start) => marks.filter(({ kind }) => test(kind)).flatMap(({ points }) => points.slice(start));
  const forecasts = pointsOf((kind) => kind.startsWith("FORECAST"), 1);
  const means = (start) => pointsOf((kind) => kind === "MEAN", start);
  // A wild fit, or one curve's wide band among several, must not stretch the axis.
  const whole = pointsOf((kind) => kind !== "FIT" && (kind !== "SPREAD" || lines.length === 1));
  const y = scoreAxis(isClose ? [...means(-2), ...forecasts] : whole, axes[1]);
  const x = sizeAxis(whole, axes[0], width);
  const sizeTicks = Plot.axisX(x.ticks, { text: sizeTick, label: x.label, labelAnchor: "center", labelArrow: "none" });
  const drawn = Object.entries(LOOKS).map(([kind, look]) =>
    marks
      .filter((mark) => mark.kind === kind)
      .map(({ points, style, place }) =>
        Plot.marks(look(points, { ...style, floor: y.domain[0] }))
          .flat()
          .map((drawing) => Object.assign(drawing, { className: `of-line line-${place} ${kind}` })),
      ),
  );
  const plot = Plot.plot({
    width,
    height: Math.round(Math.max(240, Math.min(width * 0.8, innerHeight - 250, 460))),
    marginLeft: 16 + CHARACTER_WIDTH * d3.max(y.ticks, (tick) => y.tickFormat(tick).length),
    marginRight: 10,
    marginTop: 26,
    marginBottom: 40,
    style: PLOT_STYLE,
    clip: true,
    x,
    y,
    marks: [
      sizeTicks,
      drawn,
      Plot.tip([...means(0), ...forecasts], Plot.pointer({ ...along, title: pointText, clip: false })),
    ],
  });
  const names = lines.map((line, place) => [glyph(line.style ?? shared.styles[place]), line.name]);
  const legend = list("legend", lines.length > 1 ? names : []);
  [...legend.children].forEach((entry, place) => {
    entry.onpointerenter = () => singleOut(plot, place);
    entry.onpointerleave = ({ pointerType }) => pointerType === "mouse" && singleOut(plot);
  });
  plot.addEventListener("pointerdown", () => singleOut(plot));
  // Many names would push the chart off a small screen.
  return lines.length > 6
    ? [described(plot, label), legend, keyOf(marks)]
    : [legend, described(plot, label), keyOf(marks)];
}

function singleOut(plot, place) {
  for (const mark of plot.querySelectorAll(".of-line")) {
    mark.classList.toggle("faint", place !== undefined && !mark.classList.contains(`line-${place}`));
  }
}

function keyOf(marks) {
  const others = new Map(marks.filter(({ kind }) => kind !== "MEAN").map((mark) => [mark.kind, mark]));
  const entries = [...others.values()].map(({ kind, detail, style }) => {
    const ends = [0, kind === "FORECAST" ? 0.8 : 1].map((x) => ({ x, y: 0.5, low: 0, high: 1 }));
    const points = ["PLATEAU", "DIVERGED"].includes(kind) ? [{ x: 0.5, y: 0.5 }] : ends;
    const look = { ...style, shift: 0, floor: 0.5, symbol: "circle", colour: style.isAlone ? style.colour : GREY };
    const unit = { domain: [0, 1], axis: null };
    const sample = Plot.plot({
      width: 26,
      height: 18,
      margin: 2,
      style: PLOT_STYLE,
      x: unit,
      y: unit,
      marks: [LOOKS[kind](points, look)],
    });
    sample.ariaHidden = "true";
    return [sample, shared.key[kind] + (detail && ` (${detail})`)];
  });
  return list("legend key", entries);
}

// To a screen reader a chart is one image. The sentences and tables beside it say what it shows.
function described(plot, label) {
  for (const group of plot.querySelectorAll("[aria-label]")) {
    group.dataset.mark = group.getAttribute("aria-label");
    group.removeAttribute("aria-label");
  }
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", label);
  return plot;
}
