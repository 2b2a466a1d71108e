"""Turn a repository into a wiki whose every section cites the lines behind it."""

from mkdocs_repoplan.errors import RepoplanError

__all__ = ["RepoplanError"]
