"""Picks visits and meals and gives them days and times. docs/architecture/scheduler.md tells how."""

from trips.planning.schedule.planner import schedule

__all__ = ["schedule"]
