from .conditions import check_design as check_design
from .conditions import compare as compare
from .maps import SammonMap as SammonMap
from .maps import measure_distances as measure_distances
from .maps import sammon as sammon
from .models.description import Model as Model
from .result import Comparison as Comparison
from .result import ConditionMap as ConditionMap
