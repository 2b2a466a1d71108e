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
from mkdocs_repoplan.system.entities.rules import OrmConventions

READERS: dict[OrmConventions | None, type[ModelReader]] = {
    None: ModelReader,
    OrmConventions.DJANGO: DjangoModels,
    OrmConventions.SQLALCHEMY: SqlAlchemyModels,
    OrmConventions.SQLMODEL: SqlModelModels,
    OrmConventions.JPA: JpaModels,
    OrmConventions.GORM: GormModels,
    OrmConventions.ACTIVE_RECORD: ActiveRecordModels,
    OrmConventions.ELOQUENT: EloquentModels,
    OrmConventions.EF_CORE: EfCoreModels,
    OrmConventions.SEQUELIZE: SequelizeModels,
}
