// The charts with a row for each name, and keeping any chart as wide as its place.
const NARROW = 560;

function shortened(name, width) {
  const most = Math.floor(width / CHARACTER_WIDTH);
  return name.length > most ? `${name.slice(0, most - 1)}…` : name;
}

const widthOfNames = (names, most) => Math.min(CHARACTER_WIDTH * d3.max(names, (name) => name.length) + 10, most);

// On a narrow screen the names stand above their dots, which leaves those the full width.
function dotsChart({ label, axis, rows, series, ticks }, width) {
  const isNarrow = width < NARROW;
  const marginLeft = isNarrow ? 10 : widthOfNames(rows, width / 3);
  const lineHeight = 14;
  const rowHeight = lineHeight * (series.length + isNarrow) + 8;
  const shift = (place) => lineHeight * (place + isNarrow / 2 - (series.length - 1) / 2);
  const places = d3.range(rows.length);
  const naming = isNarrow ? { textAnchor: "start", dy: shift(-1) } : { textAnchor: "end", dx: -8 };
  const plot = Plot.plot({
    width,
    height: rows.length * rowHeight + 44,
    marginLeft,
    marginRight: 40,
    marginTop: 42,
    marginBottom: 2,
    style: PLOT_STYLE,
    x: {
      axis: "top",
      label: axis,
      labelAnchor: "left",
      labelArrow: "none",
      zero: true,
      grid: true,
      ticks: width / 110,
      tickFormat: ticks,
    },
    y: { domain: [rows.length - 0.5, -0.5], axis: null },
    marks: [
      Plot.ruleY(places, { y: (place) => place + 0.5, stroke: "#e3eaef" }),
      Plot.text(places, {
        y: (place) => place,
        text: (place) => shortened(rows[place], isNarrow ? width : marginLeft),
        frameAnchor: "left",
        className: "names",
        ...naming,
      }),
      series.map(({ dots, colour, symbol }, place) => {
        const where = { y: "row", dy: shift(place) };
        return [
          Plot.ruleY(dots, { ...where, x1: "low", x2: "high", stroke: colour, strokeWidth: 1.5 }),
          Plot.dot(dots, { ...where, x: "value", symbol, fill: colour, r: 3.5 }),
          Plot.text(dots, {
            ...where,
            x: "high",
            text: "text",
            textAnchor: "start",
            dx: 7,
            fontSize: 11,
            className: "values",
          }),
        ];
      }),
    ],
  });
  return [
    list(
      "legend",
      series.map((one) => [glyph(one), one.name]),
    ),
    described(plot, label),
  ];
}

// A mouse can hit a sliver, so it gets the whole map at once. A finger gets large cells, and scrolls.
function mapChart({ label, columns, rows, states, cells }, width) {
  const cellHeight = 24;
  const namesWidth = widthOfNames(rows, width * 0.4);
  const fitted = Math.min((width - namesWidth) / columns.length, 48);
  const needsLargeCells = width < NARROW || matchMedia("(pointer: coarse)").matches;
  const cellWidth = Math.max(fitted, needsLargeCells ? cellHeight : 3);
  const marginBottom = cellWidth >= 14 ? widthOfNames(columns, 150) + 10 : 0;
  const plot = Plot.plot({
    width: Math.floor(cellWidth * columns.length),
    height: cellHeight * rows.length + marginBottom,
    margin: 0,
    marginBottom,
    style: { ...PLOT_STYLE, maxWidth: "none" },
    x: {
      domain: d3.range(columns.length),
      padding: cellWidth < 8 ? 0 : 0.05,
      round: false,
      label: null,
      axis: marginBottom ? "bottom" : null,
      tickRotate: -90,
      tickSize: 0,
      tickFormat: (x) => shortened(columns[x], marginBottom - 10),
    },
    y: { domain: d3.range(rows.length), padding: 0.05, round: false, axis: null },
    marks: [
      Plot.cell(cells, {
        x: ([x]) => x,
        y: ([, y]) => y,
        fill: ([, , state]) => states[state].colour,
        className: "cells",
      }),
    ],
  });
  const readout = element("p", { className: "caption readout" });
  if (cellWidth > fitted) readout.textContent = `Scroll sideways for all ${columns.length} datasets.`;
  const cellAt = ({ target }) => cells[target.__data__];
  // Browsers send no click after a swipe.
  plot.querySelector(".cells").onclick = (event) => follow(curvesAddress([cellAt(event)[3]]));
  plot.querySelector(".cells").onpointerover = (event) => {
    const [x, y, state] = cellAt(event);
    readout.textContent = `${rows[y]} on ${columns[x]}: ${states[state].name}`;
  };
  const names = Object.assign(list("names", rows), { style: `width: ${namesWidth}px; line-height: ${cellHeight}px` });
  const scroller = element(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label },
    described(plot, label),
  );
  const legend = list(
    "legend",
    states.map(({ name, colour }) => [glyph({ colour, glyph: "■" }), name]),
  );
  return [legend, readout, element("div", { className: "grid" }, names, scroller)];
}

const CHARTS = { curves: curvesChart, dots: dotsChart, map: mapChart };

// Draws at once, so that whatever scrolls next finds the page's final layout.
function mount(target, figure) {
  let drawnWidth = 0;
  const draw = () => {
    const width = target.clientWidth;
    if (!width || width === drawnWidth || target.closest("details:not([open])")) return;
    drawnWidth = width;
    target.replaceChildren(...CHARTS[figure.type](figure, width));
  };
  draw();
  target.closest("details")?.addEventListener("toggle", draw);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(target);
}
