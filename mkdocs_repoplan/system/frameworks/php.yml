name: PHP
language: php

calls_out:
  - {call: ["{Illuminate.Support.Facades.Http*,GuzzleHttp.Client()}.{get,post,put,patch,delete,head}", "{*.,}curl_init"], kind: http, target: {argument: 0}}
  - {call: ["GuzzleHttp.Client*().request", "Symfony.*HttpClientInterface().request"], kind: http, target: {argument: 1}}
  - {call: ["{GuzzleHttp,Psr.Http}.Client*().{send,sendRequest}"], kind: http}
  - {call: ["Illuminate.Support.Facades.Mail*.{send,queue,raw}", "Symfony.*MailerInterface().send"], kind: mail}
  - {call: [exec, shell_exec, proc_open, Illuminate.Support.Facades.Process.run, Symfony.Component.Process.Process], kind: subprocess, target: {argument: 0}}
  - {call: [fopen, file_put_contents, unlink, "Illuminate.{Support.Facades.Storage,*Filesystem}*.{get,put*,delete*,copy,move}"], kind: file}

settings:
  reads:
    - {call: getenv}
    - {item: $_ENV}
    - {call: [env, Illuminate.Support.Env.get], default: {argument: 1, keyword: default}}
    - {call: Illuminate.Support.Env.getOrFail, required: true}

examples:
  - files:
      composer.json: '{"require": {"laravel/framework": "^11"}}'
      routes/web.php: |
        <?php
        use Illuminate\Support\Facades\{Http, Route};
        Route::get('/tides', fn () => Http::timeout(3)->get('https://tides.example.org/now'));
    effects: ["GET /tides: http tides.example.org"]
  - files:
      config/dock.php: |
        <?php
        $port = getenv('PORT') ?: 80;
        return ['zone' => env('ZONE', 'north'), 'lights' => env('LIGHTS', false), 'crew' => $_ENV['CREW'] ?? 4, 'proxy' => env('PROXY', null)];
    settings: [PORT = 80, ZONE = north, LIGHTS = false, CREW = 4, PROXY]
