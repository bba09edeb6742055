// The reverse of viewers/packing.py, which describes the layout.

export class PackedArrays {
  #packed;
  #latest = { block: -1, items: null };

  constructor(packed) {
    this.#packed = packed;
  }

  /** One item's array from each series, by name; null if it is past those that were packed. */
  async item(index) {
    const { series, starts, blocks } = this.#packed;
    if (index >= starts.at(-1)) return null;
    const block = starts.findIndex((start) => start > index) - 1;
    if (block !== this.#latest.block) {
      const count = starts[block + 1] - starts[block];
      const items = inflate(blocks[block]).then((view) => decode(view, series, count));
      this.#latest = { block, items };
    }
    return (await this.#latest.items)[index - starts[block]];
  }
}

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new DataView(await new Response(stream).arrayBuffer());
}

function decode(view, series, count) {
  const items = Array.from({ length: count }, () => ({}));
  let at = 0;
  const floats = () => items.map(() => view.getFloat64((at += 8) - 8, true));
  for (const name of series) {
    const [sizes, lows, steps] = [floats(), floats(), floats()];
    const plane = sizes.reduce((total, size) => total + size);
    let level = 0;
    items.forEach((item, i) => {
      item[name] = new Float64Array(sizes[i]).map(() => {
        let zigzag = 0;
        for (let byte = 0; byte < 4; byte++) zigzag |= view.getUint8(at + byte * plane) << 8 * byte;
        at++;
        level += (zigzag >>> 1) ^ -(zigzag & 1);
        return level ? lows[i] + (level - 1) * steps[i] : NaN;
      });
    });
    at += 3 * plane;
  }
  return items;
}
