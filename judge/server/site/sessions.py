"""Who is signed in. The store has the sessions too, so that a restart signs nobody out."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from judge.base.blob import digest_of
from judge.jobs.site_tables import Account, SignIn
from judge.server.site.storage import SharedStore

_LIFETIME = timedelta(days=14)
_MOST_OF_AN_ACCOUNT = 20


class Sessions:
    def __init__(self, shared: SharedStore) -> None:
        self._shared = shared
        with shared.held() as store:
            self._by_digest = {session.digest: session for session in store.site.sessions()}

    def account_of(self, token: str) -> int | None:
        session = self._by_digest.get(digest_of(token))
        return session.account if session and datetime.now(UTC) < session.made_at + _LIFETIME else None

    def begin(self, account: Account) -> str:
        """Returns its token."""
        token = secrets.token_urlsafe()
        with self._shared.held() as store:
            session = SignIn(store.site.next_id(SignIn), digest_of(token), account.id, datetime.now(UTC))
            store.site.save(session)
            self._by_digest[session.digest] = session
            own = [each for each in self._by_digest.values() if each.account == account.id]
        if oldest := own[:-_MOST_OF_AN_ACCOUNT]:
            self._end(oldest.__contains__)
        return token

    def end(self, token: str) -> None:
        digest = digest_of(token)
        self._end(lambda session: session.digest == digest)

    def end_all(self, account: Account) -> None:
        self._end(lambda session: session.account == account.id)

    def _end(self, is_chosen: Callable[[SignIn], bool]) -> None:
        with self._shared.held() as store:
            ended = list(filter(is_chosen, self._by_digest.values()))
            store.site.end_sessions(ended)
            for session in ended:
                del self._by_digest[session.digest]
