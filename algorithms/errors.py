"""The two ways in which a run ends early."""


class InputError(ValueError):
    """The input cannot give a result. The message names the cause and the remedy."""


class Cancelled(Exception):
    """The user cancelled the run."""
