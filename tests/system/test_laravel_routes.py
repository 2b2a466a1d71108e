"""Laravel's routes."""

import pytest

from tests.system.listings import labels

HEAD = "<?php use Illuminate\\Support\\Facades\\Route;\n"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (
            "Route::resource('v1/boats.spare-oars', 'C', ['only' => ['create', 'update']]);",
            [
                "GET /v1/boats/{boat}/spare-oars/create",
                "PATCH /v1/boats/{boat}/spare-oars/{spare_oar}",
                "PUT /v1/boats/{boat}/spare-oars/{spare_oar}",
            ],
        ),
        (
            "Route::resource('boats.oars', 'C')->only('index', 'show')->shallow()->parameter('oars', 'id');",
            ["GET /boats/{boat}/oars", "GET /oars/{id}"],
        ),
        (
            "Route::apiSingletons(['flag' => C::class], ['except' => 'update']);",
            ["GET /flag"],
        ),
        (
            "Route::group(['prefix' => 'a'], fn ($r) => $r->match(['get', 'post'], 'b/{c?}/', 'C@d'));",
            ["GET /a/b/{c}", "POST /a/b/{c}"],
        ),
        ("Route::view('a', 'page'); Route::redirect('b', 'a');", ["ANY /b", "GET /a"]),
        (
            "foreach (['a', 'b'] as $v) Route::prefix($v)->group(fn () => Route::get($v, 'C@d'));",
            ["GET /a/a", "GET /b/b"],
        ),
        (
            "Route::macro('page', fn ($name) => Route::get($name, 'C@d')); Route::prefix('help')->page('a');",
            ["GET /help/a"],
        ),
        ("Route::pattern('id', '.+'); Cache::get('a', fn () => 1); $client->get('/a', 'b');", []),
    ],
)
def test_paths_follow_groups_and_resources(system_of, statements, expected):
    system = system_of({"routes/web.php": HEAD + statements})
    assert (labels(system), system.gaps) == (expected, ())


def test_a_provider_gives_each_file_its_prefix_namespace_and_middleware(system_of):
    system = system_of(
        {
            "app/Provider.php": HEAD
            + """class Provider {
                protected $namespace = 'App';
                function map() {
                    Route::prefix('api')->middleware('api')->namespace($this->namespace)
                        ->group(base_path('routes/api.php'));
                }
            }""",
            "routes/api.php": "<?php foreach (glob(__DIR__.'/api/*.php') as $file) require $file;",
            "routes/api/boats.php": HEAD
            + """
                Route::get('a', 'Boats@show');
                Route::get('b', ['uses' => 'Boats@show', 'middleware' => 'log']);
                Route::get('c', \\App\\Boats::class)->withoutMiddleware('api');
                Route::controller(\\App\\Boats::class)->group(fn () => Route::get('d', 'show'));
                if (config('app.debug')) Route::get('e', function () {});
            """,
            "app/Boats.php": "<?php namespace App; class Boats { function show() {} function __invoke() {} }",
        }
    )
    assert [(e.name, e.handler, [g.name for g in e.guards], e.condition) for e in system.entry_points] == [
        ("/api/a", "app/Boats.php::Boats.show", ["api"], None),
        ("/api/b", "app/Boats.php::Boats.show", ["api", "log"], None),
        ("/api/c", "app/Boats.php::Boats.__invoke", [], None),
        ("/api/d", "app/Boats.php::Boats.show", ["api"], None),
        ("/api/e", None, ["api"], "config('app.debug')"),
    ]
    assert system.entry_points[-1].body


def test_a_controller_adds_middleware_to_some_of_its_methods(system_of):
    classes = """<?php
        use Illuminate\\Routing\\Controllers\\{HasMiddleware, Middleware};
        class Login { function handle() {} }
        class Kernel extends Illuminate\\Foundation\\Http\\Kernel {
            protected $middlewareAliases = ['auth' => Login::class];
        }
        class Base { function __construct() { $this->middleware('log'); } }
        class Boats extends Base {
            function __construct() { parent::__construct(); $this->middleware('auth:api')->except('index'); }
        }
        class Oars implements HasMiddleware {
            static function middleware() { return ['log', new Middleware(Login::class, only: ['store'])]; }
        }
    """
    routes = (
        "Route::resources(['boats' => Boats::class, 'oars' => Oars::class], ['only' => ['index', 'store']]);"
    )
    system = system_of({"app/all.php": classes, "routes/web.php": HEAD + routes})
    assert {entry.label: [guard.name for guard in entry.guards] for entry in system.entry_points} == {
        "GET /boats": ["log"],
        "POST /boats": ["log", "auth:api"],
        "GET /oars": ["log"],
        "POST /oars": ["log", "Login"],
    }
    assert system.entry_points[1].guards[1].id == "app/all.php::Login.handle"


def test_what_cannot_be_read_is_a_gap(system_of):
    statements = ["Auth::routes();", "Route::feeds();", "Route::prefix('a')->group(module_routes());"]
    system = system_of(
        {
            "bootstrap/app.php": HEAD + "\n".join(statements),
            "shop/routes.php": HEAD + "Route::get('b', 'C@d');",
        }
    )
    assert [gap.place.start for gap in system.gaps] == [2, 3, 4, 2]
    assert labels(system) == ["GET /…/b"]
