// The viewer of bands.

import { extent, INK, MEASURED, padded } from "biotempo/chart.js";
import { fillKey } from "biotempo/elements.js";

export function start(browser) {
  const { colours, conditions, conditionOf } = browser.data;
  fillKey(browser.part("key"), colours);
  browser.chart.listen();
  browser.start((index, { edges, means, samples }) => {
    const { grid, measured, sampled, tickLabels, xLabel, yLabel } = conditions[conditionOf[index]];
    const edge = (level) => edges.subarray(level * grid.length, (level + 1) * grid.length);
    const bands = colours.map(([, colour], i) => [edge(2 * i), edge(2 * i + 1), colour]).reverse();
    const [lows, highs] = bands[0];
    browser.chart.show({
      xRange: padded(extent(grid)),
      yRange: () => padded(extent(lows), extent(highs), extent(samples)),
      xTicks: tickLabels?.map((label, i) => [measured[i], label]),
      xLabel,
      yLabel,
      paint(chart) {
        for (const band of bands) chart.band(grid, ...band);
        chart.dots(sampled, samples, MEASURED, 2.2);
        chart.dots(measured, means, INK, 3.2);
      },
    });
  });
}
