# Nuxt's server routes. Its pages are not listed.
name: Nuxt
language: javascript
dependencies: nuxt
files: "{,*/}nuxt.config.*"
file_routes:
  package: nuxt
  config: "nuxt.config.*"
  extensions: [js, mjs, ts]
  groups: "(*)"
  adapters: ["define{,Cached,Lazy}EventHandler", "{event,cachedEvent}Handler"]
  files:
    - {folder: [server/api, src/server/api], prefix: /api, kind: handler, method_in_name: true}
    - {folder: [server/routes, src/server/routes], kind: handler, method_in_name: true}
  middleware:
    - {file: "{,src/}server/middleware/*", export: default}
examples:
  - files:
      nuxt.config.ts: export default defineNuxtConfig({})
      server/middleware/login.ts: export default defineEventHandler(() => {})
      server/api/boats/[id].delete.ts: export default defineEventHandler(async (event) => {})
      server/api/boats/index.get.ts: export default defineEventHandler(async (event) => {})
      server/routes/feed.xml.ts: export default defineEventHandler(async (event) => {})
    routes:
      - DELETE /api/boats/{id} -> default [login]
      - GET /api/boats -> default [login]
      - ANY /feed.xml -> default [login]
