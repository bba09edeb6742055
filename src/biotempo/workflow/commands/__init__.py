"""Each command's settings: its input files, and the options of the functions that it calls.

Nothing here imports a numerical library, so that `--help` and a mistyped option answer at once.
"""

from biotempo.workflow.commands.bands import BandsCommand
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.comets import CometsCommand
from biotempo.workflow.commands.features import FeaturesCommand
from biotempo.workflow.commands.map import MapCommand
from biotempo.workflow.commands.microtubules import MicrotubulesCommand
from biotempo.workflow.commands.phases import PhasesCommand
from biotempo.workflow.commands.transport import TransportCommand

COMMANDS: tuple[type[Command], ...] = (
    TransportCommand,
    MicrotubulesCommand,
    CometsCommand,
    FeaturesCommand,
    PhasesCommand,
    BandsCommand,
    MapCommand,
)
