"""Fixtures for all tests: small real repositories."""

import subprocess

import pytest


def run_git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


@pytest.fixture
def git():
    """Run git in a folder and return what it prints."""
    return run_git


@pytest.fixture
def make_repo(tmp_path):
    """Write `{path: text or bytes}` into a new folder and commit it."""

    def make(files, *, name="repo", remote=None, commit=True):
        root = tmp_path / name
        root.mkdir(parents=True)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        if commit:
            run_git(root, "init", "-q", "-b", "main")
            run_git(root, "add", "-A")
            run_git(root, "commit", "-q", "--allow-empty", "-m", "Start")
        if remote:
            run_git(root, "remote", "add", "origin", remote)
        return root

    return make
