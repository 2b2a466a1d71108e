"""The usual ways to declare a route, a command or a setting give the same records in every framework."""

import pytest

from mkdocs_repoplan.system.model import EntryKind
from tests.system.listings import short

ROUTES = {
    "flask": (
        {
            "shop/__init__.py": "",
            "shop/app.py": """
                from flask import Flask
                from shop import users
                def create():
                    '''@app.route("/docstring")'''
                    app = Flask(__name__)
                    app.register_blueprint(users.bp, url_prefix="/people")
                    {}.get("/no", create)
                    # app.add_url_rule("/comment", view_func=create)
                    app.add_url_rule("/new", view_func=users.x)
                """,
            "shop/users.py": """
                from flask import Blueprint
                bp = Blueprint("users", __name__, url_prefix="/replaced")
                loose = Blueprint("loose", __name__, url_prefix="/loose")
                @bp.route("/<id>", methods=["GET", "POST"])
                def user(id): ...
                @loose.get("/x")
                def x(): ...
                """,
            "tests/test_app.py": "from flask import Flask\napp = Flask('t')\n@app.get('/t')\ndef t(): ...",
        },
        {"GET /new": "x", "GET /people/{id}": "user", "POST /people/{id}": "user", "?GET /…/loose/x": "x"},
    ),
    "fastapi": (
        {
            "api.py": """
                from fastapi import APIRouter, FastAPI
                V1 = "/v1"
                app, items = None, None
                app = FastAPI()
                items = APIRouter(prefix="/items")
                @items.put("/{id}")
                async def save(id): ...
                app.include_router(items, prefix=V1)
                app.include_router(items, prefix=compute())
                """
        },
        {"PUT /v1/items/{id}": "save", "?PUT /…/items/{id}": "save"},
    ),
    "django": (
        {
            "site/settings.py": "ROOT_URLCONF = 'site.urls'",
            "site/urls.py": """
                from django.urls import include, path
                urlpatterns = [path("a/", include([path("polls/", include("polls.urls"))]))]
                """,
            "polls/__init__.py": "",
            "polls/views.py": """
                from django.views import View
                def index(request): ...
                class Detail(View):
                    def get(self, request, pk): ...
                """,
            "polls/urls.py": """
                from django.urls import path
                from . import views
                urlpatterns = [path("", views.index), path("<int:pk>/", views.Detail.as_view())]
                """,
        },
        {"ANY /a/polls/": "index", "GET /a/polls/{pk}/": "Detail.get"},
    ),
    "express": (
        {
            "app.js": """
                const express = require('express');
                const users = require('./users');
                const app = express();
                app.use('/users', users);
                app.get('env');
                new Map().get('/no', 1);
                app.get('/', (req, res) => res.end());
                """,
            "rules.js": "const show = {};\nmodule.exports = { show };",
            "views.js": "const show = wrap(() => 1);\nmodule.exports = { show };",
            "users.js": """
                const express = require('express');
                const router = express.Router();
                const rules = require('./rules');
                const views = require('./views');
                function drop() {}
                router.route('/:id').get(check(rules.show), views.show).delete(auth(), drop);
                module.exports = router;
                """,
        },
        {"GET /": None, "GET /users/{id}": "show", "DELETE /users/{id}": "drop"},
    ),
    "hono": (
        {
            "books.ts": """
                import { Hono } from 'hono'
                const list = () => 1
                export default new Hono().get('/all', list)
                """,
            "index.ts": """
                import { Hono } from 'hono'
                import books from './books'
                const app = new Hono<{}>().basePath('/api')
                app.route('/books', books)
                export default app
                """,
        },
        {"GET /api/books/all": "list"},
    ),
    "gin": (
        {
            "main.go": """
                package main
                import "github.com/gin-gonic/gin"
                func main() {
                    r := gin.Default()
                    v1 := r.Group("/v1")
                    users(v1.Group("/users"))
                }
                func users(r *gin.RouterGroup) { r.GET("/:id", show) }
                func show(c *gin.Context) {}
                """
        },
        {"GET /v1/users/{id}": "show"},
    ),
    "spring": (
        {
            "Pets.java": """
                import org.springframework.web.bind.annotation.*;
                @RequestMapping("/pets")
                class Pets {
                    @GetMapping({"/{id}", "/one"}) void show() {}
                    @RequestMapping(method = RequestMethod.POST, produces = "text/html") void add() {}
                }
                """
        },
        {"GET /pets/{id}": "Pets.show", "GET /pets/one": "Pets.show", "POST /pets": "Pets.add"},
    ),
}


@pytest.mark.parametrize("framework", ROUTES)
def test_routes_have_their_prefixes_and_handlers_or_are_marked_unproved(system_of, framework):
    files, expected = ROUTES[framework]
    routes = system_of(files).of_kind(EntryKind.ROUTE)
    assert {"?" * (not route.complete) + route.label: short(route.handler) for route in routes} == expected


COMMANDS = {
    "argparse.py": """
        import argparse
        def add(args): ...
        parser = argparse.ArgumentParser(prog="shop")
        subparsers = parser.add_subparsers()
        sub = subparsers.add_parser("add", help="Add one")
        sub.add_argument("-n", "--count", default=1, help="How " "many")
        sub.set_defaults(func=add)
        sub = subparsers.add_parser("other")
        sub.add_argument("--else")
        """,
    "click.py": """
        import click
        @click.group()
        def shop(): ...
        @shop.command()
        @click.option("-n", "--count", "number", default=1, help="How many")
        def add(number):
            '''Add one'''
        """,
    "typer.py": """
        import typer
        app = typer.Typer(name="shop")
        @app.command(help="Add one")
        def add(ctx: typer.Context, n: int = typer.Option(1, "-n", "--count", help="How many")): ...
        """,
    "cobra.go": """
        package main
        import "github.com/spf13/cobra"
        var root = &cobra.Command{Use: "shop"}
        func newAdd() *cobra.Command {
            cmd := &cobra.Command{Use: "add NAME", Short: "Add one", RunE: add}
            cmd.Flags().IntVarP(&n, "count", "n", 1, "How many")
            return cmd
        }
        func add() {}
        func init() { root.AddCommand(newAdd()) }
        """,
    "commander.js": """
        import { Command } from 'commander'
        const program = new Command()
        function add() {}
        program.name('shop')
        program.command('add').description('Add one').option('-n, --count', 'How many', 1).action(add)
        """,
    "derive.rs": """
        use clap::Parser;
        #[derive(Parser)]
        #[command(name = "shop")]
        struct Cli { #[command(subcommand)] action: Action }
        #[derive(Subcommand)]
        enum Action {
            /// Add one
            Add(AddArgs),
        }
        #[derive(Args)]
        struct AddArgs {
            /// How many
            #[arg(short = 'n', long, default_value_t = 1)]
            count: u8,
        }
        """,
    "builder.rs": """
        use clap::{Arg, Command};
        fn cli() -> Command {
            let count = Arg::new("c").short('n').long("count").help("How many").default_value(1);
            Command::new("shop").subcommand(Command::new("add").about("Add one").arg(count))
        }
        """,
}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_library_gives_the_same_subcommand(system_of, name):
    commands = {
        c.label: c for c in system_of({f"src/with_{name}": COMMANDS[name]}).of_kind(EntryKind.COMMAND)
    }
    add = commands["shop add"]
    assert (add.description, short(add.handler)) == ("Add one", None if name.endswith(".rs") else "add")
    assert [({*o.names}, o.help, o.default) for o in add.options] == [({"-n", "--count"}, "How many", "1")]


@pytest.mark.parametrize(
    ("name", "code", "default"),
    [
        ("a.py", "import os\nN = 'PORT'\nos.environ.get(N, '80')\nos.environ['SET'] = '1'", "80"),
        ("b.py", "import os\ndef f(environ): environ['WSGI'], os.getenv('PORT')  # os.getenv('NO')", None),
        ("a.ts", "const port = process.env.PORT ?? 80; process.env.SET = '1'; 'process.env.NO'", "80"),
        ("a.go", 'package a\nimport "os"\nvar port = os.Getenv("PORT")', None),
        ("a.rs", 'fn f() { std::env::var("PORT").unwrap_or("80".into()); }', "80"),
        ("A.java", 'class A { String port = System.getenv("PORT"); }', None),
        ("a.c", 'int f() { return getenv("PORT") != 0; }', None),
        ("A.cs", 'class A { string p = Environment.GetEnvironmentVariable("PORT") ?? "80"; }', "80"),
        ("a.rb", "port = ENV.fetch('PORT', 80)", "80"),
        ("a.php", "<?php $port = getenv('PORT') ?: 80;", "80"),
    ],
)
def test_a_variable_counts_where_code_reads_it(system_of, name, code, default):
    assert [(s.name, s.default) for s in system_of({name: code}).settings] == [("PORT", default)]


def test_a_management_command_is_named_by_its_file(system_of):
    code = """
        class Command(BaseCommand):
            help = "Restock"
            def add_arguments(self, parser): parser.add_argument("--all")
            def handle(self): ...
        """
    (found,) = system_of({"shop/management/commands/restock.py": code, "shop/base.py": code}).of_kind(
        EntryKind.COMMAND
    )
    assert (found.label, found.description, short(found.handler)) == ("restock", "Restock", "Command.handle")
    assert found.options[0].names == ("--all",)


def test_a_files_place_is_its_route_where_the_manifest_names_the_framework(system_of):
    load = "export function load() {}\nexport const actions = {};\n"
    files = {
        "kit/package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
        "kit/src/routes/+page.svelte": "<p></p>\n",
        "kit/src/routes/(app)/cart/[id]/+page.svelte": "<p></p>\n",
        "kit/src/routes/(app)/cart/[id]/+page.server.js": load,
        "kit/src/routes/+layout.js": load,
        "next/package.json": '{"dependencies": {"next": "15"}}',
        "next/app/till/route.ts": "export function PUT() {}\n",
        "next/pages/about/index.js": "export default 1;\n",
        "next/pages/api/ping.js": "export default 1;\n",
        "next/pages/_app.js": "export default 1;\n",
        "plain/package.json": "{}",
        "plain/pages/no.js": "export default 1;\n",
    }
    assert {route.label: short(route.handler) for route in system_of(files).of_kind(EntryKind.ROUTE)} == {
        "GET /": None,
        "GET /cart/{id}": "load",
        "POST /cart/{id}": "actions",
        "PUT /till": "PUT",
        "GET /about": "default",
        "ANY /api/ping": "default",
    }


def test_gos_own_flags_and_cleos_classes_are_commands(system_of):
    files = {
        "cmd/shop/main.go": """
            package main
            import "flag"
            var port = flag.Int("port", 80, "Where to listen")
            func main() { flag.NewFlagSet("other", flag.ExitOnError); flag.Parse() }
            """,
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["cleo"]\n',
        "add.py": """
            from cleo.commands.command import Command
            from cleo.helpers import option
            class AddCommand(Command):
                name = "add"
                description = "Adds an <info>item</>."
                options = [option("count", "c", "How many", default="1")]
            """,
    }
    commands = system_of(files).of_kind(EntryKind.COMMAND)
    assert [
        (c.label, c.description, [(o.names, o.help, o.default) for o in c.options]) for c in commands
    ] == [
        ("add", "Adds an item.", [(("--count", "-c"), "How many", '"1"')]),
        ("shop", "", [(("-port",), "Where to listen", "80")]),
        ("shop other", "", []),
    ]


def test_a_class_named_by_its_file_is_a_command_and_a_parser_of_data_is_none(system_of):
    command = "class Command(Base):\n    def add_options(self, parser):\n        parser.add_argument('-n')\n"
    files = {
        "shop/commands/restock.py": command,
        "shop/commands/base.py": command,
        "shop/curl.py": """
            from argparse import ArgumentParser
            parser = ArgumentParser()
            parser.add_argument("-H")
            def read(line): parser.parse_args(line)
            """,
        "shop/orders/commands/cancel.py": "class Command:\n    def handle(self): ...\n",
    }
    [found] = system_of(files).of_kind(EntryKind.COMMAND)
    assert (found.label, [option.names for option in found.options]) == ("restock", [("-n",)])
