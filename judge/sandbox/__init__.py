"""Runs programs under limits and in isolation. It measures; its callers judge."""

from judge.sandbox.machine import usable_cores
from judge.sandbox.protocol import Command, Limit, Process, Profile, RunResult
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.tiers import open_sandbox

__all__ = ["Command", "Limit", "Process", "Profile", "RunResult", "Sandbox", "open_sandbox", "usable_cores"]
