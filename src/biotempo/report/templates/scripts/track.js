// One track: its points, the fit that the report has, and the line through other vertices.

import { decimalsFor } from "biotempo/elements.js";
import { frameOf, heightsAt, placeable } from "biotempo/preview.js";

/** The runs of an array between its NaNs, as [start, stop]. */
function runsOf(values) {
  const gaps = [-1, ...[...values.keys()].filter((i) => Number.isNaN(values[i])), values.length];
  return gaps.slice(1).map((stop, i) => [gaps[i] + 1, stop]).filter(([a, b]) => b > a);
}

export class Track {
  constructor(arrays, data, index) {
    Object.assign(this, arrays);
    this.isEditable = Boolean(data.editable[index]);
    this.seed = data.seeds[index];
    this.longestGap = data.longestGaps[index];
    /** The report's segments or events. */
    this.stretches = Array.from(this.start, (start, i) => ({
      start,
      end: this.end[i],
      rate: this.rate[i],
      error: this.rate_se[i],
      kind: data.kinds[Math.round(this.kind[i])],
      turn: data.turns[Math.round(this.turn[i])],
    }));
    this.frame = frameOf(this.time) ?? 1;
    /** The legs of the report's line. */
    this.legs = legsOf(this.fit).map((leg) => ({ ...leg, kind: this.#stretchOf(leg).kind }));
    const lines = runsOf(this.vertex_time).map((run) => this.vertex_time.subarray(...run));
    /** The unbroken stretches of points that have a fit. */
    this.pieces = runsOf(this.time).map((run) => {
      const [times, values] = [this.time.subarray(...run), this.value.subarray(...run)];
      return { times, values, frame: frameOf(times) };
    }).filter(({ times }) => lines.some((line) => Math.abs(line[0] - times[0]) < this.frame / 2));
    const inner = lines.flatMap((line) => [...line.slice(1, -1)]);
    /** The times of the vertices that the report has, less any that an edit could not hold. */
    this.vertices = this.isEditable ? this.placeable(inner.map((time) => this.rounded(time))) : [];
  }

  /** A time to a thousandth of a frame or so, which keeps the file readable. */
  rounded(time) {
    return Number(time.toFixed(Math.max(decimalsFor(this.frame, 4), 0)));
  }

  placeable(vertices) {
    return this.pieces.flatMap((piece) => placeable(piece, vertices));
  }

  /** The line that the report has, as {times, values}. */
  get fit() {
    return { times: this.vertex_time, values: this.vertex_value };
  }

  /** The line through other vertices, with NaN between its pieces. */
  preview(vertices) {
    const [times, values] = [[], []];
    for (const piece of this.pieces) {
      const nodes = [piece.times[0], ...placeable(piece, vertices), piece.times.at(-1)];
      times.push(...nodes, NaN);
      values.push(...heightsAt(nodes, piece), NaN);
    }
    return { times, values };
  }

  /** Whether two times are one, but for rounding. */
  coincide(one, other) {
    return Math.abs(one - other) < this.frame / 100;
  }

  /** The stretch that a leg lies in. A traced one may take no time. */
  #stretchOf({ start, middle, end }) {
    const isSame = (other) => this.coincide(other.start, start) && this.coincide(other.end, end);
    return this.stretches.find(isSame) ?? spanAt(this.stretches, middle) ?? this.stretches.at(-1);
  }
}

/** The one of some spans that holds a time. */
export function spanAt(spans, time) {
  return spans.find(({ start, end }) => start <= time && time < end);
}

/** The straight legs of a line. `first` is the place of a leg's first vertex. */
export function legsOf({ times, values }) {
  let piece = 0;
  return Array.from(times, (start, first) => ({
    first,
    piece: piece += Number.isNaN(start),
    start,
    middle: (start + times[first + 1]) / 2,
    end: times[first + 1],
    from: values[first],
    to: values[first + 1],
  })).filter(({ start, end }) => end >= start);
}
