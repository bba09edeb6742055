"""Retake the manual's picture of a report, from the demo.

    biotempo demo
    python docs/_tools/screenshot.py biotempo-demo/kymographs/report.html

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
MARGIN = 16  # pixels


def photograph(report: Path) -> Image.Image:
    """The page's opening, from its title to the foot of its answer."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 700})
        page.goto(report.resolve().as_uri())
        title = page.locator("h1").bounding_box()
        answer = page.locator(".answer").bounding_box()
        frame = {
            "x": answer["x"] - MARGIN,
            "y": title["y"] - MARGIN,
            "width": answer["width"] + 2 * MARGIN,
            "height": answer["y"] + answer["height"] - title["y"] + 2 * MARGIN,
        }
        return Image.open(io.BytesIO(page.screenshot(full_page=True, clip=frame))).convert("RGB")


if __name__ == "__main__":
    photograph(Path(sys.argv[1])).quantize(COLOURS).save(PICTURE, optimize=True)
