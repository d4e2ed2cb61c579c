"""Questions to the jury, its answers and its announcements."""

from datetime import UTC, datetime

from judge.jobs.site_tables import Account, Message
from judge.server.site.accounts import JURY_ID, is_jury
from judge.server.site.changes import ChangeFeed
from judge.server.site.storage import SharedStore

MAX_CHARACTERS = 2000


class Messages:
    def __init__(self, shared: SharedStore, changes: ChangeFeed) -> None:
        self._shared, self._changes = shared, changes
        with shared.held() as store:
            self.by_id = {message.id: message for message in store.site.messages()}

    def seen_by(self, account: Account) -> list[Message]:
        """The newest first."""
        messages = list(self.by_id.values())
        if not is_jury(account):
            messages = [each for each in messages if each.is_public or each.account == account.id]
        return sorted(messages, key=lambda each: each.answered_at or each.asked_at, reverse=True)

    def unanswered(self) -> list[Message]:
        return [message for message in list(self.by_id.values()) if not message.answered_at]

    def ask(self, account: Account, problem: str, question: str) -> None:
        self._add(Message(0, account.id, problem, question, datetime.now(UTC)))

    def announce(self, jury: Account, problem: str, text: str) -> None:
        now = datetime.now(UTC)
        self._add(Message(0, jury.id, problem, "", now, text, now, is_public=True))

    def answer(self, message: Message, text: str, *, is_public: bool) -> None:
        """In the place of any earlier answer."""
        answered = message._replace(answer=text, answered_at=datetime.now(UTC), is_public=is_public)
        with self._shared.held() as store:
            store.site.save(answered)
            self.by_id[message.id] = answered
        self._tell(answered, everyone=is_public or message.is_public)

    def _add(self, message: Message) -> None:
        with self._shared.held() as store:
            own = [each for each in self.by_id.values() if each.account == message.account]
            if own and _words(own[-1]) == _words(message):  # A double click.
                return
            store.site.save(message := message._replace(id=store.site.next_id(Message)))
            self.by_id[message.id] = message
        self._tell(message, everyone=message.is_public)

    def _tell(self, message: Message, *, everyone: bool) -> None:
        if everyone:
            self._changes.announce()
        else:
            self._changes.announce(message.account)
            self._changes.announce(JURY_ID)


def _words(message: Message) -> tuple[str, str, str]:
    return message.problem, message.question, message.answer
