"""One way to drive a replay in Chromium, through Playwright, and in Firefox, through Marionette.

Points are in the replay's own page, even when another page embeds it.
"""

import html
import time

import numpy as np

DESKTOP, PHONE = {"width": 1200, "height": 720}, {"width": 360, "height": 700}
PATIENCE_SECONDS = 30
WEBDRIVER_KEYS = {"Control": "\ue009", "End": "\ue010", "ArrowRight": "\ue014"}
DRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
FIND_PIXEL = """{{
  const field = document.getElementById("field"), box = field.getBoundingClientRect(), points = [];
  const copy = new OffscreenCanvas(field.width, field.height).getContext("2d");
  copy.drawImage(field, 0, 0);
  const pixels = new Uint32Array(copy.getImageData(0, 0, field.width, field.height).data.buffer);
  const pointOf = (at) => [box.x + at % field.width, box.y + at / field.width | 0];
  pixels.forEach((pixel, at) => pixel === {pixel} && points.push(pointOf(at)));
  return points.filter((_, number) => number % Math.ceil(points.length / 2000) === 0).join();
}}"""


class Tab:
    """`run` gives the value of a JavaScript expression, once the page has drawn what came before."""

    def text(self, selector):
        return self.run(f"[...document.querySelectorAll({selector!r})].map((each) => each.innerText).join('\\n')")

    def boxes(self, selector):
        """Of the elements that are shown."""
        shown = f"[...document.querySelectorAll({selector!r})].filter((each) => each.checkVisibility())"
        return self.run(f"{shown}.map((each) => each.getBoundingClientRect().toJSON())")

    def point(self, selector, across=0.5, down=0.5):
        (box,) = self.boxes(selector)
        return round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])

    def points_in(self, colour):
        """Where the battlefield has this colour; if that is in very many places, an even sample of them."""
        pixel = int.from_bytes(bytes.fromhex(colour[1:] + "ff"), "little")
        return np.fromstring(self.run(FIND_PIXEL.format(pixel=pixel)), int, sep=",").reshape(-1, 2)

    def click(self, selector):
        self.click_at(self.point(selector))

    def wait_for(self, selector, text):
        self._wait(lambda: self.text(selector), text)

    def wait_for_address(self, address):
        self._wait(lambda: self._run_outermost("location.href"), address)

    def go_to(self, fragment):
        self._run_outermost(f"location.hash = {fragment!r}")

    def _wait(self, look, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (seen := look()) != wanted and time.monotonic() < deadline:
            time.sleep(0.05)
        assert seen == wanted

    def _wait_until_ready(self):
        self._wait(lambda: self.run("document.getElementById('notice')?.hidden"), True)


class ChromiumTab(Tab):
    def __init__(self, visit):
        self._visit = visit

    def open(self, path, fragment="", size=DESKTOP, embedded=False):
        self._page = self._visit(path, fragment, size, has_touch=size is PHONE)
        self._holder = self._page.query_selector("iframe") if embedded else None
        self._frame = self._holder.content_frame() if embedded else self._page.main_frame
        if embedded:
            self._holder.scroll_into_view_if_needed()
        self._wait_until_ready()
        self.run("focus()")

    def _run_outermost(self, expression):
        return self._page.evaluate(expression)

    def run(self, expression):
        return self._frame.evaluate(f"{DRAWN}.then(() => {expression})")

    def press(self, key):
        self._page.keyboard.press(key)

    def hover(self, point):
        self._page.mouse.move(*self._outer(point))

    def click_at(self, point, count=1):
        self._page.mouse.click(*self._outer(point), click_count=count, delay=20)

    def wheel(self, point, amount):
        """With Ctrl, which an embedded replay asks for."""
        self.hover(point)
        self._page.keyboard.down("Control")
        self._page.mouse.wheel(0, amount)
        self._page.keyboard.up("Control")

    def touch(self, start, end):
        session = self._page.context.new_cdp_session(self._page)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            fingers = [dict(zip("xy", self._outer(point), strict=True)) for point in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def _outer(self, point):
        box = self._holder.bounding_box() if self._holder else {"x": 0, "y": 0}
        return point[0] + box["x"], point[1] + box["y"]


class FirefoxTab(Tab):
    """Firefox's window cannot be as narrow as a phone, so each page is opened in a frame of the size wanted."""

    def __init__(self, driver, folder):
        self._driver, self._window = driver, folder / "window.html"

    def open(self, path, fragment="", size=DESKTOP, embedded=False):
        source = html.escape(path.as_uri() + fragment)
        frame = f'<iframe src="{source}" width="{size["width"]}" height="{size["height"]}" style="border: 0"></iframe>'
        self._window.write_text(f'<!doctype html><body style="margin: 0">{frame}')
        self._driver.switch_to_frame()
        self._driver.navigate("about:blank")
        self._driver.navigate(self._window.as_uri())
        self._driver.switch_to_frame(0)
        if embedded:
            self.run("document.querySelector('iframe').scrollIntoView({block: 'center'})")
            self._driver.switch_to_frame(0)
        self._embedded = embedded
        self._wait_until_ready()
        self.run("focus()")

    def _run_outermost(self, expression):
        if not self._embedded:
            return self.run(expression)
        self._driver.switch_to_parent_frame()
        value = self.run(expression)
        self._driver.switch_to_frame(0)
        return value

    def run(self, expression):
        script = f"{DRAWN}.then(() => {expression}).then(arguments[0], (error) => arguments[0](String(error)))"
        return self._driver.execute_async_script(script, sandbox=None)

    def press(self, key):
        self._keys().send_keys(WEBDRIVER_KEYS.get(key, key)).perform()

    def hover(self, point):
        self._pointer("mouse", point).perform()

    def click_at(self, point, count=1):
        actions = self._pointer("mouse", point)
        for _ in range(count):
            actions.pointer_down().pointer_up().pause(20)
        actions.perform()

    def wheel(self, point, amount):
        self._keys().key_down(WEBDRIVER_KEYS["Control"]).perform()
        self._driver.actions.sequence("wheel", "wheel").scroll(*point, 0, amount).perform()
        self._driver.actions.release()

    def touch(self, start, end):
        self._pointer("touch", start).pointer_down().pointer_move(*end).pointer_up().perform()

    def _keys(self):
        return self._driver.actions.sequence("key", "keys")

    def _pointer(self, kind, point):
        return self._driver.actions.sequence("pointer", kind, {"pointerType": kind}).pointer_move(*point)
