// The user's corrections: those that the report includes, and those made since, which the browser
// keeps. The file that they are saved as is read by data/edits.py.

import { element } from "biotempo/elements.js";

export const FILE_NAME = "edits.json";

/** An edit without its track: {exclude, vertices}, with only the keys that say something. */
function essence({ exclude, vertices } = {}) {
  return { ...exclude && { exclude }, ...vertices && { vertices } };
}

export class Edits {
  #data;
  #applied;
  #pending = new Map();
  #key;
  /** Whether the browser lets the page keep anything. */
  isKept = true;

  constructor(data) {
    this.#data = data;
    this.#applied = new Map(data.applied.map((edit) => [edit.track, edit]));
    this.#key = `biotempo edits ${data.formatVersion} ${data.command} ${data.identity}`;
    this.#load();
    // Another tab may show the same tracks, and must not write over this one's edits.
    addEventListener("storage", () => this.#load());
  }

  get pendingCount() {
    return this.#pending.size;
  }

  /** What the report already includes for a track. */
  applied(track) {
    return essence(this.#applied.get(track));
  }

  /** What the next run will do to a track. */
  of(track) {
    return this.#pending.get(track) ?? this.applied(track);
  }

  isPending(track) {
    return this.#pending.has(track);
  }

  set(track, edit) {
    this.#note(track, essence(edit));
    this.#save();
  }

  discard() {
    this.#pending.clear();
    this.#save();
  }

  /** Every edit, old and new, as the file lists them. */
  entries() {
    const { names, checksums } = this.#data;
    const sums = new Map(names.map((name, index) => [name, checksums[index]]));
    return [...new Set([...this.#applied.keys(), ...this.#pending.keys()])]
      .filter((track) => Object.keys(this.of(track)).length)
      .map((track) => {
        const checksum = sums.get(track) ?? this.#applied.get(track)?.checksum;
        return { track, ...this.of(track), checksum };
      });
  }

  download() {
    const lines = this.entries().map((entry) => `    ${JSON.stringify(entry)}`).join(",\n");
    const version = this.#data.formatVersion;
    const text = `{\n  "format_version": ${version},\n  "tracks": [\n${lines}\n  ]\n}\n`;
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: FILE_NAME }).click();
  }

  #note(track, edit) {
    if (JSON.stringify(edit) === JSON.stringify(this.applied(track))) this.#pending.delete(track);
    else this.#pending.set(track, edit);
  }

  #load() {
    this.#pending.clear();
    try {
      const kept = JSON.parse(localStorage.getItem(this.#key) ?? "[]");
      for (const [track, edit] of kept) this.#note(track, essence(edit));
    } catch {
      this.isKept = false;
    }
  }

  #save() {
    try {
      localStorage.setItem(this.#key, JSON.stringify([...this.#pending]));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }
}
