"""What is masked, and what is left as it is."""

import pytest

from laptime.core import masking
from laptime.core.masking import masked
from tests.planted import SECRET, SHAPES


@pytest.mark.parametrize("shape", SHAPES)
def test_each_kind_of_secret_is_masked_once_and_for_all(shape):
    text = masked(f"Error: {shape} was refused")
    assert SECRET[:8] not in text and SECRET[-8:] not in text
    assert text.startswith("Error: ") and text.endswith(" was refused")
    assert masked(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "SyntaxError: Unexpected token '<'",
        "ValueError: invalid token: expired",
        "assert password == expected",
        "max_tokens=5, tokenizer=bpe, passed=3, bypass=1",
        "tests/test_password.py::test_token::test_secret failed",
        "KeyError: 'password'",
        "test_auth: expected 200",
        "password authentication failed for user 'app', and the password is wrong in PWD=/home/ci",
        "GET http://localhost:8080/users/@me, and ssh://git@example.org/a.git",
        "the bearer of bad news, in task-with-a-long-name-that-goes-on",
        "at 0a1b2c3d4e5f60718293a4b5c6d7e8f901234567",
    ],
)
def test_other_text_stays(text):
    assert masked(text) == text


def test_the_rest_of_a_message_still_says_what_went_wrong():
    said = (
        "no connection to postgres://app:p@ss/w0rd@db.example.org:5432/shop {'token': 'x', 'n': 1}"
    )
    hidden = "no connection to postgres://app:***@db.example.org:5432/shop {'token': '***', 'n': 1}"
    assert masked(said) == hidden


def test_settings_add_patterns():
    masking.use_patterns([r"ACME-\d+", r"pin (?P<pin>\d{4})", "x*"])
    assert masked("ACME-12 has pin 1234") == "*** has pin ***"


def test_an_options_value_may_be_the_next_argument():
    command = ["bench", "--token", "abc", "--size", "3", "--password=abc"]
    hidden = ["bench", "--token", "***", "--size", "3", "--password=***"]
    assert masking.masked_command(command) == hidden
