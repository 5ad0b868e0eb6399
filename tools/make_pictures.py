"""Take the manual's pictures again, by following the tutorial in Chromium: `python -m tools.make_pictures`."""

import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests.running import ELIGO, QUIET_CHROMIUM, Deployment, program

ROOT = Path(__file__).parents[1]
MARGIN = 12
PATIENCE_MS = 120_000


def take(name: str, first: Locator, last: Locator) -> None:
    """The page's width, from the top of `first` to the bottom of `last`. Few colours keep the file small."""
    first.page.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
    top, bottom = first.bounding_box(), last.bounding_box()
    page = Image.open(io.BytesIO(first.page.screenshot(full_page=True))).convert("RGB")
    part = page.crop((0, top["y"] - MARGIN, page.width, bottom["y"] + bottom["height"] + MARGIN))
    part.quantize(128, Image.Quantize.FASTOCTREE).save(ROOT / f"docs/pictures/{name}.png", optimize=True)


def review(page: Page, url: str) -> None:
    page.goto(url)
    page.locator("#jobs a").first.click()
    expect(page.locator("#c5")).to_be_visible()
    take("trial", page.locator("h1"), page.locator("#c5"))
    page.get_by_role("link", name="Correct criterion 4").click()
    page.locator("#outline summary").click()
    page.get_by_label("In the last").fill("6 months")
    page.get_by_label("Drop “only Recent”").check()
    expect(page.locator("#result .rule")).to_have_text("not stroke in the last 180 days")
    take("review", page.locator("h1"), page.locator("#editor .sticky"))
    page.get_by_role("button", name="Accept and save").click()
    expect(page.locator("#c4")).to_contain_text("corrected")


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as site, sync_playwright() as playwright:

        def eligo(*arguments: str) -> str:
            options = {"cwd": ROOT / "examples/tutorial", "env": site.environment()}
            return subprocess.check_output([*ELIGO, *arguments], text=True, **options)

        eligo("annotate", "protocol.txt", "--keep")
        site.up("--workers", 1)
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET_CHROMIUM)
        page = browser.new_page(viewport={"width": 960, "height": 1200})
        page.set_default_timeout(PATIENCE_MS)
        review(page, site.url)
        (job,) = site.client.list("jobs")
        options = ("--patients", "patients.csv", "--on", "2025-06-01", "--format", "html")
        page.goto("about:blank")
        page.set_content(eligo("screen", job["id"], *options))
        patient = page.locator("section", has_text="P4 for")
        take("checklist", patient, patient)


if __name__ == "__main__":
    main()
