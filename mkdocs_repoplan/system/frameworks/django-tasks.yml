# Django's own tasks, and the smaller queues that are used with it.
name: django-tasks
language: python
imports: [django.tasks, django_tasks, django_q, background_task]

jobs:
  - call: "{django.tasks,django_tasks}.task"
  - {call: background_task.background, queued_by_calling: true}
  - call: [django_q.tasks.schedule, "django_q.models.Schedule.objects.{create,get_or_create,update_or_create}"]
    handler: {argument: 0, keyword: func}
    schedule: {keyword: [cron, schedule_type]}
    schedule_parts: minutes
queues:
  - method: [enqueue, aenqueue]
  - {call: "django_q.tasks.{async_task,AsyncTask}", target: {argument: 0, keyword: func}}

examples:
  - files:
      shop/tasks.py: |
        from django.tasks import task
        from django_q.tasks import async_task, schedule
        @task
        def moor(): ...
        def bill(): ...
        def order():
            moor.using(priority=1).enqueue()
            async_task("shop.tasks.bill")
        schedule("shop.tasks.bill", cron="0 3 * * *")
    jobs: [moor -> moor, bill -> bill at 0 3 * * *]
    callers: [moor <- order, bill <- order]
