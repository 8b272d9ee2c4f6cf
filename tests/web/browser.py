"""Headless Chromium, driven through ChromeDriver's WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import time
import unittest
from typing import Any

ENTER, LEFT, UP, RIGHT, DOWN = "\ue007", "\ue012", "\ue013", "\ue014", "\ue015"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--hide-scrollbars",
    "--force-prefers-reduced-motion",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser:
    """It ends with the test class that made it."""

    def __init__(self, owner: type[unittest.TestCase]) -> None:
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        owner.addClassCleanup(driver.communicate)
        owner.addClassCleanup(driver.terminate)
        assert driver.stdout is not None
        announced = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
        self.port = int(next(match for match in announced if match)[1])
        self.path = "/session"
        options = {"binary": shutil.which("chromium") or shutil.which("chromium-browser"), "args": FLAGS}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self.path += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        owner.addClassCleanup(self.call, "", method="DELETE")

    def call(self, command: str, body: object = None, method: str = "POST") -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, self.path + command, None if body is None else json.dumps(body))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        finally:
            connection.close()
        assert reply.status == 200, value["message"]
        return value

    def emulate(self, width: int = 1400, height: int = 900, scheme: str = "light") -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.call("/goog/cdp/execute", {"cmd": "Emulation.setDeviceMetricsOverride", "params": size})
        self.call("/goog/cdp/execute", {"cmd": "Emulation.setEmulatedMedia", "params": media})

    def open(self, url: str) -> None:
        self.call("/url", {"url": url})

    def value(self, expression: str) -> Any:
        return self.call("/execute/sync", {"script": f"return {expression}", "args": []})

    def wait_for(self, expression: str, expected: object = True) -> None:
        deadline = time.monotonic() + 60
        while (found := self.value(expression)) != expected:
            assert time.monotonic() < deadline, f"{expression} is {found!r}, not {expected!r}; {self.errors()}"
            time.sleep(0.03)

    def click(self, xpath: str) -> None:
        (element,) = self.call("/element", {"using": "xpath", "value": xpath}).values()
        self.call(f"/element/{element}/click", {})

    def press(self, keys: str) -> None:
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keys", "actions": actions}]})

    def errors(self) -> list[str]:
        """What the console has shown since the last call, breaches of the content security policy included."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("/screenshot", method="GET"))
