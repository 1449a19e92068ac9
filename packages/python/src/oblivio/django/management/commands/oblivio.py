"""`manage.py oblivio …`: the command, on the project's policy and database."""

import os
import signal
import subprocess
import sys
from argparse import REMAINDER, ArgumentParser
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError

from ...._binary import cannot_start, find_binary
from ....errors import BinaryError
from ..._database import database_url
from ..._policy import disagreements
from ..._settings import is_testing, read_settings

# These change no account, and help to mend the policy.
_FOR_ANY_POLICY = {"init", "check", "help", "--help"}


def _command(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The binary's arguments, and its environment."""
    if is_testing():
        raise CommandError("the command would use the real state; in a test, use get_handle()")
    has_policy = any(word.partition("=")[0] == "--policy" for word in arguments)
    try:
        settings, binary = read_settings(), find_binary()
        url = database_url(settings)
        if arguments and arguments[0] not in _FOR_ANY_POLICY and not has_policy:
            for why in disagreements(settings):
                raise CommandError(why)
    except (ImproperlyConfigured, BinaryError) as error:
        raise CommandError(str(error)) from None
    policy = [] if has_policy else ["--policy", os.fspath(settings.policy)]
    # Not as an argument, where every user of the machine could read the password.
    return [binary, *policy, *(arguments or ["--help"])], {**os.environ, "DATABASE_URL": url}


class Command(BaseCommand):
    help = "Runs any of Oblivio's commands on this project, as in `oblivio plan 42`."
    # It is the way to mend a policy that fails them.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("args", nargs=REMAINDER)

    def run_from_argv(self, argv: list[str]) -> None:
        """From a shell, the binary takes the process over, with its terminal and its signals."""
        # Django has acted on these two already.
        parser = ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--settings")
        parser.add_argument("--pythonpath")
        try:
            command, environment = _command(parser.parse_known_args(argv[2:])[1])
            if sys.platform == "win32":
                signal.signal(signal.SIGINT, lambda *_: None)
                sys.exit(subprocess.call(command, env=environment))
            sys.stdout.flush()
            os.execve(command[0], command, environment)
        except CommandError as error:
            sys.exit(f"error: {error}")
        except OSError as error:
            sys.exit(f"error: {cannot_start(command[0], error)}")

    def handle(self, *arguments: str, **_: Any) -> None:
        """For `call_command`."""
        command, environment = _command(arguments)
        ended = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        self.stdout.write(ended.stdout, ending="")
        self.stderr.write(ended.stderr, ending="")
        if ended.returncode:
            raise CommandError(f"exit code {ended.returncode}", returncode=ended.returncode)
