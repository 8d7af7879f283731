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
