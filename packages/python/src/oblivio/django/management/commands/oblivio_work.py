"""`manage.py oblivio_work`: the worker, with the project's hooks, stores and providers."""

import signal
import threading
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management import BaseCommand, CommandError

from ...._blocking import Oblivio
from ....errors import Error
from ....results import Notice, Worked
from ..._handle import describe, get_handle, open_handle
from ..._settings import is_testing, read_settings


def _until_told_to_stop(handle: Oblivio) -> Worked:
    stop = threading.Event()
    signals = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: stop.set()) for number in signals]
    try:
        return handle.work(stop)
    except Error:
        # A service manager signals the binary too. What was in hand is done at the next start.
        if stop.is_set():
            raise SystemExit from None
        raise
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


class Command(BaseCommand):
    help = "Runs Oblivio's worker, which finishes cases when they are due."
    # A gap in the policy must not keep accepted requests from being finished.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="Do what is due now, and end.")

    def handle(self, *_: str, once: bool, **options: Any) -> None:
        def work(handle: Oblivio) -> Worked:
            return handle.work_once() if once else _until_told_to_stop(handle)

        try:
            if is_testing():
                # The state in memory is that handle's alone.
                worked = work(get_handle())
            else:
                with open_handle(read_settings(), self._print) as handle:
                    worked = work(handle)
        except Error as error:
            raise CommandError(str(error)) from None
        totals = [f"{name}: {count}" for name, count in asdict(worked).items() if count]
        self.stdout.write(", ".join(totals) or "Nothing was due.")
        if once and worked.failed:
            raise CommandError("some work failed, and is tried again at the next run")

    def _print(self, notice: Notice) -> None:
        self.stdout.write(f"{notice.at:%Y-%m-%dT%H:%M:%SZ} {describe(notice)}")
        self.stdout.flush()
