name: artisan
language: php
imports: Illuminate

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

examples:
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
