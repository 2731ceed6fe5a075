"""Headless Chromium, through the few WebDriver calls that are needed."""

import base64
import json
import os
import re
import shutil
import subprocess
import urllib.request
from contextlib import contextmanager

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900"
)
_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MISSING = None if _CHROMIUM and shutil.which("chromedriver") else "needs chromium and chromedriver on the PATH"


class Browser:
    def __enter__(self):
        self._driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        try:
            lines = (re.search(r"successfully on port (\d+)", line) for line in self._driver.stdout)
            self._address = f"http://127.0.0.1:{next(filter(None, lines))[1]}/session"
            # Chromium refuses to start as root with its sandbox on.
            flags = _FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
            wanted = {
                "goog:chromeOptions": {"binary": _CHROMIUM, "args": flags},
                "goog:loggingPrefs": {"browser": "ALL"},
            }
            self._address += "/" + self._call("", capabilities={"alwaysMatch": wanted})["sessionId"]
        except BaseException:
            self._stop_driver()
            raise
        return self

    def __exit__(self, *error):
        try:
            self._call("", method="DELETE")
        finally:
            self._stop_driver()

    def open(self, path, address=""):
        """Afresh, also where only the address differs from the open page's."""
        self._call("/url", url="about:blank")
        self._call("/url", url=path.as_uri() + address)

    def go(self, where):
        """That is "back", "forward" or "refresh"."""
        self._call(f"/{where}")

    @contextmanager
    def width(self, pixels):
        self.devtools("Emulation.setDeviceMetricsOverride", width=pixels, height=800, deviceScaleFactor=1, mobile=False)
        try:
            yield
        finally:
            self.devtools("Emulation.clearDeviceMetricsOverride")

    def run(self, script, *arguments):
        return self._call("/execute/sync", script=script, args=arguments)

    def texts(self, selector):
        """Of the elements that are displayed."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((node) => node.checkVisibility())"
        return self.run(f"return {shown}.map((node) => node.textContent)", selector)

    def click(self, selector):
        self._call(f"/element/{self._find(selector)}/click")

    def type(self, selector, text):
        """In place of what is there."""
        self.run("document.querySelector(arguments[0]).value = ''", selector)
        self._call(f"/element/{self._find(selector)}/value", text=text)

    def console_messages(self):
        return [entry["message"] for entry in self._call("/se/log", type="browser")]

    def devtools(self, command, **parameters):
        return self._call("/goog/cdp/execute", cmd=command, params=parameters)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot", captureBeyondViewport=True)["data"]))

    def _find(self, selector):
        return next(iter(self._call("/element", using="css selector", value=selector).values()))

    def _call(self, path, method="POST", **body):
        request = urllib.request.Request(self._address + path, json.dumps(body).encode(), method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=200) as response:
            return json.load(response)["value"]

    def _stop_driver(self):
        self._driver.terminate()
        self._driver.wait()
        self._driver.stdout.close()
