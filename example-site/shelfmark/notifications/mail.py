import smtplib
from email.message import EmailMessage

from shelfmark.notifications.base import Channel
from shelfmark.settings import settings


class EmailChannel(Channel):
    """Sends plain-text mail through the office's mail server."""

    def send(self, address: str, text: str) -> None:
        message = EmailMessage()
        message["From"] = "library@office.example"
        message["To"] = address
        message["Subject"] = "Your library book"
        message.set_content(text)
        with smtplib.SMTP(settings.smtp_host, timeout=10) as server:
            server.send_message(message)
