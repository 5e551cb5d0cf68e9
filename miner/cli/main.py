"""The `miner` command: turns errors and signals into a message and an exit status."""

import os
import signal
import sys

import click

from miner.cli import analyse, export, generate, inspect, manage, mine, profile
from miner.cli.terminal import tell
from miner.errors import Interrupted, MinerError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="sqlminer")
def commands() -> None:
    """Mine association rules inside your database, with every pass stored as a table.

    New here? Run `miner demo`.
    """


commands.add_command(export.export)
for module in (mine, inspect, analyse, manage, profile, generate):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            commands.add_command(command)


def run(arguments: list[str] | None = None) -> int:
    try:
        commands.main(arguments, prog_name="miner", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except MinerError as error:
        tell(f"miner: {error}")
        for note in getattr(error, "__notes__", ()):
            tell(note.split(":\n")[0] + ".")  # the statement itself is for Python's traceback
        return error.exit_status
    except click.Abort, KeyboardInterrupt:
        tell("miner: Interrupted.")
        return Interrupted.exit_status
    except MemoryError:
        tell("miner: Out of memory. Set --memory-limit, or raise --min-support.")
        return 3
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def main() -> None:
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(getattr(signal, name), signal.default_int_handler)
    status = run()
    if status == Interrupted.exit_status:
        os._exit(status)  # all is closed, and a counter's thread may have a long way to go
    sys.exit(status)
