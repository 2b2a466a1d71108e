import httpx

from shelfmark.notifications.base import Channel

SMS_LENGTH = 160


class SmsChannel(Channel):
    """Sends a text message, cut to the length of a single SMS."""

    def send(self, address: str, text: str) -> None:
        response = httpx.post(
            "https://sms.office.example/send", data={"to": address, "body": text[:SMS_LENGTH]}
        )
        response.raise_for_status()
