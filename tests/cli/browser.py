"""Drives a headless Chromium over its DevTools pipe, with real clicks and key presses."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from typing import Any

NAMES = [name] if (name := os.environ.get("KALAH_CHROMIUM")) else ["chromium", "chromium-browser"]
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = (
    "--headless",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # It refuses root otherwise.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
)


class Page(ABC):
    """What a test does in any browser."""

    @abstractmethod
    def open(self, url: str, width: int = 1000, height: int = 800) -> None: ...
    @abstractmethod
    def reload(self) -> None: ...
    @abstractmethod
    def close(self) -> None: ...
    @abstractmethod
    def evaluate(self, expression: str) -> Any: ...
    @abstractmethod
    def errors(self) -> list[Any]: ...
    @abstractmethod
    def click_at(self, x: float, y: float, times: int) -> None: ...
    @abstractmethod
    def send_key(self, key: str) -> None: ...

    def text(self, selector: str) -> str:
        """What a reader sees of an element: nothing if it is hidden."""
        read = "(e => e.checkVisibility() ? e.innerText : '')"
        return str(self.evaluate(f"{read}(document.querySelector({selector!r}))"))

    def settle(self) -> None:
        self.evaluate("new Promise(done => setTimeout(done))")

    def leave(self, script: str) -> None:
        """Runs a script that replaces the document."""
        self.evaluate(f"void setTimeout(() => {script})")
        self.settle()

    def wait_for(self, condition: str, seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not self.evaluate(f"Boolean({condition})"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{condition}\n{self.text('body')}\n{self.errors()}")
            time.sleep(0.03)

    def boxes(self, selector: str) -> list[dict[str, float]]:
        found = f"[...document.querySelectorAll({selector!r})]"
        return list(self.evaluate(f"{found}.map(e => e.getBoundingClientRect().toJSON())"))

    def click(self, selector: str, times: int = 1) -> None:
        self.evaluate(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        box = self.boxes(selector)[0]
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, times)
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.send_key(key)
        self.settle()


class Browser(Page):
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands from descriptor 3 and answers on 4.
        script = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            [
                "sh",
                "-c",
                script,
                "sh",
                str(CHROMIUM),
                *FLAGS,
                f"--user-data-dir={self.profile.name}",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        self.events: list[Any] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        try:
            self.process.communicate(timeout=30)  # It ends when its pipe closes.
        finally:
            self.process.kill()
            self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], 120)
            more = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.calls:
            pass
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        """The events of one kind since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, url: str, width: int = 1000, height: int = 800) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.call("Emulation.setDeviceMetricsOverride", mobile=width < 600, **size)
        for address in ("about:blank", url):
            self.events.clear()
            self.call_until("Page.loadEventFired", "Page.navigate", url=address)

    def reload(self) -> None:
        self.call_until("Page.loadEventFired", "Page.reload")

    def leave(self, script: str) -> None:
        # A question to the old document would die with it, and one that Back wakes fires no load.
        later = f"void setTimeout(() => {script})"
        self.call_until("Page.frameNavigated", "Runtime.evaluate", expression=later)

    def call_until(self, event: str, method: str, **params: Any) -> None:
        before = len(self.seen(event))
        self.call(method, **params)
        while len(self.seen(event)) == before:
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def errors(self) -> list[Any]:
        return self.seen("Runtime.exceptionThrown")

    def click_at(self, x: float, y: float, times: int) -> None:
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.call(
                    "Input.dispatchMouseEvent", type=kind, button="left", clickCount=count, x=x, y=y
                )

    def send_key(self, key: str) -> None:
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        code = {"Enter": 13, "Tab": 9}.get(key, 0)
        self.call(
            "Input.dispatchKeyEvent", type="keyDown", key=key, text=text, windowsVirtualKeyCode=code
        )
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
