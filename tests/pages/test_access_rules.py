"""Each framework's rules on error responses and access checks, on a few lines of its own idiom."""

import pytest

from mkdocs_repoplan.system.rules import FRAMEWORKS


def python(imports, statement):
    return {"app.py": f"{imports}\ndef show(mine):\n    if not mine:\n        {statement}\n"}


def script(module, statement, path="app.ts"):
    function = f"export function show(c, mine) {{\n if (!mine) {{\n  {statement};\n }}\n}}\n"
    manifest = f'{{"dependencies": {{"{module}": "1"}}}}'
    return {path: f'import * as web from "{module}";\n{function}', "package.json": manifest}


def go(module, context, statement):
    function = f"func Show(c {context}, mine bool) {{\n if !mine {{\n  {statement}\n }}\n}}\n"
    return {"app.go": f'package app\nimport "{module}"\n{function}', "go.mod": "module app\n"}


def method(path, imports, statement):
    function = f" Object show(boolean mine) {{\n  if (!mine) {{ {statement}; }}\n }}\n"
    return {path: f"{imports};\nclass App {{\n{function}}}\n"}


def php(imports, statement):
    return {
        "app.php": f"<?php\nuse {imports};\nfunction show($mine) {{\n if (!$mine) {{ {statement}; }}\n}}\n"
    }


FORBIDDING = {
    "aspnet-core": method("App.cs", "using Microsoft.AspNetCore.Mvc", "return Forbid()"),
    "django": python("from django.core.exceptions import PermissionDenied", "raise PermissionDenied"),
    "django-rest-framework": python(
        "from rest_framework.response import Response", "return Response(status=403)"
    ),
    "echo": go("github.com/labstack/echo/v4", "echo.Context", "c.NoContent(403)"),
    "express": script("express", "c.sendStatus(403)"),
    "fastapi": python("import fastapi", "return fastapi.Response(status_code=403)"),
    "fastify": script("fastify", "c.code(403).send()"),
    "fiber": go("github.com/gofiber/fiber/v2", "*fiber.Ctx", "c.SendStatus(fiber.StatusForbidden)"),
    "flask": python("from flask import abort", "abort(403)"),
    "gin": go("github.com/gin-gonic/gin", "*gin.Context", "c.AbortWithStatus(403)"),
    "hono": script("hono", 'return c.text("no", 403)'),
    "jax-rs": method("App.java", "import jakarta.ws.rs.ForbiddenException", "throw new ForbiddenException()"),
    "koa": script("@koa/router", "c.throw(403)"),
    "laravel": php(r"Illuminate\Support\Facades\Route", "abort(403)"),
    "nestjs": script("@nestjs/common", "throw new web.ForbiddenException()"),
    "net-http": go("net/http", "http.ResponseWriter", "c.WriteHeader(http.StatusForbidden)"),
    "next": script("next", "return Response.json({}, { status: 403 })"),
    "rails": {
        "Gemfile": "gem 'rails'\n",
        "config/routes.rb": "",
        "app.rb": "def show(mine)\n head :forbidden unless mine\nend\n",
    },
    "spring": method(
        "App.java",
        "import org.springframework.web.bind.annotation.*",
        "return ResponseEntity.status(HttpStatus.FORBIDDEN)",
    ),
    "sveltekit": script("@sveltejs/kit", "web.error(403)", "src/routes/+server.ts"),
    "symfony": php(r"Symfony\Component\Routing\Attribute\Route", "throw new AccessDeniedHttpException()"),
}


def test_every_framework_with_such_rules_has_an_example():
    ruled = {file.stem for file in FRAMEWORKS.glob("*.yml") if "\naccess:" in file.read_text("utf-8")}
    assert ruled == FORBIDDING.keys()


@pytest.mark.parametrize("framework", FORBIDDING)
def test_a_refusal_has_its_status_and_condition(analysis_of, framework):
    (refusal,) = analysis_of(FORBIDDING[framework]).behaviour.refusals
    assert refusal.status == 403 and "mine" in refusal.conditions[0].text


def test_devise_asks_for_a_user_except_in_its_own_controllers(analysis_of):
    analysis = analysis_of(
        {
            "Gemfile": "gem 'rails'\n",
            "config/routes.rb": 'Rails.application.routes.draw do\n get "join", to: "joins#new"\n'
            ' get "notes", to: "notes#index"\nend\n',
            "app/controllers/application_controller.rb": "class ApplicationController\n"
            " before_action :authenticate_user!\nend\n",
            "app/controllers/joins_controller.rb": "class JoinsController"
            " < Devise::RegistrationsController\nend\n",
            "app/controllers/notes_controller.rb": "class NotesController < ApplicationController\nend\n",
        }
    )
    (check,) = analysis.behaviour.access.checks
    assert check.requirement == "login"
    assert [analysis.system.entry_points[each].name for each in check.routes] == ["/notes"]


def test_a_group_of_middleware_stands_for_its_members(analysis_of):
    files = {
        "routes/web.php": "<?php\nuse Illuminate\\Support\\Facades\\Route;\n"
        "Route::get('/a', fn () => 1)->middleware('crew');\n",
        "app/Kernel.php": "<?php\nclass Kernel {\n"
        " protected $middlewareGroups = ['crew' => [OnlyCrew::class]];\n}\n"
        "class OnlyCrew {\n function handle($request) {\n  if (!$request->crew) { abort(403); }\n }\n}\n",
    }
    assert [check.name for check in analysis_of(files).behaviour.access.checks] == ["OnlyCrew"]


def test_a_status_counts_on_the_repositorys_own_response_builder(analysis_of):
    files = go("net/http", "*Reply", "c.WithStatus(http.StatusForbidden)")
    files["app.go"] += "type Reply struct{}\nfunc (r *Reply) WithStatus(code int) {}\n"
    assert [each.status for each in analysis_of(files).behaviour.refusals] == [403]


def test_a_check_belongs_only_to_the_method_whose_branch_calls_it(analysis_of):
    code = (
        'from flask import Flask, abort, request\napp = Flask("a")\n'
        "def verify_user():\n    if not request.user:\n        abort(401)\n"
        '@app.route("/users", methods=["GET", "POST"])\ndef users():\n'
        '    if request.method == "GET":\n        verify_user()\n'
    )
    analysis = analysis_of({"app.py": code})
    (check,) = analysis.behaviour.access.checks
    assert [analysis.system.entry_points[index].method for index in check.uses[0].routes] == ["GET"]


def test_a_guard_and_a_policy_are_known_by_their_code_and_not_by_their_names(analysis_of):
    files = {
        "bootstrap/app.php": r"""<?php
            use Illuminate\Foundation\Configuration\Middleware;
            function setup(Middleware $m) { $m->alias(['key.auth' => Key::class, 'log.auth' => Log::class]); }
            class Key { function handle($request) { abort_unless($request->key === 1, 401); } }
            class Log { function handle($request) {} }
            class Boat {}
            class BoatPolicy { function sail($user, $boat) { return $boat->owner === $user->id; } }
            class Boats { function sail(Boat $boat) { $this->authorize('sail', $boat); } }
            """,
        "routes/web.php": r"""<?php
            use Illuminate\Support\Facades\Route;
            Route::get('/a', [Boats::class, 'sail'])->middleware(['key.auth', 'log.auth']);
            """,
    }
    checks = {check.name: check for check in analysis_of(files).behaviour.access.checks}
    assert checks.keys() == {"key.auth", "authorize", "BoatPolicy.sail"}
    (test,) = checks["key.auth"].refusals[0].conditions
    assert (test.kind, test.text, checks["key.auth"].requirement) == ("unless", "$request->key === 1", None)
    assert [each.code for each in checks["BoatPolicy.sail"].results] == ["$boat->owner === $user->id"]


def test_a_function_that_only_chooses_between_error_statuses_is_no_check(analysis_of):
    code = """package main
        import "net/http"
        func writeAuthError(w http.ResponseWriter, known bool) {
            if !known {
                http.Error(w, "who", 401)
                return
            }
            http.Error(w, "broken", 500)
        }
        func checkUser(w http.ResponseWriter, known bool) {
            if known {
                return
            }
            http.Error(w, "who", 401)
        }
        func show(w http.ResponseWriter, r *http.Request) {
            checkUser(w, r.Close)
            writeAuthError(w, r.Close)
        }
        func main() { http.HandleFunc("/a", show) }
        """
    checks = analysis_of({"main.go": code, "go.mod": "module app\n"}).behaviour.access.checks
    assert [check.name for check in checks] == ["checkUser"]
