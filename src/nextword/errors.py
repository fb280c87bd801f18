"""The errors that are meant for users. Each message gives the cause and the fix."""


class NextwordError(Exception):
    """The base of every error that nextword raises on purpose."""


class InputError(NextwordError):
    """A file of text cannot be found or read."""


class OptionError(NextwordError, ValueError):
    """An option has a value that cannot be used."""


class ModelError(NextwordError):
    """A model cannot be opened, written, or asked this question."""


class PersonalError(NextwordError):
    """The file of the user's own words cannot be read or written."""
