"""Headless browsers, for the tests of pages and for the manual's pictures."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.remote.webdriver import WebDriver

# Debian has no geckodriver, so `./dev test` fetches it into the build folder.
GECKODRIVER = shutil.which("geckodriver") or shutil.which(
    str(Path(__file__).resolve().parents[2] / "build/geckodriver/bin/geckodriver")
)


def start_chromium(downloads: Path) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
        "disable-dev-shm-usage",
        "hide-scrollbars",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with its sandbox.
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = ChromiumService(shutil.which("chromedriver") or "chromedriver")
    return webdriver.Chrome(options=options, service=service)


def start_firefox(downloads: Path) -> webdriver.Firefox:
    """It prefers the dark theme, and Chromium the light one, so that the two together try both."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or "firefox"
    options.add_argument("--headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options=options, service=FirefoxService(str(GECKODRIVER), log_path=os.devnull))


def open_page(browser: WebDriver, path: Path) -> None:
    """Returns once the page has unpacked its data and drawn itself."""
    browser.get(path.resolve().as_uri())
    browser.execute_async_script("""
        const poll = () => (document.querySelector("main") ? arguments[0]() : setTimeout(poll, 5));
        poll();""")


def resize(browser: WebDriver, width: int, height: int) -> None:
    """Gives the page itself this size, whatever the window has around it."""
    frame = browser.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
    browser.set_window_size(width + frame[0], height + frame[1])
    browser.execute_async_script(
        """
        const [width, done] = arguments;
        const poll = () => requestAnimationFrame(innerWidth === width ? () => done() : poll);
        poll();""",
        width,
    )
