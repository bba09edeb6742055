from .components import Components as Components
from .estimate import estimate_bands as estimate_bands
from .inflexion.density import guide_density as guide_density
from .result import Bands as Bands
from .suggest import Suggestions as Suggestions
from .suggest import suggest_times as suggest_times
from .validation import Coverage as Coverage
from .validation import validate_bands as validate_bands
