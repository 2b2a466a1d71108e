"""Values, outside names and contexts, which all rules build on."""

import pytest

from mkdocs_repoplan.system.code.patterns import matches
from mkdocs_repoplan.system.code.truth import truth


def first_arguments(code, family, pattern):
    sites = code.calls(family, pattern)
    return [
        t
        for site in sites
        for each in site.contexts(lambda s: [s.argument(0)])
        for t in each.argument(0).texts
    ]


@pytest.mark.parametrize(
    ("expression", "texts"),
    [
        ('BASE + "/a"', ["/v1/a"]),
        ('f"{BASE}/a/{unknown}"', ["/v1/a/…"]),
        ('"/a" "/b"', ["/a/b"]),
        ('"%s/a/%d" % (BASE, 2)', ["/v1/a/2"]),
        ('"{}/{name}".format(BASE, name="a")', ["/v1/a"]),
        ('"{0}/{{id}}/{{{1}}}".format(BASE, "a")', ["/v1/{id}/{a}"]),
        ('"/100%%d/%s" % "a"', ["/100%d/a"]),
        ('TABLE["two"]', ["2"]),
        ("Paths.DOCKS.upper()", ["/V1/DOCKS"]),
        ('under("a")', ["/v1/a"]),
        ('Box("x").label', ["x!"]),
        ('"/a" if unknown else "/b"', ["/a", "/b"]),
        ("unknown", []),
    ],
)
def test_a_text_keeps_its_value_across_files(code_of, expression, texts):
    constants = """
        BASE = "/v1"
        TABLE = {"one": "1", "two": "2"}
        class Paths:
            DOCKS = BASE + "/docks"
        class Box:
            def __init__(self, label):
                self.label = label + "!"
        def under(name, root=BASE):
            return f"{root}/{name}"
    """
    code = code_of(
        {"paths.py": constants, "app.py": f"import web\nfrom paths import *\nweb.get({expression})"}
    )
    assert first_arguments(code, "python", "web.get") == texts


def test_an_outside_name_lasts_through_aliases_factories_types_and_subclasses(code_of):
    code = code_of(
        {
            "base.py": """
                from web import Router as R
                class Ours(R): ...
                def make():
                    return R()
                class Router:
                    def get(self, path): ...
            """,
            "app.py": """
                from base import R, Ours, Router, make
                R().get("alias")
                make().get("factory")
                Ours().get("subclass")
                Router().get("local")
                def typed(router: R):
                    router.get("type")
                def untyped(router):
                    router.get("caller")
                untyped(make())
            """,
        }
    )
    found = first_arguments(code, "python", "web.Router().get")
    assert found == ["alias", "factory", "subclass", "type", "caller"]


def test_wrappers_and_loops_give_one_context_each(code_of):
    source = """
        import os
        def read(name, default=None):
            return os.getenv("APP_" + name, default)
        def flag(name):
            return read(name, "off")
        flag("A")
        read("B", default="2")
        for key, value in {"C": "3", "D": "4"}.items():
            read(key, value)
    """
    (site,) = code_of({"conf.py": source}).calls("python", "os.getenv")
    copies = site.contexts(lambda each: each.arguments)
    found = [(each.argument(0).text, each.argument(1).text, len(each.callers)) for each in copies]
    assert found == [("APP_A", "off", 2), ("APP_B", "2", 1), ("APP_C", "3", 1), ("APP_D", "4", 1)]


def test_a_list_has_what_its_branches_add_and_each_item_its_condition(code_of):
    source = """
        import web
        urls = [web.path("a")]
        if DEBUG:
            urls += [web.path("b")]
        elif STAGE == "local":
            urls.append(web.path("c"))
        web.serve(urls)
    """
    (site,) = code_of({"urls.py": source}).calls("python", "web.serve")
    found = [(item.site.argument(0).text, item.site.conditions) for item in site.argument(0).items]
    assert found == [("a", []), ("b", ["DEBUG"]), ("c", ["not DEBUG", 'STAGE == "local"'])]


def test_a_class_knows_its_decorators_fields_and_outside_bases(code_of):
    source = """
        import orm
        class Base(orm.Model): ...
        @orm.table("boats")
        class Boat(Base, frozen=True):
            name: str = orm.Text(size=3)
        Boat.objects.filter()
    """
    code = code_of({"models.py": source})
    _, boat = code.subclasses("python", "orm.Model")
    assert [each.argument(0).text for each in boat.decorators] == ["boats"]
    assert boat.header.keyword("frozen").literals == [True]
    assert boat.member("name").value.get("size").literals == [3]
    (site,) = code.calls("python", "orm.Model.objects.filter")
    assert list(site.callee.outside[0].chain())[-1].declared is boat


def test_javascript_follows_both_kinds_of_module(code_of):
    code = code_of(
        {
            "paths.js": "module.exports = { ROOT: '/v3' };",
            "more.js": "const router = require('web').Router();\nmodule.exports = router;",
            "adds.js": "module.exports = function (app) { app.get('caller') };",
            "made.ts": "import web from 'web';\nexport default web.Router();",
            "app.js": """
                const { ROOT } = require('./paths');
                import made from './made';
                const { Router } = require('web');
                const base = '/v2';
                require('./more').get(`${base}/a`);
                made.get(ROOT + '/b');
                new Router().get({ path: 'c' }.path);
                ['d', 'e'].forEach((name) => made.get(name));
                require('./adds')(made);
                const port = process.env.PORT || 80;
            """,
        }
    )
    assert first_arguments(code, "javascript", "web.Router().get") == [
        "caller",
        "/v2/a",
        "/v3/b",
        "c",
        "d",
        "e",
    ]
    (read,) = code.calls("javascript", "process.env")
    assert (read.argument(0).text, read.fallback.literals) == ("PORT", [80])


def test_go_names_packages_by_their_path_and_binds_struct_fields(code_of):
    source = """
        package main
        import ("fmt"; "example.org/go-web/v2")
        const base = "/v1"
        type option struct { name string `env:"NAME"` }
        type server struct { mux *web.Mux }
        var options = []option{{name: "a"}, {name: "b"}}
        func (s *server) add() { s.mux.Get("field") }
        func main() {
            r, err := web.New()
            r.Get(fmt.Sprintf("%s/x", base))
            for _, each := range options { r.Get(each.name) }
            r.Route("/in", func(r web.Mux) { r.Get("callback") })
        }
    """
    code = code_of({"go.mod": "module example.org/p", "main.go": source})
    found = first_arguments(code, "go", "example.org/go-web.{New,Mux}().Get")
    assert found == ["field", "/v1/x", "a", "b", "callback"]
    assert code.calls("go", "*.Get")[-1].receiver.made_by[0].name == "Route"
    assert code.declared("main.go::option.name").decorators[0].argument(0).text == 'env:"NAME"'


def test_values_that_depend_on_themselves_end(code_of):
    doubling = "".join(f"t{n + 1} = t{n} + t{n}\n" for n in range(60))
    source = f"import web\ndef a(x): return b(x)\ndef b(x): return a(x + 'y')\nt0 = 'ab'\n{doubling}"
    code = code_of({"app.py": source + "web.get(a('x'))\nweb.get(t60)\n"})
    assert first_arguments(code, "python", "web.get") == ["…"]


@pytest.mark.parametrize(
    ("pattern", "fits"),
    [
        ("web.{App,Router}().get", True),
        ("web.*.get", True),
        ("*Router*", True),
        ("web.Router", False),
        ((), False),
    ],
)
def test_a_pattern_fits_a_whole_name(pattern, fits):
    assert matches(["web.Router().get"], pattern) is fits


def test_one_name_means_its_own_thing_in_each_file(code_of):
    source = "import web\nPATH = '/{}'\ndef add(): web.get(PATH)\n"
    files = {f"{name}.py": source.format(name) for name in "ab"}
    files |= {f"use_{name}.py": f"import web\nfrom {name} import PATH\nweb.get(PATH)" for name in "ab"}
    assert first_arguments(code_of(files), "python", "web.get") == ["/a", "/b", "/a", "/b"]


def test_a_call_of_super_is_no_caller_of_an_override(code_of):
    source = """
        import os
        class Base:
            def read(self, name): ...
        class Left(Base):
            def read(self, name): os.getenv(name)
        class Right(Base):
            def read(self, name): super().read("RIGHT")
    """
    (site,) = code_of({"conf.py": source}).calls("python", "os.getenv")
    assert site.contexts(lambda each: each.arguments) == [site]


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ('(None or "r") == "w"', False),
        ('(unknown or "r") == "w"', None),
        ('(unknown or "r") == "r"', None),
        ('(unknown or "r") is None', False),
        ('unknown or "r"', True),
        ("unknown and None", False),
        ("(unknown and None) is None", None),
    ],
)
def test_a_fallback_settles_whether_a_value_is_true_but_not_what_it_is(code_of, test, holds):
    (site,) = code_of({"app.py": f"import web\nweb.check({test})"}).calls("python", "web.check")
    assert truth(site.argument(0)) is holds
