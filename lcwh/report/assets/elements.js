// What all the scripts use. Users' text reaches the page only as text nodes.
const readJson = (script) => JSON.parse(script.textContent);
const shared = readJson(document.getElementById("shared"));

function readGzipped(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function list(className, items) {
  return element("ul", { className }, ...items.map((item) => element("li", {}, ...[item].flat())));
}

function glyph({ colour, glyph }) {
  return element("span", { ariaHidden: "true", style: `color: ${colour}` }, `${glyph} `);
}

const PLOT_STYLE = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
const CHARACTER_WIDTH = 7;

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
