name: Celery
language: python
imports: celery

jobs:
  - call: ["celery{,.*}.{shared_task,task}", "celery.*.task()"]
    handler: {argument: 0}
    name: {keyword: name}
  - {call: "celery.*.periodic_task", name: {keyword: name}, schedule: {keyword: run_every}}
  - {extends: "celery.*Task", runs: run}
  - {method: add_periodic_task, handler: {argument: 1, keyword: sig}, schedule: {argument: 0, keyword: schedule}}
schedule_tables:
  - {job: task, schedule: schedule}
queues:
  # A signature counts where it is made, as it is queued later among others in a chain or a group.
  - method: [delay, apply_async, delay_on_commit, apply_async_on_commit, s, si, signature]
  - {call: ["celery.*.send_task", celery.signature], target: {argument: 0, keyword: name}}
events:
  - call: ["celery.signals.*.connect", "celery.*.on_{configure,after_configure,after_finalize}.connect"]
    name: receiver
    handler: {argument: 0}

examples:
  - files:
      shop/app.py: |
        from celery import Celery
        from celery.schedules import crontab
        app = Celery()
        app.conf.beat_schedule = {
            "nightly": {"task": "shop.tasks.sweep", "schedule": crontab(hour=3)},
            "unread": {"task": compute(), "schedule": 60},
        }
      shop/tasks.py: |
        from celery import shared_task
        from shop.app import app
        @shared_task
        def sweep(): ...
        @app.task(name="boats.moor")
        def moor(): ...
        @app.on_after_configure.connect
        def plan(sender):
            sender.add_periodic_task(10, moor.s())
        def order(timer):
            sweep.s().delay()
            app.send_task("boats.moor")
            timer.delay()
        def direct():
            sweep()
    jobs: [sweep -> sweep at crontab(hour=3), boats.moor -> moor at 10]
    events: [on_after_configure -> plan]
    callers: [sweep <- order, boats.moor <- order, boats.moor <- plan]
    gaps: ["shop/app.py:6"]
  - files:
      settings.py: |
        import os
        from celery.schedules import crontab
        def plan():
            schedule = {}
            for row in [{"task": "sweep", "when": "0 3 * * *"}, {"task": "moor", "when": "5 * * * *"}]:
                minute, hour, day, month, weekday = os.getenv("CRON", row["when"]).split(" ")
                schedule[row["task"]] = {"task": row["task"], "schedule": crontab(minute, hour, weekday, day, month)}
            return schedule
    jobs: ["sweep at 0 3 * * *", "moor at 5 * * * *"]
