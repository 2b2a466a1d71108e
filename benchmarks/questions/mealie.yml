repository: mealie-recipes/mealie
commit: b5643a9399465d8b4ea339e7a6639df2d697741b
kind: application
questions:
  - question: "What is Mealie for, and what runs where?"
    essential:
      - "A self-hosted recipe manager with meal plans and shopping lists, which imports recipes from URLs
        (README.md)"
      - "A Python FastAPI backend serves the REST API under /api; the frontend is a Nuxt/Vue app
        (mealie/app.py, frontend/package.json)"
      - "In production one container runs it all: the backend also serves the built frontend
        (docker/Dockerfile, mealie/app.py)"
    further:
      - "The database is SQLite by default, or PostgreSQL (mealie/core/settings/settings.py)"
      - "The scheduler runs inside the API process (mealie/app.py)"
      - "LDAP, OIDC, SMTP and OpenAI are optional outside services (mealie/core/settings/settings.py)"
  - question: "What data does Mealie keep, and how is it related?"
    essential:
      - "A Group is an isolated tenant; it holds Households, which hold Users
        (docs/docs/documentation/getting-started/features.md, mealie/db/models)"
      - "A Recipe belongs to a group and a user, and is shared among the group's households
        (mealie/db/models/recipe/recipe.py)"
      - "A recipe has instructions and ingredients, which point to foods and units; tags, categories and tools
        are many-to-many (mealie/db/models/recipe)"
      - "Meal plans and shopping lists are per household and refer to recipes (mealie/db/models/household)"
    further:
      - "A recipe's household is that of its user, not a column (mealie/db/models/recipe/recipe.py)"
      - "Recipes also have comments, timeline events, share tokens and per-user ratings
        (mealie/db/models/recipe/recipe.py)"
      - "Foods and units belong to the group (mealie/db/models/recipe/ingredient.py)"
      - "Images and assets are files in the data directory (mealie/services/recipe/recipe_data_service.py)"
  - question: "What happens when a recipe is imported from a URL, from the request to the writes and
      notifications?"
    essential:
      - "POST /api/recipes/create/url calls create_from_html, which fetches and scrapes the page
        (mealie/routes/recipe/recipe_crud_routes.py, mealie/services/scraper/scraper.py)"
      - "Strategies are tried in order until one succeeds: the recipe-scrapers package, OpenAI, OpenGraph
        (mealie/services/scraper/recipe_scraper.py)"
      - "RecipeService.create_one writes the recipe through the repository
        (mealie/services/recipe/recipe_service.py)"
      - "A recipe_created event is published to the event bus for notifiers
        (mealie/routes/recipe/recipe_crud_routes.py, mealie/services/event_bus_service)"
    further:
      - "The image is downloaded before the recipe is written (mealie/services/scraper/scraper.py)"
      - "A first timeline entry is written too (mealie/services/recipe/recipe_service.py)"
      - "The answer is 201 with the slug; 400 if nothing was scraped, 408 on a timeout
        (mealie/routes/recipe/recipe_crud_routes.py, mealie/services/scraper/scraper.py)"
  - question: "Who may do what in Mealie, and where is that checked?"
    essential:
      - "A JWT is checked by get_current_user, and admin routes by get_admin_user, through base routers and
        controllers (mealie/core/dependencies/dependencies.py, mealie/routes/_base)"
      - "Repositories filter queries by the user's group and household (mealie/repos/repository_generic.py)"
      - "Per-user flags (can_manage, can_manage_household, can_invite) are tested inside the handlers that
        need them (mealie/routes/_base/checks.py, mealie/routes/households)"
    further:
      - "A recipe's owner may always edit it; others not if it is locked or its household bars outside edits
        (mealie/services/recipe/recipe_service.py)"
      - "Public recipes and share tokens can be read without login (mealie/routes/explore,
        mealie/routes/recipe/shared_routes.py)"
      - "Login is by password, LDAP or OIDC (mealie/core/security/providers)"
      - "Long-lived API tokens go through the same dependency (mealie/core/dependencies/dependencies.py)"
  - question: "What runs in the background in Mealie, and when?"
    essential:
      - "A scheduler inside the API process starts with the app; tasks are registered in start_scheduler
        (mealie/app.py)"
      - "Daily: purge expired registration and reset tokens and exports, add meal-plan timeline events, trim
        checked list items (mealie/app.py)"
      - "Every five minutes (though named \"minutely\") it posts scheduled webhooks; hourly it resets locked
        users (mealie/app.py, mealie/services/scheduler/scheduler_service.py)"
    further:
      - "The daily run is at DAILY_SCHEDULE_TIME, 23:45 by default (mealie/core/settings/settings.py)"
      - "Events go to Apprise and webhook listeners as FastAPI background tasks
        (mealie/services/event_bus_service/event_bus_service.py)"
      - "No backup is scheduled, although the FAQ speaks of daily backups (mealie/app.py)"
  - question: "Where do I add one more API resource, with its table and endpoints?"
    essential:
      - "Add a SQLAlchemy model in mealie/db/models and an Alembic migration
        (docs/docs/contributors/developers-guide/database-changes.md)"
      - "Add Pydantic schemas in mealie/schema and a repository on AllRepositories
        (mealie/repos/repository_factory.py)"
      - "Write a @controller class on a base such as BaseUserController, and include its router
        (mealie/routes/organizers/controller_tools.py, mealie/routes/__init__.py)"
    further:
      - "`task py:migrate` generates the migration, which must work on SQLite and PostgreSQL
        (docs/docs/contributors/developers-guide/database-changes.md)"
      - "The HttpRepo mixin gives the usual CRUD (mealie/routes/_base/mixins.py)"
      - "`task dev:generate` regenerates code such as the frontend's types (Taskfile.yml,
        dev/code-generation)"
      - "The frontend's API clients are in frontend/lib/api (frontend/lib/api)"
  - question: "How do I run, test, configure and deploy Mealie?"
    essential:
      - "`task setup`, then `task py` and `task ui` in two shells
        (docs/docs/contributors/developers-guide/starting-dev-server.md)"
      - "`task py:test` runs pytest, and `task ui:test` the frontend's tests (Taskfile.yml)"
      - "It is configured by environment variables, such as DB_ENGINE (mealie/core/settings/settings.py,
        docs/docs/documentation/getting-started/installation/backend-config.md)"
      - "Deploy one Docker image, port 9000, with a volume at /app/data (docker/Dockerfile,
        docs/docs/documentation/getting-started/installation/sqlite.md)"
    further:
      - "It needs Python 3.10, Poetry, Node 16, yarn and Task, or the dev container
        (docs/docs/contributors/developers-guide/starting-dev-server.md)"
      - "Migrations run at start (mealie/db/init_db.py)"
      - "`task dev:services` and `task py:postgres` run it against PostgreSQL (Taskfile.yml)"
      - "The first login is changeme@example.com / MyPassword (mealie/core/settings/settings.py)"
  - question: "Why is Mealie built this way?"
    essential:
      - "It has an API so that other tools, such as Home Assistant, can integrate with it and extend it
        (docs/docs/documentation/getting-started/faq.md)"
      - "It uses a database, not static files, for less developer work and safe use by many users
        (docs/docs/documentation/getting-started/faq.md)"
    further:
      - "Groups isolate tenants; households let families share recipes but keep plans and lists apart
        (docs/docs/documentation/getting-started/features.md)"
      - "Exports are meant to keep users from being locked in
        (docs/docs/documentation/getting-started/faq.md)"
