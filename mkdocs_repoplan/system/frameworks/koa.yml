name: Koa
language: javascript
imports: [koa-router, "@koa/router"]
path_syntax: colons
routers:
  - {new: "koa{,.default}", root: always}
  - {new: "{koa-router,@koa/router}{,.default,.Router}", prefix: {keyword: prefix}}
  - {new: "koa-mount{,.default}"}
routes:
  - {call: [get, post, put, patch, delete, head, options, all, "[]"], path: {argument: 0}, handler: {argument: -1}, guards: {argument: 1}}
  - {call: del, method: DELETE, path: {argument: 0}, handler: {argument: -1}, guards: {argument: 1}}
mounts:
  - {call: [use, koa-mount], prefix: {argument: 0}, child: {argument: 0}}
  - {call: prefix, prefix: {argument: 0}}
middleware:
  - {call: use, path: {argument: 0}, guards: {argument: 0}, applies_to: later}
access:
  responders: throw
  redirects: redirect

examples:
  - files:
      app.js: |
        const Koa = require('koa');
        const Router = require('@koa/router');
        const mount = require('koa-mount');
        const { login } = require('auth');
        const app = new Koa(), api = new Router({ prefix: '/api' }), boats = new Router();
        function show() {}
        boats.prefix('/boats');
        boats.get('boat', '/:id', show).del('/:id', login, show);
        api.use('/v1', boats.routes(), boats.allowedMethods());
        app.use(mount('/sea', api.routes()));
    routes: ["GET /sea/api/v1/boats/{id} -> show", "DELETE /sea/api/v1/boats/{id} -> show [login]"]
