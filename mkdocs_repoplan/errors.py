"""The errors that a user can mend. Each message names the cause, the place and the next step."""


class RepoplanError(Exception):
    """A failure that is shown as a message, without a traceback."""


class SettingsError(RepoplanError):
    """A setting, flag or configuration file is wrong."""


class RepositoryError(RepoplanError):
    """The repository cannot be read."""


class SymbolError(RepoplanError):
    """A typed name matches no symbol, or several."""
