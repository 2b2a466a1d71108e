# FastAPI, and Starlette, whose applications and routers it extends.
name: FastAPI
language: python
imports: [fastapi, starlette, fastapi_utils]

injectors: ["fastapi.{,params.,param_functions.}{Depends,Security}", starlette.middleware.Middleware, fastapi.middleware.Middleware]

routers:
  - new: ["fastapi.{,applications.}FastAPI", starlette.applications.Starlette]
    root: always
    guards: {keyword: [middleware, dependencies]}
  - new: ["fastapi.{,routing.}APIRouter", starlette.routing.Router, "*.InferringRouter"]
    prefix: {keyword: prefix}
    guards: {keyword: [middleware, dependencies]}
  - new: "{starlette,fastapi}.routing.{Route,APIRoute,WebSocketRoute,Mount}"
    guards: {keyword: [middleware, dependencies]}

routes:
  - call: [get, post, put, patch, delete, head, options, trace]
    path: &path {argument: 0, keyword: path}
    guards: &dependencies {keyword: dependencies}
  - call: [api_route, route, websocket, websocket_route]
    path: *path
    methods: {keyword: methods}
    method: GET
    guards: *dependencies
  - call: ["add_{,api_}{,websocket_}route", Route, APIRoute, WebSocketRoute]
    path: *path
    handler: {argument: 1, keyword: [endpoint, route]}
    methods: {keyword: methods}
    method: GET
    guards: *dependencies

mounts:
  - {call: include_router, child: {argument: 0, keyword: router}, prefix: {keyword: prefix}, guards: *dependencies}
  - {call: [mount, Mount], child: {argument: 1, keyword: [app, routes]}, prefix: *path, wrapped: true}
  - {call: [FastAPI, Starlette, APIRouter], child: {keyword: routes}}
  - {call: Router, child: {argument: 0, keyword: routes}}

middleware:
  - {call: [add_middleware, middleware], guards: {argument: 0}, only_first: true, last_runs_first: true}

events:
  - {call: "{fastapi,starlette}.*.{on_event,add_event_handler}", name: {argument: 0}, handler: {argument: 1}}
  - {call: "{fastapi,starlette}{,.*}.{FastAPI,Starlette,APIRouter}", handler: {keyword: lifespan}, called: lifespan}

jobs:
  - {call: "fastapi_{utils,restful}.tasks.repeat_every", interval: {keyword: seconds}, unit: s}

queues:
  - call: ["{fastapi,starlette}.*BackgroundTasks().add_task", starlette.background.BackgroundTask]
    target: {argument: 0, keyword: func}

access:
  responders: [Response, JSONResponse, PlainTextResponse]
  redirects: RedirectResponse

examples:
  - files:
      api.py: |
        from typing import Annotated
        from fastapi import APIRouter, Depends, FastAPI
        from auth import Cors, Gzip, admin, audit, compute, login, session
        User = Annotated[str, Depends(login)]
        class AdminRouter(APIRouter):
            def __init__(self, **options):
                super().__init__(dependencies=[Depends(admin)], **options)
        app = FastAPI()
        app.add_middleware(Gzip, 500)
        app.add_middleware(Cors)
        items = AdminRouter(prefix="/items")
        @items.put("/{id:int}", dependencies=[Depends(audit)])
        async def save(id, user: User): ...
        class Base:
            db: object = Depends(session)
        class Views(Base):
            @app.get("/me")
            def me(self, user=Depends(login)): ...
        app.include_router(items, prefix="/v1")
        app.include_router(items, prefix=compute())
    routes:
      - PUT /v1/items/{id} -> save [Cors, Gzip, admin, audit, login]
      - PUT /…/items/{id} -> save [Cors, Gzip, admin, audit, login]
      - GET /me -> Views.me [Cors, Gzip, session, login]
  - files:
      api.py: |
        from fastapi import Depends, FastAPI
        def session(): ...
        def login(db=Depends(session)): ...
        def admin(user=Depends(login), db=Depends(session)): ...
        app = FastAPI()
        @app.delete("/boats", dependencies=[Depends(admin)])
        def sink(db=Depends(session)): ...
    routes: ["DELETE /boats -> sink [session, login, admin]"]
  - files:
      api.py: |
        from fastapi import APIRouter, FastAPI
        def crud(name):
            router = APIRouter(prefix=f"/{name}")
            @router.get("")
            def index(): ...
            return router
        boats, docks = crud("boats"), crud("docks")
        @boats.post("/sail")
        def sail(): ...
        app = FastAPI()
        for prefix, router in [("/sea", boats), ("/land", docks)]:
            app.include_router(router, prefix=prefix)
    routes: [GET /sea/boats -> crud.index, GET /land/docks -> crud.index, POST /sea/boats/sail -> sail]
  - files:
      app.py: |
        from starlette.applications import Starlette
        from starlette.routing import Mount, Route
        def home(request): ...
        class Boat:
            def put(self, request): ...
        routes = [Route("/", home), Mount("/boats", routes=[Route("/{id}", Boat)])]
        if DEBUG:
            routes.append(Route("/reset", home, methods=["POST"]))
        app = Starlette(routes=routes)
    routes: [GET / -> home, "PUT /boats/{id} -> Boat.put", POST /reset -> home if DEBUG]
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
