// Draws a track: over time, in the plane, and as a table of its stretches.

import { Chart, extent, INK, MEASURED, padded } from "biotempo/chart.js";
import { decimalsFor, element, fillKey, fixed } from "biotempo/elements.js";
import { UNJUDGED } from "biotempo/outlook.js";

const MARKS = { catastrophe: "▼", rescue: "▲", seed: "■", doubtful: "◆", [UNJUDGED]: "?" };
const DIFFUSIVE = "diffusive";
const CHOSEN = "#fbe9c6";
const MOST_ROWS = 200;
const MOST_DOTS = 1000;

export class TrackView {
  #browser;
  #plane = null;
  #track;
  #colours;
  /** The outlook, the vertices' handles, the chosen one's place, and the chosen leg. */
  #state;

  constructor(browser) {
    this.#browser = browser;
    const { colours, dimensions } = browser.data;
    this.#colours = new Map(colours);
    browser.part("plane").hidden = dimensions < 2;
    if (dimensions > 1) this.#plane = new Chart(browser.part("plane"));
  }

  show(track, state) {
    const { labels, dimensions } = this.#browser.data;
    const unfitted = `${dimensions > 1 ? "Distance from start" : "As read"} (${labels.length})`;
    this.#track = track;
    this.#state = state;
    this.#browser.chart.show({
      xRange: padded(extent(track.time)),
      yRange: (view) =>
        padded(
          extent(track.value, track.time, view),
          extent(track.fit.values, track.fit.times, view),
          [this.#state.outlook.seed],
        ),
      xLabel: `Time (${labels.time})`,
      yLabel: track.fit.times.length ? labels.value : unfitted,
      paint: (chart) => this.#paint(chart),
    });
    if (this.#plane) this.#showPlane(track, labels.length);
  }

  update(state) {
    this.#state = state;
    this.#browser.chart.draw();
    this.#plane?.draw();
    this.#fillKey();
    this.#fillTable();
  }

  #paint(chart) {
    const { time, value } = this.#track;
    const { outlook, handles, chosen, leg } = this.#state;
    const [left, right] = chart.view;
    if (leg) chart.line(...this.#lineOf(leg), CHOSEN, 18);
    chart.line(time, value, MEASURED, 0.7);
    if (time.filter((at) => at >= left && at <= right).length <= MOST_DOTS) {
      chart.dots(time, value, MEASURED, 1.4);
    }
    const seed = outlook.seed ?? NaN;
    chart.line(chart.view, [seed, seed], this.#colours.get("at seed"), 1.2, [2, 3]);
    for (const each of outlook.legs) {
      const dashes = outlook.isRedrawn && each.kind !== DIFFUSIVE ? [6, 3] : [];
      chart.line(...this.#lineOf(each), this.#colours.get(each.kind), 2.2, dashes);
    }
    handles.forEach(([x, y], i) => chart.dots([x], [y], i === chosen ? INK : "white", 4.5, INK));
    Object.assign(chart.pen, { fillStyle: INK, textAlign: "left" });
    for (const { end, turn } of outlook.turns) {
      const { to } = outlook.legs.find((leg) => this.#track.coincide(leg.end, end));
      chart.pen.fillText(MARKS[turn], chart.x(end) + 8, chart.y(to));
    }
  }

  /** Where cargo diffuses there is no line to fit, so the track stands for it, as in plot.track. */
  #lineOf(leg) {
    const { time, value } = this.#track;
    if (leg.kind === DIFFUSIVE) return during(leg, time, [time, value]);
    return [[leg.start, leg.end], [leg.from, leg.to]];
  }

  /** The measured path in pale colours, and over it the fit, if that has an x and a y. */
  #paintPlane(chart) {
    const { plane_time: times, plane_x: x, plane_y: y, vertex_x, vertex_y } = this.#track;
    const { outlook, leg: chosen } = this.#state;
    const hasFit = vertex_x && !outlook.isRedrawn;
    const within = (leg) => during(leg, times, [x, y]);
    if (chosen) chart.line(...within(chosen), CHOSEN, 12);
    chart.line(x, y, MEASURED, 0.3);
    chart.pen.globalAlpha = hasFit ? 0.45 : 1;
    for (const leg of outlook.legs) chart.line(...within(leg), this.#colours.get(leg.kind));
    chart.pen.globalAlpha = 1;
    for (const { first, kind } of hasFit ? outlook.legs : []) {
      if (kind === DIFFUSIVE) continue;
      const ends = [vertex_x, vertex_y].map((values) => values.subarray(first, first + 2));
      chart.line(...ends, this.#colours.get(kind), 2.4);
    }
    chart.dots([x[0]], [y[0]], "white", 4, INK);
  }

  #showPlane({ plane_x: x, plane_y: y }, unit) {
    const [width, height] = this.#plane.size;
    const [across, up] = [padded(extent(x)), padded(extent(y))];
    const scale = Math.max((across[1] - across[0]) / width, (up[1] - up[0]) / height);
    const widened = ([low, high], pixels) =>
      [-1, 1].map((s) => (low + high + s * scale * pixels) / 2);
    this.#plane.show({
      xRange: widened(across, width),
      yRange: ([left, right]) => {
        const [nowWide, nowHigh] = this.#plane.size;
        return widened(up, (right - left) / scale * nowHigh / nowWide);
      },
      xLabel: `x (${unit}); a circle marks the start`,
      yLabel: `y (${unit})`,
      paint: (chart) => this.#paintPlane(chart),
    });
  }

  #fillKey() {
    const { legs, turns, seed } = this.#state.outlook;
    const marks = Object.entries(MARKS).filter(([name]) => turns.some(({ turn }) => turn === name));
    fillKey(this.#browser.part("key"), [
      ["measured", MEASURED],
      ...[...this.#colours].filter(([name]) => legs.some(({ kind }) => kind === name)),
      ...seed === null ? [] : [["seed level", this.#colours.get("at seed")]],
      ...marks.map(([name, mark]) => [`${mark} ${name}`, "transparent"]),
    ]);
  }

  #fillTable() {
    const { labels } = this.#browser.data;
    const { isPreview, legs, turns } = this.#state.outlook;
    const decimals = decimalsFor(this.#track.frame, 2);
    const stretches = isPreview ? legs : this.#track.stretches;
    const rows = stretches.slice(0, MOST_ROWS).map((span) => [
      fixed(span.start, decimals),
      fixed(span.end, decimals),
      `${isPreview ? "≈ " : ""}${measured(span.rate, span.error)}`,
      span.kind === "fit" ? "" : span.kind,
      turns.find(({ end }) => this.#track.coincide(end, span.end))?.turn ?? "",
    ]);
    if (stretches.length > MOST_ROWS) rows.push(["…", "", "", "more in the tables", ""]);
    const hasErrors = stretches.some(({ error }) => error > 0);
    const rate = hasErrors ? `${labels.rate} ± s.e.` : labels.rate;
    const endsIn = turns.length ? "ends in" : "";
    const heads = [`start (${labels.time})`, `end (${labels.time})`, rate, "state", endsIn];
    const row = (tag, texts) =>
      element(
        "tr",
        {},
        ...texts.map((text, i) => element(tag, { className: i < 3 ? "number" : "" }, text)),
      );
    this.#browser.part("stretches").replaceChildren(
      ...rows.length ? [row("th", heads)] : [],
      ...rows.map((texts) => row("td", texts)),
    );
  }
}

/** The part of each series that lies within a leg. */
function during({ start, end }, times, series) {
  const [first, last] = [start, end].map((time) => times.findIndex((at) => at >= time));
  return series.map((values) => values.subarray(first, last + 1 || undefined));
}

/** A value to the precision of its error, if it has one. */
function measured(value, error = NaN) {
  if (!(error > 0)) return fixed(value, decimalsFor(value, 3));
  return [value, error].map((each) => fixed(each, decimalsFor(error, 2))).join(" ± ");
}
