// Where vertices may go, and roughly what line the next run will fit through them.

// In frames, and a little stricter than piecewise/corrections.py, which has the last word.
const ROUNDING = 0.0015;
const BRIEFEST = 0.3;
// A point counts less once it lies this many median residuals from the line.
const OUTLYING = 6;
const ROUNDS = 3;

export function median(values) {
  return Float64Array.from(values).sort()[values.length >> 1];
}

/** The usual time between points. */
export function frameOf(times) {
  return median(times.slice(1).map((time, i) => time - times[i]).filter((step) => step > 0));
}

/** Those of some sorted vertices that fit: one to an interval, and none in the first or last. */
export function placeable({ times, frame }, vertices) {
  const rounding = ROUNDING * frame;
  let [row, previous] = [0, -Infinity];
  return vertices.filter((time) => {
    let next = row + 1;
    while (times[next + 1] < time - rounding) next++;
    const isCrowded = times[next] > time + rounding || time - previous < BRIEFEST * frame;
    if (isCrowded || next > times.length - 3) return false;
    [row, previous] = [next, time];
    return true;
  });
}

/** The heights, at the times `nodes`, of the broken line nearest to the points. */
export function heightsAt(nodes, { times, values }) {
  let at = 0;
  const before = times.map((time) => {
    while (at < nodes.length - 2 && nodes[at + 1] < time) at++;
    return at;
  });
  const shares = before.map((node, i) =>
    (times[i] - nodes[node]) / (nodes[node + 1] - nodes[node])
  );
  let weights = times.map(() => 1);
  let heights;
  for (let round = 0; round < ROUNDS; round++) {
    heights = leastSquares(nodes.length, before, shares, values, weights);
    const misses = before.map((node, i) =>
      Math.abs(values[i] - heights[node] - shares[i] * (heights[node + 1] - heights[node]))
    );
    const limit = OUTLYING * median(misses);
    weights = misses.map((miss) => miss > limit && limit > 0 ? (limit / miss) ** 4 : 1);
  }
  return heights;
}

/** Each point bears on the nodes to either side, so the equations are tridiagonal. */
function leastSquares(count, before, shares, values, weights) {
  const [diagonal, beside, sums] = [0, 1, 2].map(() => new Float64Array(count));
  before.forEach((node, i) => {
    const [near, far] = [1 - shares[i], shares[i]];
    diagonal[node] += weights[i] * near * near;
    diagonal[node + 1] += weights[i] * far * far;
    beside[node] += weights[i] * near * far;
    sums[node] += weights[i] * near * values[i];
    sums[node + 1] += weights[i] * far * values[i];
  });
  for (let node = 1; node < count; node++) {
    const factor = beside[node - 1] / diagonal[node - 1];
    diagonal[node] -= factor * beside[node - 1];
    sums[node] -= factor * sums[node - 1];
  }
  for (let node = count - 1; node >= 0; node--) {
    sums[node] = (sums[node] - beside[node] * (sums[node + 1] ?? 0)) / diagonal[node];
  }
  return sums;
}
