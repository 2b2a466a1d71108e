name: GORM
language: go
imports: [gorm.io/gorm, github.com/jinzhu/gorm]

entities:
  - extends: "{gorm.io/gorm,github.com/jinzhu/gorm}.Model"
    table: [{member: TableName}]
    table_naming: order_lines
    conventions: gorm

queries:
  reads: [Find, First, Last, Take, Count, Scan, Pluck, Rows, Row, FindInBatches, Related]
  writes: ["Update{,s,Column,Columns}", Delete, Create, Save]
  passes: [Where, Or, Not, Select, Omit, Order, Limit, Offset, Group, Having, Joins, Preload, Scopes, Unscoped, Clauses, Distinct]
  relation_calls: Association
  links: [Append, Replace, Clear, Delete]
  calls:
    - {call: "{gorm.io/gorm,github.com/jinzhu/gorm}.*.{Create,CreateInBatches,Save,Delete,FirstOrCreate}", does: write}
    - {call: "{gorm.io/gorm,github.com/jinzhu/gorm}.*.{Find,First,Last,Take,FindInBatches,FirstOrInit,Related}", does: read}
    - {call: "{gorm.io/gorm,github.com/jinzhu/gorm}.*.Model", does: nothing}

examples:
  - files:
      go.mod: "module port\n"
      main.go: |
        package main

        import "gorm.io/gorm"

        type State string

        const (
        	Moored State = "moored"
        	Away   State = "away"
        )

        type Size struct{ Length int }

        type Boat struct {
        	gorm.Model
        	State     State
        	Size      Size `gorm:"embedded"`
        	DryDockID uint
        	DryDock   *DryDock
        	Crew      []Person `gorm:"many2many:crews"`
        	Speed     int      `gorm:"-"`
        	Engine    Engine
        	note      string
        }

        type DryDock struct {
        	ID    uint
        	Boats []*Boat
        }

        type Person struct{ ID uint }

        type Engine struct{ BoatID uint }

        func (Engine) TableName() string { return "motors" }

        type Tide struct{ Height int }

        type Wind struct{ Force int }

        type Total struct {
        	Sum int `gorm:"column:sum"`
        }

        func run(db *gorm.DB) {
        	db.AutoMigrate(new(Tide))
        	db.Create(&Wind{})
        	var totals []Total
        	db.Model(&Tide{}).Select("sum(height)").Find(&totals)
        }
    entities:
      - "Boat in boats: ID, CreatedAt, UpdatedAt, DeletedAt, State(moored|away), Length, DryDockID"
      - "DryDock in dry_docks: ID"
      - "Engine in motors: BoatID"
      - "Person in people: ID"
      - "Tide in tides: Height"
      - "Wind in winds: Force"
    relations:
      - Boat.DryDock many-to-one DryDock
      - Boat.Crew many-to-many Person
      - Boat.Engine one-to-one Engine
      - DryDock.Boats one-to-many Boat
  - files:
      go.mod: module example.org/port
      main.go: |
        package main
        import ("net/http"; "gorm.io/gorm")
        type Boat struct { gorm.Model; Name string }
        type Store interface { Rename() }
        type sqlStore struct { db *gorm.DB }
        func (s *sqlStore) Rename() { s.db.Model(&Boat{}).Where("id = 1").Update("name", "x") }
        var store Store
        var db *gorm.DB
        func rename(w http.ResponseWriter, r *http.Request) { store.Rename() }
        func list(w http.ResponseWriter, r *http.Request) { var boats []Boat; db.Find(&boats) }
        func main() { http.HandleFunc("PUT /boats", rename); http.HandleFunc("GET /boats", list) }
    effects: ["PUT /boats: write Boat", "GET /boats: read Boat"]
