"""Receiving what the binary posts."""

import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import pytest

import oblivio

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
POLICY = """
[events]
url = "{url}/events"
secret = "{secret}"
subscriber = true

[stores.cdn]
kind = "webhook"
url = "{url}/purge"
secret = "{secret}"
erase = ["ñ/{{users.id}}/*", "{{users.id}}.png"]
"""


@pytest.fixture
def erasure(project):
    """The bodies and headers that an erasure posts, by path, and the events that its hook gets."""
    posts, events = {"/events": [], "/purge": []}, []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            posts[self.path].append((body, self.headers))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        project.add(POLICY.format(url=f"http://127.0.0.1:{server.server_port}", secret=SECRET))
        with oblivio.Oblivio(project.policy, on_event=events.append) as handle:
            handle.erase([1])
        server.shutdown()
    return posts, events


def test_a_webhook_gets_what_a_hook_gets(erasure):
    posts, events = erasure
    assert [oblivio.verify_event(*post, SECRET) for post in posts["/events"]] == events
    assert events[-1].kind == "profile_deleted"
    purge = oblivio.verify_purge(*posts["/purge"][0], SECRET)
    assert (purge.keys, purge.prefixes) == (["1.png"], ["ñ/1/"])
    with pytest.raises(oblivio.InputError, match="verify_purge"):
        oblivio.verify_event(*posts["/purge"][0], SECRET)


def test_a_message_that_is_changed_or_old_is_refused(erasure):
    body, sent = erasure[0]["/events"][0]
    headers = dict(sent.items())
    for wrong in [
        (body.replace(b'"1"', b'"2"'), headers, SECRET),
        (body, headers, "whsec_b3RoZXI="),
        (body, {}, SECRET),
        *((body, {**headers, name: "1"}, SECRET) for name in headers if "webhook" in name),
        *((body, {**headers, name: "ñ"}, SECRET) for name in headers if "webhook" in name),
    ]:
        with pytest.raises(oblivio.SignatureError):
            oblivio.verify_event(*wrong)
    for seconds in -400, 400:
        with mock.patch("time.time", return_value=time.time() + seconds):
            with pytest.raises(oblivio.SignatureError, match="clock"):
                oblivio.verify_event(body, headers, SECRET)
            oblivio.verify_event(body, headers, SECRET, tolerance=timedelta(hours=1))

    headers["webhook-signature"] = f"v1,b3RoZXI= {headers['webhook-signature']}"
    assert oblivio.verify_event(body, {k.title(): v for k, v in headers.items()}, SECRET).subject


@pytest.mark.parametrize(
    ("body", "secret"), [({}, SECRET), (b"", ""), (b"", "whsec_"), (b"", "no secret"), (b"", None)]
)
def test_the_receivers_own_mistake_is_not_blamed_on_the_sender(body, secret):
    with pytest.raises(oblivio.InputError) as raised:
        oblivio.verify_event(body, {}, secret)
    assert not isinstance(raised.value, oblivio.SignatureError)
