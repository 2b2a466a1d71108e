from datetime import date

from shelfmark.loans import lend
from shelfmark.models import Member
from shelfmark.notifications import notify
from shelfmark.tasks import chase_overdue_loans


def test_a_late_borrower_is_reminded_only_once(session, book, member, network):
    lend(session, book, member, date(2020, 3, 2))
    chase_overdue_loans()
    chase_overdue_loans()
    network.post.assert_called_once()
    assert network.post.call_args.kwargs["json"]["text"] == "Pride and Prejudice was due on 2020-03-23."


def test_a_message_goes_out_on_the_channel_that_the_member_chose(network):
    notify(Member(channel="email", address="desk-7@office.example"), "Hello")
    network.smtp.assert_called_once()
    network.post.assert_not_called()


def test_a_text_message_is_cut_to_one_sms(network):
    notify(Member(channel="sms", address="555-0100"), "long " * 50)
    assert len(network.post.call_args.kwargs["data"]["body"]) == 160
