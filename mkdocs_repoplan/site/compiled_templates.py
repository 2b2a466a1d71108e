"""Spares Jinja compiling the same templates in every build: ours, and those of a MkDocs theme."""

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket

from mkdocs_repoplan.cache import Cache


class CompiledTemplates(BytecodeCache):
    """The compiled templates, by Jinja's key for each. Jinja itself checks that a template is unchanged.

    They are code that will run, so only this user's own seal vouches for them, and no CI job does.
    """

    def __init__(self, name: str, env: Environment, cache: Cache) -> None:
        """`name` is that of the cache's file, which holds the templates of one environment."""
        self._name = name
        self._cache = cache
        self._key = sorted(env.extensions), sorted(env.filters), sorted(env.tests), env.sandboxed
        self._compiled = cache.load(name, dict[str, bytes], self._key, only_sealed=True) or {}
        self._has_grown = False

    def load_bytecode(self, bucket: Bucket) -> None:
        if compiled := self._compiled.get(bucket.key):
            bucket.bytecode_from_string(compiled)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()
        self._has_grown = True

    def save(self) -> None:
        """Store the templates, if this build has compiled any."""
        if self._has_grown:
            self._cache.save(self._name, self._compiled, self._key)
            self._has_grown = False
