"""Whether the results are published, and when the scoreboard froze. No reload may reveal them by accident."""

from dataclasses import replace
from datetime import UTC, datetime

from judge.contest.definition import Contest
from judge.server.site.storage import SharedStore


class Publication:
    def __init__(self, shared: SharedStore) -> None:
        self._shared = shared
        with shared.held() as store:
            self._published_for = store.site.setting("published")
            self._freeze = store.site.setting("freeze")

    @property
    def is_published(self) -> bool:
        return bool(self._published_for)

    def publish(self, contest: Contest) -> None:
        self._published_for = self._stored("published", _schedule(contest))

    def withhold(self) -> None:
        self._published_for = self._stored("published", "")

    def with_lasting_freeze(self, contest: Contest) -> Contest:
        """A freeze that is counted back from the end stays where it began, if the end is then put off."""
        rules, began = contest.site, datetime.fromisoformat(self._freeze) if self._freeze else None
        if not (began and rules.freeze and rules.freeze_follows_end):
            return contest
        is_this_round = contest.start is None or contest.start.astimezone() <= began
        if is_this_round and began <= datetime.now(UTC) and began < rules.freeze:
            notice = (
                f"the scoreboard stays frozen from {began:%H:%M %Z}; to move that, give `freeze` as a time"
            )
            return replace(contest, site=replace(rules, freeze=began), notices=[*contest.notices, notice])
        return contest

    def follow(self, contest: Contest) -> list[str]:
        """Call it before the contest is shown. Returns notices."""
        self._freeze = self._stored("freeze", contest.site.freeze.isoformat() if contest.site.freeze else "")
        times = filter(None, (contest.start, contest.site.freeze, contest.end))
        if self._published_for not in ("", _schedule(contest)) and any(
            datetime.now(UTC) < each for each in times
        ):
            self.withhold()
            return ["the contest's times have changed, so its results are no longer published"]
        return []

    def _stored(self, name: str, value: str) -> str:
        with self._shared.held() as store:
            store.site.set_setting(name, value)
        return value


def _schedule(contest: Contest) -> str:
    times = (contest.start, contest.site.freeze, contest.end)
    return " ".join(each.isoformat() if each else "-" for each in times)
