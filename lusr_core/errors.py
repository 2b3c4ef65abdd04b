"""Errors whose messages are written for the user, and shown without a traceback."""


class LusrError(Exception):
    """Base of every error that LUSR raises on purpose."""


class InputError(LusrError, ValueError):
    """A document, corpus, recipe or argument cannot be used."""


class WeightsError(LusrError):
    """Weights are missing, damaged, or made for another backbone."""


class CalibrationError(LusrError):
    """A calibration is absent, too small, or made for other weights."""


class TooLargeError(InputError):
    """A request holds more than a server takes at once."""


class BusyError(LusrError):
    """A server has no room for more work."""
