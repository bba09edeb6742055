// Draws a track: over time, in the plane, and as a table of its stretches.

import { Chart, extent, INK, MEASURED, padded } from "biotempo/chart.js";
import { decimalsFor, element, fillKey, fixed } from "biotempo/elements.js";
import { legsOf } from "biotempo/track.js";

const PREVIEW = "#882255";
const MOST_ROWS = 200;
const MOST_DOTS = 1000;

export class TrackView {
  #browser;
  #plane = null;
  #track;
  /** What is drawn over the track: a previewed line, the handles, and the chosen one's place. */
  #state = { preview: null, handles: [], chosen: -1 };

  constructor(browser) {
    this.#browser = browser;
    const { colours, dimensions } = browser.data;
    fillKey(browser.part("key"), [["measured", MEASURED], ...colours, ["preview", PREVIEW]]);
    browser.part("plane").hidden = dimensions < 2;
    if (dimensions > 1) this.#plane = new Chart(browser.part("plane"));
  }

  show(track) {
    const { labels, dimensions } = this.#browser.data;
    const unfitted = `${dimensions > 1 ? "Distance from start" : "As read"} (${labels.length})`;
    this.#track = track;
    this.#state = { preview: null, handles: [], chosen: -1 };
    this.#browser.chart.show({
      xRange: padded(extent(track.time)),
      yRange: (view) =>
        padded(
          extent(track.value, track.time, view),
          extent(track.fit.values, track.fit.times, view),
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
    this.#fillTable();
  }

  #paint(chart) {
    const { time, value, fit, stretches } = this.#track;
    const { preview, handles, chosen } = this.#state;
    const [left, right] = chart.view;
    chart.line(time, value, MEASURED, 0.7);
    if (time.filter((at) => at >= left && at <= right).length <= MOST_DOTS) {
      chart.dots(time, value, MEASURED, 1.4);
    }
    chart.pen.globalAlpha = preview ? 0.3 : 1;
    let at = 0;
    for (const { start, end, from, to } of legsOf(fit)) {
      while (at < stretches.length - 1 && stretches[at].end < (start + end) / 2) at++;
      const [, colour] = this.#browser.data.colours[stretches[at].kind];
      chart.line([start, end], [from, to], colour, 2.2);
    }
    chart.pen.globalAlpha = 1;
    if (preview) chart.line(preview.times, preview.values, PREVIEW, 2.2, [6, 3]);
    handles.forEach(([x, y], i) => chart.dots([x], [y], i === chosen ? INK : "white", 4.5, INK));
  }

  #showPlane({ x, y }, unit) {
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
      paint: (chart) => {
        chart.line(x, y, MEASURED);
        chart.dots([x[0]], [y[0]], "white", 4, INK);
      },
    });
  }

  #fillTable() {
    const { labels, colours, rateFactor } = this.#browser.data;
    const { preview } = this.#state;
    const decimals = decimalsFor(this.#track.frame, 2);
    const stretches = preview ? legsOf(preview) : this.#track.stretches;
    const rows = stretches.slice(0, MOST_ROWS).map((
      { start, end, from, to, rate, error, kind },
    ) => [
      fixed(start, decimals),
      fixed(end, decimals),
      preview ? `≈ ${measured(rateFactor * (to - from) / (end - start))}` : measured(rate, error),
      preview ? "preview" : colours[kind][0],
    ]);
    if (stretches.length > MOST_ROWS) rows.push(["…", "", "", "more in the tables"]);
    const hasErrors = stretches.some(({ error }) => error > 0);
    const rate = hasErrors ? `${labels.rate} ± s.e.` : labels.rate;
    const heads = [`start (${labels.time})`, `end (${labels.time})`, rate, "state"];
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

/** A value to the precision of its error, if it has one. */
function measured(value, error = NaN) {
  if (!(error > 0)) return fixed(value, decimalsFor(value, 3));
  return [value, error].map((each) => fixed(each, decimalsFor(error, 2))).join(" ± ");
}
