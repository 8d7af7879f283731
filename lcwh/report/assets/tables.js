// Tables that filter, sort, page and download. Each keeps its settings in the address, under its own id.
const collator = new Intl.Collator("en", { numeric: true });
const formula = new RegExp(shared.formula);
const plainNumber = new RegExp(`^(?:${shared.number})$`);

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = formula.test(value) && !plainNumber.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

const folded = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

// Without the punctuation around them, so that a pasted title finds its curves.
function wordsOf(text) {
  return folded(text)
    .split(/\s+/)
    .map((word) => word.replace(/^[("/]+|[)",:/]+$/g, ""))
    .filter(Boolean);
}

// A word that starts or ends in a digit does not match within a longer number.
function wholeNumberPattern(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`${/^\d/.test(word) ? "(?:^|\\D)" : ""}${escaped}${/\d$/.test(word) ? "(?!\\d)" : ""}`);
}

function ordered(rows, sorting) {
  const [, minus, name] = /^(-?)(.*)$/s.exec(sorting);
  return rows.toSorted(({ values: { [name]: a = null } }, { values: { [name]: b = null } }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (minus ? -1 : 1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
  });
}

class Table {
  constructor(root, { name, columns, values, texts }) {
    Object.assign(this, { root, name, columns });
    this.all = values.map((row, i) => ({
      values: Object.fromEntries(columns.map((column, j) => [column, row[j]])),
      texts: texts[i],
    }));
    this.headers = [...root.querySelectorAll("th[data-name]")];
    this.fields = [...root.querySelectorAll("form [name]")];
    for (const header of this.headers) {
      const { name } = header.dataset;
      header.onclick = () => this.set({ sort: this.settings.sort === name ? `-${name}` : name });
    }
    for (const field of this.fields) {
      field.oninput = () => this.set({ [field.name]: field.value }, field.type === "search" ? root.id : undefined);
      field.form.onsubmit = (event) => event.preventDefault();
    }
    root.querySelector(".previous").onclick = () => this.turnTo(this.page - 1);
    root.querySelector(".next").onclick = () => this.turnTo(this.page + 1);
    root.querySelector(".download").onclick = () => this.download();
  }

  set(changes, step) {
    const entries = Object.entries({ page: "", ...changes }).map(([name, value]) => [`${this.root.id}.${name}`, value]);
    change(this.root.id, Object.fromEntries(entries), step);
  }

  turnTo(page) {
    if (page >= 1 && page <= this.lastPage) this.set({ page: page > 1 ? page : "" });
  }

  // Rows that stay as they are keep the focus.
  show(address) {
    const names = ["sort", "page", ...this.fields.map(({ name }) => name)];
    const settings = Object.fromEntries(names.map((name) => [name, address.get(`${this.root.id}.${name}`) ?? ""]));
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    for (const field of this.fields) {
      if (field.value !== settings[field.name]) field.value = settings[field.name];
    }
    for (const header of this.headers) {
      const { name } = header.dataset;
      header.ariaSort = settings.sort === name ? "ascending" : settings.sort === `-${name}` ? "descending" : null;
    }
    const found = this.search(wordsOf(settings.words ?? ""));
    this.rows = ordered(
      found.filter((row) => this.isSelected(row.values)),
      settings.sort,
    );
    this.root.querySelector(".message").textContent = this.message();
    this.showPage();
  }

  // "site 1" leaves out site 12, unless there is no site 1 and the number may be half typed.
  search(words) {
    const textOf = (row) => (row.searched ??= folded(this.searchedText(row)));
    const loose = this.all.filter((row) => words.every((word) => textOf(row).includes(word)));
    const patterns = words.map(wholeNumberPattern);
    const exact = loose.filter((row) => patterns.every((pattern) => pattern.test(textOf(row))));
    return exact.length ? exact : loose;
  }

  // A column that the values lack rules nothing out.
  isSelected(values) {
    return this.fields.every(
      ({ name }) => !this.settings[name] || !(name in values) || values[name] === this.settings[name],
    );
  }

  searchedText(row) {
    return row.texts.filter((_, i) => !this.headers[i].classList.contains("number") || i === 0).join(" ");
  }

  message() {
    return this.rows.length ? "" : "No row matches.";
  }

  showPage() {
    this.lastPage = Math.ceil(this.rows.length / shared.pageRows) || 1;
    this.page = Math.max(1, Math.min(parseInt(this.settings.page) || 1, this.lastPage));
    const start = (this.page - 1) * shared.pageRows;
    const shown = this.rows.slice(start, start + shared.pageRows);
    const [first, last, total] = [start + 1, start + shown.length, this.rows.length].map((n) => n.toLocaleString("en"));
    this.root.querySelector("tbody").replaceChildren(...shown.map((row) => this.line(row)));
    this.root.querySelector(".count").textContent = shown.length ? `${first}–${last} of ${total}` : "No rows";
    // A disabled button would lose the focus.
    this.root.querySelector(".previous").ariaDisabled = this.page === 1;
    this.root.querySelector(".next").ariaDisabled = this.page === this.lastPage;
  }

  line({ values, texts }) {
    const cells = texts.map((text, i) => element("td", { className: this.headers[i].className }, text));
    const line = element("tr", {}, ...cells);
    if (!values.curve_id) return line;
    const link = element("a", { href: curvesAddress([values.curve_id]) }, texts[0]);
    cells[0].replaceChildren(link);
    line.className = "linked";
    line.onclick = ({ target }) => {
      if (!target.closest("a, .tick") && getSelection().isCollapsed) follow(link.hash);
    };
    return line;
  }

  download() {
    const lines = [this.columns, ...this.rows.map(({ values }) => this.columns.map((name) => values[name]))];
    const text = lines.map((cells) => cells.map(csvCell).join(",") + "\n").join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
    element("a", { href, download: `${this.name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}
