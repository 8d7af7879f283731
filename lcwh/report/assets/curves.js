// A chart of learning curves: its axes, its legend and the values under the pointer.
const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sizeTick = (size) => compactNumber.format(size).replace("K", "k");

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
