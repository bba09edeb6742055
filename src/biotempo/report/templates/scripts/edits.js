// The user's corrections: those that the latest run included, and the changes made since.
// The file that they are saved as is read by data/edits.py.
//
// A change is {track, edit, checksum, base, isSaved}, where `base` is the edit that it replaces.
// One that a later run has overtaken is set aside: it is offered, but never applied unasked.

import { element } from "biotempo/elements.js";
import { Store } from "biotempo/store.js";

export const FILE_NAME = "edits.json";

/** An edit without its track, with only the keys that say something, in one order. */
function essence({ track: _track, checksum: _checksum, ...edit } = {}) {
  // No vertices is one straight segment, but no states is no decision.
  const says = ([key, value]) =>
    (value ?? false) !== false && (key === "vertices" || value.length !== 0);
  return Object.fromEntries(Object.entries(edit).filter(says).sort(([a], [b]) => a < b ? -1 : 1));
}

function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

export class Edits {
  #data;
  #checksums;
  #store = new Store({ applied: [], changes: [], aside: [] });
  #applied;
  #changes;
  #aside;

  /** `onChange` is called when another tab has changed the edits. */
  constructor(data, onChange) {
    this.#data = data;
    this.#checksums = new Map(data.names.map((name, index) => [name, data.checksums[index]]));
    this.#load();
    this.#catchUp();
    addEventListener("storage", () => {
      this.#load();
      onChange();
    });
  }

  get isKept() {
    return this.#store.isKept;
  }

  get pendingCount() {
    return this.#changes.size;
  }

  /** Whether a later run has replaced this page. */
  get isOutdated() {
    return !isSame([...this.#applied.values()], this.#data.applied);
  }

  /** What this page's numbers include for a track. */
  shown(track) {
    return essence(this.#data.applied.find((edit) => edit.track === track));
  }

  /** What the next run will do to a track. */
  of(track) {
    return this.#changes.get(track)?.edit ?? this.#latest(track);
  }

  isPending(track) {
    return !isSame(this.of(track), this.shown(track));
  }

  set(track, edit) {
    this.#update(() => this.#note(track, essence(edit)));
  }

  discard() {
    this.#update(() => this.#changes.clear());
  }

  /** Changes to these very tracks that are not in force: set aside, or made in another report. */
  offers() {
    const elsewhere = this.#store.others().map(([place, { changes }]) => ({ place, changes }));
    const isNew = ({ track, edit, checksum }) =>
      checksum === this.#checksums.get(track) && !isSame(edit, this.of(track));
    return [{ place: null, changes: this.#aside }, ...elsewhere]
      .map(({ place, changes = [] }) => ({ place, changes: changes.filter(isNew) }))
      .filter(({ changes }) => changes.length);
  }

  accept({ changes }) {
    this.#update(() => changes.forEach(({ track, edit }) => this.#note(track, edit)));
  }

  /** Save every edit, old and new. */
  download() {
    this.#update(() => this.#changes.forEach((change) => change.isSaved = true));
    const lines = [...new Set([...this.#applied.keys(), ...this.#changes.keys()])]
      .filter((track) => Object.keys(this.of(track)).length)
      .map((track) => {
        const { checksum } = this.#changes.get(track) ?? this.#applied.get(track);
        return `    ${JSON.stringify({ track, ...this.of(track), checksum })}`;
      });
    const version = `"format_version": ${this.#data.formatVersion}`;
    const text = `{\n  ${version},\n  "tracks": [\n${lines.join(",\n")}\n  ]\n}\n`;
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: FILE_NAME }).click();
  }

  #latest(track) {
    return essence(this.#applied.get(track));
  }

  #note(track, edit) {
    const [base, checksum] = [this.#latest(track), this.#checksums.get(track)];
    this.#aside = this.#aside.filter((change) => change.track !== track);
    if (isSame(edit, base)) this.#changes.delete(track);
    else this.#changes.set(track, { track, edit, checksum, base, isSaved: false });
  }

  /** A page that has just been opened is that of the latest run. */
  #catchUp() {
    const hasRun = this.isOutdated;
    this.#applied = byTrack(this.#data.applied);
    for (const [track, change] of this.#changes) {
      const isDone = isSame(change.edit, this.#latest(track));
      const isOvertaken = !isSame(change.base, this.#latest(track)) || (hasRun && change.isSaved);
      const isOfOtherPoints = change.checksum !== this.#checksums.get(track);
      if (isDone || isOvertaken || isOfOtherPoints) this.#changes.delete(track);
      if (!isDone && (isOvertaken || isOfOtherPoints)) this.#aside.push(change);
    }
    this.#save();
  }

  /** Starts from the store, as a sleeping tab may have missed its events. */
  #update(change) {
    this.#load();
    change();
    this.#save();
  }

  #load() {
    const { applied, changes, aside } = this.#store.read();
    [this.#applied, this.#changes, this.#aside] = [byTrack(applied), byTrack(changes), aside];
  }

  #save() {
    const [applied, changes] = [[...this.#applied.values()], [...this.#changes.values()]];
    this.#store.write({ applied, changes, aside: this.#aside });
  }
}

function byTrack(entries) {
  return new Map(entries.map((entry) => [entry.track, entry]));
}
