"""What `init` needs of mkdocs.yml."""

from mkdocs_repoplan.repo.site_config.mkdocs_file import MkDocsFile, PlainLoader, read_mkdocs_file

__all__ = ["MkDocsFile", "PlainLoader", "read_mkdocs_file"]
