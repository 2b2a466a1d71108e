name: Dramatiq
language: python
imports: dramatiq

jobs:
  - {call: dramatiq.actor, name: {keyword: actor_name}, schedule: {keyword: periodic}}
  - {extends: dramatiq.GenericActor, runs: perform}
queues:
  - method: [send, send_with_options, message, message_with_options]

examples:
  - files:
      tasks.py: |
        import dramatiq
        @dramatiq.actor
        def moor(): ...
        def order(socket):
            moor.send()
            socket.send()
    jobs: [moor -> moor]
    callers: [moor <- order]
