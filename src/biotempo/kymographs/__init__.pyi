from .trace import trace_particles as trace_particles
from .trace import trace_tip as trace_tip
