"""A source, or a file to ingest, at an HTTP(S) address."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.settings.sources import Source
from laptime.core.text import valid_text
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.downloads import CONDITIONS, download
from laptime.intake.sources.state import SourceState


def pull(home: Home, source: Source, state: SourceState, intake: Intake) -> None:
    headers = {CONDITIONS[name]: state.seen[name] for name in CONDITIONS if name in state.seen}
    if source.token_env:
        headers["Authorization"] = f"Bearer {_token(source.token_env)}"
    if reply := download(source, headers):
        sha256 = hashlib.sha256(reply.content).hexdigest()
        if sha256 != state.seen.get("sha256"):
            name = _file_name(str(source.url))
            intake.take(Arrival(name, reply.content, source.labels, source.name, is_update=True))
        state.seen = {**reply.validators, "sha256": sha256}


def take_urls(intake: Intake, urls: Sequence[str], template: Arrival) -> None:
    for url in urls:
        try:
            reply = download(Source.model_construct(name=template.origin, url=url), {})
        except LaptimeError as error:
            intake.receipt.unreachable.append(str(error))
            continue
        if reply:
            intake.take(replace(template, name=valid_text(_file_name(url)), content=reply.content))


def _file_name(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/") or "download"


def _token(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token:
        raise LaptimeError("The environment variable that token_env names is not set.")
    if not (token.isascii() and token.isprintable()):
        raise LaptimeError(f"{variable} holds characters that a token cannot have.")
    return token
