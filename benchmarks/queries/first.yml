# What is typed, and where it should lead. benchmarks/searching.py explains the kinds. Model-labelled from the source.
requests:
  commit: 1f6589ec3a1ee910f9a65cc3ceac60b26677bc0e
  host: sphinx
  docs: docs
  file:
    sessions.py: src/requests/sessions.py
    requests/adapters: src/requests/adapters.py
    status_codes.py: src/requests/status_codes.py
    src/requests/cookies.py: src/requests/cookies.py
  symbol:
    send(): [src/requests/sessions.py:752, src/requests/adapters.py:634]
    HTTPAdapter.send: src/requests/adapters.py:634
    rebuild_auth: src/requests/sessions.py:309
    CaseInsensitiveDict: src/requests/structures.py:20
    requests.utils.should_bypass_proxies: src/requests/utils.py:810
    merge_setting: src/requests/sessions.py:76
    super_len(o): src/requests/utils.py:160
    prepare_body: src/requests/models.py:576
  setting:
    REQUESTS_CA_BUNDLE: REQUESTS_CA_BUNDLE
    CURL_CA: CURL_CA_BUNDLE
  phrase:
    connection pooling: [src/requests/adapters.py, user/advanced]
    strip the authorization header on redirect: [src/requests/sessions.py, user/quickstart]
    where is the encoding guessed from the headers: [src/requests/utils.py, user/advanced, user/quickstart]
    digest authentication: [src/requests/auth.py, user/authentication]
  word:
    timeouts: [user/advanced, user/quickstart]
    proxies: [user/advanced, api]
httpx:
  commit: ae1b9f66238f75ced3ced5e4485408435de10768
  host: material
  docs: docs
  file:
    _client.py: httpx/_client.py
    _transports/asgi: httpx/_transports/asgi.py
    urlparse.py: httpx/_urlparse.py
  symbol:
    raise_for_status(): httpx/_models.py:794
    Response.aiter_lines: httpx/_models.py:1028
    AsyncClient._send_handling_redirects: httpx/_client.py:1679
    httpx.Limits: httpx/_config.py:159
    URL.copy_with: httpx/_urls.py:327
    URLPattern: httpx/_utils.py:120
    gzipdecoder: httpx/_decoders.py:85
    build_request: httpx/_client.py:340
  setting:
    SSL_CERT_FILE: SSL_CERT_FILE
  phrase:
    how are redirects followed: [httpx/_client.py, quickstart, compatibility]
    decode brotli: httpx/_decoders.py
    multipart boundary: httpx/_multipart.py
  word:
    timeouts: [advanced/timeouts, quickstart]
    authentication: [advanced/authentication, quickstart, advanced/proxies]
    proxies: [advanced/proxies, environment_variables]
    logging: logging
    event hooks: [advanced/event-hooks, compatibility]
petclinic:
  commit: edf4db28affcc4741c79850a3d95bc3f177b5ff9
  host: mkdocs
  file:
    OwnerController.java: owner/OwnerController.java
    vet/VetRepository: vet/VetRepository.java
    application-mysql.properties: application-mysql.properties
  symbol:
    processFindForm: owner/OwnerController.java:95
    PetController.processCreationForm: owner/PetController.java:106
    VisitController: owner/VisitController.java:42
    OwnerController#initCreationForm: owner/OwnerController.java:73
    findPetTypes(): owner/PetTypeRepository.java:37
  route:
    /owners/find: GET /owners/find
    POST /owners/{ownerId}/edit: POST /owners/{ownerId}/edit
    visits/new: ["GET /owners/{ownerId}/pets/{petId}/visits/new", "POST /owners/{ownerId}/pets/{petId}/visits/new"]
    /oups: GET /oups
    /owners/7/pets/new: ["GET /owners/{ownerId}/pets/new", "POST /owners/{ownerId}/pets/new"]
  setting:
    MYSQL_URL: MYSQL_URL
    POSTGRES_USER: POSTGRES_USER
  entity:
    Visit: Visit
    specialty: Specialty
  phrase:
    how is a pet validated: owner/PetValidator.java
    find owners by last name: [owner/OwnerRepository.java, owner/OwnerController.java]
    change the language: system/WebConfiguration.java
linkding:
  commit: 65813a75404b1319aca8b09700fadc0b15adabaf
  host: material
  file:
    website_loader.py: bookmarks/services/website_loader.py
    services/tasks: bookmarks/services/tasks.py
    api/serializers.py: bookmarks/api/serializers.py
  symbol:
    import_netscape_html: bookmarks/services/importer.py:59
    _update_bookmark_tags: bookmarks/services/bookmarks.py:226
    archive_bookmark(): bookmarks/services/bookmarks.py:87
    BookmarkSearch: bookmarks/models.py:224
  route:
    POST /api/bookmarks/: POST /api/bookmarks/
    tags/merge: ANY /tags/merge
    bundles/<int:bundle_id>/edit: ANY /bundles/{bundle_id}/edit
    create-api-token: ANY /settings/integrations/create-api-token
  setting:
    LD_CONTEXT_PATH: LD_CONTEXT_PATH
    FAVICON_PROVIDER: LD_FAVICON_PROVIDER
    ld_db_engine: LD_DB_ENGINE
  entity:
    BookmarkBundle: BookmarkBundle
    FeedToken: FeedToken
  phrase:
    how are favicons loaded: [bookmarks/services/favicon_loader.py, bookmarks/services/tasks.py]
    auto tagging: [bookmarks/services/auto_tagging.py, auto-tagging.md]
    back up the database: [commands/backup.py, commands/full_backup.py, backups.md]
    parse a search query: bookmarks/services/search_query_parser.py
gotify:
  commit: d543a8aad22fcbebf25e76d201b4317882b5e148
  host: readthedocs
  file:
    router.go: router/router.go
    api/stream/client: api/stream/client.go
    database/message.go: database/message.go
  symbol:
    GenerateClientToken: auth/token.go:182
    MessageAPI.CreateMessage: api/message.go:363
    isAllowedOrigin: api/stream/stream.go:186
    password.ComparePassword: auth/password/password.go:15
    RequireAdmin(): auth/authentication.go:48
  route:
    POST /message: POST /message
    /application/:id/image: ["POST /application/{id}/image", "DELETE /application/{id}/image"]
    oidc/callback: GET /auth/oidc/callback
    DELETE /client/:id: DELETE /client/{id}
  setting:
    GOTIFY_SERVER_PORT: GOTIFY_SERVER_PORT
    DATABASE_DIALECT: GOTIFY_DATABASE_DIALECT
  entity:
    PluginConf: PluginConf
    Application: Application
  phrase:
    websocket ping: [api/stream/stream.go, api/stream/client.go]
    where is the token read from the request: auth/authentication.go
    upload an application image: api/application.go
    enable a plugin: [api/plugin.go, plugin/manager.go]
