"""What a late book costs. Amounts are in cents."""

import warnings
from datetime import date

from shelfmark.models import Loan

GRACE_DAYS = 2
DAILY_FINE = 20
HIGHEST_FINE = 500


def fine_for(loan: Loan, today: date) -> int:
    """Return the fine for a book that comes back today. It is capped, so that books do come back."""
    days = (today - loan.due).days - GRACE_DAYS
    return min(max(days, 0) * DAILY_FINE, HIGHEST_FINE)


def late_fee(loan: Loan) -> float:
    """Return today's fine in whole units of money."""
    warnings.warn("late_fee is deprecated. Use fine_for, which counts in cents.", DeprecationWarning, 2)
    return fine_for(loan, date.today()) / 100
