repository: umami-software/umami
commit: c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1
kind: application
questions:
  - question: "What is Umami for, and what runs where?"
    essential:
      - "Privacy-focused web analytics that you can host yourself, an alternative to Google Analytics
        (README.md)"
      - "One Next.js app serves the dashboard and the API, including data collection (src/app, package.json)"
      - "A tracker script runs in visitors' browsers and posts to /api/send (src/tracker,
        rollup.tracker.config.js)"
      - "PostgreSQL is required; ClickHouse can optionally hold the analytics data (README.md, src/lib/db.ts)"
    further:
      - "Kafka and Redis are optional, switched on by environment variables (src/lib/kafka.ts,
        src/lib/redis.ts)"
      - "A second browser script records session replays (rollup.recorder.config.js)"
      - "Short links and pixels collect through /q and /p (src/app/(collect))"
  - question: "What data does Umami keep, and how is it related?"
    essential:
      - "A Website belongs to a User or a Team; users join teams through TeamUser, with a role
        (prisma/schema.prisma)"
      - "A website has Sessions (visitors), and a session has WebsiteEvents (page views and custom events)
        (prisma/schema.prisma)"
      - "Custom properties are in EventData, per event, and SessionData, per session (prisma/schema.prisma)"
    further:
      - "Reports, Segments, Revenue and SessionReplays hang on a website (prisma/schema.prisma)"
      - "Links, Pixels and Boards belong to a user or team; a Share publishes an entity under a slug
        (prisma/schema.prisma)"
      - "With ClickHouse the analytics tables are there, while accounts stay in PostgreSQL
        (db/clickhouse/schema.sql, src/queries/prisma)"
      - "A visit is only an id on events, not a table (prisma/schema.prisma)"
      - "Relations are kept by Prisma, not by foreign keys (prisma/schema.prisma)"
  - question: "What happens when a page view is tracked, from the browser to the write?"
    essential:
      - "The tracker posts to /api/send, which needs no login, validates the payload and looks up the website
        (src/tracker, src/app/api/send/route.ts)"
      - "It works out device and location, and drops bots and blocked IPs (src/app/api/send/route.ts,
        src/lib/detect.ts)"
      - "The session id is a hash of website, IP, user agent and a rotating salt; on PostgreSQL a Session row
        is created (src/app/api/send/route.ts)"
      - "saveEvent writes the event to PostgreSQL, or, if configured, to ClickHouse directly or through Kafka
        (src/queries/sql/events/saveEvent.ts)"
    further:
      - "The answer is a signed token, sent back as x-umami-cache to skip lookups (src/app/api/send/route.ts)"
      - "A visit expires after 30 minutes (src/app/api/send/route.ts)"
      - "Event data and revenue are saved with the event (src/queries/sql/events/saveEvent.ts)"
      - "The salt rotates monthly unless SALT_ROTATION says otherwise (src/app/api/send/route.ts)"
  - question: "Who may view or change a website's data, and where is that checked?"
    essential:
      - "Routes call parseRequest, whose checkAuth accepts a bearer token or a share token
        (src/lib/request.ts, src/lib/auth.ts)"
      - "Each handler then calls a function such as canViewWebsite or canUpdateWebsite
        (src/permissions/website.ts)"
      - "Admins may do everything, owners manage their own websites, and team members view and, by team role,
        change the team's (src/permissions/website.ts)"
    further:
      - "The roles are admin, user, view-only and four team roles, mapped in ROLE_PERMISSIONS
        (src/lib/constants.ts)"
      - "A share token only lets its holder view what it names (src/permissions/website.ts)"
      - "Collection skips authentication (src/app/api/send/route.ts)"
      - "Tokens are protected by APP_SECRET, which falls back to DATABASE_URL (src/lib/crypto.ts)"
  - question: "What runs in the background in Umami, and when?"
    essential:
      - "Nothing: the app has no scheduler, queue worker or cron job (package.json, docker-compose.yml)"
      - "Events are written during the request, and statistics are queried when asked for
        (src/app/api/send/route.ts, src/queries/sql)"
    further:
      - "With ClickHouse, materialized views keep hourly statistics and revenue (db/clickhouse/schema.sql)"
      - "With Kafka the app only produces messages; it runs no consumer (src/lib/kafka.ts)"
      - "Migrations run at build or at container start, and the geo database is fetched at build
        (package.json, scripts/check-db.js)"
  - question: "Where do I add one more kind of report?"
    essential:
      - "Write its query in src/queries/sql/reports, for both PostgreSQL and ClickHouse through runQuery
        (src/queries/sql/reports/getFunnel.ts)"
      - "Add a route under src/app/api/reports that parses, checks canViewWebsite and calls the query
        (src/app/api/reports/funnel/route.ts)"
      - "Add its type and parameter schema to reportTypeParam and reportTypeSchema (src/lib/schema.ts)"
      - "Add its page beside the other reports (src/app/(main)/websites/[websiteId]/(reports))"
    further:
      - "Add a navigation item and labels (src/components/hooks/useWebsiteNavItems.tsx,
        src/components/messages.ts)"
      - "Export the query from the index (src/queries/sql/index.ts)"
      - "The page fetches with useResultQuery
        (src/app/(main)/websites/[websiteId]/(reports)/funnels/Funnel.tsx)"
      - "Shared pages list reports separately (src/app/share/[slug]/[[...path]]/SharePage.tsx)"
  - question: "How do I run, test, configure and deploy Umami?"
    essential:
      - "Set DATABASE_URL to a PostgreSQL database in .env; configuration is by environment variables
        (README.md)"
      - "`pnpm install`, `pnpm build`, `pnpm start`, on port 3000; `pnpm dev` for development (README.md,
        package.json)"
      - "`pnpm test` runs Vitest (package.json)"
      - "`docker compose up -d` deploys the image with PostgreSQL (README.md, docker-compose.yml)"
    further:
      - "The build creates the tables and the login admin / umami (README.md)"
      - "Set APP_SECRET; CLICKHOUSE_URL, REDIS_URL and KAFKA_URL are optional (docker-compose.yml, src/lib)"
      - "End-to-end tests use Cypress, and linting uses Biome (package.json)"
      - "Pull requests go to the dev branch (CONTRIBUTING.md)"
  - question: "Why is Umami built this way?"
    essential:
      - "The only stated aim is to be a simple, fast, privacy-focused alternative to Google Analytics
        (README.md)"
      - "The repository gives no reasons for its architecture; its documentation is elsewhere, at
        umami.is/docs (README.md, CONTRIBUTING.md)"
    further:
      - "In keeping with that aim, visitors are told apart by a salted hash, with no cookie and no IP in
        Session (src/app/api/send/route.ts, prisma/schema.prisma)"
