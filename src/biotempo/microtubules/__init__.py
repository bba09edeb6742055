"""Microtubule dynamics: when a tip grows, shortens or pauses, and how fast and how often."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
