<?php
// Prints the routes that Laravel's own router makes of routes files, and what Eloquent says of the models in
// app/, without starting the application.
//
//     php laravel_system.php LARAVEL_AUTOLOAD_FILE routes/web.php routes/api.php=api
//
// After `=` stands the prefix under which the application mounts a file. The HEAD that Laravel adds to a GET
// is left out, and so is `morphTo`, which has no one target. A fallback route is optional.

use Illuminate\Container\Container;
use Illuminate\Database\Capsule\Manager;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Eloquent\Relations;
use Illuminate\Events\Dispatcher;
use Illuminate\Routing\Router;
use Illuminate\Support\Facades\Route;

const CARDINALITIES = [
    Relations\BelongsTo::class => 'many-to-one',
    Relations\BelongsToMany::class => 'many-to-many',
    Relations\MorphToMany::class => 'many-to-many',
    Relations\HasMany::class => 'one-to-many',
    Relations\HasManyThrough::class => 'one-to-many',
    Relations\MorphMany::class => 'one-to-many',
    Relations\HasOne::class => 'one-to-one',
    Relations\HasOneThrough::class => 'one-to-one',
    Relations\MorphOne::class => 'one-to-one',
];
const RELATION_CALL = '/\$this->(has(One|Many)(Through)?|belongsTo(Many)?|morph(One|\w*Many))\(/';

function routes(array $files): Generator
{
    $router = new Router(new Dispatcher(), Container::getInstance());
    Route::swap($router);
    class_alias(Route::class, 'Route');
    foreach ($files as $argument) {
        [$file, $prefix] = explode('=', "$argument=");
        $router->group(['prefix' => $prefix], $file);
    }
    foreach ($router->getRoutes() as $route) {
        $methods = $route->methods();
        if (!array_diff(Router::$verbs, $methods)) {
            $methods = ['ANY'];
        } elseif (in_array('GET', $methods)) {
            $methods = array_diff($methods, ['HEAD']);
        }
        foreach ($methods as $method) {
            $standing = $route->isFallback ? 'optional' : 'declared';
            yield ['method' => $method, 'path' => '/' . ltrim($route->uri(), '/'), 'standing' => $standing];
        }
    }
}

/** Yields an instance of each model. A class that needs a package which is not installed is reported. */
function models(): Generator
{
    $namespace = array_search('app/', json_decode(file_get_contents('composer.json'), true)['autoload']['psr-4']);
    $files = [];
    foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator('app')) as $path => $file) {
        if ($file->getExtension() === 'php') {
            $files[$namespace . strtr(substr($path, strlen('app/'), -strlen('.php')), '/', '\\')] = $path;
        }
    }
    ksort($files);
    spl_autoload_register(fn ($class) => isset($files[$class]) && require_once $files[$class]);
    foreach ($files as $class => $path) {
        try {
            if (isModel($class, $path)) {
                yield new $class();
            }
        } catch (Error $error) {
            fwrite(STDERR, "$class: {$error->getMessage()}\n");
        }
    }
}

function isModel(string $class, string $path): bool
{
    return preg_match('/^(final )?class \w+ extends/m', file_get_contents($path))
        && is_subclass_of($class, Model::class);
}

/** Yields the relations of a model, by calling each method whose text makes one. */
function relations(Model $model): Generator
{
    foreach ((new ReflectionObject($model))->getMethods() as $method) {
        $length = $method->getEndLine() - $method->getStartLine();
        $body = implode(array_slice(file($method->getFileName()), $method->getStartLine(), $length));
        if ($method->getNumberOfRequiredParameters() || !preg_match(RELATION_CALL, $body)) {
            continue;
        }
        try {
            $relation = $method->invoke($model);
            yield [
                'source' => class_basename($model),
                'target' => class_basename($relation->getRelated()),
                'cardinality' => CARDINALITIES[$relation::class],
                'standing' => str_starts_with($method->getFileName(), realpath('app')) ? 'declared' : 'library',
            ];
        } catch (Throwable $error) {
            fwrite(STDERR, $model::class . "::$method->name: {$error->getMessage()}\n");
        }
    }
}

require $argv[1];
$database = new Manager();
$database->addConnection(['driver' => 'sqlite', 'database' => ':memory:']);
$database->bootEloquent();

$key = ['routes' => [...routes(array_slice($argv, 2))], 'entities' => [], 'relations' => []];
foreach (models() as $model) {
    $key['entities'][] = ['name' => class_basename($model), 'table' => $model->getTable()];
    array_push($key['relations'], ...relations($model));
}
$origin = 'The router and Eloquent of Laravel ' . Illuminate\Foundation\Application::VERSION;
$key['origins'] = array_fill_keys(array_keys($key), $origin);
echo json_encode($key, JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES), "\n";
