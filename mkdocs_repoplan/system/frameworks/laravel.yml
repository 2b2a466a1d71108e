name: laravel
language: php
imports: Illuminate
dependencies: [laravel/framework, laravel/lumen-framework]

hooks:
  - laravel_routes.registrar.find_routes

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
