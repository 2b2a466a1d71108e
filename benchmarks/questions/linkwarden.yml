repository: linkwarden/linkwarden
commit: 7550ebb8907e0cd22e8b3e0785bf3da03ab96e3a
kind: application
questions:
  - question: "What is Linkwarden for, and what runs where?"
    essential:
      - "A self-hosted, collaborative bookmark manager that preserves a copy of each page (README.md)"
      - "A Next.js app serves the UI and the REST API (apps/web, apps/web/pages/api/v1)"
      - "A separate worker process preserves pages with a headless browser (apps/worker/worker.ts, apps/worker/lib/archiveHandler.ts)"
      - "Both share PostgreSQL through Prisma, and file storage on disk or S3 (packages/prisma/schema.prisma, packages/filesystem)"
    further:
      - "Meilisearch is an optional service for search (packages/lib/meilisearchClient.ts, docker-compose.yml)"
      - "apps/mobile is an Expo client of the API (apps/mobile/package.json)"
      - "The Docker image runs the web app and the worker in one container (Dockerfile)"
      - "It is a Yarn monorepo with shared code in packages/; the browser extension is in another repository (package.json, README.md)"
  - question: "What data does Linkwarden keep, and how is it related?"
    essential:
      - "A User owns Collections, which can nest, and each Link belongs to exactly one Collection (packages/prisma/schema.prisma)"
      - "Other users join a collection through UsersAndCollections, with canCreate, canUpdate and canDelete (packages/prisma/schema.prisma)"
      - "Tags belong to a user and are many-to-many with links (packages/prisma/schema.prisma)"
      - "Preserved copies are files, outside the database; the Link's image, pdf, readable and monolith fields hold their paths (packages/prisma/schema.prisma, apps/worker/lib/preservationScheme)"
    further:
      - "A Highlight belongs to a link and a user (packages/prisma/schema.prisma)"
      - "An RssSubscription feeds one collection (packages/prisma/schema.prisma)"
      - "A user has AccessTokens, SSO Accounts and an optional billing Subscription (packages/prisma/schema.prisma)"
      - "Deleting a collection cascades to its sub-collections and links (packages/prisma/schema.prisma)"
      - "Files lie under archives/ by collection id (apps/worker/lib/archiveHandler.ts)"
  - question: "What happens when a link is saved, from the request to the preserved copies?"
    essential:
      - "POST /api/v1/links runs verifyUser and then postLink (apps/web/pages/api/v1/links/index.ts)"
      - "postLink validates the body, resolves a collection the user may add to, and creates the Link with its tags; it does not preserve the page (apps/web/lib/api/controllers/links/postLink.ts)"
      - "The worker later polls the database for links whose lastPreserved is null (apps/worker/workers/linkProcessing.ts, apps/worker/lib/getLinkBatchFairly.ts)"
      - "archiveHandler opens the page with Playwright, stores the readable text, screenshot, PDF and single-file HTML, and updates the link (apps/worker/lib/archiveHandler.ts)"
    further:
      - "With no collection given, the link goes to Unorganized (apps/web/lib/api/setCollection.ts)"
      - "postLink enforces the link limit and optional duplicate check, and fetches the title (apps/web/lib/api/controllers/links/postLink.ts)"
      - "The formats come from the link's archival tags, or else the collection owner's settings (apps/worker/lib/archiveHandler.ts)"
      - "Missing formats are marked unavailable and lastPreserved is set even on failure, so there is no automatic retry (apps/worker/lib/archiveHandler.ts)"
      - "A URL that fails the SSRF check is saved but not fetched (apps/web/lib/api/controllers/links/postLink.ts, packages/lib/ssrf.ts)"
  - question: "Who may do what in Linkwarden, and where is that checked?"
    essential:
      - "Each protected route itself calls verifyUser or verifyToken, which check a NextAuth JWT from the session cookie or a Bearer token (apps/web/lib/api/verifyUser.ts, apps/web/lib/api/getTokenFromRequest.ts)"
      - "Rights are per collection: the owner may do everything, and members read and have canCreate, canUpdate or canDelete on links (packages/prisma/schema.prisma, apps/web/lib/api/setCollection.ts)"
      - "Controllers load the collection with getPermission and then compare the owner and member flags themselves (apps/web/lib/api/getPermission.ts, apps/web/lib/api/controllers/links/linkId/deleteLinkById.ts)"
    further:
      - "The server admin is the user whose id is NEXT_PUBLIC_ADMIN, 1 by default (apps/web/pages/api/v1/users/[id]/index.ts)"
      - "Public collections are readable without login through the public routes (apps/web/lib/api/controllers/public)"
      - "verifyUser also needs a verified email if mail is set up, and a subscription or trial if Stripe is (apps/web/lib/api/verifyUser.ts)"
      - "Expired and revoked tokens are refused (apps/web/lib/api/verifyToken.ts)"
      - "Demo mode refuses writes in the routes (apps/web/pages/api/v1/links/index.ts)"
  - question: "What runs in the background in Linkwarden, and when?"
    essential:
      - "A separate worker process runs loops that poll the database; there is no queue service (apps/worker/worker.ts)"
      - "Link preservation takes a batch of unpreserved links, pausing 10 seconds by default between rounds (apps/worker/worker.ts, apps/worker/workers/linkProcessing.ts)"
      - "RSS subscriptions are polled every 60 minutes by default (apps/worker/workers/rssPolling.ts)"
      - "Meilisearch indexing and AI tagging have their own loops, each only if configured (apps/worker/workers/linkIndexing.ts, apps/worker/workers/autoTagPreservedLinks.ts)"
    further:
      - "Data migrations run once at the worker's start, before the loops (apps/worker/workers/migrationWorker.ts)"
      - "A batch is five links by default, shared fairly among users (apps/worker/workers/linkProcessing.ts, apps/worker/lib/getLinkBatchFairly.ts)"
      - "The trial-end email worker exists, but its call is commented out (apps/worker/worker.ts)"
      - "The browser starts on demand and closes after a minute idle (apps/worker/workers/linkProcessing.ts)"
      - "When started through index.ts, the worker is restarted five seconds after it exits (apps/worker/index.ts)"
  - question: "Where do I add one more API endpoint?"
    essential:
      - "Add a file under apps/web/pages/api/v1; its path is the route, and the handler branches on req.method (apps/web/pages/api/v1/links/index.ts)"
      - "Call verifyUser at the top of the handler (apps/web/pages/api/v1/links/index.ts, apps/web/lib/api/verifyUser.ts)"
      - "Put the logic in a controller under apps/web/lib/api/controllers that uses Prisma and returns response and status (apps/web/lib/api/controllers/links/postLink.ts)"
    further:
      - "Input schemas are Zod schemas in the shared library (packages/lib/schemaValidation.ts)"
      - "The clients' React Query hooks go in packages/router (packages/router/links.tsx)"
      - "New data goes in schema.prisma, with a migration from `yarn prisma:dev` (packages/prisma/schema.prisma, package.json)"
      - "Check collection rights with getPermission, and refuse writes in demo mode (apps/web/lib/api/setCollection.ts, apps/web/pages/api/v1/links/index.ts)"
  - question: "How do I run, test, configure and deploy Linkwarden?"
    essential:
      - "With PostgreSQL running: `yarn install`, `yarn prisma:generate` and `yarn prisma:deploy`, then `yarn concurrently:dev` for the web app and worker (package.json)"
      - "It is configured in a root .env made from .env.sample: NEXTAUTH_URL, NEXTAUTH_SECRET and DATABASE_URL, or POSTGRES_PASSWORD with Docker (.env.sample)"
      - "`yarn test` runs Vitest (package.json, vitest.config.mts)"
      - "`docker compose up` deploys the app on port 3000 with PostgreSQL and Meilisearch (docker-compose.yml)"
    further:
      - "Playwright end-to-end tests run with the web workspace's e2e script (apps/web/package.json)"
      - "The container applies the Prisma migrations at start (Dockerfile)"
      - "Files go to STORAGE_FOLDER, or to S3 when the SPACES_* variables are set (.env.sample, packages/filesystem/s3Client.ts)"
      - "Meilisearch is used only when MEILI_MASTER_KEY is set (packages/lib/meilisearchClient.ts)"
      - "Without Docker, use `yarn web:build` and `yarn concurrently:start` (package.json)"
  - question: "Why is Linkwarden built this way?"
    essential:
      - "Web pages disappear (link rot), so it keeps its own copies of each one (README.md)"
      - "The repository has no design document; beyond the README's motivation, reasons are only in code comments (README.md)"
    further:
      - "It aims to join a read-it-later tool with a web archive, and is designed for collaboration (README.md)"
      - "A Bearer token is read before the cookie because a stale cookie in a mobile client would otherwise win (apps/web/lib/api/getTokenFromRequest.ts)"
      - "The image installs only Chromium's headless shell, as the smallest browser that suffices (Dockerfile)"
