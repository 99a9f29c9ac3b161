"""Uses the pages that browser.sh has made, with the keyboard alone."""

import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement

HOSTILE = sys.argv[1]


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    for argument in [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1240,900",
        f"--user-data-dir={Path.cwd()}/browser",
    ]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def text_of(selector: str) -> str:
    return browser.find_element(By.CSS_SELECTOR, selector).text


def all_of(selector: str) -> list[WebElement]:
    return browser.find_elements(By.CSS_SELECTOR, selector)


def expect_in(selector: str, words: str) -> None:
    assert words in text_of(selector), f"{selector} has '{text_of(selector)}', not '{words}'"


def press(*keys: str) -> None:
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def tab_to(selector: str) -> None:
    for _ in range(100):
        press(Keys.TAB)
        if browser.execute_script("return document.activeElement.matches(arguments[0])", selector):
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


def load(ranks: int) -> None:
    browser.get(Path(f"{ranks}.html").resolve().as_uri())
    expect_in("#headline", f"{ranks:,} ranks ran")
    expect_in("#findings", f"for rank {ranks // 2}")
    expect_in("#rank-readout", f"Rank {ranks // 2} on ")


def expect_no_trouble() -> None:
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.execute_script("return document.body.scrollWidth <= innerWidth")


def names_stay_text() -> None:
    load(2)
    assert browser.title == f"MPI profile of {HOSTILE}"
    for selector in ["h1", "#windows td", "#files td"]:
        expect_in(selector, HOSTILE)
    assert not all_of("img") and len(all_of("script")) == 2


def charts_follow_the_arrow_keys(ranks: int, step_bytes: str) -> None:
    load(ranks)
    tab_to("#rank-chart")
    press(Keys.END, Keys.LEFT)
    expect_in("#rank-readout", f"Rank {ranks - 2} on ")
    tab_to("#map")
    press(Keys.HOME, Keys.RIGHT)
    expect_in("#map-readout", f"Rank 0 to rank 1: {step_bytes}.")
    press(Keys.DOWN)
    expect_in("#map-readout", "Rank 1 to rank 1: 0.")
    tab_to("#sites tbody button")
    while not browser.switch_to.active_element.text.startswith("MPI_Allreduce"):
        tab_to("#sites tbody button")
    press(Keys.ENTER)
    expect_in("#rank-readout", "MPI_Allreduce in solve (profile.c:")
    expect_in("#map-readout", f"for rank {ranks // 2} in MPI_Allreduce")


def tables_sort_and_grow() -> None:
    load(1024)
    assert text_of("#ranks tbody td") == "512"
    tab_to("#ranks th button")
    press(Keys.ENTER)
    assert text_of("#ranks tbody td") == "1023"
    press(Keys.SPACE)
    assert text_of("#ranks tbody td") == "0"
    tab_to("#ranks .more")
    press(*4 * [Keys.ENTER])
    assert len(all_of("#ranks tbody tr")) == 1024


with start_browser() as browser:
    for check in [
        names_stay_text,
        lambda: charts_follow_the_arrow_keys(2, "39.1 KiB"),
        lambda: charts_follow_the_arrow_keys(1024, "3.91 KiB"),
        tables_sort_and_grow,
    ]:
        check()
        expect_no_trouble()
