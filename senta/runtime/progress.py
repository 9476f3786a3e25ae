"""Progress goes to the logger `senta.progress` at level INFO, for whoever wants to show it."""

import logging

logger = logging.getLogger("senta.progress")


def report(stage: str, done: int, total: int | None = None) -> None:
    if total:
        logger.info("%s: %d%%", stage, 100 * done // total)
    else:
        logger.info("%s: %s tokens", stage, f"{done:,}")
