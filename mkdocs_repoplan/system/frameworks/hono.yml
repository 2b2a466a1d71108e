name: Hono
language: javascript
imports: [hono, "@hono/zod-openapi"]
path_syntax: colons
routers:
  - {new: ["hono{,/tiny,/quick}.Hono", "@hono/zod-openapi.OpenAPIHono", "hono/factory.*.createApp"], root: outermost}
  - {new: ["@hono/node-server.serve", "hono/*.handle", "{Deno,Bun}.serve"], root: always}
  - {group: basePath, prefix: {argument: 0}}
routes:
  - {call: [get, post, put, patch, delete, options, all], path: {argument: 0}, handler: {argument: -1}, guards: {argument: 1}}
  - {call: "on", methods: {argument: 0}, path: {argument: 1}, handler: {argument: -1}, guards: {argument: 2}}
  - {call: openapi, methods: {keyword: method}, path: {keyword: path}, handler: {argument: 1}, guards: {keyword: middleware}}
mounts:
  - {call: route, prefix: {argument: 0}, child: {argument: 1}}
  - {call: [serve, handle], child: {argument: 0, keyword: fetch}}
middleware:
  - {call: use, path: {argument: 0}, guards: {argument: 0}, exact_path: true, applies_to: later}
access:
  responders: [json, text]
  redirects: redirect
  checks: {credentials: [basicAuth, bearerAuth, jwt]}

examples:
  - files:
      books.ts: |
        import { Hono } from 'hono'
        const list = () => 1
        const add = () => 1
        export default new Hono().get('/all', list).post(add)
      index.ts: |
        import { Hono } from 'hono'
        import { jwt } from 'hono/jwt'
        import books from './books'
        const app = new Hono<{}>().basePath('/api')
        app.use('/books/*', jwt({}))
        app.route('/books', books)
        app.on(['PUT', 'PATCH'], '/flag/:id{[0-9]+}', (c) => c.text('x'))
        export default app
    routes:
      - GET /api/books/all -> list [jwt]
      - POST /api/books/all -> add [jwt]
      - PUT /api/flag/{id}
      - PATCH /api/flag/{id}
