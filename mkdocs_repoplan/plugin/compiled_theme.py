"""Spares MkDocs compiling the theme's templates in every build."""

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from mkdocs_repoplan.cache import Cache

_CACHE_NAME = "theme"


class CompiledTheme(BytecodeCache):
    """The compiled templates, by Jinja's key for each. Jinja itself checks that a template is unchanged.

    They are code that will run, so only this user's own seal vouches for them, and no CI job does.
    """

    def __init__(self, env: Environment, cache: Cache) -> None:
        self._cache = cache
        self._key = sorted(env.extensions), sorted(env.filters), sorted(env.tests)
        self._earlier = cache.load(_CACHE_NAME, dict[str, bytes], self._key, only_sealed=True) or {}
        self._used: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        if compiled := self._earlier.get(bucket.key):
            bucket.bytecode_from_string(compiled)
            self._used[bucket.key] = compiled

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._used[bucket.key] = bucket.bytecode_to_string()

    def save(self) -> None:
        """Store the templates that this build has used."""
        if self._used != self._earlier:
            self._cache.save(_CACHE_NAME, self._used, self._key)
