repository: go-shiori/shiori
commit: 585ea341aa59219b0477f991eadb545d24e3a121
kind: application
questions:
  - question: "What is Shiori for, and what runs where?"
    essential:
      - "A self-hosted bookmark manager, a simple Pocket clone, that also keeps readable text and offline archives of pages (README.md)"
      - "It is one Go binary: a command line tool that works directly on the database, and with `shiori server` the API and the embedded web UI (internal/cmd/root.go, internal/http/server.go)"
      - "It stores data in SQLite by default, or PostgreSQL or MySQL/MariaDB, plus files in a data directory (internal/cmd/root.go, docs/Storage.md)"
    further:
      - "The web UI in use is the Vue app in internal/view; webapp/ is an experimental second one, off by default (internal/config/config.go, internal/http/handlers/frontend.go)"
      - "The same server holds a deprecated API under /api and a new one under /api/v1 (internal/http/server.go, docs/API.md)"
      - "The browser extension is in another repository (README.md)"
  - question: "What data does Shiori keep, and how is it related?"
    essential:
      - "Bookmarks, each with a unique URL, and tags are related many-to-many through bookmark_tag (internal/database/migrations/sqlite/0001_initial.up.sql)"
      - "Accounts stand apart: bookmarks and tags belong to no account, so all accounts share them (internal/database/migrations/sqlite/0001_initial.up.sql, internal/model/bookmark.go)"
      - "Archives, thumbnails and ebooks are files in the data directory, named by bookmark id (internal/model/bookmark.go, docs/Storage.md)"
    further:
      - "The readable text and HTML are in the database; SQLite has them in the full-text table bookmark_content (internal/database/migrations/sqlite/0001_initial.up.sql)"
      - "An account has an owner flag and JSON settings, and a bookmark has a public flag (internal/model/account.go, internal/model/bookmark.go)"
      - "Each database engine has its own SQL migrations, applied at start (internal/database/migrations, internal/cmd/root.go)"
  - question: "What happens when a bookmark is added, from the request to the download and the write?"
    essential:
      - "The web UI sends POST /api/bookmarks, which reaches the legacy handler ApiInsertBookmark (internal/http/server.go, internal/webserver/handler-api.go)"
      - "The bookmark and its tags are saved first with SaveBookmarks, before the page is fetched (internal/webserver/handler-api.go)"
      - "Then the page is downloaded, core.ProcessBookmark extracts the readable content and thumbnail, and the bookmark is saved again (internal/webserver/handler-api.go, internal/core/processing.go)"
    further:
      - "The session is checked and UTM parameters are stripped before the save (internal/webserver/handler-api.go, internal/core/url.go)"
      - "By default the download runs in a goroutine, so the response does not wait; a failure is only logged and the bookmark stays (internal/webserver/handler-api.go)"
      - "An offline archive and an EPUB are written only if asked for (internal/core/processing.go)"
      - "A title or excerpt given by the user is kept; otherwise it comes from the article (internal/core/processing.go)"
      - "`shiori add` takes the same steps without HTTP (internal/cmd/add.go)"
  - question: "Who may do what in Shiori, and where is that checked?"
    essential:
      - "There are two account levels: owners manage accounts and add, edit and delete bookmarks; visitors mainly read (docs/faq.md, internal/http/handlers/api/v1/accounts.go, internal/webserver/handler.go)"
      - "AuthMiddleware only identifies the account from a JWT in the Bearer header or cookie; each v1 handler must itself call RequireLoggedInUser or RequireLoggedInAdmin (internal/http/middleware/auth.go, internal/http/handlers/api/v1/tags.go)"
      - "The legacy API checks separately in validateSession, which allows only GET to non-owners (internal/webserver/handler.go)"
    further:
      - "A public bookmark's content and archive can be read without logging in (internal/http/handlers/bookmark.go)"
      - "With no accounts, an owner shiori/gopher is created at start (internal/cmd/root.go)"
      - "A trusted proxy may name the user in a header, if enabled (internal/http/middleware/auth_sso_proxy.go, docs/Configuration.md)"
      - "Some v1 tag writes need only a login (internal/http/handlers/api/v1/tags.go)"
      - "The command line checks no account (internal/cmd/add.go)"
  - question: "What runs in the background in Shiori, and when?"
    essential:
      - "Nothing is scheduled: there is no job queue, timer or worker process (internal/cmd/server.go, internal/http/server.go)"
      - "After a bookmark is added through the API, a goroutine downloads and processes its page, unless async is false (internal/webserver/handler-api.go)"
    further:
      - "That goroutine is not retried; errors are only logged (internal/webserver/handler-api.go)"
      - "PUT /api/v1/bookmarks/cache refreshes up to ten bookmarks at once, and the request waits for them (internal/http/handlers/api/v1/bookmarks.go)"
      - "Refreshing content and finding dead links are commands run by hand: `shiori update` and `shiori check` (internal/cmd/update.go, internal/cmd/check.go)"
  - question: "Where do I add one more API endpoint?"
    essential:
      - "Write a handler taking (deps, WebContext) in internal/http/handlers/api/v1, not in the legacy internal/webserver (internal/http/handlers/api/v1/tags.go, docs/API.md)"
      - "Register it in HttpServer.Setup with ToHTTPHandler and the global middleware (internal/http/server.go)"
      - "Put the logic in a domain in internal/domains and declare it on that domain's interface (internal/domains/tags.go, internal/model/domains.go)"
    further:
      - "Begin the handler with RequireLoggedInUser or RequireLoggedInAdmin (internal/http/middleware/auth.go)"
      - "A new query goes on the DB interface and must work for SQLite, MySQL and PostgreSQL (internal/model/database.go, internal/database)"
      - "Add swag comments and run `make swagger` (docs/Contribute.md)"
      - "Tests sit beside the handler, with helpers in internal/testutil (internal/http/handlers/api/v1/tags_test.go)"
  - question: "How do I run, test, configure and deploy Shiori?"
    essential:
      - "`make run-server`, or `shiori server`, starts it on port 8080 (Makefile, docs/Contribute.md, docs/Configuration.md)"
      - "`make unittest` runs the tests; the full suite needs PostgreSQL, MySQL and MariaDB, named by SHIORI_TEST_*_URL (docs/Contribute.md)"
      - "It is configured by SHIORI_* environment variables and flags, such as SHIORI_DIR and SHIORI_DATABASE_URL (docs/Configuration.md, internal/config/config.go)"
      - "It ships as one binary or as a container image, whose data directory must be kept (README.md, Dockerfile, docs/Installation.md)"
    further:
      - "The first login is shiori/gopher (docs/faq.md)"
      - "Without SHIORI_HTTP_SECRET_KEY a random key is used, so sessions end at each restart (internal/config/config.go)"
      - "docker-compose.yaml starts a development server and the test databases (docs/Contribute.md)"
      - "Under a sub-path, set SHIORI_HTTP_ROOT_PATH and have the proxy strip it (docs/Configuration.md)"
      - "`make lint` lints, and `make styles` rebuilds the committed CSS (docs/Contribute.md)"
  - question: "Why is Shiori built this way?"
    essential:
      - "It is meant as a simple Pocket clone, in a single binary so that it is portable and easy to install (README.md)"
      - "There are two APIs because of an unfinished migration to v1, which aims at a standard, self-documented API, shared logic in domains and easier testing (docs/APIv1.md)"
    further:
      - "The author sees bookmarks as sensitive, and wants them offline or on their own server (docs/faq.md)"
      - "The idea came from a Hacker News comment wishing for simple add and search commands with a stored copy of each page (docs/faq.md)"
      - "A bookmark is saved before its download so that it has its id on any database engine (internal/webserver/handler-api.go)"
