"""Asks a server for verdicts, within a budget, and keeps each so that none is paid for twice."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from sasgrade_core.answers.answer import Question
from sasgrade_core.errors import InputError, SasgradeError, warn
from sasgrade_core.judges.language_model.prompt import Request, usual_template
from sasgrade_core.judges.language_model.reply import Fault, Reply, response_format
from sasgrade_core.progress import counting
from sasgrade_core.records import digest
from sasgrade_core.registry.cache import cache_root
from sasgrade_core.storage import Location

if TYPE_CHECKING:
    from openai import OpenAI

KEY_VARIABLE = "SASGRADE_JUDGE_KEY"
BUDGET = 20_000
"""Of a command, unless the user sets another."""
_RETRIES = 3
_FAULTS_IN_A_ROW = 20
"""After so many passing faults the server counts as down, and the other answers of that call are not sent."""
_MOST_TOKENS = 4096
"""Of a reply. A reasoning model's thoughts count too."""
_BYTES_PER_TOKEN, _TOKENS_PER_REPLY = 4, 100


@dataclass(eq=False)
class LanguageModel:
    """A judge behind an OpenAI-compatible server. ``url`` is its base address, as in ``http://127.0.0.1:8080/v1``."""

    url: str
    model: str
    key: str = field(default_factory=lambda: os.environ.get(KEY_VARIABLE, "").strip(), repr=False)
    prompt: str = field(default_factory=usual_template, repr=False)
    """The text of a Jinja template."""
    unsure_only: bool = False
    """Ask only about the answers whose chance of an error is above ``max_error`` without it."""
    budget: int | None = None
    """The most answers that it asks about, in all its calls together."""
    concurrency: int = 4
    timeout: float = 120
    """In seconds, for each try."""
    announce: Callable[[str], None] = field(default=lambda _: None, repr=False)
    """Is told what a call will cost, before anything is sent."""
    before_each_try: Callable[[], None] = field(default=lambda: None, repr=False)
    kept: Location = field(default_factory=lambda: cache_root() / "verdicts")

    def __post_init__(self) -> None:
        check_address(self.url)
        if not self.model.strip() or self.concurrency < 1 or not self.timeout > 0 or (self.budget or 0) < 0:
            raise InputError("A judge needs a name, a concurrency and a timeout above 0, and no budget below 0.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(f"The judge's key has a character that no key has. Set {KEY_VARIABLE} again.")
        Request("", Question(("-",)), 1).messages(self.prompt)
        self._lock, self._places, self._asked = Lock(), BoundedSemaphore(self.concurrency), 0
        self._has_answered = self._needs_plain_requests = False

    def replies(self, requests: Sequence[Request]) -> list[Reply | Fault]:
        keys = list(map(self._key, requests))
        distinct = dict(zip(keys, requests, strict=True))
        known: dict[str, Reply | Fault] = {key: reply for key in distinct if (reply := self._kept_under(key))}
        new = {key: request for key, request in distinct.items() if key not in known}
        self.announce(f"{self.cost_of(list(new.values()))} {len(known):,} verdicts are known already.")
        known |= zip(new, counting(self._asking(new.items()), len(new), "verdicts"), strict=True)
        for fault, count in Counter(known[key] for key in keys if isinstance(known[key], Fault)).items():
            warn(f"The judge gave no verdict on {count:,} answers, because {fault}. A later run asks again.")
        return [known[key] for key in keys]

    def check(self) -> None:
        """Fails if the server refuses even a greeting. That tells a wrong key or name from a refused answer."""
        import openai

        try:
            if not self._has_answered:
                self._create([{"role": "user", "content": "Say OK."}])
        except openai.APIError as error:
            if isinstance(error, openai.APIStatusError) and not _is_passing(error.status_code):
                raise self._refusal(error.status_code) from None

    def unknown(self, requests: Iterable[Request]) -> list[Request]:
        """The different ones that have no kept verdict."""
        distinct = {self._key(request): request for request in requests}
        return [request for key, request in distinct.items() if not self._kept_under(key)]

    def recalled(self, request: Request) -> Reply | None:
        return self._kept_under(self._key(request))

    def cost_of(self, new: Sequence[Request]) -> str:
        size = sum(len(message["content"].encode()) for request in new for message in request.messages(self.prompt))
        is_short = self.budget is not None and self._asked + len(new) > self.budget
        end = f", and stops at the budget of {self.budget:,}" if is_short else ""
        return (
            f"Asking {self.model} takes {len(new):,} requests, with about {size // _BYTES_PER_TOKEN:,} tokens in "
            f"and {len(new) * _TOKENS_PER_REPLY:,} out{end}."
        )

    def _key(self, request: Request) -> str:
        return digest([self.model, request.messages(self.prompt)])

    def _kept_under(self, key: str) -> Reply | None:
        file = self.kept / f"{key[:2]}/{key}.json"
        reply = Reply.within(file.read().decode(errors="replace")) if file.is_file() else None
        return reply if isinstance(reply, Reply) else None

    def _asking(self, new: Iterable[tuple[str, Request]]) -> Iterator[Reply | Fault]:
        """The first goes alone, so that a wrong key or name costs one request."""
        faults: list[Fault] = []

        def ask(key_and_request: tuple[str, Request]) -> Reply | Fault:
            key, request = key_and_request
            with self._lock:
                if self._asked == self.budget or len(faults) >= _FAULTS_IN_A_ROW:
                    return Fault.BUDGET if self._asked == self.budget else faults[-1]
                self._asked += 1
            with self._places:
                reply = self._reply(request)
            with self._lock:
                faults[:] = [*faults, reply] if isinstance(reply, Fault) and reply.is_passing else []
            if isinstance(reply, Reply):
                with suppress(SasgradeError):  # A cache may be read-only.
                    (self.kept / f"{key[:2]}/{key}.json").write(reply.model_dump_json().encode(), is_private=True)
            return reply

        waiting, pool = list(new), ThreadPoolExecutor(self.concurrency)
        first = 0 if self._has_answered else 1
        try:
            yield from map(ask, waiting[:first])
            yield from pool.map(ask, waiting[first:])
        finally:
            pool.shutdown(cancel_futures=True)

    def _reply(self, request: Request) -> Reply | Fault:
        """No message repeats the server's, which may quote the key or the answer."""
        import openai

        try:
            choice = self._completion(request).choices[0]
            if choice.message.refusal or choice.finish_reason == "content_filter":
                return Fault.REFUSED
            return Fault.MALFORMED if choice.finish_reason == "length" else Reply.within(choice.message.content)
        except openai.APIConnectionError:
            return Fault.SILENT
        except openai.APIStatusError as error:
            if _is_passing(error.status_code):
                return Fault.BUSY
            if error.status_code in (401, 404):
                raise self._refusal(error.status_code) from None
            self.check()
            return Fault.REFUSED
        except (openai.APIError, ValueError, AttributeError, LookupError, TypeError):  # It is no chat completion.
            return Fault.MALFORMED

    def _completion(self, request: Request) -> Any:
        """Some servers refuse a schema, and reasoning models a temperature. Those get nothing but the messages."""
        import openai

        messages, rubric = request.messages(self.prompt), request.question.rubric
        if not self._needs_plain_requests:
            form = response_format(has_key_points=bool(rubric and rubric.key_points))
            with suppress(openai.BadRequestError, openai.UnprocessableEntityError):
                return self._create(messages, response_format=form, temperature=0, max_completion_tokens=_MOST_TOKENS)
        completion = self._create(messages)
        self._needs_plain_requests = True
        return completion

    def _create(self, messages: list[Any], **options: Any) -> Any:
        completion = self._client.chat.completions.create(model=self.model, messages=messages, **options)
        self._has_answered = True
        return completion

    def _refusal(self, status: int) -> InputError:
        if status in (401, 403):
            return InputError(f"{self.url} refuses the judge's key ({status}). Set {KEY_VARIABLE} to a valid one.")
        return InputError(
            f"{self.url} takes no request for the model '{self.model}' ({status}). Check that name, and that the "
            "address is the server's base, which usually ends in /v1."
        )

    @cached_property
    def _client(self) -> OpenAI:
        """It follows no redirect, and takes no key, account or address from OpenAI's own variables."""
        import openai

        hooks = {"request": [lambda _: self.before_each_try()]}
        unsent: Any = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        return openai.OpenAI(
            base_url=self.url,
            api_key=self.key or "none",
            default_headers=unsent,
            timeout=self.timeout,
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks),
        )


def _is_passing(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def check_address(url: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.username or parts.password or parts.query:
            raise InputError(f"The judge's address is shown, so it takes no password or query. Use {KEY_VARIABLE}.")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return
    raise InputError("The judge's address is no web address. Give the server's base, as in http://127.0.0.1:8080/v1.")
