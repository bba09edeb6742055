"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the file, place, cause and remedy.

    It names options as `core.spelling` describes.
    """
