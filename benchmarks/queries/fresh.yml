# Written after the ranking, for repositories that it had not been tried on. Model-labelled from the source.
tenacity:
  commit: c650fb45204635f07910948d5fc59a8c551ffdda
  host: sphinx
  docs: doc/source
  file:
    nap.py: tenacity/nap.py
    asyncio/retry: tenacity/asyncio/retry.py
    tenacity/__init__.py: tenacity/__init__.py
  symbol:
    wait_exponential_jitter: tenacity/wait.py:255
    tenacity.stop_after_delay: tenacity/stop.py:94
    reraise(): tenacity/__init__.py:186
    BaseRetrying.iter: tenacity/__init__.py:417
    _first_set: tenacity/__init__.py:175
    RetryCall: tenacity/__init__.py:567
    retry_with: [tenacity/__init__.py:382, tenacity/__init__.py:669]
  phrase:
    exponential backoff: [tenacity/wait.py, index]
    log before sleeping: [tenacity/before_sleep.py, index]
    stop when an event is set: [tenacity/stop.py]
  word:
    installation: index
    statistics: [index, api]
shiori:
  commit: 585ea341aa59219b0477f991eadb545d24e3a121
  host: mkdocs
  docs: docs
  file:
    pg.go: internal/database/pg.go
    domains/archiver: internal/domains/archiver.go
  symbol:
    RemoveUTMParams: internal/core/url.go:40
    core.ProcessBookmark: internal/core/processing.go:45
    AuthDomain.CheckToken(): internal/domains/auth.go:24
  route:
    auth/refresh: POST /api/v1/auth/refresh
    PATCH /api/v1/accounts/:id: PATCH /api/v1/accounts/{id}
    /bookmark/12/thumb: GET /bookmark/{id}/thumb
  setting:
    SHIORI_HTTP_SECRET_KEY: SHIORI_HTTP_SECRET_KEY
    body_limit: SHIORI_HTTP_BODY_LIMIT
  entity:
    bookmark_tag: bookmark_tag
  phrase:
    how is an ebook generated: [internal/core/ebook.go]
    remove utm parameters: internal/core/url.go
  word:
    docker: [Installation, Usage, faq, Contribute]
    storage: [Storage, Configuration]
miniflux:
  commit: 106cdd09e1557222303f3ed1376e1dadf0638621
  host: material
  file:
    storage/feed.go: internal/storage/feed.go
    cleanup_tasks: internal/cli/cleanup_tasks.go
  symbol:
    RefreshFeed: internal/reader/handler/handler.go:204
    Storage.CreateFeed: internal/storage/feed.go:225
    isPixelTracker: internal/reader/sanitizer/sanitizer.go:348
  route:
    feeds/counters: GET /v1/feeds/counters
    PUT /v1/feeds/{id}/refresh: PUT /v1/feeds/{feedID}/refresh
    /discover: POST /v1/discover
  setting:
    POLLING_FREQUENCY: POLLING_FREQUENCY
    ARCHIVE_READ: CLEANUP_ARCHIVE_READ_DAYS
  entity:
    enclosures: enclosures
  phrase:
    where is html sanitized: internal/reader/sanitizer/sanitizer.go
    estimate reading time: internal/reader/readingtime/readingtime.go
    reset a user's password: internal/cli/reset_password.go
    how often are feeds polled: [internal/cli/scheduler.go, internal/config/options.go, internal/model/feed.go]
ky:
  commit: 3419113b48e034fdcf8fa6bd3be3da7b3d0d758f
  host: readthedocs
  file:
    Ky.ts: source/core/Ky.ts
    utils/options: source/utils/options.ts
    is-network-error: source/utils/is-network-error.ts
    index.ts: source/index.ts
  symbol:
    "#calculateRetryDelay": source/core/Ky.ts:487
    Ky.create: source/core/Ky.ts:152
    deepMerge(): source/utils/merge.ts:323
    HTTPError: source/errors/HTTPError.ts:15
    TimeoutOptions: source/utils/timeout.ts:3
    normalizeRetry: source/utils/normalize.ts:28
    runBeforeRequestHooks: source/core/Ky.ts:865
  phrase:
    upload progress: [source/utils/body.ts, source/core/Ky.ts, source/types/options.ts]
    how are headers merged: source/utils/merge.ts
    retry-after header: [source/core/Ky.ts, source/core/retry-timing.ts, source/types/retry.ts]
    size of the request body: source/utils/body.ts
rw-laravel:
  commit: e45c37c8a5f57131c9d239f1fc104c227e66b6ee
  host: material
  file:
    routes/api.php: routes/api.php
    Middleware/AuthenticateWithJWT: app/Http/Middleware/AuthenticateWithJWT.php
  symbol:
    AuthController@login: app/Http/Controllers/Api/AuthController.php:29
    Slug::generate: app/RealWorld/Slug/Slug.php:52
    $user->isFollowing(): app/RealWorld/Follow/Followable.php:86
    App\RealWorld\Paginate\Paginate: app/RealWorld/Paginate/Paginate.php:7
  route:
    users/login: POST /api/users/login
    DELETE profiles/{user}/follow: DELETE /api/profiles/{user}/follow
    articles/feed: GET /api/articles/feed
  setting:
    JWT_TTL: JWT_TTL
    DB_HOST: DB_HOST
  entity:
    Comment: Comment
  phrase:
    how is a unique slug made: [app/RealWorld/Slug/Slug.php, app/RealWorld/Slug/HasSlug.php]
    hash the password: app/User.php
    filter articles by tag: app/RealWorld/Filters/ArticleFilter.php
