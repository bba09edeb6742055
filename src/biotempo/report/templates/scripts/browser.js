// What every viewer has: a list to search, sort and step through, a chart, buttons and keys.

import { Chart } from "biotempo/chart.js";
import { counted, element } from "biotempo/elements.js";
import { PackedArrays } from "biotempo/unpack.js";

// In pixels. Only the rows in sight exist, so that the list may be of any length.
const ROW_HEIGHT = 44;
const ROWS_DRAWN = 20;
const NONE = -1;

/** What an item is known by: its name may join a gene's symbol and its identifier. */
export function aliases(name) {
  return [name, ...name.split(" · ")];
}

export class Browser {
  #found = [];
  #filters = new Map();
  #actions = new Map();
  #show = null;
  current = NONE;
  /** Gives a word to put beside an item's name, such as "edited". */
  badge = () => "";

  constructor(root) {
    this.root = root;
    this.data = JSON.parse(this.part("data").textContent);
    this.part("data").remove();
    this.arrays = new PackedArrays(this.data.arrays);
    this.chart = new Chart(this.part("chart"));
    this.part("order").append(...this.data.orders.map(([label]) => new Option(label)));
    this.part("order").addEventListener("change", () => this.#find());
    this.part("search").addEventListener("input", () => this.#find());
    this.part("list").addEventListener("scroll", () => this.drawList());
    root.addEventListener("keydown", (event) => this.#press(event));
    this.action("previous", ["ArrowUp", "k"], () => this.#step(-1));
    this.action("next", ["ArrowDown", "j"], () => this.#step(1));
    this.action("zoom-in", ["+", "="], () => this.chart.zoom(2));
    this.action("zoom-out", ["-"], () => this.chart.zoom(1 / 2));
    this.action("zoom-all", ["0"], () => this.chart.zoom(0));
    this.action(null, ["/"], () => this.part("search").select());
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  /** Run something on a click of the named button, or on any of these keys. */
  action(button, keys, run) {
    if (button) this.part(button).addEventListener("click", () => run());
    for (const key of keys) this.#actions.set(key, run);
  }

  /** Offer, among the orders, only the items that pass a test. */
  filter(label, test) {
    this.#filters.set(label, test);
    this.part("order").append(new Option(label));
  }

  /** Begin. `show(index, arrays)` draws an item. */
  start(show) {
    this.#show = async (index) => {
      const arrays = await this.arrays.item(index);
      if (index !== this.current) return;
      show(index, arrays);
      this.part("name").textContent = this.data.names[index];
      this.part("detail").textContent = this.data.details[index];
    };
    this.root.hidden = false;
    this.#find();
  }

  /** Search as if this had been typed, and come into view. */
  lookUp(query) {
    this.part("search").value = query;
    this.#find();
    this.root.scrollIntoView({ block: "nearest" });
  }

  #find() {
    const { names, details, orders, noun } = this.data;
    const query = this.part("search").value.trim().toLowerCase();
    const passes = this.#filters.get(this.part("order").value) ?? (() => true);
    const [, order] = orders[this.part("order").selectedIndex] ?? orders[0];
    // A search for 12 should lead with track 12, then track 120, and last a residual of 0.12.
    const ranks = [[], [], []];
    for (const index of order.filter(passes)) {
      const name = names[index].toLowerCase();
      if (name.includes(query)) ranks[aliases(name).includes(query) ? 0 : 1].push(index);
      else if (details[index].toLowerCase().includes(query)) ranks[2].push(index);
    }
    this.#found = ranks.flat();
    this.part("count").textContent = this.#found.length === names.length
      ? counted(names.length, noun)
      : `${this.#found.length.toLocaleString("en")} of ${counted(names.length, noun)}`;
    this.part("rows").style.height = `${this.#found.length * ROW_HEIGHT}px`;
    this.select(this.#found[0] ?? NONE);
  }

  #step(by) {
    this.select(this.#found[this.#found.indexOf(this.current) + by] ?? this.current);
  }

  select(index) {
    const list = this.part("list");
    const top = this.#found.indexOf(index) * ROW_HEIGHT;
    list.scrollTop = Math.min(Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight), top);
    const isNew = index !== this.current;
    this.current = index;
    this.root.classList.toggle("unmatched", index === NONE);
    if (index === NONE) {
      this.part("name").textContent = "No match";
      this.part("detail").textContent = "";
    } else if (isNew) this.#show(index);
    this.drawList();
  }

  drawList() {
    const first = Math.floor(this.part("list").scrollTop / ROW_HEIGHT);
    const rows = this.#found.slice(first, first + ROWS_DRAWN).map((index, place) => {
      const [name, badge] = [this.data.names[index], this.badge(index)];
      const row = element(
        "div",
        { role: "option", ariaSelected: index === this.current, title: name },
        element("div", {}, ...badge ? [element("mark", {}, badge)] : [], name),
        element("small", {}, this.data.details[index]),
      );
      Object.assign(row.style, {
        top: `${(first + place) * ROW_HEIGHT}px`,
        height: `${ROW_HEIGHT}px`,
      });
      row.addEventListener("click", () => this.select(index));
      return row;
    });
    this.part("rows").replaceChildren(...rows);
  }

  #press(event) {
    const isTyping = event.target === this.part("search");
    if (isTyping && event.key === "Enter") this.chart.canvas.focus();
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    if (isTyping && !["ArrowUp", "ArrowDown"].includes(event.key)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const run = (event.shiftKey && this.#actions.get(`Shift+${key}`)) || this.#actions.get(key);
    // A key must not edit the item that was last in sight.
    if (!run || (this.current === NONE && key !== "/")) return;
    event.preventDefault();
    run();
  }
}
