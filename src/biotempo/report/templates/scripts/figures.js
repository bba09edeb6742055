// Figures are saved from the page's own copies, so that it can be sent on alone.

import { element } from "biotempo/elements.js";

// What journals ask for, over the 96 pixels that a browser gives an inch.
const PNG_SCALE = 300 / 96;

export function offerDownloads() {
  for (const button of document.querySelectorAll("[data-save]")) {
    const image = button.closest("figure").querySelector("img");
    const format = button.dataset.save;
    button.addEventListener("click", () => {
      const href = format === "png" ? asPng(image) : image.src;
      element("a", { href, download: `${image.dataset.name}.${format}` }).click();
    });
  }
}

function asPng(image) {
  const width = Math.round(image.naturalWidth * PNG_SCALE);
  const height = Math.round(image.naturalHeight * PNG_SCALE);
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return canvas.toDataURL();
}

export function unfoldForPrinting() {
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("details:not([open])")];
    folded.forEach((details) => details.open = true);
  });
  addEventListener("afterprint", () => folded.forEach((details) => details.open = false));
}
