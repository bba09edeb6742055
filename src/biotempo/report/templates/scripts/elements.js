// Small helpers for the page. Users' text only ever becomes text nodes, never markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Show labels beside their colours. */
export function fillKey(list, colours) {
  list.replaceChildren(...colours.map(([label, colour]) => {
    const entry = element("li", {}, label);
    entry.style.setProperty("--colour", colour);
    return entry;
  }));
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A number to so many decimals, or a dash where there is none. */
export function fixed(value, decimals) {
  if (!Number.isFinite(value)) return "–";
  const text = value.toFixed(Math.min(Math.max(decimals, 0), 20));
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

/** The decimals that show a number to so many significant figures. */
export function decimalsFor(value, figures) {
  return value ? figures - 1 - Math.floor(Math.log10(Math.abs(value)) + 1e-9) : 0;
}
