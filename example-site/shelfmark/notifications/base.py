from abc import ABC, abstractmethod


class Channel(ABC):
    """A way to reach a member."""

    @abstractmethod
    def send(self, address: str, text: str) -> None:
        """Deliver one message. Raise an exception on failure, so that the worker tries again."""
