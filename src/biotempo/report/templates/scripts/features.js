// The viewer of any feature of a time course: its controls, key, and links from the page's tables.

import { aliases } from "biotempo/browser.js";
import { counted, element, fillKey } from "biotempo/elements.js";
import { Profile } from "biotempo/profile.js";

// Times are first drawn evenly if two would be nearer than this share of the axis.
const CROWDED = 0.02;

export function start(browser) {
  const { chart, data } = browser;
  const choices = offerChoices(browser, () => draw());
  let [feature, profile] = [null, null];

  function draw() {
    const { index, arrays } = feature;
    const chosen = Object.fromEntries(choices.map(([name, menu]) => [name, Number(menu.value)]));
    profile = arrays && new Profile(data, arrays, chosen);
    const reason = data.reasons[data.reasonOf[index]];
    const sentences = [reason && `Left out: ${reason}.`, ...profile?.summaries ?? []];
    browser.part("status").textContent = sentences.join(" ").trim();
    for (const name of ["chart", "key"]) browser.part(name).hidden = !profile;
    if (!profile) return;
    fillKey(browser.part("key"), profile.colours);
    const marks = profile.marks.map((mark) => element("li", { className: "mark" }, mark));
    browser.part("key").append(...marks);
    const { scene } = profile;
    chart.canvas.style.setProperty("--headroom", `${scene.headroom}px`);
    chart.show(scene);
  }

  chart.listen();
  showValuesOnHover(chart, (pixel) => profile.valuesAt(pixel, chart));
  linkTables(browser);
  browser.start((index, arrays) => {
    feature = { index, arrays };
    draw();
  });
}

/** Add the menus that this course needs. Their values are the numbers that a Profile takes. */
function offerChoices(browser, redraw) {
  const { conditions, places, scale } = browser.data;
  const gaps = places.slice(1).map((place, i) => (place - places[i]) / (places.at(-1) - places[0]));
  const spacings = [[scale === "log" ? "Log scale" : "To scale", 0], ["Evenly spaced", 1]];
  const counts = new Set(conditions.flatMap((own) => own.divisions.map((d) => d.spans.length)));
  const menus = {
    condition: conditions.length > 1 &&
      [["All conditions", 0], ...conditions.map(({ fullName }, i) => [fullName, i + 1])],
    phases: counts.size > 1 && [
      ["Phases as found", 0],
      ...[...counts].sort((a, b) => a - b).map((count) => [counted(count, "phase"), count]),
    ],
    spacing: Math.max(...gaps) > 1.01 * Math.min(...gaps) &&
      (Math.min(...gaps) < CROWDED ? spacings.toReversed() : spacings),
  };
  const row = element("div", { className: "buttons menus" });
  browser.chart.canvas.before(row);
  return Object.entries(menus).filter(([, entries]) => entries).map(([name, entries]) => {
    const options = entries.map(([label, value]) => new Option(label, value));
    const menu = element("select", { ariaLabel: name, onchange: redraw }, ...options);
    row.append(menu);
    return [name, menu];
  });
}

function showValuesOnHover({ canvas }, linesAt) {
  const box = element("div", { hidden: true });
  box.dataset.part = "values";
  canvas.after(box);
  canvas.addEventListener("pointermove", ({ offsetX, clientX, clientY }) => {
    box.replaceChildren(...linesAt(offsetX).map((line) => element("div", {}, line)));
    box.hidden = false;
    box.style.left = `${Math.max(Math.min(clientX + 14, innerWidth - box.offsetWidth - 20), 0)}px`;
    box.style.top = `${Math.min(clientY + 14, innerHeight - box.offsetHeight)}px`;
  });
  // The values would be another feature's after a step by key.
  for (const event of ["pointerleave", "keydown"]) {
    canvas.addEventListener(event, () => box.hidden = true);
  }
}

function linkTables(browser) {
  const known = new Set(browser.data.names.flatMap(aliases));
  for (const table of document.querySelectorAll("figure table")) {
    const columns = [...table.rows[0].cells].map((cell) => cell.textContent.trim());
    for (const { cells } of table.tBodies[0].rows) {
      const [feature, symbol] = ["feature", "symbol"].map((name) => cells[columns.indexOf(name)]);
      if (!known.has(feature?.textContent)) continue;
      // Several features may share a symbol, so both cells look up the identifier.
      const onclick = (event) => {
        event.preventDefault();
        browser.lookUp(feature.textContent);
      };
      for (const cell of [feature, symbol].filter((each) => each?.textContent)) {
        cell.replaceChildren(element("a", { href: "#", onclick }, cell.textContent));
      }
    }
  }
}
