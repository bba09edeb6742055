"""Microtubule dynamics: when a tip grows, shortens or pauses, and how fast and how often."""

from biotempo.microtubules.agreement import Agreement, microtubule_agreement
from biotempo.microtubules.cutoffs import KINDS, PUBLISHED, Cutoffs
from biotempo.microtubules.direction import Direction
from biotempo.microtubules.events import microtubule_events
from biotempo.microtubules.measures import MEASURES, tally
from biotempo.microtubules.result import EventSettings, Method, MicrotubuleEvents
from biotempo.microtubules.seeds import Seeds

__all__ = [
    "KINDS",
    "MEASURES",
    "PUBLISHED",
    "Agreement",
    "Cutoffs",
    "Direction",
    "EventSettings",
    "Method",
    "MicrotubuleEvents",
    "Seeds",
    "microtubule_agreement",
    "microtubule_events",
    "tally",
]
