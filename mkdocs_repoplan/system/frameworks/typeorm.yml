name: TypeORM
language: javascript
imports: typeorm

entities:
  - decorator: "typeorm*.Entity"
    table: [{decorator: "typeorm*.Entity", argument: 0, keyword: name}]
    table_naming: order_line
    fields: &fields
      - {call: "typeorm*.{,Primary,PrimaryGenerated,CreateDate,UpdateDate,DeleteDate,Version,ObjectId}Column", states: {keyword: enum}}
    relations: &relations
      - {call: "typeorm*.OneToOne", cardinality: one-to-one, target: {argument: 0}}
      - {call: "typeorm*.OneToMany", cardinality: one-to-many, target: {argument: 0}}
      - {call: "typeorm*.ManyToOne", cardinality: many-to-one, target: {argument: 0}}
      - {call: "typeorm*.ManyToMany", cardinality: many-to-many, target: {argument: 0}}
      - {call: "typeorm*.{TreeParent,TreeChildren}"}
    cascades: [{keyword: onDelete, written: "*CASCADE*", means: deleted-with-target}]
    defines_schema: true
  - decorator: "typeorm*.ChildEntity"
    inheritance: single-table
    fields: *fields
    relations: *relations
    defines_schema: true

queries:
  reads: ["find*", "count*", "exist*", "get{One,OneOrFail,Many,ManyAndCount,Count,RawOne,RawMany}", preload]
  writes: [save, insert, update, upsert, delete, remove, softDelete, softRemove, restore, increment, decrement]
  deletes: [delete, remove]
  passes: [create, merge, createQueryBuilder, "{,and,or}{W,w}here", "{left,inner}Join*", "{addO,o}rderBy", "{addS,s}elect", skip, take, limit, offset]
  holders: "typeorm.*{Repository,QueryBuilder}*"
  calls:
    - {call: "typeorm*.{getRepository,getTreeRepository,createQueryBuilder,create,from,into}", does: nothing}
    # An entity manager, which may be the first parameter (`#0`) of a callback such as that of `transaction`.
    - {call: "typeorm.*{Manager,manager,#0}*.{find*,count*}", does: read}
    - {call: "typeorm.*{Manager,manager,#0}*.{save,insert,update,upsert,delete,remove,softDelete}", does: write}

examples:
  - files:
      src/entities.ts: |
        import { ChildEntity, Column, Entity, ManyToOne, OneToMany, PrimaryGeneratedColumn } from "typeorm";

        enum State { Moored = "moored", Away = "away" }

        abstract class Base {
          @PrimaryGeneratedColumn() id: number;
        }

        @Entity("boats")
        export class Boat extends Base {
          @Column({ type: "enum", enum: State }) state: State;
          @Column() drive: "sail" | "oar";
          @ManyToOne(() => DryDock, (dock) => dock.boats) dock: DryDock;
          speed: number;
        }

        @ChildEntity()
        export class Ferry extends Boat {
          @Column() seats: number;
        }

        @Entity({ orderBy: { id: "ASC" } })
        export class DryDock extends Base {
          @OneToMany("Boat", "dock") boats: Boat[];
        }
      src/migrations/1-old.ts: |
        export class Old {
          async up(runner) {
            await runner.query("CREATE TABLE rafts (id int)");
            await runner.dropTable("rafts");
          }
        }
    entities:
      - "Boat in boats: id, state(moored|away), drive(sail|oar), seats"
      - "DryDock in dry_dock: id"
    relations: [Boat.dock many-to-one DryDock, DryDock.boats one-to-many Boat]
  - files:
      app.ts: |
        import { Controller, Get, Post } from "@nestjs/common";
        import { Column, Entity, Repository } from "typeorm";
        @Entity() export class Boat { @Column() name: string; }
        @Controller("boats")
        export class Boats {
          constructor(private readonly boats: Repository<Boat>) {}
          @Get() all() { return this.boats.createQueryBuilder("b").where("1").getMany(); }
          @Post() add() { return this.boats.save({}); }
        }
    effects: ["GET /boats: read Boat", "POST /boats: write Boat"]
