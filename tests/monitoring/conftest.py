from tests.support.stopped_clock import command_for, monitors, new_bench

__all__ = ["command_for", "monitors", "new_bench"]
