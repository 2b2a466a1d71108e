# Laravel's routes, Artisan commands, jobs, scheduler and events. Its models are in eloquent.yml.
name: Laravel
language: php
imports: Illuminate
dependencies: [laravel/framework, laravel/lumen-framework]

hooks:
  - laravel_routes.registrar.find_routes

command_line:
  commands:
    - call: "{Illuminate.Support.Facades.,}Artisan.command"
      name: {argument: 0}
      name_syntax: signature
      handler: {argument: 1}
  changes:
    - {method: [purpose, describe], help: {argument: 0}}
  classes:
    - extends: "Illuminate.Console.*Command"
      runs: [handle, __invoke]
      name: [$signature, $name]
      name_syntax: signature
      help: $description

jobs:
  # A listener, a mail or a notification may be queued too, but is no job of its own.
  - {extends: Illuminate.Contracts.Queue.ShouldQueue, runs: [handle, __invoke], other_files: "*/Listeners/*"}
  - {files: "{*/,}app/Jobs/*.php", runs: [handle, __invoke]}
  - call: "{Illuminate.Support.Facades.Schedule,Illuminate.Console.Scheduling.Schedule(),Schedule}.{command,job,call,exec}"
    handler: {argument: 0}
    runs: [handle, __invoke]
    schedule_parts:
      - "{cron,at,days,between,unlessBetween,weekdays,weekends,lastDayOfMonth}"
      - "{every,hourly,daily,twice,weekly,monthly,quarterly,yearly}*"
      - "{mon,tues,wednes,thurs,fri,satur,sun}days"

queues:
  - method: [dispatch, dispatchIf, dispatchUnless, dispatchAfterResponse, dispatchSync, withChain]
  - {method: [dispatch, dispatch_sync, dispatchSync, dispatchNow, chain, batch], target: {argument: 0}}
  - {call: "{Illuminate.Support.Facades.,}Queue.push", target: {argument: 0}}

events:
  - {files: "{*/,}app/Listeners/*.php", runs: [handle, __invoke], name: parameter_type}
  - call: ["{Illuminate.Support.Facades.,}Event.listen", "Illuminate.*Events.Dispatcher().listen"]
    handler: {argument: -1}
    runs: [handle, __invoke]
    name: [{argument: -2}, parameter_type]
  - {extends: "Illuminate.*.EventServiceProvider", table: $listen, runs: [handle, __invoke]}

emits:
  - method: [dispatch, dispatchIf, dispatchUnless]
  - {method: [event, broadcast, dispatch], target: {argument: 0}}

access:
  statuses: {403: [AccessDeniedHttpException, AuthorizationException], 404: NotFoundHttpException}
  responders: [abort, response, json]
  responders_if: abort_if
  responders_unless: abort_unless
  redirects: redirect
  checks:
    login: auth
    credentials: auth.basic
    guest: guest
    permission: [can, authorize]
  policy_suffix: Policy
  guard_groups: $middlewareGroups

examples:
  - files:
      bootstrap/app.php: |
        <?php
        use Illuminate\Foundation\Application;
        return Application::configure()->withRouting(api: __DIR__.'/../routes/api.php', health: '/up')->create();
      routes/api.php: |
        <?php
        use App\BoatController;
        use Illuminate\Support\Facades\Route;
        Route::middleware('auth:sanctum')->prefix('v1')->group(function () {
            Route::apiResource('boats', BoatController::class)->only('show');
            Route::post('boats/{boat:slug}/sink', [BoatController::class, 'sink'])->name('sink');
        });
      app/BoatController.php: |
        <?php
        namespace App;
        class BoatController {
            function show() {}
            function sink() {}
        }
    routes:
      - GET /up
      - GET /api/v1/boats/{boat} -> BoatController.show [api, auth:sanctum]
      - POST /api/v1/boats/{boat}/sink -> BoatController.sink [api, auth:sanctum]
    gaps: []
  - files:
      app/Moor.php: |
        <?php
        use Illuminate\Console\Command;
        class Moor extends Command {
            protected $signature = 'boats:moor {boat}';
            public function handle() {}
        }
      routes/console.php: |
        <?php
        use Illuminate\Support\Facades\Artisan;
        Artisan::command('boats:sail {--fast}', function () {})->purpose('Sails');
    commands: ["boats:moor -> Moor.handle", "boats:sail"]
  - files:
      app/Sweep.php: |
        <?php namespace App;
        use Illuminate\Contracts\Queue\ShouldQueue;
        class Sweep implements ShouldQueue { function handle() { event(new Moored()); } }
        class Moored {}
        class Sunk {}
        class Mourn { function handle($event) { Sweep::dispatch()->onQueue('low'); } }
      app/Listeners/Greet.php: |
        <?php namespace App\Listeners;
        class Greet { function handle(\App\Moored $event) { dispatch(new \App\Sweep()); } }
      app/Provider.php: |
        <?php namespace App;
        class Provider extends \Illuminate\Foundation\Support\Providers\EventServiceProvider {
            protected $listen = [Sunk::class => [Mourn::class], Moored::class => [Listeners\Greet::class]];
        }
      app/Bill.php: |
        <?php namespace App;
        class Bill extends \Illuminate\Console\Command { protected $signature = 'boats:bill'; function handle() {} }
      routes/console.php: |
        <?php
        use Illuminate\Support\Facades\Schedule;
        Schedule::job(new App\Sweep)->weekdays()->at('3:00')->onOneServer();
        Schedule::command('boats:bill --all')->hourly();
    jobs: ["Sweep -> Sweep.handle at weekdays(), at('3:00')", "boats:bill --all -> Bill.handle at hourly()"]
    events: [Moored -> Greet.handle, Sunk -> Mourn.handle]
    callers: [Moored <- Sweep.handle, Sweep <- Mourn.handle, Sweep <- Greet.handle]
