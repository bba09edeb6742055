// One feature's samples, bands and phases, as a scene. Times are ranks: see viewers/features.py.

import { extent, INK, padded } from "biotempo/chart.js";
import { decimalsFor, fixed } from "biotempo/elements.js";

// In pixels: a condition's strip of phases, and how near a measured time draws the pointer to it.
const STRIP = 17;
const SNAP = 8;
const MOST_SAMPLES_LISTED = 6;
// Opacities, as the last two digits of a colour.
const [FAINT, TINT, HALF] = ["1c", "40", "a0"];

export class Profile {
  #data;
  #isEven;
  #phaseCount;
  #conditions;
  #divided;
  #range;
  #packedWidth;

  /** `condition` counts from 1, and `phases` is their number; without them, all as found. */
  constructor(data, { samples, edges }, { condition, phases, spacing }) {
    [this.#data, this.#isEven, this.#phaseCount] = [data, Boolean(spacing), phases];
    const [low, high] = padded(extent(samples), extent(edges));
    this.#packedWidth = high - low;
    const [nextSamples, nextEdge] = [reader(samples), reader(edges)];
    const all = data.conditions.map((own) => {
      const values = nextSamples(own.sampled.length);
      const edge = () => nextEdge(own.grid.length);
      const bands = data.regions.map((region) => ({ region, lows: edge(), highs: edge() }));
      const division = own.divisions.find((d) => phases ? d.spans.length === phases : d.isChosen);
      return { ...own, values, bands, division, measured: byTime(own.sampled, values) };
    });
    this.#conditions = condition ? [all[condition - 1]] : all;
    for (const own of this.#conditions) {
      // Nested bands of several conditions could not be told apart.
      own.bands = own.grid.length ? own.bands.slice(this.#conditions.length > 1 ? -1 : 0) : [];
    }
    this.#divided = this.#conditions.filter(({ division }) => division);
    this.#range = padded(
      ...this.#conditions.flatMap(({ values, bands }) =>
        [values, ...bands.flatMap(({ lows, highs }) => [lows, highs])].map((each) => extent(each))
      ),
    );
  }

  /** The key's labels with their colours. */
  get colours() {
    const [{ fullName, colour, bands }, ...others] = this.#conditions;
    if (others.length) return this.#conditions.map((own) => [own.fullName, own.colour]);
    const shades = bands.map((
      { region },
      i,
    ) => [`${region}% band`, colour + ["93", "70", TINT][i]]);
    return fullName ? [[fullName, colour], ...shades] : shades;
  }

  /** The rest of the key. */
  get marks() {
    const { bands } = this.#conditions[0];
    const divisions = this.#divided.map(({ division }) => division);
    const isDashed = divisions.some((d) => d.spans.length - 1 > d.abrupt.filter(Boolean).length);
    return [
      "• sample",
      bands.length ? "● mean" : "— means",
      bands.length === 1 && `shaded: ${bands[0].region}% band`,
      divisions.length && `strips: phases${divisions[0].isChosen ? ", lettered by state" : ""}`,
      divisions.some(({ abrupt }) => abrupt.includes(true)) && "│ abrupt break",
      isDashed && "┆ break that may be gradual",
    ].filter(Boolean);
  }

  /** Each condition's phases in words, if another number of them was asked for. */
  get summaries() {
    if (!this.#phaseCount) return [];
    return [
      ...this.#divided.map(({ name, division }) => `${name || "Phases"}: ${division.summary}.`),
      "Any course can be cut, even a steady one.",
      `For tables of these phases, run again with --n-breaks ${this.#phaseCount - 1}.`,
    ];
  }

  get scene() {
    const { times, scale, xLabel, yLabel } = this.#data;
    const remark = this.#isEven ? ", not to scale" : scale === "log" ? ", on a log scale" : "";
    return {
      xRange: padded([this.#x(0), this.#x(times.length - 1)]),
      yRange: () => this.#range,
      headroom: STRIP * this.#divided.length,
      xTicks: remark ? times.map((label, rank) => [this.#x(rank), label]) : null,
      xLabel: xLabel + remark,
      yLabel,
      paint: (chart) => {
        const top = chart.y(this.#range[1]) - STRIP * this.#divided.length;
        this.#divided.forEach((own, i) => this.#paintPhases(chart, own, top + i * STRIP));
        for (const own of this.#conditions) this.#paintValues(chart, own);
      },
    };
  }

  #x(rank) {
    if (this.#isEven) return rank;
    const [before, after] = [Math.floor(rank), Math.ceil(rank)].map((at) => this.#data.places[at]);
    return before + (after - before) * (rank % 1);
  }

  #paintValues(chart, { colour, sampled, values, grid, bands, measured }) {
    const along = (ranks) => ranks.map((rank) => this.#x(rank));
    const shade = colour + (bands.length > 1 ? TINT : FAINT);
    for (const { lows, highs } of bands) chart.band(along(grid), lows, highs, shade);
    if (bands.length === 1) {
      for (const edge of [bands[0].lows, bands[0].highs]) chart.line(along(grid), edge, colour);
    }
    chart.dots(along(sampled), values, colour + HALF, 2.4);
    const [xs, means] = [along([...measured.keys()]), [...measured.values()].map(mean)];
    if (bands.length) chart.dots(xs, means, colour, 4, "white");
    else chart.line(xs, means, colour, 2);
  }

  #paintPhases(chart, { name, colour, division: { spans, labels, abrupt } }, top) {
    const { pen } = chart;
    const breaks = spans.slice(1).map(([start], i) => (this.#x(spans[i][1]) + this.#x(start)) / 2);
    const [first, last] = padded([this.#x(spans[0][0]), this.#x(spans.at(-1)[1])]);
    const ends = [first, ...breaks, last].map((x) => chart.x(x));
    pen.textAlign = "center";
    labels.forEach((label, i) => {
      const width = ends[i + 1] - ends[i];
      pen.fillStyle = colour + TINT;
      pen.fillRect(ends[i] + 1, top, width - 2, STRIP - 2);
      pen.fillStyle = INK;
      const named = name ? `${name}: ${label}` : label;
      const text = pen.measureText(named).width < width - 6 ? named : label;
      pen.fillText(text, ends[i] + width / 2, top + STRIP / 2, width);
    });
    breaks.forEach((x, i) => chart.line([x, x], this.#range, colour, 1, abrupt[i] ? [] : [4, 4]));
  }

  /** Lines of text about the time that is nearest to a pixel. */
  valuesAt(pixel, chart) {
    const distance = (rank) => Math.abs(chart.x(this.#x(rank)) - pixel);
    const nearest = (ranks) => ranks.reduce((a, b) => distance(b) < distance(a) ? b : a);
    const sampled = nearest(this.#conditions.flatMap((own) => own.sampled));
    const grid = this.#conditions.flatMap((own) => own.grid);
    const rank = distance(sampled) < SNAP ? sampled : nearest([sampled, ...grid]);
    const onGrid = this.#conditions.find((own) => own.grid.includes(rank));
    const time = this.#data.times[rank] ?? onGrid.gridTimes[onGrid.grid.indexOf(rank)];
    const lines = this.#conditions.map((own) => this.#valuesOf(own, rank)).filter(Boolean);
    return [`${this.#data.xLabel}: ${time}`, ...lines];
  }

  #valuesOf({ name, measured, grid, bands, division }, rank) {
    const range = this.#packedWidth;
    // No more figures than survive the packing, of a band's edge or of a sample.
    const shown = (value, figures = 4) => {
      const decimals = Math.min(decimalsFor(range, figures), Math.max(decimalsFor(range, 3), 0));
      return fixed(Math.round(value * 10 ** decimals) / 10 ** decimals, decimals);
    };
    const [values, at, band] = [measured.get(rank) ?? [], grid.indexOf(rank), bands.at(-1)];
    const listed = values.length > MOST_SAMPLES_LISTED
      ? `${values.length} samples`
      : values.map((value) => shown(value)).join(", ");
    const phase = division?.spans.findIndex(([start, end]) => start <= rank && rank <= end);
    const text = [
      values.length > 1 ? `mean ${shown(mean(values))} of ${listed}` : listed,
      Number.isFinite(band?.lows[at]) &&
      `${band.region}% band ${shown(band.lows[at], 3)} to ${shown(band.highs[at], 3)}`,
      phase >= 0 && `phase ${phase + 1}`,
      phase >= 0 && division.isChosen && `state ${division.labels[phase]}`,
    ].filter(Boolean).join("; ");
    return text && name ? `${name}: ${text}` : text;
  }
}

/** A function that gives the next so many values of an array. */
function reader(array) {
  let at = 0;
  return (count) => array.subarray(at, at += count);
}

/** The values that were measured, by the rank of their time. */
function byTime(ranks, values) {
  const groups = new Map();
  ranks.forEach((rank, i) => {
    if (!Number.isNaN(values[i])) groups.set(rank, [...groups.get(rank) ?? [], values[i]]);
  });
  return groups;
}

function mean(values) {
  return values.reduce((total, value) => total + value) / values.length;
}
