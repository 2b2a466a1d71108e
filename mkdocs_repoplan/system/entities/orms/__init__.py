"""The conventions of each ORM that its rule file cannot state, as subclasses of `ModelReader`."""

from mkdocs_repoplan.system.entities.models import ModelReader
from mkdocs_repoplan.system.entities.orms.active_record import ActiveRecordModels
from mkdocs_repoplan.system.entities.orms.django import DjangoModels
from mkdocs_repoplan.system.entities.orms.ef_core import EfCoreModels
from mkdocs_repoplan.system.entities.orms.eloquent import EloquentModels
from mkdocs_repoplan.system.entities.orms.gorm import GormModels
from mkdocs_repoplan.system.entities.orms.jpa import JpaModels
from mkdocs_repoplan.system.entities.orms.sequelize import SequelizeModels
from mkdocs_repoplan.system.entities.orms.sqlalchemy import SqlAlchemyModels, SqlModelModels
from mkdocs_repoplan.system.entities.rules import Conventions

READERS: dict[Conventions | None, type[ModelReader]] = {
    None: ModelReader,
    Conventions.DJANGO: DjangoModels,
    Conventions.SQLALCHEMY: SqlAlchemyModels,
    Conventions.SQLMODEL: SqlModelModels,
    Conventions.JPA: JpaModels,
    Conventions.GORM: GormModels,
    Conventions.ACTIVE_RECORD: ActiveRecordModels,
    Conventions.ELOQUENT: EloquentModels,
    Conventions.EF_CORE: EfCoreModels,
    Conventions.SEQUELIZE: SequelizeModels,
}
