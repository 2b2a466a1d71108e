name: Eloquent
language: php
imports: [Illuminate.Database, Illuminate.Foundation.Auth]

entities:
  - extends:
      - Illuminate.Database.Eloquent.{Model,Relations.Pivot,Relations.MorphPivot}
      - Illuminate.Foundation.Auth.User
    table: [{member: $table}, {decorator: Illuminate.Database.Eloquent.Attributes.Table, argument: 0, keyword: name}]
    table_naming: order_lines
    relations:
      - {call: "Illuminate.*.{hasOne,morphOne,hasOneThrough}", cardinality: one-to-one, target: {argument: 0, keyword: related}}
      - {call: "Illuminate.*.{hasMany,morphMany,hasManyThrough}", cardinality: one-to-many, target: {argument: 0, keyword: related}}
      - {call: "Illuminate.*.belongsTo", cardinality: many-to-one, target: {argument: 0, keyword: related}}
      - call: "Illuminate.*.belongsToMany"
        cardinality: many-to-many
        target: {argument: 0, keyword: related}
        through: {argument: 1, keyword: table}
      - call: "Illuminate.*.{morphToMany,morphedByMany}"
        cardinality: many-to-many
        target: {argument: 0, keyword: related}
    conventions: eloquent

migrations:
  files: "{,*/}{migrations,Migrations}/*.php"
  steps:
    - {call: create, receiver: "*Schema*", does: create-table, table: {argument: 0}}
    - {call: table, receiver: "*Schema*", does: alter-table, table: {argument: 0}}
    - {call: rename, receiver: "*Schema*", does: rename-table, table: {argument: 0}, to: {argument: 1}}
    - {call: [drop, dropIfExists], does: drop-table, table: {argument: 0}}
    - {call: dropColumns, does: drop-column, table: {argument: 0}, column: {argument: 1}}
    # Inside a table's block.
    - {call: rename, receiver: "*.Blueprint*", does: rename-table, to: {argument: 0}}
    - call: ["{,unsigned}{Big,Medium,Small,Tiny}Integer", "{big,medium,small,tiny}{Integer,Increments,Text}", unsignedInteger, integer, increments,
             string, char, text, longText, boolean, binary, float, double, decimal, unsignedDecimal, json, jsonb, year, date,
             "{dateTime,datetime,time,timestamp}{,Tz}", ipAddress, macAddress, geometry, geography, vector, "foreign{Id,Uuid,Ulid,IdFor}"]
      does: add-column
      column: {argument: 0}
    - {call: [enum, set], does: add-column, column: {argument: 0}, states: {argument: 1}}
    - {call: id, does: add-column, column: {argument: 0}, columns: [id], type: bigIncrements}
    - {call: uuid, does: add-column, column: {argument: 0}, columns: [uuid]}
    - {call: ulid, does: add-column, column: {argument: 0}, columns: [ulid]}
    - {call: ["timestamps{,Tz}", nullableTimestamps], does: add-column, columns: [created_at, updated_at], type: timestamp}
    - {call: "softDeletes{,Tz}", does: add-column, column: {argument: 0}, columns: [deleted_at], type: timestamp}
    - {call: rememberToken, does: add-column, columns: [remember_token], type: string}
    - {call: [morphs, "{nullable,uuid,ulid,nullableUuid,nullableUlid}Morphs"], does: add-column, column: {argument: 0}, columns: ["{}_type", "{}_id"]}
    - {call: renameColumn, does: rename-column, column: {argument: 0}, to: {argument: 1}}
    - {call: [dropColumn, dropConstrainedForeignId], does: drop-column, column: {argument: 0}, variadic: true}
    - {call: dropMorphs, does: drop-column, column: {argument: 0}, columns: ["{}_type", "{}_id"]}
    - {call: dropTimestamps, does: drop-column, columns: [created_at, updated_at]}
    - {call: dropSoftDeletes, does: drop-column, columns: [deleted_at]}
    - {call: ["on", constrained], does: add-foreign-key, to: {argument: 0, keyword: table}}
    - {call: dropForeign, does: drop-foreign-key, column: {argument: 0}}

queries:
  reads: [all, get, "first{,OrFail,OrNew,Where}", "find{,OrFail,Many,OrNew}", sole, count, sum, min, max, exists, pluck, value, "{,simple,cursor}{P,p}aginate", "chunk{,ById}", refresh, fresh]
  writes: ["{save,update,delete}{,Quietly,OrFail}", "{create,save}Many", create, forceCreate, insert, insertGetId, upsert, "{update,first}OrCreate", updateOrInsert,
           destroy, forceDelete, restore, increment, decrement, touch, truncate]
  passes: [query, newQuery, "where*", "orWhere*", "with*", "orderBy*", "{left,right,}{J,j}oin", select, latest, oldest, limit, take, skip, has, when, scopes, fill, forceFill, make, newInstance]
  links: [attach, detach, "sync{,WithoutDetaching}", toggle, updateExistingPivot]
  one_row: ["first{,OrFail,OrNew,OrCreate,Where}", "find{,OrFail,OrNew}", sole, create, forceCreate, updateOrCreate, make, newInstance, fill, forceFill]
  scope_prefix: scope
  loads_parameters: true
  current_user:
    written: "{auth,Auth,request,this.request,auth.guard,Auth.guard}.user"
    base: [Illuminate.Foundation.Auth.User, Illuminate.Contracts.Auth.Authenticatable]
  calls:
    - {call: "{Illuminate.Support.Facades.Auth,Auth,auth()}.{attempt,once,validate}", does: read, of_user: true}
    - {call: "{Illuminate.Support.Facades.,}DB.table", does: nothing, names_table: true}

examples:
  - files:
      app/Models/Boat.php: |
        <?php
        namespace App\Models;

        use Illuminate\Database\Eloquent\Model;

        enum State: string { case Moored = 'moored'; case Away = 'away'; }

        class Base extends Model {}

        trait Docked
        {
            public function dock() { return $this->belongsTo(DryDock::class)->withDefault(); }
        }

        class Boat extends Base
        {
            use Docked;

            protected $casts = ['state' => State::class];

            public function crew() { return $this->belongsToMany('App\Models\Sailor', 'crews'); }
            public function cargo() { return $this->morphTo(); }
        }

        class Sailor extends Base { protected $table = 'people'; }
        class Captain extends Sailor {}
        class DryDock extends Base {}
      database/migrations/2020_01_01_start.php: |
        <?php
        use Illuminate\Database\Migrations\Migration;
        use Illuminate\Support\Facades\Schema;

        return new class extends Migration {
            public function up(): void
            {
                Schema::create('boats', function ($table) {
                    $table->id();
                    $table->string('status');
                    $table->enum('drive', ['sail', 'oar']);
                });
                Schema::table('boats', fn ($table) => $table->renameColumn('status', 'state'));
                Schema::create('crews', function ($table) {
                    $table->integer('boat_id');
                    $table->integer('sailor_id');
                });
                Schema::create('logs', function ($table) {
                    $table->foreignId('boat_id')->constrained();
                });
            }

            public function down(): void
            {
                Schema::dropIfExists('boats');
            }
        };
    entities:
      - "Boat in boats: id, state(moored|away), drive(sail|oar)"
      - "DryDock in dry_docks: "
      - "Sailor in people: "
      - "logs in logs: boat_id"
    relations: [Boat.dock many-to-one DryDock, Boat.crew many-to-many Sailor, logs.boat_id many-to-one Boat]
  - files:
      composer.json: '{"require": {"laravel/framework": "^11"}}'
      app/Models/Boat.php: |
        <?php
        namespace App\Models;
        use Illuminate\Database\Eloquent\Model;
        class Boat extends Model {
            public function scopeMoored($query) { return $query; }
        }
      routes/web.php: |
        <?php
        use App\Models\Boat;
        use Illuminate\Support\Facades\Route;
        Route::get('/boats', fn () => Boat::query()->moored()->get());
        Route::delete('/boats/{boat}', function (Boat $boat) { $boat->delete(); });
    effects: ["GET /boats: read Boat", "DELETE /boats/{boat}: read Boat", "DELETE /boats/{boat}: write Boat"]
