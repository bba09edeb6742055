// A map whose points are named on hover, and found by a search.

import { counted } from "biotempo/elements.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_NAMED = 12;

function shape(tag, attributes, text = "") {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

export function startMap(root) {
  const part = (name) => root.querySelector(`[data-map-part="${name}"]`);
  const { maps } = JSON.parse(part("data").textContent);
  part("choice").append(...maps.map(({ title }) => new Option(title)));
  part("choice").hidden = maps.length === 1;
  const label = ([name, x, y]) =>
    shape("text", { x, y: y - 12, "text-anchor": x < 0 ? "start" : "end" }, name);

  function draw() {
    const { points } = maps[part("choice").selectedIndex];
    const query = part("search").value.trim().toLowerCase();
    const found = new Set(query ? points.filter(([n]) => n.toLowerCase().includes(query)) : []);
    const names = () => [...found].slice(0, MOST_NAMED).map(label);
    part("points").replaceChildren(...points.map((point) => {
      const [, cx, cy] = point;
      const dot = shape("circle", { cx, cy, r: 5, class: query && !found.has(point) ? "dim" : "" });
      dot.addEventListener("pointerenter", () => part("names").replaceChildren(label(point)));
      dot.addEventListener("pointerleave", () => part("names").replaceChildren(...names()));
      return dot;
    }));
    part("names").replaceChildren(...names());
    part("count").textContent = query
      ? `${found.size} of ${counted(points.length, "point")}`
      : "Point at a dot for its name.";
  }

  part("search").addEventListener("input", draw);
  part("choice").addEventListener("change", draw);
  root.hidden = false;
  draw();
}
