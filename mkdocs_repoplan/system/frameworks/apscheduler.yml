name: APScheduler
language: python
imports: [apscheduler, flask_apscheduler]

jobs:
  - call: "*apscheduler.*.{add_job,add_schedule}"
    handler: {argument: 0, keyword: func}
    schedule: {argument: 1, keyword: trigger}
    schedule_parts: &parts ["{week,day,hour,minute,second}{,s}", year, month, day_of_week, run_date]
  - call: ["apscheduler.*.scheduled_job", "flask_apscheduler.*.task"]
    schedule: {argument: 0, keyword: trigger}
    schedule_parts: *parts

examples:
  - files:
      plan.py: |
        from apscheduler.schedulers.background import BackgroundScheduler
        scheduler = BackgroundScheduler()
        def sweep(): ...
        scheduler.add_job(sweep, "interval", minutes=5, id="sweep")
        scheduler.add_job(unknown(), "cron")
        @scheduler.scheduled_job("cron", hour=3)
        def bill(): ...
    jobs: ["sweep -> sweep at interval, minutes=5", "bill -> bill at cron, hour=3"]
    gaps: ["plan.py:5"]
