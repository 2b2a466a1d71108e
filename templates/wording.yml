# The words of the generated pages.
#
# To change some, put a wording.yml into your own templates folder, with only those entries:
#
#   installation:
#     checkout: From source
#
# - The words are plain text, not Markdown or HTML.
# - {name} stands for a value, such as a citation, a link or a number. You may move it, but not leave it
#   out. The exception is {count}.
# - Where an entry has `one` and `other`, `one` is used if {count} is 1.
# - The titles of a table are under `columns`.

lists:
  separator: ", "
  last_separator: " and "
  more: "{count} more"
  some: "{items}, among others"
  bare_names: "Also: {names}."

# Sections that several kinds of page have.
sections:
  children: In this part
  files: Files
  file_count: {one: "{count} file", other: "{count} files"}
  columns: {file: File, summary: Summary}

# What stands around a model's text.
prose:
  caption: "{title}:"
  code: "The code of {name}"
  sources: "Sources: {sources}"
  more: More from the code
  gone_page: another page
  arrows: {calls: calls, calls_member: "calls {name}", dispatches: may call, inherits: derives from, uses: uses}

# A page that is too large for one HTML file.
long_page:
  part_title: "{title}, part {number}"
  continued: "Continued in {page}."
  too_long: A passage is too long to show here. It is in the sources.

# The changelog, the contributing guide and the security policy.
document:
  hosted: "This site has its own page for this: {page}."
  rest: "The rest is in {lines}."
  earlier_releases: Earlier releases
  upgrade:
    heading: Upgrade guide
    summary: "How to move from an earlier version, from {file}"

# The authors' instructions that a page links to and does not quote.
instructions:
  elsewhere: Further instructions
  link: "{title}, in {document}"
  outdated: "These steps in {lines} name code that was not found, and may be out of date."

installation:
  checkout: From a checkout
  further_steps: "The commands for a checkout are in {page}."
  runtimes: Language versions
  versions:
    line: "{name}: {facts}."
    required: "{file} asks for {version}"
    used: "{file} uses {versions}"
    outdated: "{file} names {name} {version}, which is older than any of these, and may no longer be enough."
  needs:
    heading: Dependencies
    columns: {name: Name, value: Version}
  extras:
    heading: Optional features
    columns: {name: Name, value: Brings in}
  programs:
    heading: Programs that it installs
    columns: {name: Name, value: Runs}
  declared: "As {file} declares them"
  packages:
    heading: Packages in this repository
    columns: {package: Package, folder: Folder, description: Description}
    more: "And {count} more."
  no_steps: "No installation steps were found. Start with {file}."

development:
  goals:
    setup: Commands to set up
    run: Commands to run it
    build: Commands to build
    test: Commands to test
    lint: Commands to lint and format
    docs: Commands for the documentation
    release: Commands to release
  commands:
    columns: {command: Command, note: What it does, source: From}
    runs: "Runs {command}"
    used_by_ci: As CI does it.
    standard: The tool's standard command.
    compose: "Starts the Compose file's services, such as {names}."
  built_first:
    heading: What to build first
    text: "CI runs {builds} before {test}, so a fresh checkout may need that before it runs or passes its tests."
  tests:
    heading: Where the tests live
    columns: {place: Place, sample: A typical one}
    beside_code: "Beside the code, as {pattern}"
  ci:
    heading: Continuous integration
    columns: {workflow: Workflow, triggers: Started by, commands: Its main commands}
    unread: See the file.
    triggers:
      push: a push
      tag: a pushed tag
      pull_request: a pull request
      release: a release
      schedule: a schedule
      manual: a manual start
      workflow: another workflow

overview:
  whole_list: The whole list
  example: A first example
  stack:
    heading: What it is built on
    languages: "Written in {names}."
    framework: "{names}, for {roles}."
    roles:
      route: the HTTP routes
      entity: the data model
      job: background jobs
      event: events
      command: commands
      interface: the user interface
      template: templates that the server fills in
      database: which it has database drivers
      service: which it has clients
      server: serving the application
    libraries: "The packages that its code uses most: {names}."
    other_libraries: "The other packages that its code uses most: {names}."
    no_dependencies: "{file} declares no dependencies that are needed at run time."
  running:
    heading: What runs
    scheduled: "On a schedule: {names}."
    scheduled_some: "On a schedule: jobs such as {names}."
    process: "{name}, in {file}: {facts}"
    job: "{name} ({schedule})"
    queued: "In the background: {names}."
    queued_some: "In the background: jobs such as {names}."
    more: "The details are in {pages}."
  features:
    heading: The main features in the code
    columns: {page: Feature, description: What it covers}
  flows: The main flows
  concepts:
    heading: The central ideas
    columns: {name: Name, description: What it is, methods: Main methods, page: Explained in}
    related: "See also {name}: {sentence}"
  packages:
    heading: Packages
    columns: {package: Package, description: What it is, page: Explained in}
    rest: The other packages
  reading:
    heading: What to read
    code: "In the code, begin with {definitions}."
    start: "{name} ({file}) for {page}"

# What the overview and the architecture page say of a definition or a page, beside the authors' words.
descriptions:
  flow_starts: "The main flow starts at {name}: see {flow}."
  flow_ends: "Leads to {name}"
  flow_passes: "The main flow runs through {name}."
  method: "Its {name}: {sentence}"
  fields: "Holds {names}."
  first_fields: "Holds {names}, among other fields."
  stores: "Stores {names}."
  routes: "Answers {names}."
  first_routes: "Answers routes such as {names}."
  routes_under: "Answers routes under {paths}."
  commands: "Provides {names}."
  first_commands: "Provides commands such as {names}."
  much_used: "Other parts use its {name}: {sentence}"
  taken: "Provides {names} to {page}."
  main_definitions: "Its main definitions: {names}."
  children: "Holds {pages}."
  first_children: "Holds {pages}, among others."
  family: "Kinds of {base}, such as {names}."
  definition: "{name}: {sentence}"

map:
  heading: The map
  title: What each part takes from the others
  omitted: Only the main parts and their strongest dependencies are shown.

architecture:
  requests:
    heading: How a request reaches the data
    # The title of the first column, and then of the others.
    ways: {write: Most changes pass through, read: Most reads pass through}
    columns: {count: Routes, example: For example}
    direct: "Directly from {kind}"
    write: "{route}: {calls} writes {entity}."
    read: "{route}: {calls} reads {entity}."
    unnamed: its handler
  parts:
    heading: The parts
    columns: {part: Part, purpose: What it is for, place: Mainly in, needs: Builds mainly on}
  cycles:
    heading: Parts that depend on each other
    pair: "{upper} uses {taken} from {lower}, which in turn uses {taken_back}."

flow:
  # By what starts it: {name} is the route, job, command, event, program, class or function.
  headings:
    route: "What happens on {name}"
    job: "What the job {name} does"
    command: "What the command {name} does"
    event: "What happens on the event {name}"
    example: "What a call of {name} does"
    callable: "What happens when a {name} is called"
    server: "How {name} serves a request"
    program: "How {name} starts"
    function: "What {name} does"
  # A step's sentence is one of `starts` or `actions`, perhaps with one of `does` or `may_do`.
  sentence: "{step}."
  explained: "{step}: {details}"
  which_does: "{step}, which {does}"
  and_does: "{step} and {does}"
  it_does: "It {does}."
  starts:
    route: "{symbol} handles {name}"
    job: "{symbol} runs as the job {name}"
    command: "{symbol} runs for the command {name}"
    event: "{symbol} runs on the event {name}"
    example: "The first example calls {symbol}"
    callable: "The first example makes a {name}. Calling that runs {symbol}"
    server: "{symbol} is called by a web server for each request"
    program: "{symbol} starts the program"
    function: "It begins in {symbol}"
    unnamed: "The handler of {symbol} runs"
    label: "{symbol}"
  actions:
    guard: "{callee} runs before the handler"
    call: "{caller} calls {callee}"
    new: "{caller} creates {callee}"
    called_back: "{caller} runs the function that it was given, which calls {callee}"
    inherited: "The framework's part of {caller} calls {callee}"
    job: "{callee} runs"
    passed: "{caller} passes {callee} to {receiver}"
    returned: "{caller} returns a function. When that is called later, it runs {callee}"
    overridden: "{caller} calls the object's own {callee}"
    return: "{caller} returns early"
  in_turn: "{earlier}, then {callee}"
  # Stands for {callee} where that only passes the call on.
  passed_on: "{through}, which calls {callee}"
  lead_in: "{conditions}:"
  conditions:
    if: "if {test}"
    unless: "unless {test}"
    other_case: in the remaining cases
    loop: "in the loop {test}"
    handler: "in {test}"
    callback: "inside {test}"
    dispatch: depending on the object or key
    goroutine: in a goroutine
    later: later, as a job
    returned: when the returned function is called
  # For conditions that are too long or too many to quote. {lines} cites them.
  some_cases: "in some cases ({lines})"
  or: " or "
  schedule: "Its schedule is {schedule}."
  returns: "{caller} then returns."
  # The other calls that the same caller may make, and that are no steps.
  omitted_before: "{callee} (perhaps after {names})"
  omitted_after: "{callee} (perhaps followed by {names})"
  does:
    read: {named: "reads {names}", unnamed: reads the database}
    write: {named: "writes {names}", unnamed: writes to the database}
    http: {named: "sends a request to {names}", unnamed: sends an HTTP request}
    mail: {named: "sends mail through {names}", unnamed: sends mail}
    queue: {named: "queues {names}", unnamed: sends a message to a queue}
    subprocess: {named: "runs the program {names}", unnamed: runs another program}
    file: {named: "uses the file {names}", unnamed: uses the file system}
    commit: {named: "commits the changes to {names}", unnamed: commits the changes to the database}
    dependency: {named: "goes into the package {names}", unnamed: goes into another package}
    user_code: {named: "runs {names}", unnamed: "runs code that was handed in, such as the user's own"}
  does_when:
    write: "writes {names} {when}"
    queue: "queues {names} {when}"
  event: "The event is {name}."
  may_do:
    write: {named: "may write {names}", unnamed: may write to the database}
    http: {named: "may send a request to {names}", unnamed: may send an HTTP request}
    mail: {named: "may send mail through {names}", unnamed: may send mail}
    queue: {named: "may queue {names}", unnamed: may send a message to a queue}
    subprocess: {named: "may run the program {names}", unnamed: may run another program}
    file: {named: "may use the file {names}", unnamed: may use the file system}
    commit: {named: "may commit the changes to {names}", unnamed: may commit the changes to the database}
    dependency: {named: "may go into the package {names}", unnamed: may go into another package}
    user_code: {named: "may run {names}", unnamed: "may run code that was handed in, such as the user's own"}
  error: "{name} {when}"
  raises: "raises {errors}"
  may_raise: "may raise {errors}"
  alternatives: "The same call may run {names} instead."
  some_alternatives: "The same call may run another implementation instead, such as {names}."
  implementations: "{count} classes implement it, such as {names}."
  with_link: "{callee} ({link})"
  its_steps: its steps
  told_elsewhere: "The page {page} follows {name} step by step."
  code: Code
  diagram: "The main path of {name}"

# The sections of the authors' guides that a page links to and does not quote.
guides:
  heading: In the project's guides
  link: "{document}: {headings}"
  old: "{document}, which may be out of date."
  rest: More from the guide

# A diagram that the authors wrote in Mermaid.
mermaid:
  title: "As drawn in {document}"
  notes: Its notes are left out.
  code: A diagram, in Mermaid's notation

decisions:
  aims: Aims and alternatives
  records:
    heading: Decision records
    columns: {title: Record, status: Status, outcome: What was decided}
  code:
    heading: "Reasons in the code: {page}"

# The page of a feature, or of a part of the code.
component:
  example: Example
  data:
    heading: Data
    fields: "Holds {names}."
    some_fields: "Its first fields are {names}."
    rest: "Its other entities are in {page}."
  ways_in:
    heading: Ways in
    rest: The other ways in
  definitions:
    heading: How it is built
    others: Also here
    columns: {name: Name, description: What it does}
    extend: "Extends {bases}."
    implement: "Implements {bases}."
    include: "Includes {bases}."
    methods: "It is used through {names}."
    rest_of_doc: "More on {name}"
    parameters: "The parameters of {name}"
    likewise: "Likewise {names}."
    attributes:
      summary: "The attributes of {name}"
      columns: {name: Attribute, description: Meaning}
  diagram:
    title: "How the main definitions of {page} fit together"
    on_page: "in {page}"
    # The labels of arrows.
    extend: extends
    implement: implements
    include: includes
    uses: uses
    creates: creates
    calls: calls
    calls_member: "calls {name}"
  settings:
    heading: Settings
    many: "The settings that this code reads are in {page}."
  reference:
    heading: Reference
    summary: Files and definitions
    columns: {file: File, contents: What is in it}
    uses: "Builds on {pages}."
    used_by: "Used by {pages}."

# What the code itself explains.
behaviour:
  conditions:
    if: "if {test}"
    and_if: "and {test}"
    unless: "unless {test}"
    and_unless: "and not {test}"
    handler: "in {test}"
    local: "{name} is {test}"
    locals: "Here {clauses}."
  redirect: a redirect
  states:
    heading: States
    # The title of the first column, and then of the others.
    values: "Value of {name}"
    columns: {meaning: Meaning, setters: Set by, returners: Returned by, users: Used in}
    default: The default.
    others: others
  dispatch:
    heading: What leads where
    map: "{name} maps each key to its implementation."
    list: "{name} lists these, in this order."
    switch: "{name} chooses by {subject}."
    partial: It has more entries than these.
    registry: "These are registered through {name}."
    readers: "The table is used in {names}."
    columns: {key: Key, target: Leads to, about: What that is}
    namesakes: "Each key leads to the code that is named after it: {pairs}."
    rest: The other keys
    default: "Anything else leads to {code}."
  refusals:
    heading: When it refuses
    columns: {where: Where, when: When, answer: With}
  errors:
    heading: Errors
    columns: {name: Error, base: A kind of, meaning: Meaning, raisers: Raised by}
    example: "{name}, for example {when}"
    kinds: "The kinds of {bases} include {names}."
  access:
    heading: Who may do what
    setting: "The setting {name} includes {classes}."
    paths:
      opening: "{name} decides by a request's path. The first row that matches holds."
      columns: {paths: Requests, decision: Rule}
      any: Any request
    roles:
      columns: {role: Role, permissions: Permissions}
      none: None
    # The title of the first column, and then of the others.
    guards: Guard, run before the handler
    calls: Check that a handler may call
    columns: {decision: What it decides, routes: Routes}
    rest: The less used checks
    # What the checks of frameworks are known to require.
    requires:
      login: Requires a signed-in user.
      login_and_role: Requires a signed-in user, and any role or policy that it is given.
      login_to_write: Requires a signed-in user, except for GET, HEAD and OPTIONS.
      staff: Requires a user who is marked as staff.
      permission: Requires the role, permission or policy that it is given.
      model_permission: Requires a signed-in user, who for a change needs that permission on the model.
      credentials: Checks the credentials or the token that come with the request.
      test: Requires that the test which it is given holds.
      guest: Turns away a user who is signed in.
      nobody: Refuses everyone.
    returns: "Can return {results}."
    granted: "true"
    otherwise: "otherwise {result}"
    either: ", or "
    refuses: "Refuses {when}, with {answer}."
    may_refuse: "Can refuse with {answer}."
    through: "Can answer {statuses}, through {name}."
    given: "With {arguments}: {routes}"
    every_route: Every route
    some_routes: "{routes}, among others"
    arguments:
      summary: "What {name} is given, and where"
      columns: {arguments: Given, routes: Routes}
    caveat: A route that is not named here need not be public, as other code may protect it.

# What the pages on routes, jobs and commands say of each.
entry_points:
  # The title of the first column, and then of the others.
  kinds: {route: Route, job: Job, command: Command, event: Event}
  columns: {schedule: Schedule, effects: What it does}
  condition: "Only if {condition}."
  runs: "Runs {handler_and_guards}."
  callees: "Its code calls {names}."
  some_reads: "Reads {names}, and may read more."
  never_queued: No code was found that queues it.
  guards: "after {names}"
  conditional_guard: "{guard} (if {condition})"
  without_guards: "without {names}"
  callers:
    route: "Called from {names}."
    job: "Queued by {names}."
    event: "Sent by {names}."
    command: "Run by {names}."
  # {names} are entities, hosts, jobs or programs. Where the code names none, {lines} says where it happens.
  effects:
    write: {named: "Writes {names}.", unnamed: "Writes to the database in {lines}."}
    read: {named: "Reads {names}.", unnamed: "Reads the database in {lines}."}
    queue: {named: "Queues {names}.", unnamed: "Queues a job in {lines}."}
    http: {named: "Calls {names}.", unnamed: "Makes an HTTP request in {lines}."}
    mail: {named: "Sends mail through {names}.", unnamed: "Sends mail in {lines}."}
    subprocess: {named: "Starts the program {names}.", unnamed: "Starts a program in {lines}."}
    file: {named: "Uses the file {names}.", unnamed: "Uses files in {lines}."}

# A list that is known to be partial.
gaps:
  summary:
    one: "This list is partial: 1 place in the code could not be read"
    other: "This list is partial: {count} places in the code could not be read"
  reason: "{reason} {lines}"

system:
  diagram:
    title: The processes, the code and the services that it uses
    omitted: "Not shown: {count} more, which the tables below have."
    code: The code in this repository
    database: Stored data
    ports: {one: "port {ports}", other: "ports {ports}"}
  counts:
    entity: {one: "{count} entity", other: "{count} entities"}
    route: {one: "{count} route", other: "{count} routes"}
    job: {one: "{count} job", other: "{count} jobs"}
    command: {one: "{count} command", other: "{count} commands"}
    event: {one: "{count} event handler", other: "{count} event handlers"}
  processes:
    heading: Processes
    columns: {name: Process, runs: What it runs, network: Ports and dependencies}
    image: "The image {image}."
    command: "Runs {command}."
    indirect_command: "Runs {command}, which runs {inner}."
    starts: "Starts {symbol}."
    ports: {one: "Port {ports}.", other: "Ports {ports}."}
    uses: "Uses {names}."
    uses_with: "With {file}, it uses {names}."
    volumes: "Mounts {volumes}."
    comment: "The comment above it: {comment}."
    files: "Declared in {files}."
    apart: Containers that are declared apart, and that the application does not name as dependencies
  tool_services:
    heading: What only commands and scripts call
  services:
    heading: What the code calls
    caveat: These calls could be followed from an entry point. The code may make others.
    columns: {service: Service, place: Called in, entry_points: On behalf of}
    # For calls whose target the code does not spell out.
    http: Hosts that are known only at run time
    mail: Mail
    queue: Message queue
    subprocess: Other programs

data_model:
  lead: "Of the {count} entities, {names} have the most relations. Closely related ones are shown together."
  clusters:
    columns: {cluster: Part, entities: Entities}
    heading: "Around {name}"
    unrelated: Entities with no declared relation
  diagram:
    title: "How the entities around {name} are related"
    legend: "1:N leads from one to many."
    outside: "A dashed box is described elsewhere, or belongs to a library."
    omitted: "Not shown: relations to {names}."
    more_arrows: {one: "One more relation is named below.", other: "{count} more relations are named below."}
    one-to-one: "1:1"
    one-to-many: "1:N"
    many-to-many: "N:M"
  stored: "{entity} is stored in the table {table}."
  holds: "{entity} holds {fields}."
  holds_in_table: "{entity}, in the table {table}, holds {fields}."
  declared: "Declared as {entity}."
  relations:
    named: "{entity} (as {name})"
    many-to-one: "Each refers to {names}."
    one-to-one: "It is linked, one to one, with {names}."
    one-to-many: "Each has many {names}."
    many-to-many: "It is linked, many to many, with {names}."
  states: "The values of {field}: {values}."
  writers: "Known to be written by {names}."
  fields:
    summary: {one: "{count} known field", other: "{count} known fields"}
    columns: {name: Field, type: Type, description: Meaning}

jobs:
  scheduled:
    heading: On a schedule
  queued:
    heading: On demand
  events:
    heading: When an event occurs

commands:
  columns: {command: Command, help: What it does, handler: Runs}
  handler: "Runs {symbol}."
  options:
    columns: {option: Option, help: Meaning, default: Default}

configuration:
  columns: {setting: Setting, default: Default, help: Meaning}
  must_be_set: {one: "One setting is required: {names}.", other: "{count} settings are required: {names}."}
  subject: "{prefix}*"
  rest: Other settings
  required: Required
  required_by: "Needed by {reader}"
  empty: Empty
  other_default: "{default} in {reader}"
  other_default_if: "{default} if {condition}"
  tuned: "{file} sets {values}."
  set_to: "{name} to {value}"
  aliases: "Also set as {names}."
  in_sample: "set in {file}"
  hidden: Has one, which is not shown
  hidden_value: A value that is not shown
  users: "Used by {names}."
  test: "Tested in {test}."
  sample: "{file} opens with this:"

routes:
  incomplete: A path with … has a part that could not be read from the code, such as the prefix of its router.
  guards:
    page: "Every route runs after {names}."
    routine: "At least half of the routes run after {names}, which the tables leave out."
    all: "These routes run after {names}."
    most: "Except where a row says otherwise, these routes run after {names}."
  resources:
    index: "The {count} routes are grouped by their paths: {links}."
    all: All routes
    rest: Other routes
    rest_below: "Other routes below {prefix}"

# How to add one more to a family: the subclasses of a base, or the entries of a folder.
extending:
  heading: {class: "Adding another {name}", folder: "Adding to {name}"}
  subclass: "Subclass {base}, as {example} does."
  implement: "Implement {base}, as {example} does."
  folder: {all: "All are in {folder}.", most: "Most are in {folder}.", many: "Many are in {folder}."}
  new_file: "Add a file to {folder}, like {example}."
  new_folder: "Add a folder to {folder}, like {example}."
  required: "It must define {names}."
  required_many: "It must define all {count} of its methods."
  may_require: "Its outside base {name} may require more."
  usual: {all: "All define {names}.", most: "Most define {names}.", many: "Many define {names}."}
  outside_base: {all: "All derive from {name}.", most: "Most derive from {name}."}
  registry:
    all: "{registry} in {file} lists them all."
    most: "{registry} in {file} lists most of them."
    many: "{registry} in {file} lists many of them."
  mentions:
    all: "All are also named in {places}."
    most: "Most are also named in {places}."
    many: "Many are also named in {places}."
  files_of: "{count} files of {folder}"
  lone:
    heading: Writing your own
  history:
    changed: "Of the last {count} commits that added one, most also changed {places}."
    extended: "Of the last {count} commits that added one, most also added a file to {folders}."
    latest: "Commit {commit} added {member}: “{subject}”"

usual_additions:
  heading: Where to add one more
  kinds: {route: A route, job: A job, command: A command, entity: An entity, setting: A setting}
  with_framework: "{thing} with {framework}"
  declared:
    all: "{thing}: they are declared in {where}, such as {example}."
    most: "{thing}: most are declared in {where}, such as {example}."
  handlers: "Their handlers are in {where}."
  described: "They are described in {where}."
  migrations: "A migration: they are in {folder}, such as {example}."
  index: {all: "{file} lists them all.", most: "{file} lists most of them."}
  families: "See the steps for {families}."
  family: "{name} on {page}"

# The names of tests.
promises:
  heading: What the tests promise
  promise: "{sentence} ({test})"
  files: "Tested in {files}."
  main_files: "Tested mainly in {files}."

public_interface:
  heading: What is public
  file: "{package} exports these names from {file}:"
  part_of_file: "The exports of {package}, from {file}, include these names:"
  package: "{package} exports these types and functions from the folder of {file}:"
  columns: {page: Page, names: Names}
  all: The exported names
  deprecated: "{name} (deprecated)"
  internal_paths:
    all: "Private by their names: {names}."
    some: "Private by their names are, among others, {names}."
  internal_symbols:
    all: "Marked as internal: {names}."
    some: "Marked as internal are, among others, {names}."

deprecations:
  heading: Deprecated
  columns: {name: Name, since: Since, advice: Advice}
  partial: "Some uses of {name}"
  rest: More that is deprecated
  none: No decorator, doc tag or warning was found that marks any of the code as deprecated.

dependency_uses:
  heading: What is left to dependencies
  columns: {name: Dependency, uses: Main uses}
  extends: "{user} extends {names}."
  implements: "{user} implements {names}."
  calls: "{user} calls {names}."
  applies: "{user} applies {names}."
  loads: "{user} may load {names} by its name, so its calls were not traced."
  imports: "{user} imports {names}."
  by_page: "Used most in {pages}. The code mainly takes {names} from it."
  none: "{file} requires no other package at run time."
  rest: Dependencies that fewer files use
