// Starting up. Charts and tables wait until they are wanted, so that the page opens fast.
function draw(target, { data, layout }) {
  const config = { responsive: true, displayModeBar: false, typesetMath: false };
  return Plotly.react(target, data, { ...structuredClone(shared.layout), ...layout }, config);
}

const explorerRoot = document.getElementById("explorer");
const explorer = explorerRoot && new Explorer(explorerRoot, await readGzipped(explorerRoot.querySelector("#drawings")));

const watcher = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      const figure = readJson(target.querySelector("script"));
      const chart = await draw(target.querySelector("div"), figure);
      if (!figure.cells) continue;
      const { source, datasets, learners } = figure.cells;
      chart.on("plotly_click", ({ points: [{ x, y }] }) => explorer.open(source, datasets[x], learners[y]));
    }
  },
  { rootMargin: "400px" },
);
for (const chart of document.querySelectorAll(".chart")) watcher.observe(chart);

for (const details of document.querySelectorAll("details.table")) {
  details.addEventListener("toggle", () => new Table(details, { unlisted: ["curve_id"] }), { once: true });
}
document.body.dataset.ready = "true";
