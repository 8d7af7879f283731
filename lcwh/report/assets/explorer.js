// The list of all curves, and the view of the chosen ones.
const ELSEWHERE = "The command lcwh plot draws any curve.";
const chosenIds = (address) => [...new Set((address.get("curves") ?? "").split(" ").filter(Boolean))];

// By the share of letter pairs in common.
function nearNames(typed, names) {
  const pairs = (text) => new Set([...text.toLowerCase()].map((letter, i, letters) => letter + (letters[i + 1] ?? "")));
  const wanted = pairs(typed);
  const scored = [...new Set(names)].map((name) => {
    const own = pairs(name);
    return [name, (2 * [...own].filter((pair) => wanted.has(pair)).length) / (own.size + wanted.size)];
  });
  return scored
    .filter(([, score]) => score > 0.3)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([name]) => name);
}

class CurveList extends Table {
  constructor(root, { listing, curves, omissions }) {
    super(root, listing);
    Object.assign(this, { curves, omissions });
  }

  show(address) {
    super.show(address);
    this.chosen = chosenIds(address);
    for (const box of this.root.querySelectorAll("tbody input")) box.checked = this.chosen.includes(box.value);
    const textContent = this.chosen.length > 1 ? `Compare these ${this.chosen.length}` : "Show the chosen curve";
    Object.assign(this.root.querySelector(".chosen"), { hidden: !this.chosen.length, textContent });
  }

  searchedText({ values }) {
    return [this.curves[values.curve_id].title, values.source, values.trend].join(" ");
  }

  message() {
    const omitted = this.wantedOmissions().map(({ text }) => text);
    if (this.rows.length) return omitted.length ? [...omitted, ELSEWHERE].join(" ") : "";
    if (omitted.length) return ["No curve on this page matches.", ...omitted, ELSEWHERE].join(" ");
    const selected = this.all.map(({ values }) => values).filter((values) => this.isSelected(values));
    const near = nearNames(
      this.settings.words.trim(),
      selected.flatMap((row) => [row.learner, row.dataset_name]),
    );
    const hint = near.length ? `Did you mean ${near.map((name) => `"${name}"`).join(" or ")}?` : "Loosen the filters.";
    return `No curve matches. ${hint}`;
  }

  // Those that the filters name best. Where a search finds nothing in a sample, it may be among the rest.
  wantedOmissions() {
    const named = [...wordsOf(this.settings.words), ...wordsOf(`${this.settings.metric} ${this.settings.split}`)];
    const timesNamed = ({ metric, split }) =>
      wordsOf(`${metric} ${split}`).filter((word) => named.includes(word)).length;
    const possible = this.omissions.filter((omission) => this.isSelected(omission));
    const most = d3.max([...possible, ...this.rows.map(({ values }) => values)], timesNamed);
    return possible.filter((one) => (most ? timesNamed(one) === most : one.is_sampled && !this.rows.length));
  }

  line(row) {
    const id = row.values.curve_id;
    const box = element("input", { type: "checkbox", value: id, ariaLabel: `Compare ${this.curves[id].title}` });
    box.onchange = () => {
      const others = this.chosen.filter((other) => other !== id);
      change(this.root.id, { curves: (box.checked ? [...others, id] : others).join(" ") }, "ticks");
    };
    const line = super.line(row);
    line.prepend(element("td", { className: "tick" }, element("label", {}, box)));
    return line;
  }
}

class CurveView {
  constructor(root, { curves, groups }) {
    Object.assign(this, { root, curves: new Map(Object.entries(curves)), groups });
  }

  show(address) {
    const asked = chosenIds(address);
    const isClose = address.has("close");
    if (String(asked) === String(this.asked) && isClose === this.isClose) return;
    Object.assign(this, { asked, isClose });
    const held = asked.filter((id) => this.curves.has(id));
    const lines = shared.styles
      .slice(0, held.length)
      .map((style, i) => ({ ...this.curves.get(held[i]), id: held[i], style }));
    const notes = [
      held.length < asked.length && `A chosen curve is not among those that this page holds. ${ELSEWHERE}`,
      lines.length < held.length && `Only the first ${lines.length} of the ${held.length} chosen curves are drawn.`,
    ];
    this.root.hidden = !asked.length;
    this.root.replaceChildren(...notes.filter(Boolean).map((note) => element("p", { className: "note" }, note)));
    if (lines.length) this.draw(lines);
  }

  draw(lines) {
    const [first] = lines;
    const isOneGroup = lines.every(({ group }) => group === first.group);
    const title = lines.length === 1 ? first.title : isOneGroup ? first.group : `${lines.length} curves`;
    const named = lines.map((line) => (isOneGroup ? line : { ...line, name: line.title }));
    // Scores of different kinds cannot share an axis.
    const figures = d3
      .groups(named, ({ axes }) => String(axes))
      .map(([, own]) => ({ type: "curves", label: title, axes: own[0].axes, lines: own, isClose: this.isClose }));
    const frames = figures.map(() => element("figure", { className: "chart" }));
    const group = this.groups[first.group];
    const isWholeGroup = isOneGroup && group.ids.every((id) => this.asked.includes(id));
    const contests = (isWholeGroup && lines.length > 1 ? group.contests : []).flatMap(([heading, said]) => [
      element("h3", {}, heading),
      list("", said),
    ]);
    const words =
      lines.length === 1
        ? list("", first.sentences)
        : list(
            "lines",
            named.map((line) => this.entry(line)),
          );
    this.root.append(
      element("h2", {}, title),
      element("p", { className: "tools" }, ...this.offers(lines, isOneGroup && !isWholeGroup && group)),
      element(
        "div",
        { className: "beside" },
        element("div", {}, ...frames),
        element("div", { className: "words" }, ...contests, words),
      ),
    );
    frames.forEach((frame, i) => mount(frame, figures[i]));
  }

  offers([first, ...others], group) {
    const button = (href, text) => element("a", { className: "button", href }, text);
    return [
      group && button(curvesAddress(group.ids), group.offer),
      !others.length && first.training && button(curvesAddress([first.id, first.training]), "With training scores"),
      this.isClose ? button("#curve?close=", "Zoom out") : button("#curve?close=yes", "Zoom in"),
      button("#curves", "Add curves"),
      others.length && button("#curves?curves=", "Clear"),
    ].filter(Boolean);
  }

  entry({ id, name, style, today, brief }) {
    const link = element("a", { href: curvesAddress([id]) }, name);
    const href = curvesAddress(this.asked.filter((other) => other !== id));
    const remove = element("a", { href, className: "remove", ariaLabel: `Remove ${name}` }, "Remove");
    return [
      element("p", { className: "head" }, element("span", {}, glyph(style), link), today, remove),
      list("said", brief),
    ];
  }
}
