name: RQ
language: python
imports: [rq, django_rq, flask_rq2, rq_scheduler]

jobs:
  - call: [rq.decorators.job, django_rq.job, "flask_rq2.*.job"]
  - {call: "{rq_scheduler,django_rq}.*.cron", handler: {argument: 1, keyword: func}, schedule: {argument: 0}}
  - call: "{rq_scheduler,django_rq}.*.schedule"
    handler: {argument: 1, keyword: func}
    interval: {keyword: interval}
    unit: s
queues:
  - method: [delay, queue]
  - {call: "*.{enqueue,enqueue_call}", target: {argument: 0, keyword: [f, func]}}
  - {call: "*.{enqueue_at,enqueue_in}", target: {argument: 1}}

examples:
  - files:
      shop/tasks.py: |
        def export(): ...
        def sweep(): ...
      shop/views.py: |
        from rq import Queue
        from shop import tasks
        queue = Queue()
        def launch(name): queue.enqueue(f"shop.tasks.{name}")
        def download(): launch("export")
        def tidy(): queue.enqueue_in(60, tasks.sweep)
    jobs: [export -> export, sweep -> sweep]
    callers: [export <- download, sweep <- tidy]
