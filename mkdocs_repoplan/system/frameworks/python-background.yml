# Threads, asyncio's tasks and the `schedule` package.
name: python-background
language: python
imports: [threading, asyncio, multiprocessing, schedule, atexit]

background:
  - {call: "{threading.Thread,multiprocessing.Process}", handler: {argument: 1, keyword: target}}
  - call: "asyncio{,.*}.{create_task,ensure_future}"
timers:
  - {call: [time.sleep, asyncio.sleep, "threading.Event().wait"], unit: s}
jobs:
  - {call: "schedule.*.do", handler: {argument: 0}, schedule: receiver}
  - {call: schedule.repeat, schedule: {argument: 0}}
events:
  - {call: atexit.register, handler: {argument: 0}, called: exit}

examples:
  - files:
      app.py: |
        import asyncio, schedule, threading, time
        def sweep(pause):
            while True:
                time.sleep(60)
        def once(): time.sleep(1)
        def bill(): ...
        def repeat(seconds):
            def decorate(function):
                async def loop():
                    while True:
                        await asyncio.sleep(seconds)
                return lambda: asyncio.ensure_future(loop())
            return decorate
        @repeat(5)
        def poll(): ...
        def ping():
            while True: ...
        def never_called(): threading.Thread(target=ping)
        def main():
            threading.Thread(target=sweep).start()
            threading.Thread(target=once).start()
            schedule.every(2).hours.do(bill)
    jobs: [sweep -> sweep at every 60 s, poll -> poll at repeat(5), bill -> bill at schedule.every(2).hours]
