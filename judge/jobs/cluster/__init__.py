"""Grading on other machines, through Dramatiq and Redis. Needs the extra `cluster`.

Workers with the same languages form a pool and share one Dramatiq queue. A grader reads the registry of
workers, puts a job's files in Redis by digest, and sends a request to a pool that can run it. Dramatiq
delivers the request, retries it after a JE, and redelivers it if its worker dies. The grader sends again only
what Dramatiq cannot: a request that Redis lost, whose data was damaged, or whose pool is gone.
"""

from judge.jobs.cluster.executor import open_cluster

__all__ = ["open_cluster"]
