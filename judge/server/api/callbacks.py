"""Sends finished submissions to their `callback_url`, in threads of its own: no run waits for a slow host."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from judge.base.console import tell
from judge.base.errors import InputError
from judge.server.api.callback_hosts import CallbackHosts
from judge.server.api.replies import DEFAULT_FIELDS, record_as_json
from judge.server.api.store import ApiStore

TRIES = 3
TIMEOUT_SECONDS = 5.0

_PAUSE_SECONDS = 1
_THREADS = 4


class CallbackSender:
    def __init__(self, store: ApiStore, hosts: CallbackHosts) -> None:
        self._store, self._hosts = store, hosts
        self._threads = ThreadPoolExecutor(_THREADS)
        self._closing = threading.Event()
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=False, trust_env=False)
        for token in store.due_callbacks():
            self.send(token)

    def send(self, token: str) -> None:
        self._threads.submit(self._deliver, token)

    def close(self) -> None:
        """What is left stays due, for the next start."""
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
        self._client.close()

    def _deliver(self, token: str) -> None:
        record = self._store.find(token)
        if record is None or record.submission.callback_url is None:
            return
        body = record_as_json(record, DEFAULT_FIELDS, is_base64=True)
        for number in range(TRIES):
            if self._closing.wait(number * _PAUSE_SECONDS):
                return
            if not (failure := self._put(record.submission.callback_url, body)):
                break
        else:
            tell(f"the callback of {token} failed: {failure}")
        self._store.settle_callback(token)

    def _put(self, url: str, body: object) -> str:
        """What went wrong, if anything. The reply's body is never read."""
        try:
            # The list may have changed since the submission was accepted.
            with self._client.stream("PUT", self._hosts.check(url), json=body) as reply:
                return "" if reply.is_success else f"the reply was {reply.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL, InputError) as error:
            return str(error) or type(error).__name__
