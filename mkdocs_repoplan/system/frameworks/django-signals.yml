name: django-signals
language: python
imports: django

events:
  - call: django.dispatch{,.dispatcher}.receiver
    name: {argument: 0, keyword: signal}
    subject: {keyword: sender}
  - call: ["django.*Signal().connect", "{django,allauth,django_auth_ldap,axes,corsheaders}.*signals.*.connect"]
    name: receiver
    handler: {argument: 0, keyword: receiver}
    subject: {argument: 1, keyword: sender}
emits:
  - {method: [send, send_robust, asend, asend_robust], subject: {argument: 0, keyword: sender}}

examples:
  - files:
      signals.py: |
        import sqlite3
        from django.db.models.signals import post_delete, post_save
        from django.dispatch import Signal, receiver
        moored, sunk = Signal(), Signal()
        class Boat: ...
        class Dock: ...
        @receiver([post_save, post_delete], sender=Boat)
        def index(): ...
        def greet(): ...
        moored.connect(greet)
        sqlite3.connect(greet)
        def moor():
            moored.send(sender=Boat)
            post_save.send(Boat)
        def other():
            sunk.send(sender=Boat)
            post_save.send(Dock)
    events: [post_save (Boat) -> index, post_delete (Boat) -> index, moored -> greet]
    callers: [moored <- moor, post_save (Boat) <- moor]
