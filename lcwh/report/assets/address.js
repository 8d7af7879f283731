// The address is the page's only state: "#place?name=value". Controls change it, and views follow it.
const views = [];
// What had the focus in each entry of the history, for when Back returns to it.
const focusByEntry = new Map();

function parseAddress(hash = location.hash) {
  const [, place, query] = /^#?([^?]*)\??(.*)$/s.exec(hash);
  return { place, settings: new URLSearchParams(query) };
}

const curvesAddress = (ids) => `#curve?${new URLSearchParams({ curves: ids.join(" "), close: "" })}`;
const render = () => Promise.all(views.map((view) => view(parseAddress().settings)));

// Changes in a row that name the same `step`, such as the letters of a word, are one step for Back.
function change(place, changes, step) {
  const { settings } = parseAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) settings.set(name, value);
    else settings.delete(name);
  }
  const hash = `#${place}${String(settings) && `?${settings}`}`;
  if (step && step === history.state?.step) {
    history.replaceState(history.state, "", hash);
  } else if (hash !== location.hash) {
    const entry = Math.random();
    focusByEntry.set(entry, document.activeElement);
    history.replaceState({ entry, scroll: scrollY }, "", location.href);
    history.pushState({ step }, "", hash);
  }
  return render();
}

// A link states only what it changes, so filters outlast it.
async function follow(hash) {
  const { place, settings } = parseAddress(hash);
  await change(place, Object.fromEntries(settings));
  reveal(place);
}

function reveal(place) {
  const target = document.getElementById(place);
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

async function arrive() {
  await render();
  if (!focusByEntry.has(history.state?.entry)) return reveal(parseAddress().place);
  focusByEntry.get(history.state.entry).focus({ preventScroll: true });
  scrollTo(0, history.state.scroll);
}

history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  follow(link.hash);
});
