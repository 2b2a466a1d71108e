# The environment in PHP, and Laravel's `env`.
name: php-settings
language: php

settings:
  reads:
    - {call: getenv}
    - {item: $_ENV}
    - {call: [env, Illuminate.Support.Env.get], default: {argument: 1, keyword: default}}
    - {call: Illuminate.Support.Env.getOrFail, required: true}

examples:
  - files:
      config/dock.php: |
        <?php
        $port = getenv('PORT') ?: 80;
        return ['zone' => env('ZONE', 'north'), 'lights' => env('LIGHTS', false), 'crew' => $_ENV['CREW'] ?? 4, 'proxy' => env('PROXY', null)];
    settings: [PORT = 80, ZONE = north, LIGHTS = false, CREW = 4, PROXY]
