"""One call through each maker's library. Their own retries are off: see `calling`."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from tellmark.lab.rehearsal.server import Server

if TYPE_CHECKING:
    from httpx2 import Client

Ending = Literal["whole", "cut off", "refused", "broken off"]
_ANTHROPIC_MAX_TOKENS = 32_000  # its API has no default, and a model's thinking counts too
_ANTHROPIC_MAX_BYTES = 32_000_000
_NO_KEY = "none"  # given a blank, the libraries would take a key from the environment


@dataclass(frozen=True)
class Question:
    request: str
    text: str = ""
    pdf: bytes = b""

    @property
    def request_bytes(self) -> int:
        """At most this much is sent: the PDF in base64, the words as JSON, and their frame."""
        return len(self.pdf) * 4 // 3 + len(json.dumps(self.words)) + 1_000

    @property
    def words(self) -> str:
        return f"{self.text}\n\n{self.request}".strip()


@dataclass(frozen=True)
class Call:
    server: Server
    model: str
    question: Question
    max_tokens: int | None


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Ending
    prompt_tokens: int = 0


def _openai(call: Call, key: str, http: "Client") -> Reply:
    import openai

    content: Any = call.question.words
    if call.question.pdf:
        data = f"data:application/pdf;base64,{base64.b64encode(call.question.pdf).decode()}"
        content = [
            {"type": "file", "file": {"filename": "manuscript.pdf", "file_data": data}},
            {"type": "text", "text": content},
        ]
    # OpenAI's reasoning models reject max_tokens; Ollama knows only that.
    name = "max_completion_tokens" if call.server.is_openai else "max_tokens"
    options: dict[str, Any] = {name: call.max_tokens} if call.max_tokens else {}
    if call.server.is_openai:  # other servers refuse a parameter that they do not know
        options["store"] = False
    client = openai.OpenAI(
        api_key=key or _NO_KEY,
        base_url=call.server.url,
        http_client=http,
        timeout=http.timeout,
        max_retries=0,
    )
    completion = client.chat.completions.create(
        model=call.model, messages=[{"role": "user", "content": content}], **options
    )
    choice = completion.choices[0]
    if choice.message.refusal:
        return Reply(choice.message.refusal, "refused")
    endings: dict[str | None, Ending] = {
        None: "whole",
        "stop": "whole",
        "eos": "whole",
        "eos_token": "whole",
        "length": "cut off",
        "content_filter": "refused",
    }
    return Reply(
        choice.message.content or "",
        endings.get(choice.finish_reason or None, "broken off"),
        (completion.usage.prompt_tokens or 0) if completion.usage else 0,
    )


def _anthropic(call: Call, key: str, http: "Client") -> Reply:
    import anthropic

    content: list[Any] = [{"type": "text", "text": call.question.words}]
    if call.question.pdf:
        data = base64.b64encode(call.question.pdf).decode()
        source = {"type": "base64", "media_type": "application/pdf", "data": data}
        content.insert(0, {"type": "document", "source": source})
    client = anthropic.Anthropic(
        api_key=key or _NO_KEY, base_url=call.server.url, http_client=http, max_retries=0
    )
    message = client.messages.create(
        model=call.model,
        max_tokens=call.max_tokens or _ANTHROPIC_MAX_TOKENS,
        messages=[{"role": "user", "content": content}],
        timeout=http.timeout,
    )
    endings: dict[str | None, Ending] = {
        "end_turn": "whole",
        "stop_sequence": "whole",
        "max_tokens": "cut off",
        "model_context_window_exceeded": "cut off",
        "refusal": "refused",
    }
    text = "".join(block.text for block in message.content if block.type == "text")
    return Reply(text, endings.get(message.stop_reason, "broken off"))


def _gemini(call: Call, key: str, http: "Client") -> Reply:
    from google import genai
    from google.genai import types

    parts = [types.Part.from_text(text=call.question.words)]
    if call.question.pdf:
        parts.insert(0, types.Part.from_bytes(data=call.question.pdf, mime_type="application/pdf"))
    options = types.HttpOptions(
        base_url=call.server.url, httpx_client=http, timeout=int(call.server.timeout * 1000)
    )
    client = genai.Client(vertexai=False, api_key=key or _NO_KEY, http_options=options)
    response = client.models.generate_content(
        model=call.model,
        contents=types.Content(role="user", parts=parts),
        config=types.GenerateContentConfig(
            max_output_tokens=call.max_tokens,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        ),
    )
    if not response.candidates:
        blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        return Reply("", "refused" if blocked else "whole")
    filters = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR")
    endings: dict[str | None, Ending] = {"STOP": "whole", "MAX_TOKENS": "cut off"}
    endings.update(dict.fromkeys(filters, "refused"))
    ending = endings.get(response.candidates[0].finish_reason, "broken off")
    return Reply(response.text or "", ending)


@dataclass(frozen=True)
class Api:
    library: str
    send: Callable[[Call, str, "Client"], Reply]
    key_header: str
    key_prefix: str = ""
    max_request_bytes: int | None = None


APIS = {
    "openai": Api("openai", _openai, "authorization", "Bearer "),
    "anthropic": Api("anthropic", _anthropic, "x-api-key", max_request_bytes=_ANTHROPIC_MAX_BYTES),
    "gemini": Api("google.genai", _gemini, "x-goog-api-key"),
}
