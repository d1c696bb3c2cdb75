"""Just enough of WebDriver to use a page in headless Chromium as a person does."""

import base64
import json
import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

KEYS = {
    "Enter": "\ue007",
    "Tab": "\ue004",
    "Home": "\ue011",
    "Left": "\ue012",
    "Up": "\ue013",
    "Right": "\ue014",
    "Down": "\ue015",
}
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run"
    " --disable-background-networking --disable-component-update --disable-sync"
)


class Chromium:
    def __init__(self, profile: Path) -> None:
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout or [])
            self.address = f"http://127.0.0.1:{next(filter(None, ports))[1]}/session"
            flags = [*FLAGS.split(), f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
            wanted = {
                "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags},
                "goog:loggingPrefs": {"browser": "ALL"},
            }
            self.address += "/" + self.send("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        except BaseException:
            self.driver.terminate()
            raise
        self.resize(1366, 768)

    def close(self) -> None:
        try:
            self.send("", method="DELETE")
        finally:
            self.driver.terminate()

    def send(self, path: str, body: object = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    def emulate(self, command: str, **parameters: object) -> None:
        self.send("/goog/cdp/execute", {"cmd": f"Emulation.{command}", "params": parameters})

    def resize(self, width: int, height: int) -> None:
        self.emulate("setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def open(self, page: Path) -> None:
        self.send("/url", {"url": page.as_uri()})

    def value(self, expression: str) -> Any:
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def press(self, *keys: str) -> None:
        strokes = [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("/actions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})

    def point(self, target: str, click: bool = False) -> None:
        """Moves the mouse to the element or range that a JavaScript expression gives."""
        reveal = "target => (target.scrollIntoView?.({block: 'nearest'}), target.getBoundingClientRect().toJSON())"
        box = self.value(f"({reveal})({target})")
        place = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") if click]
        moves = [{"type": "pointerMove", **place}, *clicks]
        self.send("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]})

    def complaints(self) -> list[str]:
        """What the console has logged since it was last asked: errors, and refused requests."""
        return [entry["message"] for entry in self.send("/se/log", {"type": "browser"})]

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.send("/screenshot")))
