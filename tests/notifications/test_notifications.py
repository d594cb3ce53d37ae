import json
import re

import pytest

from laptime.core.errors import LaptimeError
from laptime.core.settings import read_settings
from laptime.exports import upkeep
from laptime.notifications import messages, webhook
from laptime.notifications.notifier import open_notifier
from laptime.warehouse.published import connect
from tests.support import build, day, ingest, junit, kernel_csv, laptime, rows, serving

OK, DOWN = (200, {}, b"ok"), (500, {}, b"")


def texts(requests):
    return [json.loads(request.body)["text"] for request in requests]


def test_old_history_is_one_list_that_is_retried_and_never_repeated(new_home):
    home = new_home()
    series = {f"<!channel> op{chr(97 + i)}": [10] * (5 + i) + [20] * (30 - i) for i in range(25)}
    ingest(home, kernel_csv({**series, "unconfirmed": [10] * 34 + [20]}))
    with serving(DOWN, DOWN, OK) as (url, requests):
        home.settings_file.write_text(f'[notifications]\nwebhook_url = "{url}/secret"')
        build(home)
        upkeep.refresh(home, read_settings(home))
        failed = laptime(home, "run").stderr
        assert "HTTP 500" in failed
        assert "secret" not in failed

        # A file where the exports' folder should be makes one step of the next run fail.
        home.exports.rename(home.root / "moved")
        home.exports.touch()
        laptime(home, "run", status=1)
    *parts, last = texts(requests)
    assert parts[:2] == parts[2:]
    whole = "\n".join(parts[2:])
    assert all(part in whole for part in ("25 new regressions", "And 5 more", "&lt;!channel&gt;"))
    assert "run failed" in last
    with open_notifier(home) as notifier, connect(home.root) as database:
        assert notifier.queue_findings(database) == 0


def send(home, url, *causes):
    home.settings_file.write_text(f'notifications.webhook_url = "{url}"')
    with open_notifier(home) as notifier:
        for cause in causes:
            notifier.queue_failure(cause)
        notifier.deliver()
        return notifier.has_messages


def test_a_message_that_is_refused_holds_up_no_other(home):
    with serving(lambda sent: (400, {}, b"") if b"odd" in sent.body else OK) as (url, requests):
        with pytest.raises(LaptimeError, match="HTTP 400"):
            send(home, url, "odd")
        assert not send(home, url, "later")
        assert not send(home, url)
    assert [text.split("`")[1] for text in texts(requests)] == ["odd", "odd", "later"]


@pytest.mark.parametrize("status", [400, 404, 500])
def test_a_webhook_that_takes_nothing_loses_nothing(home, status):
    with serving((status, {}, b""), (status, {}, b""), OK) as (url, requests):
        with pytest.raises(LaptimeError, match=f"HTTP {status}"):
            send(home, url, "one", "two")
        assert not send(home, url)
    assert [text.split("`")[1] for text in texts(requests[2:])] == ["one", "two"]


def test_a_busy_webhook_is_waited_for(home):
    with serving((429, {"Retry-After": 0}, b""), OK) as (url, requests):
        assert not send(home, url, "one")
    assert len(requests) == 2


def test_a_long_message_is_split_and_what_was_code_stays_code():
    message = "\n".join([*(f"• `line {n}`" for n in range(400)), f"• `{'@here 😀 ' * 900}`"])
    parts = webhook.in_parts(message)
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    assert sum(part.count("@here") + part.count("line") for part in parts) == 1300
    assert not any("@" in re.sub("`[^`\n]*`", "", part) for part in parts)


def test_a_runs_id_stays_text():
    id = "*x* `@everyone\n<!channel> https://example.org"
    row = dict.fromkeys(("commit", "previous_commit", "range_url", "message", "reason", "suite"))
    row |= dict.fromkeys(("run_id", "previous_run_id", "job", "config", "kernel", "device"), id)
    row |= {"project": "p", "owners": [], "name": "t", "group_id": "g", "failure_id": "f"}
    row |= {"status": "outage", "failed_count": 9, "test_count": 9, "fault": "wrong", "cases": []}
    row |= {"path": "p", "missing_runs": 3, "last_run_id": id, "missing_id": "m"}
    kinds = dict.fromkeys(
        ("outage", "fault", "breakage", "benchmark", "missing", "incident"), (row,)
    )
    text = messages.of_trouble(
        {**kinds, "flake": [], "break": [], "culprit": []}
    ) + messages.of_failure(id)
    assert text.count("@everyone") > 5
    assert not re.search("@everyone|channel|example", re.sub("`[^`\n]*`", "", text))


def test_a_flake_is_not_announced_again_when_its_file_moves(new_home):
    home, counts = new_home(), []
    home.settings_file.write_text('notifications.webhook_env = "UNSET"')
    for number, (name, inside) in enumerate([("a", "<flakyFailure/>"), ("b", "")]):
        ingest(home, junit((f"test_{name}", "test_x", 1, inside)), commit=name, date=day(number))
        build(home)
        with open_notifier(home) as notifier, connect(home.root) as database:
            counts.append(notifier.queue_findings(database))
    assert (counts, rows(home, "select test_file from flaky_tests")) == ([1, 0], [("test_b.py",)])


def test_a_failure_outside_any_test_is_announced_once_each_time_it_begins(new_home):
    home, counts = new_home(), []
    home.settings_file.write_text('notifications.webhook_env = "UNSET"')
    sound = junit(("test_a", "test_x", 1))
    for number, fault in enumerate(["boom 1", "boom 2", None, "boom 3"]):
        stray = sound.replace("</testsuite>", f'<error message="{fault}"/></testsuite>')
        ingest(home, stray if fault else sound, commit=f"c{number}", date=day(number))
        build(home)
        with open_notifier(home) as notifier, connect(home.root) as database:
            counts.append(notifier.queue_findings(database))
    assert counts == [1, 0, 0, 1]
    outbox = json.loads((home.root / "notifications.json").read_text())["outbox"]
    assert "1 faulty run on main" in outbox[0] and "boom 1" in outbox[0] and "boom 3" in outbox[1]


def test_a_fault_does_not_stand_for_the_outage_that_follows_it(new_home):
    home, tests = new_home(), [("test_a", f"test_{number}", 1) for number in range(40)]
    home.settings_file.write_text('notifications.webhook_env = "UNSET"')
    cut_short = junit(*tests[:5]).replace("</testsuite>", '<error message="boom"/></testsuite>')
    outage = junit(*((*test, '<failure message="down"/>') for test in tests))
    for number, report in enumerate([junit(*tests), cut_short, outage]):
        ingest(home, report, commit=f"c{number}", date=day(number))
        build(home)
        with open_notifier(home) as notifier, connect(home.root) as database:
            notifier.queue_findings(database)
    outbox = json.loads((home.root / "notifications.json").read_text())["outbox"]
    assert "1 faulty run on main" in outbox[0] and "1 outage on main" in outbox[-1]
