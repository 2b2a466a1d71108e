"""The errors that a member can do something about."""


class LibraryError(Exception):
    """A request that the library's rules do not allow. Its message is shown to the member."""
