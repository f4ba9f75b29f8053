"""Someone at the page, in a real browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


class Person:
    def __init__(self, page, session):
        self.page, self.session = page, session

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]", state="attached")

    def open(self, place):
        self.page.goto("about:blank")
        self.page.goto(f"{self.session.address}#{place}")
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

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

    def export(self, what, folder):
        with self.page.expect_download(timeout=120_000) as download:
            self.page.click(f"#export-{what}")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path
