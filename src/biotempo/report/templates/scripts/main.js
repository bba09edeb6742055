// Starts each interactive part of the page.

import { Browser } from "biotempo/browser.js";
import { offerDownloads, unfoldForPrinting } from "biotempo/figures.js";
import { startMap } from "biotempo/map.js";

offerDownloads();
unfoldForPrinting();
document.querySelectorAll("[data-map]").forEach(startMap);
for (const root of document.querySelectorAll("[data-viewer]")) {
  const { start } = await import(`biotempo/${root.dataset.viewer}.js`);
  start(new Browser(root));
}
