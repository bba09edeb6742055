// Starts each viewer on the page with the script that its markup names.

import { Browser } from "biotempo/browser.js";

for (const root of document.querySelectorAll("[data-viewer]")) {
  const { start } = await import(`biotempo/${root.dataset.viewer}.js`);
  start(new Browser(root));
}
