repository: sissbruecker/linkding
commit: 65813a75404b1319aca8b09700fadc0b15adabaf
kind: application
questions:
  - question: "What is linkding for, and what runs where?"
    essential:
      - "A self-hosted bookmark manager: save, tag, search, share and archive links (README.md)"
      - "One Django app, `bookmarks`, serves the web pages and a REST API, under uWSGI in a Docker container
        (bookmarks/urls.py, uwsgi.ini)"
      - "A separate Huey worker process in the same container does the background tasks (bootstrap.sh,
        supervisord-tasks.conf)"
    further:
      - "The database is SQLite by default, or PostgreSQL (bookmarks/settings/base.py)"
      - "Favicons, previews and snapshots are files under data/, the mounted volume (bootstrap.sh,
        docker-compose.yml)"
      - "Pages are server-rendered templates with bundled JavaScript components (bookmarks/templates,
        bookmarks/frontend)"
      - "docs/ is the documentation site, linkding.link (README.md)"
  - question: "What data does linkding keep, and how is it related?"
    essential:
      - "A Bookmark (URL, title, notes, unread/archived/shared flags) is owned by one User
        (bookmarks/models.py)"
      - "Bookmarks and Tags are many-to-many, and each tag also belongs to one user (bookmarks/models.py)"
      - "A bookmark has many BookmarkAssets: snapshots or uploaded files (bookmarks/models.py)"
      - "Each user has one UserProfile with their preferences and feature switches (bookmarks/models.py)"
    further:
      - "A BookmarkBundle is a user's saved filter, with no relation to bookmark rows (bookmarks/models.py)"
      - "An asset is pending, complete or failure; its content is a file in data/assets (bookmarks/models.py,
        bookmarks/settings/base.py)"
      - "A user has many ApiTokens and one FeedToken (bookmarks/models.py)"
      - "GlobalSettings holds instance-wide settings such as the guest profile (bookmarks/models.py)"
  - question: "What happens when a bookmark is saved through the API, from the request to the writes and
      background work?"
    essential:
      - "POST /api/bookmarks/ reaches BookmarkViewSet, whose serializer calls the service create_bookmark
        (bookmarks/api/routes.py, bookmarks/api/serializers.py)"
      - "If the user already has that URL, the existing bookmark is updated instead
        (bookmarks/services/bookmarks.py)"
      - "Otherwise the Bookmark is saved with the user as owner, and its tags are found or created and linked
        (bookmarks/services/bookmarks.py)"
      - "Where enabled, background work is then queued: Wayback snapshot, favicon, preview image, HTML
        snapshot (bookmarks/services/bookmarks.py, bookmarks/services/tasks.py)"
    further:
      - "The profile's auto-tagging rules add tags (bookmarks/services/auto_tagging.py)"
      - "Within the request the page is scraped to fill an empty title or description, unless disable_scraping
        is given (bookmarks/api/serializers.py)"
      - "The HTML snapshot is only a pending BookmarkAsset row, which a periodic task picks up
        (bookmarks/services/tasks.py)"
  - question: "Who may see or change a bookmark, and where is that checked?"
    essential:
      - "Pages use a Django login session; the API requires an API token or a session by default
        (bookmarks/settings/base.py, bookmarks/api/auth.py)"
      - "Only the owner may change a bookmark: access helpers and owner-filtered querysets check it
        (bookmarks/views/access.py, bookmarks/api/routes.py)"
      - "Others may read only a bookmark marked shared: logged-in users if the owner enabled sharing, guests
        if public sharing (bookmarks/views/access.py)"
    further:
      - "A refusal is a 404, not a 403 (bookmarks/views/access.py)"
      - "OIDC or an authenticating proxy can do the login (bookmarks/settings/base.py,
        bookmarks/middlewares.py)"
      - "Only a superuser may change global settings (bookmarks/views/settings.py)"
      - "The API's `shared` action is open to anonymous callers (bookmarks/api/routes.py)"
  - question: "What runs in the background in linkding, and when?"
    essential:
      - "A Huey consumer (manage.py run_huey) runs the tasks, apart from the web server
        (supervisord-tasks.conf, bookmarks/services/tasks.py)"
      - "Saving a bookmark queues favicon, preview image and Wayback tasks, if the user's profile enables them
        (bookmarks/services/bookmarks.py, bookmarks/services/tasks.py)"
      - "Every minute a periodic task makes the pending HTML snapshots, one after another
        (bookmarks/services/tasks.py)"
    further:
      - "The queue is its own SQLite file, data/tasks.sqlite3 (bookmarks/settings/base.py)"
      - "A queued task that raises is retried five times with growing delays (bookmarks/services/tasks.py)"
      - "LD_DISABLE_BACKGROUND_TASKS turns it all off; HTML snapshots also need LD_ENABLE_SNAPSHOTS
        (bookmarks/services/tasks.py)"
      - "Bulk tasks load missing favicons and previews, and refresh metadata (bookmarks/services/tasks.py)"
  - question: "Where do I add one more user preference?"
    essential:
      - "Add a field to UserProfile, with a Django migration (bookmarks/models.py, bookmarks/migrations)"
      - "List it in UserProfileForm (bookmarks/forms.py)"
      - "Render it on the general settings page (bookmarks/templates/settings/general.html)"
    further:
      - "Read it from request.user_profile, usually in a view context (bookmarks/middlewares.py,
        bookmarks/views/contexts.py)"
      - "Extend the settings view's test (bookmarks/tests/test_settings_general_view.py)"
      - "collapse_side_panel is an example to copy
        (bookmarks/migrations/0043_userprofile_collapse_side_panel.py)"
  - question: "How do I run, test, configure and deploy linkding?"
    essential:
      - "`make init`, then `make frontend` and `make serve`, on localhost:8000 (README.md, Makefile)"
      - "`make test` runs pytest (Makefile)"
      - "It is configured by LD_* environment variables (docs/src/content/docs/options.md,
        bookmarks/settings/base.py)"
      - "Deploy the Docker image sissbruecker/linkding, port 9090, with a volume at /etc/linkding/data
        (docker-compose.yml)"
    further:
      - "Development needs Python 3.13, uv and Node.js, and a user made with createsuperuser (README.md)"
      - "`make tasks` starts the worker; `make e2e` runs Playwright tests (Makefile)"
      - "The container migrates the database and can create a first superuser at start (bootstrap.sh)"
      - "Server-side HTML snapshots need the latest-plus image (docs/src/content/docs/archiving.md)"
  - question: "Why is linkding built this way?"
    essential:
      - "The stated aim is to be minimal, fast and easy to set up with Docker (README.md)"
      - "There is no design document; the README calls the code standard Django, and other reasons are local
        notes (README.md)"
    further:
      - "Snapshots run in sequence under a lock because single-file cannot run in parallel
        (bookmarks/services/tasks.py)"
      - "Snapshots are in a separate image; Chromium makes it larger and needs more memory
        (docs/src/content/docs/archiving.md)"
      - "The API scrapes titles by default so that older clients keep working (bookmarks/api/serializers.py)"
      - "Each view set has its own router because DRF routers cannot nest (bookmarks/api/routes.py)"
