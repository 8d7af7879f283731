// Starting up. A folded table waits until it is opened, so that the page opens fast.
function foldedTable(details) {
  const setting = `${details.id}.open`;
  let table;
  details.querySelector("summary").onclick = (event) => {
    event.preventDefault();
    change(details.id, { [setting]: details.open ? "" : "yes" });
  };
  return async (address) => {
    details.open = address.has(setting);
    if (!details.open) return;
    details.parentNode.closest("details")?.setAttribute("open", "");
    table ??= readGzipped(details.querySelector("script")).then((data) => new Table(details, data));
    (await table).show(address);
  };
}

for (const chart of document.querySelectorAll(".chart")) mount(chart, readJson(chart.querySelector("script")));
views.push(...[...document.querySelectorAll("details.table")].map(foldedTable));

if (document.getElementById("explorer")) {
  const data = await readGzipped(document.getElementById("drawings"));
  const parts = [
    new CurveList(document.getElementById("curves"), data),
    new CurveView(document.getElementById("curve"), data),
  ];
  views.push(...parts.map((part) => (address) => part.show(address)));
}
await arrive();
document.body.dataset.ready = "true";
