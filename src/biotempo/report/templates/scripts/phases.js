// The viewer that switches between numbers of phases.

import { INK, MEASURED } from "biotempo/chart.js";
import { fillKey } from "biotempo/elements.js";

export function start(browser) {
  const { choices, conditions, shades, zLimit } = browser.data;
  const shadeOf = (score) => shades[Math.round((score + 1) / 2 * (shades.length - 1))] ?? MEASURED;
  fillKey(browser.part("key"), [[`z-score −${zLimit}`, shadeOf(-1)], [`+${zLimit}`, shadeOf(1)]]);
  browser.chart.listen();
  browser.start((index, { scores }) => {
    const { condition, breaks, chosen, summary } = choices[index];
    const { offsets, tickLabels, xLabel } = conditions[condition];
    const samples = offsets.at(-1);
    const features = scores.length / samples;
    browser.part("status").textContent = summary;
    browser.chart.show({
      xRange: [0, samples],
      yRange: () => [features, 0],
      xTicks: tickLabels.map((label, i) => [(offsets[i] + offsets[i + 1]) / 2, label]),
      yTicks: [],
      xLabel,
      yLabel: `${features} most variable features`,
      paint(chart) {
        const [width, height] = [chart.x(1) - chart.x(0), chart.y(1) - chart.y(0)];
        scores.forEach((score, i) => {
          const [x, y] = [chart.x(i % samples), chart.y(Math.floor(i / samples))];
          chart.pen.fillStyle = shadeOf(score);
          chart.pen.fillRect(x, y, width + 1, height + 1);
        });
        for (const at of breaks) {
          chart.line([at, at], [0, features], "white", 5);
          chart.line([at, at], [0, features], INK, 2.5, chosen ? [] : [7, 4]);
        }
      },
    });
  }, (index) => choices[index].condition);
}
