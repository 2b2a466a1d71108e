"""Reads a path of which a setting gives a part, as it is while that setting has its default."""

import functools
import itertools

from mkdocs_repoplan.languages.lowering.terms import EXPORTED, JoinedTerm
from mkdocs_repoplan.system.code.call_site import CallSite
from mkdocs_repoplan.system.code.expression import Expression
from mkdocs_repoplan.system.code.standard_library import MAX_TEXTS
from mkdocs_repoplan.system.model import UNKNOWN

_FIELDS = "pydantic.{,fields.}Field"
"""The calls whose first argument is a default."""
_LOOK_UPS = (
    "os.{getenv,environ.get}",
    "{starlette.config.Config(),decouple.config}",
    "environ{,s}.Env(){,.str}",
    "{env,ENV.fetch}",
)
"""The calls that take a setting's name and then its default."""
_MAX_STEPS = 8


class DefaultReader:
    """Follows an expression through sums and templates, to the defaults of the settings in it."""

    def texts(self, expression: Expression, steps: int = _MAX_STEPS) -> list[str]:
        """Return the texts that an expression may be where the operator has set nothing."""
        texts = expression.texts or [UNKNOWN]
        if not steps or not any(UNKNOWN in each for each in texts):
            return texts
        found = []
        for origin in expression.origins:
            if type(origin.term) is JoinedTerm:
                options = [self.texts(origin.part(each), steps - 1) for each in origin.term.parts]
                found += ["".join(each) for each in itertools.islice(itertools.product(*options), MAX_TEXTS)]
            else:
                found += self._default_texts(origin, steps - 1)
        return [each for each in dict.fromkeys(found) if UNKNOWN not in each][:MAX_TEXTS] or texts

    def _default_texts(self, origin: Expression, steps: int) -> list[str]:
        """Return the texts of one part, which may read a setting. A framework may have its own ways to."""
        default = _default_of(origin.site) if origin.site else None
        return self.texts(default, steps) if default else origin.texts


def texts_by_default(expression: Expression) -> list[str]:
    """Return the texts of an expression, with `UNKNOWN` for each part that has neither text nor default."""
    return DefaultReader().texts(expression)


def _default_of(site: CallSite) -> Expression | None:
    """Return what a call that reads a setting gives if the operator sets nothing."""
    if site.matches(_FIELDS):
        return site.argument(0, "default")
    group, *keys = (site.argument(0).text or "").split(".")
    if site.matches("config"):
        return _under(_laravel_config(site, group), keys) or site.argument(1)
    if site.name in ("get", "getOrThrow") and _is_nest_config(site.receiver):
        options = site.argument(1).pairs
        return _under(_nest_config(site, group), keys) or (None if options else site.argument(1))
    return site.argument(1, "default") if site.matches(_LOOK_UPS) else None


def _under(maps: list[Expression], keys: list[str]) -> Expression | None:
    """Return the value that keys lead to, if only one map comes into question."""
    return functools.reduce(Expression.get, keys, maps[0]) if len(maps) == 1 else None


def _laravel_config(site: CallSite, name: str) -> list[Expression]:
    """Return the array that `config/NAME.php` returns."""
    files = (
        each for each in site.file.code.files_of("php") if f"/{each.path}".endswith(f"/config/{name}.php")
    )
    return [
        Expression(file, file.facts.assignments[index].value)
        for file in files
        for index in file.facts.variables.get(EXPORTED, ())
    ]


def _is_nest_config(service: Expression) -> bool:
    """True for NestJS' `ConfigService`, which may have come from `app.get(ConfigService)`."""
    asked_for = (call.argument(0) for call in service.made_by)
    return any(each.matches("@nestjs/config.ConfigService{,()}") for each in (service, *asked_for))


def _nest_config(site: CallSite, name: str) -> list[Expression]:
    """Return the object that `registerAs(NAME, factory)` makes."""
    calls = site.file.code.calls("javascript", "@nestjs/config.registerAs")
    named = (call for call in calls if call.argument(0).text == name)
    return [
        each for call in named for factory in call.argument(1).functions for each in call.results(factory)
    ]
