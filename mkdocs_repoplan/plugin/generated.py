"""Makes the wiki's files real ones in a temporary folder, since many plugins open `File.abs_src_path`."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel


class GeneratedFiles:
    """The files that one build adds to the site."""

    def __init__(self, config: MkDocsConfig, folder: Path) -> None:
        self._config = config
        self._folder = folder

    def create(self, name: str, content: str = "") -> File:
        """Return a new file that MkDocs takes for `name` in `docs_dir`, and leaves out of the navigation."""
        file = File.generated(self._config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        self.write(file, content)
        return file

    def write(self, file: File, content: str) -> None:
        """Give a file its content, both in memory and on disk."""
        source = self._folder / file.src_uri
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_bytes(content.encode(errors="replace"))
        # A `--dirty` build never skips content that is in memory. Setting it clears the path.
        file.content_string = content
        file.abs_src_path = str(source)
