from .find import find_phases as find_phases
from .network.edges import PhaseNetworks as PhaseNetworks
from .network.edges import phase_networks as phase_networks
from .result import Phases as Phases
