"""The command, on a real database."""

import pytest

from shelfmark.cli import main


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFMARK_DB", str(tmp_path / "library.db"))


def test_a_loan_outlives_the_command(capsys):
    main(["add", "978-0-14-143951-8", "Pride and Prejudice"])
    main(["lend", "9780141439518", "desk-12"])
    main(["return", "9780141439518"])
    assert capsys.readouterr().out.endswith("Fine: 0.00\n")


def test_a_mistyped_isbn_is_refused():
    with pytest.raises(SystemExit, match="wrong digit"):
        main(["add", "9780141439519", "Pride and Prejudice"])
