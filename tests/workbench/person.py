"""Someone at the page, in a real browser."""

from contextlib import contextmanager

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
WINDOW = {"width": 1300, "height": 800}


@contextmanager
def at_the_page(browser, session, **options):
    """A person in a new tab, which must raise no error and ask for nothing from elsewhere.

    The options are those of Playwright's `new_page`, such as `has_touch`.
    """
    page, faults = browser.new_page(**{"viewport": WINDOW, **options}), []
    own = (session.address, "blob:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda note: "Failed to load" in note.text or faults.append(note))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
    try:
        yield Person(page, session)
    finally:
        page.close()
    assert not faults, list(map(str, faults))


class Person:
    def __init__(self, page, session):
        self.page, self.session = page, session

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]:not(.unseen)", state="attached")

    def open(self, place):
        if self.page.url != "about:blank":
            self.page.goto("about:blank")
        self.page.goto(f"{self.session.address}#{place}")
        self.settle()

    def press(self, *keys):
        """Each key is meant: with Shift between them, the page takes no two for a double press."""
        for key in keys:
            self.page.keyboard.press("Shift")
            self.page.keyboard.press(key)
            self.settle()

    def look_again(self):
        """Come back to this tab, which then asks at once what is new."""
        with self.page.expect_response("**/api/status"):
            self.page.evaluate("dispatchEvent(new Event('focus'))")

    def await_guesses(self):
        self.session.wait()
        self.look_again()
        expect(self.page.locator("#learning")).to_have_text("Guesses up to date")
        self.settle()

    def stop_time(self):
        """For the page, all that follows is quick, however slow the machine is."""
        self.page.evaluate("void (performance.now = () => 1e9)")

    def read(self, milliseconds=700):
        """For the page, so much time passes. It accepts no guess that has only just appeared."""
        self.settle()
        self.page.evaluate(
            """(more) => {
              const now = performance.now.bind(performance);
              performance.now = () => now() + more;
            }""",
            milliseconds,
        )

    def click(self, selector):
        self.page.keyboard.press("Shift")
        self.page.click(selector)
        self.settle()

    def compose(self, unfinished, finished=None):
        """Type with an input method, which is left composing unless the text is finished."""
        devtools, end = self.page.context.new_cdp_session(self.page), len(unfinished)
        caret = {"selectionStart": end, "selectionEnd": end}
        devtools.send("Input.imeSetComposition", {"text": unfinished, **caret})
        if finished:
            devtools.send("Input.insertText", {"text": finished})

    def answer(self, key, text, *then):
        self.page.keyboard.press(key)
        self.page.keyboard.type(text)
        self.press(*then, "Enter")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def centre(self, selector, at=0):
        box = self.page.locator(selector).nth(at).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, word, to):
        self.page.mouse.move(*self.centre("#stage .form", word))
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=3)
        self.page.mouse.up()
        self.settle()

    def column(self, number, name):
        return [word[name] for word in self.session.call("sentence", number=number)["words"]]

    def download(self, selector, folder):
        with self.page.expect_download(timeout=120_000) as download:
            self.page.click(selector)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path
