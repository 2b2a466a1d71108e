"""Makes the README's picture from the wiki of example-site: `scripts/run python scripts/screenshot.py`.

It needs `chromium` on PATH, or a browser named in REPOPLAN_TEST_BROWSER.
Before committing the picture, reduce it to 256 colours with any image tool, which more than halves it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs/screenshot.png"
PAGE = "wiki/feature-loans/index.html"
WINDOW = {"width": 1280, "height": 700}
HEADER_HEIGHT = 64


def build_example(folder: Path) -> Path:
    """Build a copy of the example, so that no stored plan shapes it, and return the site's folder."""
    project = folder / "shelfmark"
    shutil.copytree(ROOT / "example-site", project, ignore=shutil.ignore_patterns(".repoplan", "site"))
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=project, check=True)
    return project / "site"


def photograph(site: Path, program: str) -> None:
    """Show the page from its first flow on, with the preview of a citation open."""
    with sync_playwright() as playwright:
        # Text without coloured edges makes a smaller file.
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-lcd-text"])
        page = browser.new_page(viewport=WINDOW)
        page.goto((site / PAGE).as_uri())
        top = page.get_by_role("heading", name="What happens on POST").bounding_box()["y"]
        page.evaluate("top => scrollTo(0, top)", top - HEADER_HEIGHT)
        page.get_by_role("link", name="loans.lend").first.hover()
        page.wait_for_selector(".repoplan-preview .repoplan-lines")
        page.screenshot(path=PICTURE, animations="disabled")


def main() -> None:
    program = shutil.which(os.environ.get("REPOPLAN_TEST_BROWSER") or "chromium")
    if not program:
        sys.exit("No browser: put `chromium` on PATH, or name one in REPOPLAN_TEST_BROWSER.")
    with tempfile.TemporaryDirectory() as folder:
        photograph(build_example(Path(folder)), program)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
