// The buttons, menus and messages of the viewer of tracks, kept in step with the edits.

import { FILE_NAME } from "biotempo/edits.js";
import { counted, element } from "biotempo/elements.js";
import { choiceIn } from "biotempo/outlook.js";

export class TrackControls {
  #data;
  #part;
  #edits;
  #onChange;

  /** `onChange` is called when an offer of other edits has been accepted. */
  constructor(browser, edits, onChange) {
    [this.#data, this.#edits, this.#onChange] = [browser.data, edits, onChange];
    this.#part = (name) => browser.part(name);
    this.#part("state").append(...this.#data.states.map((state) => new Option(state)));
    // Digits and Backspace are also keys of the viewer.
    this.#part("seed").onkeydown = (event) => event.stopPropagation();
    this.#part("command").textContent =
      `biotempo ${this.#data.command} --config settings.toml --edits ${FILE_NAME}`;
  }

  /** `leg` and `fall` are those that are chosen, and `allowed` says which other actions are. */
  update({ index, outlook, leg, fall, allowed, warning }) {
    const part = this.#part;
    const edit = this.#edits.of(this.#data.names[index]);
    const { pendingCount, isKept, isOutdated } = this.#edits;
    const enabled = {
      ...allowed,
      state: leg,
      outcome: fall,
      seed: outlook.legs.length && !edit.exclude,
      restore: Object.keys(edit).length,
      download: pendingCount || isOutdated || this.#data.applied.length,
      discard: pendingCount,
    };
    for (const [name, isEnabled] of Object.entries(enabled)) {
      // A button that is disabled under the focus would take the keys with it.
      if (!isEnabled && document.activeElement === part(name)) part("chart").focus();
      part(name).disabled = !isEnabled;
    }
    part("state").value = leg?.state ?? "";
    part("outcome").value = (fall && choiceIn(fall, edit.outcomes)?.[1]) ?? "";
    part("seed").value = edit.seed ?? "";
    part("seed").placeholder = outlook.seed?.toFixed(2) ?? "unknown";
    part("status").textContent = warning || this.#status(index, edit);
    part("exclude").textContent = edit.exclude ? "Include track" : "Exclude track";
    part("chart").classList.toggle("excluded", Boolean(edit.exclude));
    part("pending").hidden = !pendingCount;
    part("pending-count").textContent = counted(pendingCount, "track");
    part("unkept").hidden = isKept;
    part("outdated").hidden = !isOutdated;
    part("offers").replaceChildren(...this.#edits.offers().map((offer) => this.#offer(offer)));
  }

  #status(index, edit) {
    const { names, reasons, editable } = this.#data;
    const isCorrected = Object.keys(edit).length;
    if (this.#edits.isPending(names[index])) {
      if (edit.exclude) return "The next run will leave this track out.";
      if (!isCorrected) return "The next run will fit this track automatically.";
      const counts = reasons[index] ? ", and count this track although it was left out" : "";
      return `A preview. The next run will keep these states${counts}.`;
    }
    if (reasons[index]) return `Left out: ${reasons[index]}.`;
    if (isCorrected) return "Corrected by hand.";
    return editable[index] ? "" : "This line is no fit, so its vertices cannot be changed.";
  }

  #offer(offer) {
    const tracks = counted(offer.changes.length, "track");
    const text = offer.place
      ? `This browser holds changes to ${tracks} from the report ${decodeURI(offer.place)}. `
      : `A later run decided otherwise about ${tracks}, so your earlier changes are set aside. `;
    const onclick = () => {
      this.#edits.accept(offer);
      this.#onChange();
    };
    const button = element("button", { type: "button", onclick }, "Use them here");
    return element("p", { className: "quiet" }, text, button);
  }
}
