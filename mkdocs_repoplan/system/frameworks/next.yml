name: Next.js
language: javascript
dependencies: next
files: "{,*/}next.config.*"
file_routes:
  package: next
  config: "next.config.*"
  base_path_key: basePath
  extensions_key: pageExtensions
  extensions: [js, jsx, ts, tsx, mdx]
  groups: "(*)"
  slots: "@*"
  # A folder such as `(.)photo` only intercepts a route that exists elsewhere.
  private: ["_*", "(.*"]
  files:
    - {folder: [app, src/app], name: route, kind: methods}
    - {folder: [app, src/app], name: page, kind: page}
    - {folder: [pages, src/pages], below: api, kind: handler}
    - {folder: [pages, src/pages], kind: page}
  middleware:
    - {file: "{,src/}{middleware,proxy}", export: [middleware, proxy, default], matcher: config.matcher}

settings:
  inlined: {files: "next.config.*", key: env}

access:
  statuses: {404: notFound}
  responders: [json, Response, NextResponse, status]
  redirects: redirect

examples:
  - files:
      package.json: '{"dependencies": {"next": "15"}}'
      lib.ts: |
        export function withLogin(handler) { return (request) => handler(request) }
        export async function sail() {}
      middleware.ts: |
        export function middleware(request) {}
        export const config = { matcher: ["/boats/:path*"] }
      app/(shop)/boats/[id]/page.tsx: export default function Boat() {}
      app/(shop)/boats/[id]/Form.tsx: export default function Form() {}
      app/@modal/(.)boats/[id]/page.tsx: export default function Modal() {}
      app/_parts/page.tsx: export default function Part() {}
      app/api/[...rest]/route.ts: |
        import { withLogin } from "../../../lib"
        export { sail as PUT } from "../../../lib"
        export { PATCH } from "library"
        export async function GET() {}
        export const POST = withLogin(async () => {})
        function DELETE() {}
      app/api/auth/route.ts: |
        import NextAuth from "next-auth"
        const handler = NextAuth({})
        export { handler as GET, handler as POST }
    routes:
      - GET /boats/{id} -> Boat [middleware]
      - GET /api/{rest} -> GET
      - POST /api/{rest} -> POST [withLogin]
      - PUT /api/{rest} -> sail
      - PATCH /api/{rest}
      - GET /api/auth -> handler
      - POST /api/auth -> handler
  - files:
      web/next.config.js: 'module.exports = { basePath: "/harbour" }'
      web/src/pages/index.js: export default function Home() {}
      web/src/pages/_app.js: export default function App() {}
      web/src/pages/styles.js: export const colour = 1
      web/src/pages/api/ping.js: export default function ping(req, res) {}
      web/src/pages/api/boats/index.js: |
        export default function boats(req, res) {
          if (req.method === "GET") {} else if (req.method === "POST") {}
        }
      web/src/pages/api/boats/[id].js: |
        export default function boat({ method }, res) {
          switch (method) { case "PUT": break; default: res.status(405) }
        }
      other/package.json: '{"peerDependencies": {"next": "15"}, "devDependencies": {"next": "15"}}'
      other/pages/no.js: export default function No() {}
    routes:
      - GET /harbour -> Home
      - ANY /harbour/api/ping -> ping
      - GET /harbour/api/boats -> boats
      - POST /harbour/api/boats -> boats
      - PUT /harbour/api/boats/{id} -> boat
  - files:
      next.config.js: |
        module.exports = { env: { version: "1.2", ZONE: process.env.ZONE } };
      lib/about.js: |
        export const about = [process.env.version, process.env.ZONE, process.env.PORT];
    settings: [ZONE, PORT]
