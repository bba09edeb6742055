from .changes import find_changes as find_changes
from .noise import replicate_noise as replicate_noise
from .results import Changes as Changes
