# What FastAPI and Starlette run at startup, at shutdown and after a response.
name: starlette-background
language: python
imports: [fastapi, starlette]

events:
  - {call: "{fastapi,starlette}.*.{on_event,add_event_handler}", name: {argument: 0}, handler: {argument: 1}}
  - {call: "{fastapi,starlette}{,.*}.{FastAPI,Starlette,APIRouter}", handler: {keyword: lifespan}, called: lifespan}
jobs:
  - {call: "fastapi_{utils,restful}.tasks.repeat_every", interval: {keyword: seconds}, unit: s}
queues:
  - call: ["{fastapi,starlette}.*BackgroundTasks().add_task", starlette.background.BackgroundTask]
    target: {argument: 0, keyword: func}

examples:
  - files:
      app.py: |
        from fastapi import BackgroundTasks, FastAPI
        async def live(app): ...
        app = FastAPI(lifespan=live)
        @app.on_event("shutdown")
        def close(): ...
        def notify(): ...
        def order(tasks: BackgroundTasks): tasks.add_task(notify)
    events: [lifespan -> live, shutdown -> close]
    jobs: [notify -> notify]
    callers: [notify <- order]
