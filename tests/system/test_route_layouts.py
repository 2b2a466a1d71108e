"""Common layouts whose full paths take more than one line to know."""

import pytest

from tests.system.listings import LISTS

FASTAPI = "from fastapi import APIRouter, FastAPI\nrouter = APIRouter()\n"
GIN = 'package main\nimport "github.com/gin-gonic/gin"\nconst v = "/v1"\nfunc h(c *gin.Context) {}\n'
HONO = "import { Hono } from 'hono';\n"
SPRING = "package mill;\nimport org.springframework.web.bind.annotation.*;\n"

LAYOUTS = {
    "routers of one name in several modules": (
        {
            "mill/flour.py": FASTAPI + "@router.get('/list')\ndef flours(): ...",
            "mill/grain.py": FASTAPI + "@router.get('/list')\ndef grains(): ...",
            "mill/main.py": FASTAPI
            + "from mill import flour, grain\nfrom mill.config import STAGE\napp = FastAPI()\n"
            + "router.include_router(flour.router, prefix='/flour')\napp.include_router(router)\n"
            + "if STAGE == 'local':\n    app.include_router(grain.router, prefix='/grain')",
            "mill/config.py": "import os\nSTAGE = os.getenv('STAGE')",
            "tests/test_mill.py": "from mill.main import app\n@app.get('/probe')\ndef probe(): ...",
        },
        ["GET /flour/list -> flours", "GET /grain/list -> grains if STAGE == 'local'"],
    ),
    "an included list": (
        {
            "urls.py": """
                from django.urls import include, path
                from django.views.decorators.http import require_POST
                @require_POST
                def grind(request): ...
                def visit(request): ...
                root, inner = "", [path("sacks/", grind)]
                urlpatterns = [path("mill/v2/", include(inner)), path(f"{root}visit/", visit)]
            """
        },
        ["ANY /visit/ -> visit", "POST /mill/v2/sacks/ -> grind"],
    ),
    "a method in a pattern": (
        {
            "serve/serve.go": """
                package serve
                import "net/http"
                func h(w http.ResponseWriter, r *http.Request) {}
                func Run() { m := http.NewServeMux(); m.HandleFunc("GET /a", h); http.ListenAndServe("", m) }
            """
        },
        ["GET /a -> h"],
    ),
    "joined paths": (
        {
            "paths.js": "module.exports = { NEXT: '/v3' };",
            "part.js": "module.exports = require('express').Router().get('/e', () => {});",
            "app.js": """
                const app = require('express')(), { NEXT } = require('./paths'), v = '/v2';
                function h() {}
                app.get(`${v}/a`, h).post(v + '/b', h).get(['/c', '/d'], h);
                app.use(NEXT, require('./part'));
            """,
            "web.py": "import flask\napp = flask.Flask('')\nV = '/v0'\n"
            "@app.route(V + '/f')\n@app.route(f'{V}/g')\ndef h(): ...",
            "main.go": GIN + 'func main() { r := gin.New(); r.GET(v + "/i", h); r.Handle("PUT", "/j", h) }',
        },
        [
            *(f"GET {path} -> h" for path in ("/v2/a", "/c", "/d", "/v0/f", "/v0/g", "/v1/i")),
            *("POST /v2/b -> h", "GET /v3/e", "PUT /j -> h"),
        ],
    ),
    "a base path and a factory": (
        {
            "staff.ts": HONO
            + "export function staff() { const r = new Hono(); r.get('/a', () => 1); return r; }",
            "index.ts": HONO
            + "import { staff } from './staff';\nconst app = new Hono().basePath('/v1');\n"
            + "app.route('/staff', staff()).on(['PUT', 'PATCH'], '/b', () => 1);\nexport default app;",
        },
        ["GET /v1/staff/a", "PATCH /v1/b", "PUT /v1/b"],
    ),
    "routers that a constructor is handed": (
        {
            "sacks.ts": """
                import { Router } from 'express';
                export class Sacks { router = Router(); constructor() { this.router.get('/a', () => 1); } }
            """,
            "app.ts": """
                import express from 'express';
                import { Sacks } from './sacks';
                class App {
                  app = express();
                  constructor(parts) { parts.forEach((part) => this.app.use('/api', part.router)); }
                }
                new App([new Sacks()]);
            """,
        },
        ["GET /api/a"],
    ),
    "computed paths": (
        {
            "app.js": r"""
                const app = require('express')(), pages = { a: 1, b: 2 };
                Object.keys(pages).forEach((name) => app.get(['', 'v1', name].join('/'), () => 1));
                app.get(/^\/c\/(\d+)$/, () => 1);
            """,
            "main.go": """
                package main
                import "net/http"
                func h(w http.ResponseWriter, r *http.Request) {}
                func main() { http.HandleFunc(http.MethodPut+" /d", h); http.HandleFunc("example.org/e", h) }
            """,
        },
        ["GET /v1/a", "GET /v1/b", "GET /c/{1}", "PUT /d -> h", "ANY /e -> h if the host is example.org"],
    ),
    "imports that are computed or may fail": (
        {
            "mill/flour.py": FASTAPI + "@router.get('/a')\ndef a(): ...",
            "mill/grain.py": FASTAPI + "@router.get('/b')\ndef b(): ...",
            "mill/main.py": """
                import importlib, fastapi
                def create():
                    app = fastapi.FastAPI()
                    for name in ("flour",):
                        app.include_router(importlib.import_module(f"mill.{name}").router)
                    try:
                        from mill.grain import router
                    except ImportError:
                        router = None
                    app.include_router(router)
            """,
        },
        ["GET /a -> a", "GET /b -> b"],
    ),
    "prefixes that are settings with a default": (
        {
            "main.py": """
                import os, fastapi, pydantic
                class Options(pydantic.BaseModel):
                    prefix: str = pydantic.Field("/api")
                app = fastapi.FastAPI()
                @app.get(f"{Options().prefix}/{os.getenv('VERSION', 'v1')}/a")
                def a(): ...
            """,
            "main.ts": """
                import { Controller, Get } from '@nestjs/common';
                import { ConfigService, registerAs } from '@nestjs/config';
                import { NestFactory } from '@nestjs/core';
                export default registerAs('app', () => ({ prefix: process.env.PREFIX || 'rest' }));
                @Controller('b') class B { @Get() b() {} }
                const app = await NestFactory.create(null);
                app.setGlobalPrefix(app.get(ConfigService).getOrThrow('app.prefix', { infer: true }));
            """,
            "composer.json": '{"require": {"laravel/framework": "^11"}}',
            "config/mill.php": "<?php return ['office' => ['path' => env('OFFICE', 'desk')]];",
            "routes/web.php": "<?php Route::prefix(config('mill.office.path'))"
            "->get('c', fn () => 1)->can('see');",
        },
        ["GET /api/v1/a -> a", "GET /rest/b -> B.b", "GET /desk/c [can:see]"],
    ),
    "one factory for an application and its parts": (
        {
            "index.ts": """
                import { OpenAPIHono, createRoute } from '@hono/zod-openapi';
                const make = () => new OpenAPIHono();
                const part = make().openapi(createRoute({ method: 'get', path: '/a/{id}' }), () => 1);
                const app = make();
                app.route('/v1', part);
            """
        },
        ["GET /v1/a/{id}"],
    ),
    "a loop around a path and its action": (
        {
            "Gemfile": "gem 'rails'",
            "config/routes.rb": "Rails.application.routes.draw do\n"
            '%w[a b].each { |p| get "/#{p}" => "x#y" }\nend',
        },
        ["GET /a", "GET /b"],
    ),
    "a slot beside a page": (
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "app/a/page.tsx": "export default function Page() {}",
            "app/@bar/a/page.tsx": "export default function Bar() {}",
        },
        ["GET /a -> Page"],
    ),
    "decorators of the project's own": (
        {
            "app.py": """
                import flask
                app = flask.Flask("")
                def api(path, **options):
                    return app.route("/api" + path, **options)
                def page(path, **options):
                    def register(view):
                        app.add_url_rule(path, view_func=view, **options)
                        return view
                    return register
                def login(view): ...
                @api("/a", methods=["PUT"])
                @login
                def a(): ...
                @page("/b", methods=["POST"])
                def b(): ...
            """
        },
        ["PUT /api/a -> a [login]", "POST /b -> b"],
    ),
    "constants in annotations": (
        {
            "Urls.java": SPRING + 'class Urls { static final String V = "/v1", SACKS = V + "/sacks"; }',
            "Sacks.java": SPRING
            + '@RestController @RequestMapping({Urls.SACKS, "/bags"}) class Sacks {\n'
            + 'static final String FULL = "/full"; @GetMapping(FULL) void full() {} }',
        },
        ["GET /bags/full -> Sacks.full", "GET /v1/sacks/full -> Sacks.full"],
    ),
    "inherited mappings": (
        {
            "Base.java": SPRING + 'abstract class Base { @GetMapping("/{id}") public void one() {} }',
            "Sacks.java": SPRING + '@RestController @RequestMapping("/sacks") class Sacks extends Base {}',
            "Api.java": SPRING
            + '@RequestMapping("/sails") interface Api { @GetMapping("/now") void now(); }',
            "Sails.java": SPRING + "@RestController class Sails implements Api { public void now() {} }",
        },
        ["GET /sacks/{id} -> Base.one", "GET /sails/now -> Sails.now"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_gives_its_full_paths(system_of, files, expected):
    system = system_of({"go.mod": "module example.org/mill", **files})
    assert sorted(LISTS["routes"](system)) == sorted(expected)
