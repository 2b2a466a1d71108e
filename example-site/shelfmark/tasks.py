"""The jobs that the worker runs."""

from datetime import date

from huey import SqliteHuey, crontab

from shelfmark.database import SessionLocal
from shelfmark.loans import mark_overdue
from shelfmark.models import Loan, LoanStatus
from shelfmark.notifications import notify
from shelfmark.settings import settings

huey = SqliteHuey(filename=settings.queue_file)


@huey.task(retries=3, retry_delay=600)
def send_reminder(loan_id: int) -> None:
    """Tell a member when their book is due, or that it is late."""
    with SessionLocal() as session:
        loan = session.get_one(Loan, loan_id)
        # The book may have come back while this job waited.
        if loan.status == LoanStatus.RETURNED:
            return
        verb = "was" if loan.status == LoanStatus.OVERDUE else "is"
        notify(loan.member, f"{loan.book.title} {verb} due on {loan.due}.")


@huey.periodic_task(crontab(hour="6", minute="0"))
def chase_overdue_loans() -> None:
    """Find the loans that have become late, and remind each borrower once."""
    with SessionLocal() as session:
        for loan in mark_overdue(session, date.today()):
            send_reminder(loan.id)
