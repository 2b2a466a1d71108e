name: sqlalchemy-events
language: python
imports: [sqlalchemy, flask_sqlalchemy]

events:
  - call: ["sqlalchemy.event.{listens_for,listen}", "flask_sqlalchemy.*.event.{listens_for,listen}"]
    name: {argument: 1, keyword: identifier}
    subject: {argument: 0, keyword: target}
    handler: {argument: 2, keyword: fn}

examples:
  - files:
      models.py: |
        from sqlalchemy import event
        class Boat: ...
        @event.listens_for(Boat.name, "set")
        def trim(): ...
        def index(): ...
        event.listen(Boat, "after_insert", index)
    events: [set (Boat.name) -> trim, after_insert (Boat) -> index]
