"""Hides passwords and tokens. Text is masked where it enters laptime, before it is cut short."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash

MASK = "***"
# Raise it when the rules change. What has been stored is then masked again.
_VERSION = 1
# A shorter secret is masked only where it is marked as one, and not wherever else it occurs.
_SHORTEST_REPEATED = 8

_PASSWORD = r"pass(?:word|wd|phrase)|[_.?&-]pass|pwd(?!\W{1,4}/)"
_NAME = rf"""
    {_PASSWORD} | secret | credentials? | cookie | authorization | [?&](?:sig|key) | -signature
    | (?:api|access|account|private|secret|license|signing|encryption)[_-]?key(?:_base)?
    | (?<![a-z])auth(?!:)
    | (?<!\ )token | token(?!:\ +(?-i:[a-z]){{1,15}}(?![.+/=-]?\w))  # not "bad token: expired"
"""
_QUOTED = r"""b?(?P<quote>\\?["'`])(?P<quoted>[^\n]+?)(?:(?<!\\)(?P=quote)|$)"""
_SCHEME = r"(?:(?:bearer|basic|token)\ +)?"
_BARE = r"""(?P<bare>[^\s"'`,;&)\]}>\\=:][^\s"'`;&\\]*(?<![,)\]}>]))"""
_TOKENS = r"""
    gh[pousr]_\w{20,} | github_pat_\w{20,} | gl[a-z]{2,5}-[\w.-]{19,}\w    # GitHub, GitLab
    | x(?:ox[a-z]|app)-[\w-]{10,} | (?:AKIA|ASIA)[0-9A-Z]{16}            # Slack, AWS
    | AIza[\w-]{30,} | ya29\.[\w-]{20,}                                  # Google
    | sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{16,} | SG\.[\w-]{16,}\.[\w-]{16,}
    | (?:hf|npm)_[0-9A-Za-z]{30,} | (?:pypi-|dckr_pat_|hvs\.|bkua_)[\w-]{24,}
    | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*                                    # a JSON web token
"""
# Each hides its last named group, or else all that it matches. The first part of a pair is quick
# to look for in lower-case text, and spares most messages the second.
_RULES = [
    (re.compile(hint), re.compile(rule, re.VERBOSE))
    for hint, rule in (
        ("private key", r"(?s)-----BEGIN[A-Z\ ]*PRIVATE\ KEY.*?(?:-----END[A-Z\ ]*-----|$)"),
        ("://", r"""://(?P<token>[^\s/:@"']{20,}):[^\s/@"]*@"""),
        ("://", r"""://[^\s/:@"']*:(?!\d+[/?#"',]) (?P<password>[^\s"]{1,2000})@"""),
        ("://", r"""://(?!git@)(?P<token>[^\s/:@"']+):?@"""),
        (r"@tcp\(", r"\w:(?P<password>[^\s:]{1,200})@tcp\("),
        ("hooks", r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<path>[\w/-]+)"),
        ("[_.-]|akia|asia|aiza", rf"(?<![0-9A-Za-z])(?:{_TOKENS})"),
        ("bearer", r"(?i:bearer)\ +(?P<token>(?=[a-z]{0,99}[^a-z\s])[\w.~+/=-]{12,})"),
        (
            "pass|pwd|secret|credential|cookie|auth|sig|key|token",
            rf"""(?i)(?:{_NAME})(?:\\?["']\]?)?\ *(?:=>|=(?!=)|:(?!:))\ *
            (?:{_QUOTED}|{_SCHEME}{_BARE})""",
        ),
        ("--", rf"(?i)--[\w-]{{0,30}}?(?:{_NAME})\ +(?!-)(?:{_QUOTED}|{_BARE})"),
        ("pass", rf"(?i)(?:{_PASSWORD})(?:\ is|\ was)?\ +{_QUOTED}"),
        ("pass", rf"(?i)(?:{_PASSWORD})(?:\ is|\ was)?\ +(?=[a-z]{{1,99}}[\d_]){_BARE}"),
        ("</", rf"(?i)(?:{_NAME})>(?P<value>[^<\n]{{1,2000}})</"),
        ("curl", r"\ (?:-u|--user)\ ['\"]?[^\s:]+:(?P<password>[^\s'\"]+)"),
    )
]

_own_patterns: tuple[str, ...] = ()


def use_patterns(patterns: Iterable[str]) -> None:
    """Those of the settings, for the whole process."""
    global _own_patterns
    _own_patterns = tuple(patterns)


def own_patterns() -> tuple[str, ...]:
    return _own_patterns


def rules_id() -> str:
    """Changes with what is masked."""
    return short_hash(_VERSION, _own_patterns)


def masked(text: str) -> str:
    return _masked(text, _own_patterns) if len(text) > 1000 else _remembered(text, _own_patterns)


def masked_together(texts: Iterable[str]) -> list[str]:
    """A secret that one of them marks as such is masked in the others too."""
    return _masked_together(texts, _own_patterns)


def _masked(text: str, patterns: tuple[str, ...]) -> str:
    return _masked_together([text], patterns)[0]


def _masked_together(texts: Iterable[str], patterns: tuple[str, ...]) -> list[str]:
    secrets, hidden = set(), []

    def hide(found: re.Match[str]) -> str:
        group = found.lastgroup or 0
        secrets.add(found[group])
        start, end = (place - found.start() for place in found.span(group))
        return found[0][:start] + MASK + found[0][end:] if start < end else found[0]

    for text in texts:
        lower = text.lower()
        rules = [rule for hint, rule in _RULES if hint.search(lower)]
        for rule in (*map(re.compile, patterns), *rules):
            text = rule.sub(hide, text)
        hidden.append(text)
    # A word may be a weak password, and is more likely to be a word.
    repeated = (x for x in secrets if len(x) >= _SHORTEST_REPEATED and not x.isalpha())
    for secret in sorted(repeated, key=len, reverse=True):
        hidden = [text.replace(secret, MASK) for text in hidden]
    return hidden


_remembered = lru_cache(maxsize=4096)(_masked)


def masked_value(value: object) -> object:
    """A text, or the texts in a list or an object."""
    if isinstance(value, dict):
        return {key: masked_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(masked_value, value))
    return masked(value) if isinstance(value, str) else value


def masked_command(command: Iterable[str]) -> list[str]:
    """An option's value may be the next argument."""
    words = ["", *command]
    return [
        MASK
        if before.startswith("--") and masked(f"{before} x") == f"{before} {MASK}"
        else masked(word)
        for before, word in pairwise(words)
    ]


def masked_json(text: str) -> str:
    """In JSON only sentences are masked, since names must stay. Other text is masked whole."""

    def hide(found: re.Match[str]) -> str:
        value = json.loads(found[0], strict=False)
        return json.dumps(new) if " " in value and (new := masked(value)) != value else found[0]

    try:
        json.loads(text)
    except ValueError:
        return masked(text)
    return re.sub(r'"[^"\\]*(?:\\.[^"\\]*)*"', hide, text)


def mask_file(path: Path) -> None:
    """A log or a JSON file, in place."""
    text = path.read_bytes().decode(errors="surrogateescape")
    if (new := masked_json(text)) != text:
        write_atomically(path, new.encode(errors="surrogateescape"))
