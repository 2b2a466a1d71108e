name: aiohttp
language: python
imports: aiohttp
routers:
  - {new: aiohttp.web.Application, root: always, guards: {keyword: middlewares}}
  - {new: "aiohttp.web.{RouteTableDef,get,post,put,patch,delete,head,options,view,route}"}
routes:
  - {call: [get, post, put, patch, delete, head, options, view], path: {argument: 0}}
  - {call: route, methods: {argument: 0}, path: {argument: 1}}
  - {call: "{,add_}{get,post,put,patch,delete,head,options,view}", path: {argument: 0}, handler: {argument: 1, keyword: handler}}
  - {call: [route, add_route], methods: {argument: 0}, path: {argument: 1}, handler: {argument: 2, keyword: handler}}
mounts:
  - {call: add_routes, child: {argument: 0}}
  - {call: add_subapp, prefix: {argument: 0}, child: {argument: 1}}
examples:
  - files:
      app.py: |
        from aiohttp import web
        table = web.RouteTableDef()
        @table.get(r"/boats/{id:\d+}")
        async def show(request): ...
        app, admin = web.Application(), web.Application()
        app.add_routes(table)
        admin.add_routes([web.post("/reset", show)])
        admin.router.add_route("*", "/any", show)
        app.add_subapp("/admin", admin)
    routes: ["GET /boats/{id} -> show", POST /admin/reset -> show, ANY /admin/any -> show]
