"""Delivers messages to members, each on the channel that they chose."""

from shelfmark.models import Member
from shelfmark.notifications.base import Channel
from shelfmark.notifications.chat import ChatChannel
from shelfmark.notifications.mail import EmailChannel
from shelfmark.notifications.sms import SmsChannel

# The keys are stored in Member.channel, so renaming one needs a change to the data.
CHANNELS: dict[str, type[Channel]] = {
    "email": EmailChannel,
    "chat": ChatChannel,
    "sms": SmsChannel,
}


def notify(member: Member, text: str) -> None:
    """Send a message on the member's own channel."""
    channel = CHANNELS[member.channel]()
    channel.send(member.address, text)
