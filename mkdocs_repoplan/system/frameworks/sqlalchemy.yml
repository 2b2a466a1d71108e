name: SQLAlchemy
language: python
imports: [sqlalchemy, flask_sqlalchemy, advanced_alchemy]

entities:
  - extends:
      - "sqlalchemy*.{DeclarativeBase,DeclarativeBaseNoMeta,declarative_base(),generate_base()}"
      - "flask_sqlalchemy*.SQLAlchemy().Model"
      - "advanced_alchemy*Base"
    decorator: "sqlalchemy*.{mapped,mapped_as_dataclass}"
    abstract: [{member: __abstract__}]
    table: [{member: __tablename__}]
    typed_fields: true
    fields:
      - call: "{sqlalchemy,flask_sqlalchemy}*.{Column,mapped_column}"
    relations:
      - call: "{sqlalchemy,flask_sqlalchemy}*.{relationship,relation,dynamic_loader}"
        target: {argument: 0, keyword: argument}
    cascades: [{keyword: cascade, written: "*{all,delete}*", means: deletes-target}]
    defines_schema: true
    conventions: sqlalchemy

queries:
  reads: [all, first, "one{,_or_none}", "scalar{,s,_one,_one_or_none}", get, "{get,first,one}_or_404", count, paginate, exists]
  writes: [delete, update, insert, save] # A `save` comes from the `model_class` of Flask-SQLAlchemy.
  # Only a session's `delete` cascades. A query's does not.
  deletes: "{sqlalchemy,sqlmodel,flask_sqlalchemy}.*{S,s}ession{,maker}{,(),()()}{,.__enter__()}.delete"
  one_row: [first, "one{,_or_none}", "scalar{,_one,_one_or_none}", get, "{get,first,one}_or_404"]
  current_user: {written: "{current_user,g.user}", base: flask_login.UserMixin}
  passes: [query, filter, filter_by, where, order_by, group_by, having, "{,outer}join", options, limit, offset, distinct, unique, select,
           select_from, values, returning, with_for_update, execution_options, fetchall, items, "on_conflict_*"]
  links: [append, extend, remove, clear, add]
  changes: [setattr, __init__, sqlmodel_update]
  commits: "{sqlalchemy,sqlmodel,flask_sqlalchemy}.*.{commit,flush}"
  calls:
    - {call: "{sqlalchemy,sqlmodel,flask_sqlalchemy}.*{S,s}ession*.{add,add_all,merge,delete,bulk_*}", does: write}
    - {call: "{sqlalchemy,sqlmodel,flask_sqlalchemy}.*{S,s}ession*.{query,get,get_one}", does: read}
    - {call: "{sqlalchemy,sqlmodel,flask_sqlalchemy}*.{select,select_from,join,outerjoin,get_or_404}", does: read}
    - {call: ["{sqlalchemy,sqlalchemy.sql,sqlalchemy.sql.expression,sqlalchemy.dialects.*,sqlmodel}.{insert,update,delete}", "flask_sqlalchemy.SQLAlchemy().{insert,update,delete}"], does: write}
    - {call: "{sqlalchemy,sqlmodel,flask_sqlalchemy}.*.{execute,exec,scalar,scalars,paginate,first_or_404,one_or_404}", does: nothing}

events:
  - call: ["sqlalchemy.event.{listens_for,listen}", "flask_sqlalchemy.*.event.{listens_for,listen}"]
    name: {argument: 1, keyword: identifier}
    subject: {argument: 0, keyword: target}
    handler: {argument: 2, keyword: fn}

examples:
  - files:
      models.py: |
        import enum
        from sqlalchemy import Column, Enum, ForeignKey, Integer, Table
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

        class State(enum.Enum):
            MOORED = "moored"
            AWAY = "away"

        class Base(DeclarativeBase):
            id: Mapped[int] = mapped_column(primary_key=True)

        class Named:
            name: Mapped[str]

        crews = Table(
            "crews", Base.metadata,
            Column("boat_id", ForeignKey("boats.id")), Column("sailor_id", ForeignKey("sailors.id")),
        )
        log = Table("log", Base.metadata, Column("boat_id", Integer, ForeignKey("boats.id")))

        class Boat(Named, Base):
            __tablename__ = "boats"
            state: Mapped[State]
            dock_id: Mapped[int] = mapped_column(ForeignKey("docks.id"))
            dock: Mapped["Dock"] = relationship(back_populates="boats")
            crew: Mapped[list["Sailor"]] = relationship(secondary=crews, backref="boats")
            engine = relationship("Engine", uselist=False)

        class Ferry(Boat):
            deck = Column(Enum("open", "closed"))

        class Dock(Base):
            __tablename__ = "docks"
            boats = relationship(Boat)

        class Sailor(Base):
            __tablename__ = "sailors"

        class Engine(Base):
            __tablename__ = "engines"
            boat_id = Column(ForeignKey(Boat.id))
    entities:
      - "Boat in boats: id, name, state(moored|away), dock_id, deck(open|closed)"
      - "Dock in docks: id"
      - "Engine in engines: id, boat_id"
      - "Sailor in sailors: id"
      - "log in log: boat_id"
    relations:
      - Boat.dock many-to-one Dock
      - Boat.crew many-to-many Sailor
      - Boat.engine one-to-one Engine
      - Dock.boats one-to-many Boat
      - Engine.boat_id one-to-one Boat
      - Sailor.boats many-to-many Boat
      - log.boat_id many-to-one Boat
  - files:
      models.py: |
        from flask_sqlalchemy import SQLAlchemy

        db = SQLAlchemy()
        Model = db.Model

        def reference(table):
            return db.Column(db.ForeignKey(f"{table}.id"))

        class Record(Model):
            __abstract__ = True
            id = db.Column(db.Integer, primary_key=True)

        class TideTable(Record):
            parent_id = reference("tide_table")
            parent = db.relationship("TideTable", remote_side="TideTable.id")
    entities: ["TideTable in tide_table: id, parent_id"]
    relations: [TideTable.parent many-to-one TideTable]
  - files:
      orm.py: |
        from sqlalchemy import Column, ForeignKey, Integer, Table
        from sqlalchemy.orm import registry, relationship

        class Boat: ...
        class Dock: ...

        mappers = registry()
        docks = Table("docks", mappers.metadata, Column("id", Integer, primary_key=True))
        boats = Table("boats", mappers.metadata, Column("dock_id", ForeignKey(docks.c.id)))
        mappers.map_imperatively(Boat, boats)
        mappers.map_imperatively(Dock, docks, properties={"boats": relationship(Boat)})
    entities: ["Boat in boats: dock_id", "Dock in docks: id"]
    relations: [Boat.dock_id many-to-one Dock, Dock.boats one-to-many Boat]
  - files:
      app.py: |
        from fastapi import Depends, FastAPI
        from sqlalchemy import Column, Integer, select
        from sqlalchemy.orm import Session, declarative_base
        Base = declarative_base()
        class Boat(Base):
            __tablename__ = "boats"
            size = Column(Integer)
        class Dock(Base):
            __tablename__ = "docks"
            size = Column(Integer)
        class Store:
            def __init__(self, session: Session, model):
                self.session, self.model = session, model
            def one(self):
                return self.session.execute(select(self.model)).scalars().one()
            def add(self):
                self.session.add(self.model())
        class Docks(Store):
            def __init__(self, session):
                super().__init__(session, Dock)
        app = FastAPI()
        @app.post("/boats")
        def add_boat(session: Session = Depends()):
            Store(session, Boat).add()
        @app.post("/docks")
        def add_dock(session: Session = Depends()):
            Docks(session).add()
        @app.put("/boats")
        def resize(session: Session = Depends()):
            Store(session, Boat).one().size = 2
            session.commit()
        @app.get("/boats")
        def preview(session: Session = Depends()):
            Store(session, Boat).one().size = 2
    effects:
      - "POST /boats: write Boat"
      - "POST /docks: write Dock"
      - "PUT /boats: read Boat"
      - "PUT /boats: write Boat"
      - "GET /boats: read Boat"
  - files:
      models.py: |
        from sqlalchemy import event
        class Boat: ...
        @event.listens_for(Boat.name, "set")
        def trim(): ...
        def index(): ...
        event.listen(Boat, "after_insert", index)
    events: [set (Boat.name) -> trim, after_insert (Boat) -> index]
  - files:
      models.py: |
        from flask_sqlalchemy import SQLAlchemy
        from sqlalchemy.orm import deferred
        db = SQLAlchemy()
        class Boat(db.Model):
            __tablename__ = "boats"
            id = db.Column(db.Integer, primary_key=True)
            log = deferred(db.Column(db.Text))
        class Raft(Boat):
            __tablename__ = "rafts"
        class CarFerry(Boat):
            id = db.Column(db.ForeignKey("boats.id"), primary_key=True)
    entities: ["Boat in boats: id, log", "CarFerry in car_ferry: id"]
    relations: [CarFerry.id one-to-one Boat]
