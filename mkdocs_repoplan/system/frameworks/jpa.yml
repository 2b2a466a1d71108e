name: JPA
language: jvm
imports: [jakarta.persistence, javax.persistence]

entities:
  - decorator: "{jakarta,javax}.persistence.Entity"
    table: [{decorator: "{jakarta,javax}.persistence.Table", keyword: name}]
    typed_fields: true
    ignore: "{jakarta,javax}.persistence.Transient"
    relations:
      - {call: "{jakarta,javax}.persistence.OneToOne", cardinality: one-to-one, target: {keyword: targetEntity}}
      - {call: "{jakarta,javax}.persistence.OneToMany", cardinality: one-to-many, target: {keyword: targetEntity}}
      - {call: "{jakarta,javax}.persistence.ManyToOne", cardinality: many-to-one, target: {keyword: targetEntity}}
      - {call: "{jakarta,javax}.persistence.ManyToMany", cardinality: many-to-many, target: {keyword: targetEntity}}
    cascades:
      - {keyword: cascade, written: "*{ALL,REMOVE}*", means: deletes-target}
      - {keyword: orphanRemoval, written: "true", means: deletes-target}
    join_table: {decorator: "{jakarta,javax}.persistence.{JoinTable,CollectionTable}", keyword: name}
    conventions: jpa

queries:
  reads: ["{find,read,query,search,stream,count,exists}*", "get{One,By*,ReferenceById}"]
  writes: ["save*", "delete*", "remove{By,All}*", "update*", "insert*", persist]
  deletes: ["delete{,ById,All,AllById}", "*.EntityManager().remove"] # `deleteAllInBatch` and its like do not cascade.
  passes: [get, "orElse*", filter, stream, block]
  one_row: [get, "orElse*", "get{One,ReferenceById}", block]
  links: ["{add,remove}{,All}", removeIf, clear]
  transactions: ["org.springframework.transaction.annotation.Transactional", "{jakarta,javax}.transaction.Transactional"]
  read_only: readOnly
  wrappers: "{java.util.Optional,org.springframework.data.domain.Page}{,()}"
  unwrapping_calls: "org.springframework.data.util.Optionals.{mapIf,if}AllPresent"
  holders: ["org.springframework.data.*Repository*", "io.quarkus.*Repository*"]
  calls:
    - {call: "{jakarta,javax}.persistence.EntityManager().{persist,merge,remove}", does: write}
    - {call: "{jakarta,javax}.persistence.EntityManager().{find,getReference}", does: read}

examples:
  - files:
      src/main/java/port/Model.java: |
        package port;

        import jakarta.persistence.*;
        import java.util.Set;
        import org.springframework.boot.SpringApplication;

        enum State { MOORED, AWAY }

        @MappedSuperclass
        abstract class Base {
            private static final long serialVersionUID = 1L;
            @Id private Long id;
            Base id(Long id) { return this; }
        }

        @Embeddable class Size { int length; }

        @Entity @Table(name = "boats")
        class Boat extends Base {
            @Enumerated private State state;
            @Embedded private Size size;
            @Transient private int speed;
            @ManyToMany @JoinTable(name = "visits") private Set<DryDock> visited;
            private DryDock home;
            @ManyToOne DryDock getHome() { return home; }
        }

        @Entity class Ferry extends Boat { int seats; }

        @Entity @Inheritance(strategy = InheritanceType.JOINED)
        class DryDock extends Base {}

        @Entity class Slip extends DryDock { int slope; }
      src/main/resources/schema.sql: |
        CREATE TABLE dry_dock (id int);
        CREATE TABLE visits (boat_id int, dock_id int);
        CREATE TABLE audit (dock_id int REFERENCES dry_dock);
        CREATE TABLE flyway_schema_history (version text);
    entities:
      - "Boat in boats: id, state(MOORED|AWAY), size, seats"
      - "DryDock in dry_dock: id"
      - "Slip in slip: slope"
      - "audit in audit: dock_id"
    relations:
      - Boat.visited many-to-many DryDock
      - Boat.home many-to-one DryDock
      - Slip.DryDock one-to-one DryDock
      - audit.dock_id many-to-one DryDock
  - files:
      src/main/java/port/Boats.java: |
        package port;
        import jakarta.persistence.*;
        import org.springframework.data.jpa.repository.JpaRepository;
        import org.springframework.web.bind.annotation.*;
        @Entity class Boat { @Id Long id; }
        interface BoatRepository extends JpaRepository<Boat, Long> { Boat findByName(String name); }
        @RestController
        public class Boats {
          private BoatRepository boats;
          @GetMapping("/boats") Boat one() { return boats.findByName("x"); }
          @PostMapping("/boats") void add(Boat boat) { boats.save(boat); }
        }
    effects: ["GET /boats: read Boat", "POST /boats: write Boat"]
  - files:
      Model.java: |
        import jakarta.persistence.*;
        @Entity class Flag {}
        @Embeddable class Rigging { @ManyToMany java.util.Set<Flag> flags; }
        @Entity class Boat { @Embedded Rigging rigging; }
    relations: [Boat.flags many-to-many Flag]
