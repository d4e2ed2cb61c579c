"""A worker: one thread for each slot, and the main thread for heartbeats."""

import math
import random
import signal
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, lru_cache, partial

from redis import RedisError

from judge import __version__
from judge.base.console import tell
from judge.base.errors import JudgeboxError, JudgeError
from judge.base.text import count_of
from judge.jobs import codec
from judge.jobs.cluster import contents
from judge.jobs.cluster.board import HEARTBEAT_SECONDS, Board
from judge.jobs.cluster.connection import Broker, connect
from judge.jobs.cluster.messages import Needs, Offer, Reply, Run, Ticket, check_problem, check_program
from judge.jobs.cluster.offer import make_offer
from judge.jobs.cluster.patience import Wait
from judge.jobs.cluster.queues import Delivery, Receiver
from judge.jobs.execution import Job, run_job
from judge.languages.building import self_test
from judge.model import Problem, Program, Verdict
from judge.sandbox import Sandbox, open_sandbox

_IDLE_SECONDS = 0.1
_PRUNE_SECONDS = 3600
_PROBLEMS_IN_MEMORY = 32


def serve(url: str, slots: int, languages: Collection[str] = (), name: str | None = None) -> None:
    """Grade until SIGTERM, then finish the running jobs. Without `languages`, take all that are installed."""
    stopping = threading.Event()
    # Event.set takes a lock, which the interrupted thread may hold.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stopping.set).start())
    with open_sandbox() as sandbox:
        broker = connect(url)
        with closing(broker.redis):
            sandbox.hide(*broker.files)
            Worker(broker, sandbox, make_offer(sandbox, slots, languages, name), stopping).run()


class Worker:
    def __init__(self, broker: Broker, sandbox: Sandbox, offer: Offer, stopping: threading.Event) -> None:
        self._broker, self._sandbox, self._offer, self._stopping = broker, sandbox, offer, stopping
        self._offers, self._runs = Board(broker.redis, Offer), Board(broker.redis, Run)
        self._held: dict[Receiver, Delivery] = {}
        self._problem = lru_cache(_PROBLEMS_IN_MEMORY)(self._load_problem)
        self._for_broker = Wait(math.inf)
        self._fault: BaseException | None = None
        self._lock = threading.Lock()

    def run(self) -> None:
        offer = self._offer
        self._beat()
        what = f"{count_of(offer.slots, 'job')} at a time, in {', '.join(offer.compilers)}"
        tell(f"worker {offer.name} is ready at {self._broker.address}: {what}; sandbox: {self._sandbox.tier}")
        slots = [threading.Thread(target=self._run_slot, daemon=True) for _ in range(offer.slots)]
        try:
            for slot in slots:
                slot.start()
            while not self._stopping.wait(HEARTBEAT_SECONDS):
                self._beat()
            tell("stopping: running jobs will be finished first")
            for slot in slots:
                while slot.is_alive():
                    self._beat()
                    slot.join(HEARTBEAT_SECONDS)
        finally:
            self._stopping.set()
            with suppress(RedisError):
                self._offers.withdraw()
        if self._fault:
            raise self._fault

    def _beat(self) -> None:
        try:
            self._offers.post(self._offer)
            for receiver, delivery in self._held.copy().items():
                receiver.keep(delivery)
        except RedisError as error:
            self._for_broker.is_in_vain(self._broker.explain(error))
        else:
            self._for_broker.end(f"the broker {self._broker.address} is back")

    def _run_slot(self) -> None:
        receiver_for = lru_cache(64)(partial(Receiver, self._broker.redis))
        prune_at = 0.0
        try:
            while not self._stopping.is_set():
                if time.monotonic() >= prune_at:
                    contents.prune_cache()
                    prune_at = time.monotonic() + _PRUNE_SECONDS
                try:
                    pause = self._work_once(receiver_for)
                except RedisError:
                    pause = HEARTBEAT_SECONDS  # the main thread says so
                except codec.DecodeError as error:
                    tell(f"dropped a message that is {error}")
                    pause = 0
                self._stopping.wait(pause)
        except BaseException as error:
            self._fault = error
            self._stopping.set()

    def _work_once(self, receiver_for: Callable[[str], Receiver]) -> float:
        """Do one job if there is one, and return how long to pause."""
        runs = (run for run in self._runs.read() if run.version == __version__)
        choices = [(run.id, lane) for run in runs for lane in run.lanes if self._offer.meets(lane.needs)]
        # Chance shares the slots between graders, and between languages.
        for run, lane in sorted(choices, key=lambda choice: (not choice[1].urgent, random.random())):
            receiver = receiver_for(run)
            if delivery := receiver.take(lane):
                self._held[receiver] = delivery
                try:
                    reply = self._grade(run, delivery.ticket)
                    self._answer(receiver, delivery, reply)
                finally:
                    del self._held[receiver]
                if reply.report and reply.report.verdict is not Verdict.JE:
                    return 0
                self._check_health(lane.needs)
                return 2 * _IDLE_SECONDS  # so that an idle worker gets the next attempt
        return _IDLE_SECONDS

    def _grade(self, run: str, ticket: Ticket) -> Reply:
        reply = Reply(ticket.job, ticket.serial, self._offer.name)
        try:
            program = codec.loads(Program, ticket.program, partial(contents.download, self._broker.redis))
            check_program(program)
            job = Job(ticket.job, self._problem(run, ticket.problem), program, ticket.known)
        except (JudgeboxError, OSError, ValueError) as error:
            tell(f"cannot start job {ticket.job:.12}: {error}")
            return replace(reply, trouble=str(error))
        outcome = run_job(job, self._sandbox, reply.worker)
        report = outcome.report
        if not self._sandbox.closed:
            tell(f"{report.verdict} {job.problem.id} {program.name} {report.message}".rstrip())
        return replace(reply, toolchain=outcome.toolchain, report=report)

    def _load_problem(self, run: str, digest: str) -> Problem:
        """Its files are verified once in each run."""
        download = cache(partial(contents.download, self._broker.redis))
        problem = codec.loads(Problem, download(digest).read(), download)
        check_problem(problem)
        return problem

    def _answer(self, receiver: Receiver, delivery: Delivery, reply: Reply) -> None:
        """A result is worth keeping until the broker is back."""
        while not self._sandbox.closed:
            try:
                return receiver.answer(delivery, reply)
            except RedisError:
                if self._stopping.wait(HEARTBEAT_SECONDS):
                    raise
        return None

    def _check_health(self, needs: Needs) -> None:
        """A broken worker fails fast, and would use up every job's attempts."""
        self._problem.cache_clear()
        for language in (needs.language, *needs.tools):
            try:
                self_test(language, self._sandbox)
            except (JudgeboxError, OSError) as error:
                if self._sandbox.closed:
                    return
                tell(f"taking no more {language}: {error}")
                with self._lock:
                    offer = self._offer
                    compilers = {key: value for key, value in offer.compilers.items() if key != language}
                    self._offer = replace(offer, compilers=compilers, tools=offer.tools - {language})
                if not compilers:
                    raise JudgeError("none of this worker's languages works: see `judge doctor`") from error
