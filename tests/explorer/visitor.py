"""Someone who uses the explorer."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

_TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Visitor:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.requests, self.trouble = [], []
        page.on("console", lambda message: self.trouble.append(message.text))
        page.on("pageerror", self.trouble.append)
        page.on("request", self._note_request)

    def _note_request(self, request):
        self.requests.append(request.url)
        if not request.url.startswith((self.url, self.url.rpartition("/")[0] + "/data/")):
            self.trouble.append(request.url)

    def go(self, link):
        self.page.goto(self.url + link)
        return self.settled()

    def settled(self):
        self.page.evaluate(_TWO_FRAMES)
        self.page.wait_for_selector("[aria-busy]", state="detached")
        return self

    def follow(self, text):
        self.page.locator("main a", has_text=text).first.click()
        return self.settled()

    def search(self, text):
        """Takes the first suggestion, by keyboard."""
        self.page.keyboard.press("/")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("#search")).not_to_be_focused()
        return self.settled()

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(option)
        return self.settled()

    def column(self, label, table=0):
        """The first line of each cell."""
        cells = self.page.locator("main table").nth(table).locator(f'td[data-label="{label}"]')
        return [text.partition("\n")[0].strip() for text in cells.all_inner_texts()]

    def hover_over_point(self, number, chart=0):
        """Returns what the tooltip says."""
        self.page.locator(".chart").nth(chart).locator(".mark-rect").last.locator("path").nth(
            number
        ).hover(force=True)
        return self.page.locator("#vg-tooltip-element.visible").inner_text()

    @property
    def link(self):
        return self.page.url.removeprefix(self.url)

    @property
    def title(self):
        return self.page.inner_text("h1").rpartition("\n")[2]

    @property
    def text(self):
        return self.page.inner_text("main")
