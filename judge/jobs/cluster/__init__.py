"""Grading on other machines, through Dramatiq's queues in Redis. Needs the extra `cluster`.

Graders and workers list themselves on boards. A grader puts tickets in queues of its own, and the files
that they name in Redis by digest. A free slot of a worker takes one ticket, and replies before it
acknowledges it. So a ticket that is gone with no reply is lost, whether a worker died or Redis forgot it,
and the grader sends another. Nothing in Redis is needed to resume, and all of it expires.
"""

from judge.jobs.cluster.executor import open_cluster

__all__ = ["open_cluster"]
