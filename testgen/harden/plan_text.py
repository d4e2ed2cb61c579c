"""The name under which testgen.mutate.report imports this."""

from testgen.harden.adding.plan_text import plan_line

__all__ = ["plan_line"]
