"""Retake the README's picture from a report of the demo.

    biotempo demo
    python docs/_tools/screenshot.py biotempo-demo/transport/report.html

It needs the dev extra, and Chromium on the PATH.
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "report.png"
# A palette makes the file a third of the size, and a page has few colours.
COLOURS = 128


def photograph(report: Path) -> Image.Image:
    """The first screen of the page."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 700})
        page.goto(report.resolve().as_uri())
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    photograph(Path(sys.argv[1])).quantize(COLOURS).save(PICTURE, optimize=True)
