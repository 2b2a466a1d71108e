"""The errors that a user can mend. Each message names the cause, the place and the next step."""


class RepoplanError(Exception):
    """A failure that is shown as a message, without a traceback."""


class SettingsError(RepoplanError):
    """A setting, flag or configuration file is wrong."""


class RepositoryError(RepoplanError):
    """The repository cannot be read."""


class SymbolError(RepoplanError):
    """A typed name matches no symbol, or several."""


class ModelUnavailable(RepoplanError):
    """A model is configured, but its key or program is missing."""


class ModelError(RepoplanError):
    """No call can succeed until the user acts: a bad key, no quota, an unknown model."""


class CallFailed(RepoplanError):
    """One call got no reply. Others, or a later run, may get one."""


class BadReply(RepoplanError):
    """A model's reply cannot be used. The message is also what the model is told."""


class BudgetSpent(RepoplanError):
    """A call would pass this run's cap on calls or tokens, or the run is a dry one."""


class TokenBudgetSpent(BudgetSpent):
    """A call could pass the cap on tokens. A caller that lowered this cap can give better advice."""


MODEL_FAILURES = (BadReply, BudgetSpent, CallFailed, ModelError)
"""Every way in which asking a model can fail."""
