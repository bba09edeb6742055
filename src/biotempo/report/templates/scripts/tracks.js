// The viewer of tracks: turns clicks, drags and keys into edits.

import { Edits } from "biotempo/edits.js";
import { choiceIn, Outlook } from "biotempo/outlook.js";
import { spanAt, Track } from "biotempo/track.js";
import { TrackControls } from "biotempo/track-controls.js";
import { TrackView } from "biotempo/track-view.js";

// In pixels: how near to a vertex a click or a touch must be, and how far it must go to be a drag.
const REACH = { mouse: 10, touch: 22 };
const LEAST_DRAG = 3;
const NO_ROOM = "No vertex can go there: each needs a point between it and the next, or the end.";

export function start(browser) {
  const editor = new Editor(browser);
  browser.start((index, arrays) => editor.open(index, arrays));
}

class Editor {
  #browser;
  #edits;
  #view;
  #controls;
  #index;
  #track = null;
  #outlook;
  #handles = [];
  #chosen = -1;
  /** A time within the chosen leg. */
  #cursor = NaN;
  #history = [];

  constructor(browser) {
    this.#browser = browser;
    this.#edits = new Edits(browser.data, () => this.#track && this.#refresh());
    this.#view = new TrackView(browser);
    this.#controls = new TrackControls(browser, this.#edits, () => this.#refresh());
    browser.badge = (index) => {
      const edit = this.#edits.of(browser.data.names[index]);
      return edit.exclude ? "excluded" : Object.keys(edit).length ? "edited" : "";
    };
    browser.filter("Only edited tracks", browser.badge);
    browser.chart.listen((event) => this.#grab(event));
    browser.chart.canvas.addEventListener("dblclick", (event) => {
      if (this.#handleAt(event) >= 0) this.#remove();
      else this.#add(browser.chart.valueAt(event.offsetX));
    });
    browser.action(null, ["ArrowLeft"], () => this.#choose(-1));
    browser.action(null, ["ArrowRight"], () => this.#choose(1));
    browser.action(null, ["Shift+ArrowLeft"], () => this.#nudge(-1));
    browser.action(null, ["Shift+ArrowRight"], () => this.#nudge(1));
    browser.action("add", ["a"], () => this.#add(this.#middleOfLongestLeg()));
    browser.action("remove", ["Delete", "Backspace"], () => this.#remove());
    browser.action(null, [","], () => this.#chooseLeg(-1));
    browser.action(null, ["."], () => this.#chooseLeg(1));
    browser.action("exclude", ["x"], () => {
      this.#replace({ ...this.#edit, exclude: !this.#edit.exclude });
    });
    browser.action("restore", ["r"], () => this.#replace({}));
    browser.part("state").onchange = ({ target }) => this.#decide("states", this.#leg, target);
    browser.part("outcome").onchange = ({ target }) => this.#decide("outcomes", this.#fall, target);
    browser.part("seed").onchange = ({ target }) => {
      this.#correct({ seed: target.value === "" ? null : target.valueAsNumber });
    };
    browser.action("undo", ["u"], () => this.#undo());
    browser.action("download", [], () => this.#edits.download());
    browser.action("discard", [], () => this.#discard());
  }

  open(index, arrays) {
    this.#index = index;
    this.#track = new Track(arrays, this.#browser.data, index);
    [this.#chosen, this.#cursor] = [-1, NaN];
    this.#view.show(this.#track, { outlook: this.#outlookOf(this.#drawn), handles: [] });
    this.#refresh();
  }

  get #name() {
    return this.#browser.data.names[this.#index];
  }

  get #edit() {
    return this.#edits.of(this.#name);
  }

  /** The edit behind what is drawn. The automatic fit is unknown once a run has replaced it. */
  get #drawn() {
    const { exclude: _, ...corrections } = this.#edit;
    const { exclude: __, ...shown } = this.#edits.shown(this.#name);
    return Object.keys(corrections).length ? corrections : shown;
  }

  get #vertices() {
    return this.#drawn.vertices ?? this.#track.vertices;
  }

  get #leg() {
    return this.#edit.exclude ? undefined : spanAt(this.#outlook.legs, this.#cursor);
  }

  get #fall() {
    return this.#leg && spanAt(this.#outlook.falls, this.#cursor);
  }

  get #isEditable() {
    return this.#track.isEditable && !this.#edit.exclude;
  }

  #outlookOf(edit) {
    return new Outlook(this.#browser.data, this.#track, edit, this.#edits.shown(this.#name));
  }

  #replace(edit, isNewStep = true) {
    if (isNewStep) this.#history.push([this.#index, this.#edit]);
    this.#edits.set(this.#name, edit);
    this.#refresh();
  }

  /** Change what is drawn. An outcome goes with the fall that it was about. */
  #correct(changes, isNewStep = true) {
    const edit = { ...this.#drawn, ...changes };
    const outcomes = this.#outlookOf(edit).falls.map((fall) => choiceIn(fall, edit.outcomes));
    this.#replace({ ...edit, outcomes: outcomes.filter(Boolean) }, isNewStep);
  }

  #redraw(vertices, isNewStep) {
    this.#correct({ vertices, states: this.#outlook.statesThrough(vertices) }, isNewStep);
  }

  /** Give a span the state or the outcome that a menu shows. */
  #decide(key, span, { value }) {
    const pairs = (this.#drawn[key] ?? []).filter(([time]) => !spanAt([span], time));
    if (value) pairs.push([this.#track.rounded(span.middle), value]);
    this.#correct({ [key]: pairs.sort(([a], [b]) => a - b) });
  }

  /** Put a vertex among the others, if there is room for it. */
  #place(time, others, isNewStep = true) {
    const vertex = this.#track.rounded(time);
    const vertices = [...others, vertex].sort((a, b) => a - b);
    if (this.#track.placeable(vertices).length < vertices.length) return false;
    this.#chosen = vertices.indexOf(vertex);
    this.#redraw(vertices, isNewStep);
    return true;
  }

  #add(time) {
    if (this.#isEditable && !this.#place(time, this.#vertices)) this.#refresh(NO_ROOM);
  }

  #move(time, isNewStep) {
    return this.#place(time, this.#vertices.toSpliced(this.#chosen, 1), isNewStep);
  }

  #nudge(frames) {
    if (!this.#handles[this.#chosen]) return;
    const time = this.#vertices[this.#chosen] + frames * this.#track.frame;
    if (!this.#move(time, true)) this.#refresh(NO_ROOM);
  }

  #remove() {
    if (!this.#handles[this.#chosen]) return;
    const vertices = this.#vertices.toSpliced(this.#chosen, 1);
    this.#chosen = -1;
    this.#redraw(vertices);
  }

  #choose(by) {
    if (!this.#handles.length) return;
    this.#chosen = Math.min(Math.max(this.#chosen + by, 0), this.#handles.length - 1);
    this.#reveal(this.#handles[this.#chosen][0]);
  }

  #chooseLeg(by) {
    const legs = this.#outlook.legs.filter(({ start, end }) => end > start);
    this.#cursor = legs[legs.indexOf(this.#leg) + by]?.middle ?? this.#cursor;
    this.#reveal(this.#cursor);
  }

  #reveal(time) {
    const { chart } = this.#browser;
    const [left, right] = chart.view;
    if (time < left || time > right) chart.pan(time - (left + right) / 2);
    this.#refresh();
  }

  #undo() {
    if (!this.#history.length) return;
    const [index, edit] = this.#history.pop();
    this.#edits.set(this.#browser.data.names[index], edit);
    this.#browser.select(index);
    this.#refresh();
  }

  #discard() {
    if (!confirm("Discard every correction that this report does not yet include?")) return;
    this.#edits.discard();
    this.#history = [];
    this.#refresh();
  }

  #handleAt({ offsetX, offsetY, pointerType }) {
    const { chart } = this.#browser;
    const gaps = this.#handles.map(([x, y]) =>
      Math.hypot(chart.x(x) - offsetX, chart.y(y) - offsetY)
    );
    const least = Math.min(REACH[pointerType] ?? REACH.mouse, ...gaps);
    return gaps.indexOf(least);
  }

  #grab(event) {
    this.#chosen = this.#handleAt(event);
    this.#cursor = this.#chosen < 0 ? this.#browser.chart.valueAt(event.offsetX) : NaN;
    this.#refresh();
    if (this.#chosen < 0) return null;
    let hasMoved = false;
    return (time) => {
      const isDrag = Math.abs(this.#browser.chart.x(time) - event.offsetX) >= LEAST_DRAG;
      if (hasMoved || isDrag) hasMoved = this.#move(time, !hasMoved) || hasMoved;
    };
  }

  #middleOfLongestLeg() {
    if (!this.#isEditable) return NaN;
    const [left, right] = this.#browser.chart.view;
    const [start, end] = this.#outlook.legs
      .map((leg) => [Math.max(leg.start, left), Math.min(leg.end, right)])
      .reduce((best, leg) => leg[1] - leg[0] > best[1] - best[0] ? leg : best);
    return (start + end) / 2;
  }

  #refresh(warning = "") {
    const outlook = this.#outlook = this.#outlookOf(this.#drawn);
    this.#handles = (this.#isEditable ? this.#vertices : []).map((time) => {
      const { start, end, from, to } = outlook.legs.find((leg) => leg.end >= time);
      return [time, from + (to - from) * (time - start) / (end - start)];
    });
    this.#view.update({ outlook, handles: this.#handles, chosen: this.#chosen, leg: this.#leg });
    const { length: undo } = this.#history;
    const allowed = { add: this.#isEditable, remove: this.#handles[this.#chosen], undo };
    const [index, leg, fall] = [this.#index, this.#leg, this.#fall];
    this.#controls.update({ index, outlook, leg, fall, allowed, warning });
    this.#browser.drawList();
  }
}
