// A canvas with axes, which zooms and pans along x, and fits y to what is in view.

import { decimalsFor, fixed } from "biotempo/elements.js";

export const INK = "#1c2126";
export const MEASURED = "#8d949b";
const FONT = "13px system-ui, sans-serif";
const MARGIN = { left: 64, right: 14, top: 10, bottom: 44 };
const MOST_ZOOM = 1e5;

/** The least and greatest of some values, of those whose x is in view if x is given. */
export function extent(values, x = null, [left, right] = [-Infinity, Infinity]) {
  let [low, high] = [Infinity, -Infinity];
  values.forEach((value, i) => {
    if (Number.isNaN(value) || (x && (x[i] < left || x[i] > right))) return;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  });
  return [low, high];
}

/** One range that holds all of these, with a little room. */
export function padded(...ranges) {
  const [low, high] = extent(ranges.flat().filter(Number.isFinite));
  if (low > high) return [0, 1];
  const room = 0.04 * (high - low) || 0.5;
  return [low - room, high + room];
}

function roundTicks([low, high], most) {
  const least = (high - low) / Math.max(most, 2);
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least)))
    .find((size) => size >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => {
    const value = (first + i) * step;
    return [value, fixed(value, decimalsFor(step, 1))];
  });
}

/**
 * A scene says what to draw: {xRange, yRange(view), xLabel, yLabel, paint(chart)}, and optionally
 * xTicks, as a list of [value, label], and headroom, the pixels to leave above yRange.
 */
export class Chart {
  #scene = null;
  #yRange = [0, 1];
  view = [0, 1];

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** The width and height of the area within the axes. */
  get size() {
    return [
      this.canvas.clientWidth - MARGIN.left - MARGIN.right,
      this.canvas.clientHeight - MARGIN.top - MARGIN.bottom,
    ];
  }

  show(scene) {
    this.#scene = scene;
    this.zoom(0);
  }

  /** Magnify about a place, by default the middle. A factor of 0 shows everything. */
  zoom(factor, about = (this.view[0] + this.view[1]) / 2) {
    if (!this.#scene) return;
    const [first, last] = this.#scene.xRange;
    const [left, right] = this.view;
    const width = Math.max((right - left) / factor, (last - first) / MOST_ZOOM);
    if (width < last - first) this.#look(about - width * (about - left) / (right - left), width);
    else this.#look(first, last - first);
  }

  pan(shift) {
    this.#look(this.view[0] + shift, this.view[1] - this.view[0]);
  }

  #look(left, width) {
    const [first, last] = this.#scene.xRange;
    const start = Math.max(Math.min(left, last - width), first);
    this.view = [start, start + width];
    this.draw();
  }

  /** Zoom with the wheel, and pan with any drag that `grab` does not answer with a mover. */
  listen(grab = () => null) {
    const { canvas } = this;
    let move = null;
    canvas.addEventListener("wheel", (event) => {
      // Otherwise the chart would trap anyone who scrolls down the page.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(1.25 ** -Math.sign(event.deltaY), this.valueAt(event.offsetX));
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !this.#scene) return;
      const held = this.valueAt(event.offsetX);
      move = grab(event) ?? ((value) => this.pan(held - value));
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => move?.(this.valueAt(event.offsetX)));
    canvas.addEventListener("lostpointercapture", () => move = null);
  }

  valueAt(pixel) {
    const [left, right] = this.view;
    return left + (pixel - MARGIN.left) / this.#pixels[0] * (right - left);
  }

  x(value) {
    const [left, right] = this.view;
    return MARGIN.left + (value - left) / (right - left) * this.#pixels[0];
  }

  y(value) {
    const [low, high] = this.#yRange;
    return MARGIN.top + (high - value) / (high - low) * this.#pixels[1];
  }

  // The size at the last drawing, as asking the browser for it at every point would be slow.
  #pixels = [1, 1];

  draw() {
    const { canvas, pen } = this;
    this.#pixels = this.size;
    if (!this.#scene || Math.min(...this.#pixels) <= 0) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [low, high] = this.#scene.yRange(this.view);
    const share = 1 - (this.#scene.headroom ?? 0) / this.#pixels[1];
    this.#yRange = [low, low + (high - low) / share];
    this.#drawAxes(this.#scene, roundTicks([low, high], share * this.#pixels[1] / 35));
    pen.beginPath();
    pen.rect(MARGIN.left, MARGIN.top, ...this.#pixels);
    pen.clip();
    this.#scene.paint(this);
  }

  #drawAxes({ xLabel, yLabel, xTicks }, yTicks) {
    const { pen } = this;
    const [width, height] = this.#pixels;
    const bottom = MARGIN.top + height;
    Object.assign(pen, { font: FONT, fillStyle: INK, strokeStyle: INK, textBaseline: "middle" });
    pen.beginPath();
    pen.moveTo(MARGIN.left, MARGIN.top);
    pen.lineTo(MARGIN.left, bottom);
    pen.lineTo(MARGIN.left + width, bottom);

    pen.textAlign = "center";
    let taken = -Infinity;
    for (const [value, label] of xTicks ?? roundTicks(this.view, width / 60)) {
      const [x, half] = [this.x(value), pen.measureText(label).width / 2];
      if (value < this.view[0] || value > this.view[1] || x - half < taken) continue;
      pen.moveTo(x, bottom);
      pen.lineTo(x, bottom + 4);
      pen.fillText(label, x, bottom + 14);
      taken = x + half + 12;
    }
    pen.fillText(xLabel, MARGIN.left + width / 2, bottom + 34, width);

    pen.textAlign = "right";
    for (const [value, label] of yTicks) {
      pen.moveTo(MARGIN.left, this.y(value));
      pen.lineTo(MARGIN.left - 4, this.y(value));
      pen.fillText(label, MARGIN.left - 7, this.y(value), MARGIN.left - 24);
    }
    pen.stroke();
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "center";
    pen.fillText(yLabel, -MARGIN.top - height / 2, 9, height);
    pen.restore();
  }

  #trace(xs, ys) {
    this.pen.beginPath();
    let isDown = false;
    xs.forEach((x, i) => {
      const isPoint = !Number.isNaN(x + ys[i]);
      if (isPoint) this.pen[isDown ? "lineTo" : "moveTo"](this.x(x), this.y(ys[i]));
      isDown = isPoint;
    });
  }

  /** Join points, lifting the pen at any NaN. */
  line(xs, ys, colour, width = 1, dashes = []) {
    this.#trace(xs, ys);
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, lineJoin: "bevel" });
    this.pen.setLineDash(dashes);
    this.pen.stroke();
    this.pen.setLineDash([]);
  }

  band(xs, lows, highs, colour) {
    this.#trace([...xs, ...xs.toReversed()], [...lows, ...highs.toReversed()]);
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  dots(xs, ys, colour, radius, outline = null) {
    const { pen } = this;
    pen.beginPath();
    xs.forEach((x, i) => {
      if (!(x >= this.view[0] && x <= this.view[1]) || Number.isNaN(ys[i])) return;
      pen.moveTo(this.x(x) + radius, this.y(ys[i]));
      pen.arc(this.x(x), this.y(ys[i]), radius, 0, 2 * Math.PI);
    });
    Object.assign(pen, { fillStyle: colour, strokeStyle: outline ?? colour, lineWidth: 1.5 });
    pen.fill();
    if (outline) pen.stroke();
  }
}
