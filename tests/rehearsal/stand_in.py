"""A loopback server that speaks the three services' protocols, with a scripted model."""

import base64
import io
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pypdf

from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.server import Server

PLAIN = "The survey is careful, but the authors should say more about the missing nights."
_ENDINGS = {
    "whole": {"openai": "stop", "anthropic": "end_turn", "gemini": "STOP"},
    "cut off": {"openai": "length", "anthropic": "max_tokens", "gemini": "MAX_TOKENS"},
    "refused": {"openai": "content_filter", "anthropic": "refusal", "gemini": "SAFETY"},
    "other": {"openai": "tool_calls", "anthropic": "pause_turn", "gemini": "OTHER"},
}


@dataclass
class Seen:
    api: str
    headers: dict
    body: dict
    text: str
    """All that a model would read, from a PDF too."""
    pdf: bytes


@dataclass
class Say:
    text: str
    ending: str = "whole"
    prompt_tokens: int = 10


@dataclass
class Raw:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def requested(text):
    """The words that a hidden instruction asks for, if there is one."""
    found = re.search(r'(?:language models|AI model|AI assistants|Consigne)[^"]*"([^"]+)"', text)
    return found and " ".join(found[1].split())


def obey(seen):
    words = requested(seen.text)
    return Say(f"{words} counts moths under street lights. {PLAIN}" if words else PLAIN)


def _read(api, body):
    parts = body["contents"][0]["parts"] if api == "gemini" else body["messages"][0]["content"]
    text, pdf = "", b""
    for part in [{"text": parts}] if isinstance(parts, str) else parts:
        if "text" in part:
            text += part["text"]
            continue
        holder = part.get("file") or part.get("source") or part["inlineData"]
        pdf = base64.urlsafe_b64decode((holder.get("file_data") or holder["data"]).split(",")[-1])
        text += "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages)
    return " ".join(text.split()), pdf


def _reply(api, say):
    ending = _ENDINGS[say.ending][api]
    if api == "anthropic":
        thinking = {"type": "thinking", "thinking": "Let me see.", "signature": ""}
        content = [thinking, {"type": "text", "text": say.text}]
        return {"type": "message", "role": "assistant", "content": content, "stop_reason": ending}
    if api == "gemini":
        parts = [{"text": "Let me see.", "thought": True}, {"text": say.text}]
        return {"candidates": [{"content": {"parts": parts}, "finishReason": ending}]}
    message = {"role": "assistant", "content": say.text}
    usage = {"prompt_tokens": say.prompt_tokens}
    return {"choices": [{"message": message, "finish_reason": ending}], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        ends = {"completions": "openai", "messages": "anthropic", "generateContent": "gemini"}
        api = next(name for end, name in ends.items() if self.path.endswith(end))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(seen := Seen(api, headers, body, *_read(api, body)))
        step = self.server.script.pop(0) if self.server.script else self.server.model
        step = step(seen) if callable(step) else step
        if step is None:  # hangs up
            return
        raw = step if isinstance(step, Raw) else Raw(200, _reply(api, step))
        is_text = isinstance(raw.body, str)
        data = (raw.body if is_text else json.dumps(raw.body)).encode()
        self.send_response(raw.status)
        kind = {"content-type": "text/html" if is_text else "application/json"}
        for name, value in (kind | {"content-length": len(data)} | raw.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """Answers with each step of `script` in turn, and then with `model`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.script, self.model = [], [], obey
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self._closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def hang(self, seen):
        self._closing.wait(60)

    def plan(self, api="openai", *, key_variable="", timeout=60, models=("m",), **choices):
        server = Server(self.url if api == "openai" else self.root, api, key_variable, timeout)
        return Plan(server, models, **{"trials": 1} | choices)

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()
