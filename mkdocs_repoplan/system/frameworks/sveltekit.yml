name: SvelteKit
language: javascript
files: "*routes/*+{page,server}*"
file_routes:
  package: "@sveltejs/kit"
  config: "svelte.config.*"
  base_path_key: base
  extensions: [js, ts, svelte, md, svx]
  groups: "(*)"
  files:
    - {folder: src/routes, name: +server, kind: methods, exports: {fallback: ANY}}
    - {folder: src/routes, name: +page.server, exports: {load: GET, actions: POST}}
    # Its template is a page, and its script may have a loader.
    - {folder: src/routes, name: ["+page", "+page@*"], kind: page, exports: {load: GET}}
  middleware:
    - {file: src/hooks.server, export: handle}
access:
  responders: [error, fail, json, Response]
  redirects: redirect

examples:
  - files:
      package.json: '{"devDependencies": {"@sveltejs/kit": "2"}}'
      src/hooks.server.ts: export async function handle() {}
      src/routes/+page.svelte: <p></p>
      src/routes/+layout.js: export function load() {}
      src/routes/(app)/cart/[id=number]/+page.svelte: <p></p>
      src/routes/(app)/cart/[id=number]/+page.server.js: |
        export function load() {}
        export const actions = { async add() {}, drop: async () => {} }
      src/routes/api/[[language]]/+server.ts: "export const PUT: RequestHandler = async () => {}"
    routes:
      - GET / [handle]
      - GET /cart/{id} -> load [handle]
      - POST /cart/{id} -> actions.add [handle]
      - POST /cart/{id} -> actions.drop [handle]
      - PUT /api/{language} -> PUT [handle]
