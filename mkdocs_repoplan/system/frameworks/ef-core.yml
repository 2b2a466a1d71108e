name: Entity Framework Core
language: csharp
imports: [Microsoft.EntityFrameworkCore, Microsoft.AspNetCore.Identity.EntityFrameworkCore, System.Data.Entity]
dependencies: "*entityframework*"

entities:
  - table: [{decorator: "{,*.}Table", argument: 0}]
    ignore: "{,*.}NotMapped"
    defines_schema: true
    conventions: ef-core

queries:
  reads: ["{Find,First,FirstOrDefault,Single,SingleOrDefault,Last,LastOrDefault,ToList,ToArray,ToDictionary,Count,LongCount,Any,Sum,Min,Max}{,Async}",
          Where, Select, "ProjectTo*", "FromSql*", "{List,GetById,GetBySpec,FindById,FindByName,FindByEmail,GetUser}Async"]
  writes: ["{Add,Update,Remove,Delete}{,Range}{,Async}", "Execute{Update,Delete}{,Async}",
           "{Create,ChangePassword,ChangeEmail,ConfirmEmail,AddPassword,ResetPassword,SetEmail,SetPhoneNumber,SetTwoFactorEnabled}Async"]
  passes: ["{,Then}Include", "{Order,Then}By{,Descending}", Skip, Take, "As{NoTracking,Tracking,Queryable,SplitQuery}", IgnoreQueryFilters, Distinct, ConfigureAwait]
  commits: "*.SaveChanges{,Async}"
  holders: "{*.,}{DbSet,IQueryable,RepositoryBase,IRepositoryBase,IReadRepositoryBase,UserManager}{,()}"
  calls:
    - {call: "*DbContext().{Add,Update,Remove}{,Range}{,Async}", does: write}
    - {call: "*DbContext().Find{,Async}", does: read}
    - {call: "*DbContext().{Set,Entry}", does: nothing}

examples:
  - files:
      Port/Model.cs: |
        using System.ComponentModel.DataAnnotations.Schema;
        using Microsoft.EntityFrameworkCore;
        using Microsoft.EntityFrameworkCore.Metadata.Builders;

        namespace Port;

        public enum State { Moored, Away }
        public abstract class Base { public int Id { get; set; } }
        public class Size { public int Length { get; set; } }
        public class BoatDto { public int Id { get; set; } }

        public class Boat : Base
        {
            public State State { get; set; }
            public Size Size { get; set; }
            public Dock Dock { get; set; }
            public List<Sailor> Crew { get; } = new();
            public bool IsAway => State == State.Away;
            [NotMapped] public BoatDto Copy { get; set; }
        }

        public class Ferry : Boat { public int Seats { get; set; } }
        [Table("People")] public class Sailor : Base { public List<Boat> Boats { get; set; } }
        public class Dock : Base { }
        public class Tide : Base { }

        public class PortContext : DbContext
        {
            public DbSet<Boat> Boats => Set<Boat>();
            public DbSet<Ferry> Ferries { get; set; }

            protected override void OnModelCreating(ModelBuilder builder)
            {
                builder.Entity<Boat>(boat =>
                {
                    boat.OwnsOne(b => b.Size, size => size.ToTable("Sizes"));
                    boat.HasOne(b => b.Dock).WithOne();
                });
            }
        }

        public class TideConfiguration : IEntityTypeConfiguration<Tide>
        {
            public void Configure(EntityTypeBuilder<Tide> builder)
            {
                builder.ToTable("TideTable");
                builder.HasOne<Dock>().WithMany();
            }
        }
    entities:
      - "Boat in Boats: Id, State(Moored|Away), Size, Seats"
      - "Dock in Dock: Id"
      - "Sailor in People: Id"
      - "Tide in TideTable: Id"
    relations:
      - Boat.Dock one-to-one Dock
      - Boat.Crew many-to-many Sailor
      - Sailor.Boats many-to-many Boat
      - Tide.Dock many-to-one Dock
  - files:
      Boats.cs: |
        using Microsoft.AspNetCore.Mvc;
        using Microsoft.EntityFrameworkCore;
        public class Boat { public int Id { get; set; } public string Name { get; set; } }
        public class Port : DbContext { public DbSet<Boat> Boats { get; set; } }
        [Route("boats")]
        public class BoatsController(Port port) : ControllerBase {
          [HttpGet] public object All() { var all = new List<Boat>(); all.Add(port.Boats.First()); return all; }
          [HttpPost] public void Add(Boat boat) { port.Boats.Add(boat); }
          [HttpPut] public void Rename() { var boat = port.Boats.Find(1); boat.Name = "x"; port.SaveChanges(); }
        }
    effects: ["GET /boats: read Boat", "POST /boats: write Boat", "PUT /boats: read Boat", "PUT /boats: write Boat"]
