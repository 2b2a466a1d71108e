repository: koel/koel
commit: 41cab99feeaf59b139699403fdfd41f0a280fb39
kind: application
questions:
  - question: "What is Koel for, and what runs where?"
    essential:
      - "A self-hosted music streaming server that scans your own collection and plays it in the browser (README.md)"
      - "A Laravel (PHP) server provides the API and the audio, and a Vue app in the browser is the interface (docs/guide/getting-started.md)"
      - "Records are in MySQL, MariaDB, PostgreSQL or SQLite; audio files are in a local media folder or in remote storage (docs/guide/getting-started.md, .env.example)"
    further:
      - "The paid Koel Plus, in the same code, adds per-user libraries, collaboration, SSO and cloud storage (README.md, app/Http/Middleware/RestrictPlusFeatures.php)"
      - "It also serves a Subsonic API under /rest for other clients (routes/subsonic.php)"
      - "It handles podcasts and radio too, and integrates with Last.fm, Spotify and MusicBrainz (README.md)"
      - "The mobile app and the Docker image are in other repositories (README.md, docs/guide/getting-started.md)"
  - question: "What data does Koel keep, and how is it related?"
    essential:
      - "A song belongs to an album, an artist and an owning user, and an album belongs to an artist (app/Models/Concerns/Songs/HasSongRelationships.php, app/Models/Album.php)"
      - "Playlists are related many-to-many to songs, in order, and to users as owner or collaborator (app/Models/Playlist.php)"
      - "Listening data is per user: an Interaction holds the play count of a song, and Favorite and Rating point at songs and other items (app/Models/Interaction.php, app/Models/Favorite.php, app/Models/Rating.php)"
    further:
      - "A podcast episode is a Song row that belongs to a Podcast, to which users subscribe (app/Models/Song.php, app/Models/Podcast.php)"
      - "A smart playlist stores rules in place of a list of songs (app/Models/Playlist.php)"
      - "A song records its file's path and storage type; the audio is not in the database (app/Models/Song.php)"
      - "Songs and genres are many-to-many, and a Transcode records a converted copy of a song (app/Models/Genre.php, app/Models/Transcode.php)"
      - "A user belongs to an organization, and has a saved queue, playlist folders and radio stations (app/Models/Concerns/Users/HasUserRelationships.php, app/Models/QueueState.php)"
  - question: "What happens when a song is played, from the request to the audio sent back?"
    essential:
      - "The player requests GET /play/{song} with an audio token; after the token is checked, PlayController checks that the user may access the song (resources/assets/js/stores/playableStore.ts, routes/web.base.php, app/Http/Controllers/PlayController.php)"
      - "Streamer picks an adapter: for a podcast episode, for transcoding, or else by the song's storage type (app/Services/Streamer/Streamer.php)"
      - "A local file is sent by PHP or handed to the web server; for S3 or Dropbox the browser is redirected to a temporary URL (app/Providers/StreamerServiceProvider.php, app/Services/Streamer/Adapters/S3CompatibleStreamerAdapter.php, docs/usage/streaming.md)"
    further:
      - "STREAMING_METHOD chooses php, x-sendfile or x-accel-redirect for local files (app/Providers/StreamerServiceProvider.php)"
      - "FFmpeg transcodes to AAC when the client asks or the format needs it, and the result is kept for reuse (app/Services/Streamer/Streamer.php, docs/usage/streaming.md)"
      - "A storage type that needs Koel Plus is refused without a license (app/Services/Streamer/Streamer.php)"
      - "Streaming does not count the play; the client posts that to /api/interaction/play, and scrobbles separately (resources/assets/js/stores/playableStore.ts, routes/api.base.php)"
  - question: "Who may do what in Koel, and where is that checked?"
    essential:
      - "Users have a role that carries permissions such as managing settings, users and songs: admin or user, and with Plus also manager or guest (app/Enums/Acl/Role.php, app/Enums/Acl/Permission.php)"
      - "Login gives Sanctum tokens, which the auth middleware checks on API routes; controllers then authorize against the policies in app/Policies (app/Services/Auth/TokenManager.php, routes/api.base.php, app/Http/Controllers/PlayController.php)"
      - "In the Community edition every user may play every song, and editing needs the manage songs permission; in Plus a user reaches only their own and public songs (app/Policies/SongPolicy.php, app/Models/Song.php)"
    further:
      - "Playing and downloading use a separate audio-only token, checked by audio.auth (app/Values/CompositeToken.php, app/Http/Middleware/AuthenticateAudioRequests.php)"
      - "Only its owner edits or deletes a playlist; collaborators may access and contribute to it (app/Policies/PlaylistPolicy.php)"
      - "RestrictPlusFeatures blocks controllers marked RequiresPlus in the Community edition (app/Http/Middleware/RestrictPlusFeatures.php)"
      - "Subsonic requests have their own authentication middleware, and embeds stream through signed URLs (routes/subsonic.php, routes/web.base.php)"
  - question: "What runs in the background in Koel, and when?"
    essential:
      - "Laravel's scheduler, driven by cron, daily scans the media, prunes the library, syncs podcasts and cleans up temporary files and duplicate uploads (routes/console.php, docs/cli-commands.md)"
      - "Jobs triggered by actions handle uploads, scrobbling, thumbnails and file deletion (app/Jobs, app/Services/SongService.php, app/Http/Controllers/API/Upload/UploadSongController.php)"
      - "With QUEUE_CONNECTION=sync, as in the example settings, those jobs run within the request; a real queue needs a worker (.env.example, app/Services/Dispatcher.php)"
    further:
      - "Dispatcher queues a job only if both a real queue and a real broadcaster are set (app/Services/Dispatcher.php)"
      - "Queueable listeners update Last.fm, and after a scan remove the records of missing files and write a log (app/Providers/EventServiceProvider.php, app/Listeners)"
      - "koel:init installs the cron entry through koel:scheduler:install (app/Console/Commands/InitCommand.php)"
  - question: "Where do I add one more API endpoint?"
    essential:
      - "Add the route in routes/api.base.php, inside the auth group if it needs a login (routes/api.base.php)"
      - "Write a thin controller in app/Http/Controllers/API, with a Form Request for validation and a Resource for the response (AGENTS.md, app/Http/Controllers/API)"
      - "Put logic and writes in a service in app/Services, and queries in a repository in app/Repositories (AGENTS.md)"
    further:
      - "Authorize in the controller against a policy (AGENTS.md, app/Policies)"
      - "Mark a Plus-only controller with the RequiresPlus attribute (app/Http/Middleware/RestrictPlusFeatures.php)"
      - "Endpoint tests go in tests/Feature (tests/Feature)"
      - "The client calls the API from a store in resources/assets/js/stores (resources/assets/js/stores/playableStore.ts)"
  - question: "How do I run, test, configure and deploy Koel?"
    essential:
      - "After `composer install` and `pnpm install`, `composer dev` starts the server on port 8000, with a queue listener and Vite (docs/development.md, composer.json)"
      - "`composer test` runs the PHP tests, and `pnpm run test` the client's (docs/development.md)"
      - "It is configured in .env, with settings such as DB_*, MEDIA_PATH and STORAGE_DRIVER; `composer koel:init` guides the setup (.env.example, docs/guide/getting-started.md)"
      - "Deploy from source or a release archive with a web server pointed at public/, or use the Docker image or the standalone binary (docs/guide/getting-started.md)"
    further:
      - "It needs PHP 8.3 or later, though the guide still says 8.2, and Node and pnpm to build the client (composer.json, docs/guide/getting-started.md)"
      - "The PHP tests use in-memory SQLite (phpunit.xml.dist)"
      - "`composer cs`, `composer analyze` and `pnpm run check` check style and types (docs/development.md)"
      - "`php artisan koel:scan` loads the music (docs/cli-commands.md)"
      - "To upgrade, update the code and run koel:init again; there is no downgrade but a backup (docs/guide/getting-started.md)"
  - question: "Why is Koel built this way?"
    essential:
      - "The author could find no music server that was easy to install, so it uses popular, proven technology: Laravel and Vue (docs/guide/what-is-koel.md)"
      - "It is meant to feel modern and familiar, like Spotify or Apple Music, for a collection that you host yourself (docs/guide/what-is-koel.md, README.md)"
    further:
      - "The audio token is separate because it travels in URLs, which keeps the full API token out of logs (app/Values/CompositeToken.php)"
      - "It speaks Subsonic so that users are not tied to its web interface (docs/guide/what-is-koel.md)"
      - "Koel Plus helps to pay for the open-source project (docs/guide/what-is-koel.md)"
      - "Transcoded files are cached because transcoding takes time and resources (docs/usage/streaming.md)"
