repository: gotify/server
commit: d543a8aad22fcbebf25e76d201b4317882b5e148
kind: application
questions:
  - question: "What is Gotify for, and what runs where?"
    essential:
      - "A self-hosted push server: messages are sent by REST and received in real time over a WebSocket
        (README.md)"
      - "One Go process (Gin) serves the API, the stream and the embedded React web UI (app.go,
        router/router.go, ui/serve.go)"
      - "It stores data in SQLite by default, or MySQL or PostgreSQL (database/database.go,
        gotify-server.env.example)"
    further:
      - "Go plugins are loaded from a directory into the same process (plugin/manager.go)"
      - "The Android app and the CLI are in other repositories (CONTRIBUTING.md)"
      - "It can serve TLS itself (runner, gotify-server.env.example)"
  - question: "What data does Gotify keep, and how is it related?"
    essential:
      - "A User owns many Applications and many Clients (model/user.go)"
      - "An Application is a sender and a Client is a receiving device or session; each has its own token
        (model/application.go, model/client.go, router/router.go)"
      - "A Message belongs to one Application, and to a user only through it (model/message.go)"
    further:
      - "PluginConf holds one user's config and storage for a plugin, and may point to an application
        (model/pluginconf.go)"
      - "GORM migrates the five tables at start, with no foreign-key constraints (database/database.go)"
      - "Deleting a user deletes their applications, clients and plugin configs in code (database/user.go)"
      - "A client can expire after inactivity (model/client.go)"
      - "Application images are files in the uploaded-images directory (api/application.go)"
  - question: "What happens when a message is pushed, from the request to the write and the delivery?"
    essential:
      - "POST /message is authenticated, usually by an application token, and reaches MessageAPI.CreateMessage
        (router/router.go, api/message.go)"
      - "The message is stored in the database under that application (api/message.go, database/message.go)"
      - "Then Notify hands it to each of the owner's open /stream WebSockets (api/stream/stream.go)"
    further:
      - "With a client token or basic auth, the body must give the appid of one of the user's applications
        (api/message.go)"
      - "An empty title becomes the application's name, and a missing priority its default (api/message.go)"
      - "Connections are held in memory; an offline client later reads GET /message (api/stream/stream.go,
        router/router.go)"
      - "Each connection's own goroutine writes the message out (api/stream/client.go)"
  - question: "Who may do what in Gotify, and where is that checked?"
    essential:
      - "Middleware in auth/authentication.go checks credentials, and is attached per route group
        (router/router.go)"
      - "An application token may only post messages; a client token or basic auth reads and manages the
        user's own things (router/router.go)"
      - "Managing users needs an admin (RequireAdmin) (router/router.go, auth/authentication.go)"
      - "Deleting an application or client, changing the password and admin routes need an elevated client or
        basic auth (router/router.go, auth/authentication.go)"
    further:
      - "Handlers check ownership themselves by comparing the user id (api/message.go, api/application.go)"
      - "A token comes from ?token=, X-Gotify-Key, a Bearer header or a cookie (auth/authentication.go)"
      - "Self-registration is off by default (gotify-server.env.example, api/user.go)"
      - "OIDC login is optional (api/oidc.go)"
  - question: "What runs in the background in Gotify, and when?"
    essential:
      - "Every five minutes a goroutine marks connected clients as used, and deletes and disconnects expired
        ones (router/router.go)"
      - "Each WebSocket has a read and a write goroutine, with periodic pings (api/stream/stream.go,
        api/stream/client.go)"
      - "A goroutine in the plugin manager stores and delivers the messages that plugins send
        (plugin/manager.go)"
    further:
      - "There is no job queue or worker process: all of it is in the server (app.go, router/router.go)"
      - "The ping period is 45 seconds by default (gotify-server.env.example)"
      - "An enabled plugin may run its own timers (plugin/example/clock)"
  - question: "Where do I add one more REST endpoint?"
    essential:
      - "Write a handler method on the resource's API struct in api/ (api/application.go, api/message.go)"
      - "Register it in router.Create, in the group with the right authentication (router/router.go)"
      - "Put a new query on GormDatabase and in the handler's database interface (database/message.go,
        api/message.go)"
    further:
      - "Give it a swagger:operation comment and run `make update-swagger`; `make check` checks docs/spec.json
        (Makefile)"
      - "Types go in model/, and a new table into AutoMigrate (database/database.go)"
      - "Tests sit beside the handler (api/message_test.go)"
  - question: "How do I run, test, configure and deploy Gotify?"
    essential:
      - "Build the UI first (`make build-js`), since it is embedded, then build or run the Go program
        (Makefile, ui/serve.go, app.go)"
      - "`make test` runs the Go tests and the UI tests (Makefile)"
      - "It is configured by GOTIFY_* environment variables or a gotify-server.env file
        (gotify-server.env.example)"
      - "It ships as one binary or as the Docker image gotify/server (Makefile, docker/Dockerfile, README.md)"
    further:
      - "The defaults are port 80, data/gotify.db and the user admin/admin (gotify-server.env.example)"
      - "An old YAML config is converted with `gotify migrate-config` (app.go)"
      - "Each variable has a _FILE form for secrets (gotify-server.env.example)"
      - "`make check` runs the linters and the Swagger check (Makefile)"
  - question: "Why is Gotify built this way?"
    essential:
      - "The authors wanted a simple, self-hosted, real-time message server, and most open-source ones were
        abandoned (README.md)"
      - "There is no design document; other reasons are only in code comments (README.md, CONTRIBUTING.md)"
    further:
      - "SQLite gets one connection because it cannot take concurrent writes (database/database.go)"
      - "The pool is capped at ten because MySQL complained under load tests (database/database.go)"
      - "MySQL connections are renewed after nine minutes because of its wait_timeout (database/database.go)"
