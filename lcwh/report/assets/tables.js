// Tables that sort, page and download. Users' text reaches the page only as text nodes.
const readJson = (script) => JSON.parse(script.textContent);
const shared = readJson(document.getElementById("shared"));
const PAGE_ROWS = 10;
const collator = new Intl.Collator("en", { numeric: true });
const whole = new Intl.NumberFormat("en");
const fraction = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function unpack({ columns, rows }) {
  return rows.map((row, index) => ({ index, ...Object.fromEntries(columns.map((name, i) => [name, row[i]])) }));
}

function shown(value) {
  if (value === null || value === "{}") return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  if (Number.isInteger(value)) return whole.format(value);
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : fraction.format(value);
}

const formula = new RegExp(shared.formula);
const plainNumber = new RegExp(`^(?:${shared.number})$`);

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = formula.test(value) && !plainNumber.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

class Table {
  constructor(root, { unlisted = [], onPick } = {}) {
    const data = readJson(root.querySelector("script"));
    Object.assign(this, { root, onPick, name: data.name, columns: data.columns, all: unpack(data) });
    // A column that never varies would push the telling ones out of sight. The download keeps it.
    const varies = (name) => this.all.length < 2 || this.all.some((row) => row[name] !== this.all[0][name]);
    const isNumeric = (name) => this.all.some((row) => typeof row[name] === "number");
    this.listed = this.columns.filter((name) => !unlisted.includes(name) && (varies(name) || isNumeric(name)));
    this.classes = this.listed.map((name) => (isNumeric(name) ? "number" : ""));
    const headers = this.listed.map((name, i) => {
      const header = element("th", { scope: "col", className: this.classes[i] }, element("button", {}, name));
      header.onclick = () => this.sort(name, header);
      return header;
    });
    root.querySelector("thead").append(element("tr", {}, ...headers));
    root.querySelector(".previous").onclick = () => this.render(this.start - PAGE_ROWS);
    root.querySelector(".next").onclick = () => this.render(this.start + PAGE_ROWS);
    root.querySelector(".download").onclick = () => this.download();
    this.filter(() => true);
  }

  filter(keep) {
    this.keep = keep;
    this.rows = this.all.filter(keep);
    this.render(0);
  }

  sort(name, header) {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.all.sort(({ [name]: a }, { [name]: b }) => {
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
    });
    this.filter(this.keep);
  }

  render(start) {
    this.start = start;
    const end = Math.min(start + PAGE_ROWS, this.rows.length);
    this.root.querySelector("tbody").replaceChildren(...this.rows.slice(start, end).map((row) => this.line(row)));
    this.root.querySelector(".count").textContent = end ? `${start + 1}–${end} of ${shown(this.rows.length)}` : "No rows";
    this.root.querySelector(".previous").disabled = start === 0;
    this.root.querySelector(".next").disabled = end === this.rows.length;
  }

  line(row) {
    const cells = this.listed.map((name, i) =>
      element("td", { className: this.classes[i], title: row[name] ?? "" }, shown(row[name])),
    );
    const line = element("tr", {}, ...cells);
    if (!this.onPick) return line;
    line.setAttribute("aria-current", row === this.picked);
    const onclick = () => {
      this.pick(row);
      this.root.querySelector('[aria-current="true"]').focus();
    };
    return Object.assign(line, { tabIndex: 0, onclick, onkeydown: (event) => event.key === "Enter" && onclick() });
  }

  pick(row) {
    this.picked = row;
    this.render(this.start);
    this.onPick(row);
  }

  download() {
    const lines = [this.columns, ...this.rows.map((row) => this.columns.map((name) => row[name]))];
    const text = lines.map((cells) => cells.map(csvCell).join(",") + "\n").join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
    element("a", { href, download: `${this.name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}
