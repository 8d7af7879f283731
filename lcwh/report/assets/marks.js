// How each kind of mark looks. Which marks a curve has, and which a chart has room for, comes from Python.
const GREY = "#55636e";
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
