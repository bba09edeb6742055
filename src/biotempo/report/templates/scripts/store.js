// What the browser keeps of a report's corrections. A report is known by its place on the disk, so
// its tabs share one record, from one run to the next, and no other report touches that.

const PREFIX = "biotempo edits ";

export class Store {
  #key = `${PREFIX}${location.pathname}`;
  #record;
  /** Whether the browser lets the page keep anything. */
  isKept = true;

  constructor(empty) {
    this.#record = empty;
  }

  /** The record as the last tab left it. */
  read() {
    try {
      if (this.isKept) this.#record = JSON.parse(localStorage.getItem(this.#key)) ?? this.#record;
    } catch {
      this.isKept = false;
    }
    return this.#record;
  }

  write(record) {
    this.#record = record;
    try {
      localStorage.setItem(this.#key, JSON.stringify(record));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }

  /** The records of reports elsewhere, as [place, record]. One may be this one, before a move. */
  others() {
    if (!this.isKept) return [];
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX) && key !== this.#key)
      .map((key) => [key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key))]);
  }
}
