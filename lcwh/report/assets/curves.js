// A chart of learning curves. Which marks a curve has, and how many a chart has room for, comes from Python.
const GREY = "#55636e";
const PLOT_STYLE = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
const CHARACTER_WIDTH = 7;
const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sizeTick = (size) => compactNumber.format(size).replace("K", "k");

const along = { x: "x", y: "y" };
const stretch = (points) => ({ x1: points[0].x, x2: points.at(-1).x });
const dotted = (points, colour) => Plot.line(points, { ...along, stroke: colour, strokeWidth: 2, strokeDasharray: "1 5" });

// In the order of drawing. Among several curves, shading the whole height would not tell whose fall it is.
const LOOKS = {
  DROP: (points) => Plot.rect([0], { ...stretch(points), fill: "#e69f00", fillOpacity: 0.14 }),
  DIP: (points, { colour, isAlone }) =>
    isAlone
      ? Plot.rect([0], { ...stretch(points), fill: "#a33a00", fillOpacity: 0.2 })
      : Plot.line(points, { ...along, stroke: colour, strokeWidth: 9, strokeOpacity: 0.35 }),
  SPREAD: (points, { colour }) =>
    Plot.areaY(points, { x: "x", y1: "low", y2: "high", fill: colour, fillOpacity: 0.14, clip: true }),
  REFERENCE: (points, { colour }) => Plot.line(points, { ...along, stroke: colour, strokeWidth: 1, strokeDasharray: "8 3 1 3" }),
  FIT: (points) => Plot.line(points, { ...along, stroke: GREY, strokeWidth: 1, strokeDasharray: "5 4", clip: true }),
  FORECAST_LINE: (points, { colour }) => dotted(points, colour),
  FORECAST: (points, { colour, symbol, shift }) => [
    dotted(points, colour),
    Plot.ruleX(points.slice(1), { x: "x", y1: "low", y2: "high", stroke: colour, dx: shift, marker: "tick" }),
    Plot.dot(points.slice(1), { ...along, symbol, stroke: colour, fill: "white", r: 3, dx: shift }),
  ],
  MEAN: (points, { colour, symbol }) => {
    const every = Math.ceil(points.length / 30);
    return [
      Plot.line(points, { ...along, stroke: colour, strokeWidth: 2, className: "mean" }),
      Plot.dot(points.filter((_, i) => i % every === 0), { ...along, symbol, fill: colour, r: 3.2 }),
    ];
  },
  PLATEAU: (points, { colour }) => Plot.dot(points, { ...along, stroke: colour, r: 8 }),
  DIVERGED: (points, { colour }) => Plot.dot(points, { ...along, symbol: "times", stroke: colour, r: 5 }),
};

function marksOf(lines) {
  const { kinds } = shared.detail.find(({ most }) => lines.length <= most);
  return lines.flatMap((line, place) => {
    // Bars at the same size would hide one another.
    const shift = 4 * (place - (lines.length - 1) / 2);
    const style = { ...(line.style ?? shared.styles[place]), shift, isAlone: lines.length === 1 };
    return line.marks
      .filter(([kind]) => kinds.includes(kind))
      .map(([kind, detail, sizes, scores, lows, highs]) => {
        const points = sizes.map((x, i) => ({ x, y: scores[i], low: lows[i], high: highs[i], line, kind }));
        return { kind, detail, style, points };
      });
  });
}

function pointText({ x, y, low, high, line, kind }) {
  const unit = 10 ** Math.max(-line.decimals, 0);
  const score = (value) => d3.format(`,.${Math.max(line.decimals, 0)}f`)(unit > 1 ? Math.round(value / unit) * unit : value);
  const range = low === undefined ? "" : ` (${score(low)} to ${score(high)})`;
  return `${line.name}\n${shared.key[kind]} at ${x.toLocaleString("en")}: ${score(y)}${range}`;
}

function sizeTicks([low, high], width) {
  const scale = d3.scaleLog([low, high]);
  const ticks = scale.ticks(width / 70);
  const isLabelled = scale.tickFormat(width / 70, () => "yes");
  return high < 4 * low ? d3.ticks(low, high, width / 90) : ticks.filter(isLabelled);
}

function curvesChart({ label, axes, lines }, width) {
  const marks = marksOf(lines);
  const pointsOf = (test) => marks.filter(({ kind }) => test(kind)).flatMap(({ points }) => points);
  // A wild fit, or one curve's wide band among several, must not stretch the axis.
  const framed = pointsOf((kind) => kind !== "FIT" && (kind !== "SPREAD" || lines.length === 1));
  const scores = d3.scaleLinear(d3.extent(framed.flatMap(({ y, low, high }) => [y, low, high])), [0, 1]);
  const sizes = d3.extent(framed, ({ x }) => x);
  const scoreTick = scores.tickFormat(6);
  const tickLength = d3.max(scores.ticks(6), (tick) => scoreTick(tick).length);
  const readable = [...pointsOf((kind) => kind === "MEAN"), ...marks.filter(({ kind }) => kind.startsWith("FORECAST")).flatMap(({ points }) => points.slice(1))];
  const plot = Plot.plot({
    width,
    height: Math.round(Math.max(240, Math.min(width * 0.72, innerHeight - 230, 440))),
    marginLeft: 14 + CHARACTER_WIDTH * tickLength,
    marginTop: 26,
    marginBottom: 40,
    style: PLOT_STYLE,
    x: sizes[0] > 0
      ? { type: "log", domain: sizes, ticks: sizeTicks(sizes, width), tickFormat: sizeTick, label: axes[0], labelAnchor: "center", labelArrow: "none", inset: 12 }
      : { label: axes[0] },
    y: { domain: scores.domain(), ticks: scores.ticks(6), tickFormat: scoreTick, label: axes[1], labelArrow: "none", grid: true, inset: 10 },
    marks: [
      ...Object.entries(LOOKS).map(([kind, look]) => marks.filter((mark) => mark.kind === kind).map((mark) => look(mark.points, mark.style))),
      Plot.tip(readable, Plot.pointer({ ...along, title: pointText, lineWidth: 24 })),
    ],
  });
  const names = lines.map((line, place) => [glyph(line.style ?? shared.styles[place]), line.name]);
  return [...(lines.length > 1 ? [list("legend", names)] : []), described(plot, label), keyOf(marks)];
}

function keyOf(marks) {
  const others = new Map(marks.filter(({ kind }) => kind !== "MEAN").map((mark) => [mark.kind, mark]));
  const entries = [...others.values()].map(({ kind, detail, style }) => {
    const ends = [0, 1].map((x) => ({ x, y: 0.5, low: 0, high: 1 }));
    const points = ["PLATEAU", "DIVERGED"].includes(kind) ? [{ x: 0.5, y: 0.5 }] : ends;
    const look = { ...style, shift: 0, symbol: "circle", colour: style.isAlone ? style.colour : GREY };
    const unit = { domain: [0, 1], axis: null };
    const sample = Plot.plot({ width: 26, height: 18, margin: 2, style: PLOT_STYLE, x: unit, y: unit, marks: [LOOKS[kind](points, look)] });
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
