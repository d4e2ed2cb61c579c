"""In a real browser, an extension gets its problem through, and a page does not."""

import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.judge.receiving.payloads import payload
from tests.judge.report.conftest import FLAGS
from tests.support import require, write_tree

pytestmark = pytest.mark.slow

EXTENSION = {
    "manifest_version": 3,
    "name": "sender",
    "version": "1",
    "host_permissions": ["http://localhost/"],
    "background": {"service_worker": "worker.js"},
}
POST = """([url, body, type, options]) =>
    fetch(url, {method: 'POST', body, headers: type ? {'Content-Type': type} : {}, ...options})
        .then(response => response.status, () => 'blocked')"""
SUBMIT = """([url, body]) => {
    const form = Object.assign(document.createElement('form'), {action: url, method: 'POST'});
    form.enctype = 'text/plain';
    const name = body.slice(0, -1) + ', "padding": "';
    form.append(Object.assign(document.createElement('input'), {name, value: '"}'}));
    document.body.append(form);
    form.submit();
}"""
JSON = "application/json"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    require("chromium")
    folder = tmp_path_factory.mktemp("browser")
    extension = write_tree(folder / "extension", {"manifest.json": json.dumps(EXTENSION), "worker.js": "0"})
    names = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            folder / "profile",
            executable_path=shutil.which("chromium"),
            args=[*FLAGS, names, "--no-proxy-server", f"--load-extension={extension}"],
            ignore_default_args=["--disable-extensions"],
        )
        context.set_default_timeout(120_000)
        yield context
        context.close()


@pytest.fixture
def site(tmp_path):
    """The port of a web site."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_port
        server.shutdown()


def test_an_extension_is_heard(browser, port, root):
    worker = (
        browser.service_workers[0] if browser.service_workers else browser.wait_for_event("serviceworker")
    )
    assert worker.evaluate(POST, [f"http://localhost:{port}/", payload().decode(), JSON, {}]) == 200
    assert os.listdir(root) == ["a-two-numbers"]


@pytest.mark.parametrize("host", ["page.test", "localhost"])
def test_another_site_is_refused(browser, listener, port, site, root, host):
    page, request = browser.pages[0], [f"http://localhost:{port}/", payload().decode()]
    page.goto(f"http://{host}:{site}/")
    assert page.evaluate(POST, [*request, JSON, {}]) == "blocked"
    assert not listener.told  # It ended at the preflight.
    for kind in (None, JSON, "text/plain; application/json", "application/json;,text/plain"):
        for policy in ("no-referrer", "origin"):
            assert page.evaluate(POST, [*request, kind, {"mode": "no-cors", "referrerPolicy": policy}]) == 0
    with page.expect_navigation() as navigation:
        page.evaluate(SUBMIT, request)
    assert navigation.value.status == 403
    assert not root.exists()


def test_a_site_whose_name_was_rebound_is_refused(browser, port, root):
    page = browser.pages[0]
    page.goto(f"http://rebound.test:{port}/")
    for policy in ("no-referrer", "origin"):
        assert page.evaluate(POST, ["/", payload().decode(), JSON, {"referrerPolicy": policy}]) == 403
    assert not root.exists()
