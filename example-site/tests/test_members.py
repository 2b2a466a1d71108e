from click.testing import CliRunner

from shelfmark.cli import add_member


def test_a_new_member_can_use_the_token_that_is_printed(client):
    token = CliRunner().invoke(add_member, ["desk-7", "desk-7@office.example"]).output.strip()
    assert client.get("/api/loans", headers={"Authorization": f"Bearer {token}"}).json() == []


def test_a_token_with_a_wrong_signature_is_refused(client):
    assert client.get("/api/loans", headers={"Authorization": "Bearer desk-12.0000"}).status_code == 401
