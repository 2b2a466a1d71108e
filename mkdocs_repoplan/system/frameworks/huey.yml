name: huey
language: python
imports: [huey, django_huey]

jobs:
  - {call: "{huey.*,django_huey}.{task,db_task,on_commit_task}", name: {keyword: name}, queued_by_calling: true}
  - {call: ["{huey.*,django_huey}.{periodic_task,db_periodic_task}"], name: {keyword: name}, schedule: {argument: 0}}
queues:
  - method: schedule

examples:
  - files:
      tasks.py: |
        from huey import crontab
        from huey.contrib.djhuey import HUEY, db_periodic_task
        def retrying():
            def decorate(function):
                return HUEY.task(retries=3)(function)
            return decorate
        @retrying()
        def moor(): ...
        @db_periodic_task(crontab(minute="*"))
        @HUEY.lock_task("sweep")
        def sweep():
            moor()
    jobs: [moor -> moor, 'sweep -> sweep at crontab(minute="*")']
    callers: [moor <- sweep]
