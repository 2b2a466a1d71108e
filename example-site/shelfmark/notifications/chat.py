import httpx

from shelfmark.notifications.base import Channel


class ChatChannel(Channel):
    """Sends a direct message in the office's chat."""

    def send(self, address: str, text: str) -> None:
        response = httpx.post("https://chat.office.example/messages", json={"to": address, "text": text})
        response.raise_for_status()
