# Laravel's jobs, scheduler and events.
name: laravel-background
language: php
imports: Illuminate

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

examples:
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
