"""The conventions of each ORM that its rule file cannot state, as subclasses of `ModelReader`."""

from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.orms.django import DjangoModels
from mkdocs_repoplan.system.entities.orms.sqlalchemy import SqlAlchemyModels, SqlModelModels
from mkdocs_repoplan.system.entities.rules import Conventions

READERS: dict[Conventions | None, type[ModelReader]] = {
    None: ModelReader,
    Conventions.DJANGO: DjangoModels,
    Conventions.SQLALCHEMY: SqlAlchemyModels,
    Conventions.SQLMODEL: SqlModelModels,
}
