name: SQLModel
language: python
imports: sqlmodel

entities:
  - extends: "sqlmodel*.SQLModel"
    table: [{member: __tablename__}]
    table_naming: orderline
    typed_fields: true
    fields:
      - call: "sqlmodel*.Field"
    relations:
      - call: "sqlmodel*.Relationship"
    defines_schema: true
    conventions: sqlmodel

examples:
  - files:
      models.py: |
        from typing import Optional
        from sqlmodel import Field, Relationship, SQLModel

        class BoatBase(SQLModel):
            name: str

        class BoatCreate(BoatBase):
            password: str

        class Boat(BoatBase, table=True):
            id: int | None = Field(default=None, primary_key=True)
            dock_id: int = Field(foreign_key="drydock.id")
            dock: Optional["DryDock"] = Relationship(back_populates="boats")

        class DryDock(SQLModel, table=True):
            id: int = Field(primary_key=True)
            boats: list[Boat] = Relationship(back_populates="dock")
    entities: ["Boat in boat: name, id, dock_id", "DryDock in drydock: id"]
    relations: [Boat.dock many-to-one DryDock, DryDock.boats one-to-many Boat]
