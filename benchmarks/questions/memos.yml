repository: usememos/memos
commit: 76a762924306e782871204f131f4033be5e8e41a
kind: application
questions:
  - question: "What is Memos for, and what runs where?"
    essential:
      - "A self-hosted note-taking app for quickly writing Markdown notes on a timeline (README.md)"
      - "It is one Go binary, whose HTTP server serves both the API and the React app that runs in the browser (server/server.go, server/router/frontend/frontend.go, AGENTS.md)"
      - "It stores data in SQLite by default, or MySQL or PostgreSQL (cmd/memos/main.go, README.md)"
    further:
      - "The same services are offered over Connect RPC, which the web app uses, and as REST under /api/v1 through gRPC-Gateway (server/router/api/v1/v1.go, web/src/connect.ts)"
      - "The same server also serves attachment files, RSS, live updates over SSE and an MCP endpoint (server/server.go)"
      - "The Web Clipper browser extension is in another repository (README.md)"
  - question: "What data does Memos keep, and how is it related?"
    essential:
      - "A user creates many memos; each has Markdown content and a visibility of PRIVATE, PROTECTED or PUBLIC (store/migration/sqlite/LATEST.sql)"
      - "memo_relation links one memo to another as a reference or a comment, so a comment is itself a memo (store/memo_relation.go, server/router/api/v1/memo_service_comments.go)"
      - "A memo has many attachments, reactions and share links, each in its own table (store/migration/sqlite/LATEST.sql)"
    further:
      - "Tags have no table: they are extracted from the content into the memo's JSON payload (server/runner/memopayload/runner.go, store/migration/sqlite/LATEST.sql)"
      - "Attachment bytes are on local disk by default, or in the database or S3 (store/instance_setting.go, server/router/api/v1/attachment_service_storage.go)"
      - "Webhooks, saved views, refresh tokens and personal access tokens are values in user_setting; instance settings are in system_setting (proto/store/user_setting.proto, store/migration/sqlite/LATEST.sql)"
      - "inbox holds notifications between users, and user_identity links a user to an SSO provider (store/migration/sqlite/LATEST.sql)"
      - "Each database engine has its own migrations, applied at start (store/migrator.go, cmd/memos/main.go)"
  - question: "What happens when a memo is created, from the request to the write and the calls out?"
    essential:
      - "The editor calls MemoService.CreateMemo over Connect, or a client posts to /api/v1/memos; both reach APIV1Service.CreateMemo, which needs a signed-in user (web/src/components/MemoEditor/services/memoService.ts, server/router/api/v1/connect_services.go, server/router/api/v1/memo_service.go)"
      - "The Markdown is parsed for tags and properties, then Store.CreateMemo inserts the memo through the database driver (server/router/api/v1/memo_service.go, server/runner/memopayload/runner.go, store/memo.go)"
      - "After the write it queues webhooks, broadcasts an SSE event and notifies mentioned users (server/router/api/v1/memo_service.go)"
    further:
      - "Content over the instance's length limit is refused (server/router/api/v1/memo_service.go)"
      - "Attachments and relations are validated before the insert, and linked after it (server/router/api/v1/memo_service.go)"
      - "A UID is generated unless one is given; a duplicate gives AlreadyExists (server/router/api/v1/memo_service.go)"
      - "With no visibility given, the memo is private (server/router/api/v1/memo_service_converter.go)"
      - "A failed webhook or mention notification does not fail the request (server/router/api/v1/memo_service.go)"
  - question: "Who may do what in Memos, and where is that checked?"
    essential:
      - "There are two roles, ADMIN and USER; admins manage users and the instance, and a memo is changed only by its creator or an admin (store/user.go, server/router/api/v1/user_service.go, server/router/api/v1/memo_service.go)"
      - "Reading follows visibility, decided in CheckMemoRead: private for the creator, protected for anyone signed in, and public also for anonymous visitors if the instance allows them (server/access/memo.go)"
      - "One Authorizer, shared by Connect and REST, requires a token for every method not in PublicMethods; role and ownership are checked in each service method (server/router/api/v1/authz.go, server/router/api/v1/acl_config.go)"
    further:
      - "Callers send a 15-minute JWT, renewed with a refresh cookie, or a personal access token (server/auth/token.go, server/auth/authenticator.go)"
      - "On a private instance, anonymous callers reach only what sign-in, registration and share links need (server/router/api/v1/acl_config.go)"
      - "The first user created becomes an admin (server/router/api/v1/user_service.go)"
      - "A share token opens exactly one memo, without its comments (server/access/memo.go)"
      - "Comments follow their parent's visibility, and attachment files their memo's (server/access/memo.go, server/router/fileserver/README.md)"
  - question: "What runs in the background in Memos, and when?"
    essential:
      - "There are no scheduled jobs and no worker process; the server starts only its HTTP listener (server/server.go, cmd/memos/main.go)"
      - "Webhooks and notification emails go on in-memory queues when something happens, and goroutines send them (internal/webhook/webhook.go, internal/email/email.go)"
    further:
      - "Four goroutines send webhooks and two send email; a failure is logged and not retried, and a full webhook queue drops the delivery (internal/webhook/webhook.go, internal/email/email.go)"
      - "internal/scheduler and the memopayload Runner exist, but nothing starts them (internal/scheduler/scheduler.go, server/runner/memopayload/runner.go, server/server.go)"
      - "The store's caches clear expired entries on a ticker (store/cache/cache.go)"
      - "The SSE hub pushes changes to connected browsers (server/router/api/v1/sse_hub.go)"
  - question: "Where do I add one more API endpoint?"
    essential:
      - "Declare the RPC and its HTTP mapping in proto/api/v1, and run `buf generate` in proto for the Go, TypeScript and OpenAPI code (proto/api/v1/memo_service.proto, AGENTS.md)"
      - "Implement it as a method of APIV1Service in server/router/api/v1 (server/router/api/v1/memo_service.go)"
      - "Add a ConnectServiceHandler wrapper that delegates to it (server/router/api/v1/connect_services.go)"
    further:
      - "It needs a login unless added to PublicMethods (server/router/api/v1/acl_config.go)"
      - "A whole new service is registered for both the gateway and Connect (server/router/api/v1/v1.go, server/router/api/v1/connect_handler.go)"
      - "A new query goes on the Driver interface and in all three drivers; a schema change needs three migrations and each LATEST.sql (store/driver.go, AGENTS.md)"
      - "The web app calls it from a React Query hook in web/src/hooks (AGENTS.md, web/src/connect.ts)"
  - question: "How do I run, test, configure and deploy Memos?"
    essential:
      - "`go run ./cmd/memos` starts the backend on port 8081, and `pnpm dev` in web the frontend on 3001, which proxies to it (AGENTS.md, cmd/memos/main.go)"
      - "`go test ./...` tests the backend, and `pnpm test` in web the frontend (AGENTS.md)"
      - "It is configured by flags or MEMOS_* environment variables, such as port, data, driver and dsn (cmd/memos/main.go)"
      - "It ships as one binary or the image neosmemo/memos, on port 5230 with its data in /var/opt/memos (README.md, scripts/Dockerfile)"
    further:
      - "Store tests start the other databases with TestContainers (AGENTS.md, store/test/containers.go)"
      - "`pnpm release` builds the web app into server/router/frontend/dist, to be embedded (AGENTS.md)"
      - "Instance settings are kept in the database; JSON files in /etc/secrets override them, read once at start (docs/configuration-provisioning.md)"
      - "`golangci-lint run`, `pnpm lint` and `buf lint` lint (AGENTS.md)"
  - question: "Why is Memos built this way?"
    essential:
      - "It aims at quick capture and owning your data, so it is self-hosted, has no telemetry and deploys as one light binary (README.md)"
      - "One API definition and one set of access rules serve Connect, REST and MCP, so that they behave alike and no logic is repeated (server/router/api/v1/authz.go, server/router/mcp/README.md)"
    further:
      - "Files are served over plain HTTP because Safari needs range requests for audio and video (server/router/fileserver/README.md)"
      - "Deployment configuration follows Mastodon's model: it rules for the life of the process and is never copied to the database, so secrets are not stored twice (docs/configuration-provisioning.md)"
      - "Tag syntax is fixed in an ADR because four implementations had drifted apart (docs/adr/0001-tag-syntax-and-recognition.md)"
      - "A comment's visibility is taken from its parent so that a stale value cannot leak or hide it (server/access/memo.go)"
