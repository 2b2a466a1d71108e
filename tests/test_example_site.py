"""The wiki of example-site shows each thing that a newcomer asks about an application."""

import shutil
from pathlib import Path

from click.testing import CliRunner

from mkdocs_repoplan.cli.group import group

EXAMPLE = Path(__file__).parents[1] / "example-site"
LEFT_BY_RUNS = ("cache", "site", "__pycache__", ".pytest_cache", "*.db", "*.db-*")
EXPECTED = {
    "overview": ["a web service that keeps track", "FastAPI", "worker"],
    "installation": ["shelfmark init-db", "docker compose up"],
    "system": ["huey_consumer shelfmark.tasks.huey", "registry.books.example"],
    "architecture": ["The web server never sends a message itself."],
    "data-model": ["Each refers to Book and Member"],
    "feature-books": [
        "A librarian adds a book by its ISBN alone",
        "sends a request to registry.books.example",
    ],
    "feature-loans": [
        "A Loan lasts three weeks",
        "The due date has passed.",
        "mark_overdue if loan.due < today",
        "Called from borrow",
        "What happens on POST /api/loans",
        "Queues send_reminder",
        "so that a slow mail server does not keep the member waiting",
        "Bring back your overdue book first",
        "How many days a member may keep a book.",
        "Use fine_for, which counts in cents.",
        "A book that is out cannot be borrowed.",
    ],
    "feature-members": ["Nobody can sign up.", "shelfmark add-member"],
    "component-notifications": [
        "A member is told the due date",
        '"sms" SmsChannel',
        "Subclass Channel",
        "It must define send",
    ],
    "commands": ["--librarian"],
    "configuration": ["SHELFMARK_SECRET_KEY Required Signs members' tokens."],
    "routes": ["require_librarian", "403 Forbidden"],
    "jobs": ['crontab(hour="6", minute="0")', "Queued by borrow_book and chase_overdue_loans"],
    "decisions": ["Keep the job queue in SQLite"],
    "development": ['pip install -e ".[test]"'],
}


def test_the_wiki_of_the_example_tells_all_that_the_application_has(tmp_path, build_site):
    root = shutil.copytree(
        EXAMPLE, tmp_path / "shelfmark", ignore=shutil.ignore_patterns(".repoplan", *LEFT_BY_RUNS)
    )
    wiki = build_site(root).wiki()
    texts = {slug: " ".join(page.get_text().split()) for slug, page in wiki.items()}
    missing = [(slug, text) for slug in EXPECTED for text in EXPECTED[slug] if text not in texts[slug]]
    assert missing == []
    loans = texts["feature-loans"]
    assert loans.count("One borrowing of a book") == 1
    assert "Tell a member when their book is due" in loans
    assert "database.py" in texts["component-other-code"]
    assert loans.index("A Loan lasts three weeks") < loans.index("States")
    assert any("Book registry" in drawing.get_text() for drawing in wiki["architecture"].select("svg"))


def test_the_pages_that_a_model_wrote_are_current_and_need_no_key(tmp_path, build_site, monkeypatch):
    root = shutil.copytree(EXAMPLE, tmp_path / "shelfmark", ignore=shutil.ignore_patterns(*LEFT_BY_RUNS))
    stored = {file: file.read_bytes() for file in root.glob(".repoplan/prose/*/*")}
    wiki = build_site(root).wiki()
    written = {slug for slug, page in wiki.items() if page.select(".repoplan-model")}
    assert written == {file.parent.name for file in stored} >= {"overview", "architecture", "loans"}
    assert wiki["loans"].select(".repoplan-evidence a") and wiki["loans"].select(".repoplan-diagram")
    assert {file: file.read_bytes() for file in stored} == stored
    monkeypatch.chdir(root)
    result = CliRunner().invoke(group, ["check"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
