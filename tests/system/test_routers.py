"""Routers keep their identity through the forms in which large applications build them."""

import pytest

EXPRESS = "const express = require('express');\nconst app = express();\nfunction h() {}\n"
CHI = 'package main\nimport ("net/http"; "github.com/go-chi/chi/v5")\nfunc h(w http.ResponseWriter) {}\n'


@pytest.fixture
def labels_of(system_of):
    def read(files):
        routes = system_of({"go.mod": "module example.org/p", **files}).entry_points
        return sorted(
            f"{each.label} if {each.condition}" if each.condition else each.label for each in routes
        )

    return read


def test_a_table_gives_one_route_for_each_row(labels_of):
    source = """
        const table = [{ verb: 'get', path: '/a' }, { verb: 'all', path: '/b' }];
        for (const { verb, path } of table) app[verb](path, h);
        for (const name of ['c', 'd']) {
          const router = express.Router();
          router.get(`/${name}`, h);
          app.use('/' + name, router);
        }
    """
    assert labels_of({"app.js": EXPRESS + source}) == ["ANY /b", "GET /a", "GET /c/c", "GET /d/d"]


def test_a_go_table_may_leave_out_field_names(labels_of):
    source = """
        type Route struct { Method, Path string; Handler http.HandlerFunc }
        type Routes []Route
        var routes = Routes{Route{"GET", "/a", h}, Route{"PUT", "/b", h}}
        func main() {
            r := chi.NewRouter()
            for _, each := range routes { r.Method(each.Method, each.Path, each.Handler) }
        }
    """
    assert labels_of({"main.go": CHI + source}) == ["GET /a", "PUT /b"]


def test_a_callers_literal_decides_a_condition(labels_of):
    source = """
        func crud(r chi.Router, name string, writable bool) {
            r.Route(name, func(r chi.Router) {
                if writable { r.Post("/new", h) }
            })
        }
        func main() {
            r := chi.NewRouter()
            crud(r, "/boats", true)
            crud(r, "/winds", false)
            crud(r, "/docks", open())
        }
    """
    assert labels_of({"main.go": CHI + source}) == ["POST /boats/new", "POST /docks/new if writable"]


def test_a_literal_decides_through_several_callers(labels_of):
    source = """
        func add(r chi.Router, name string, writable bool) { if writable { r.Post(name, h) } }
        func crud(r chi.Router, name string, writable bool) { add(r, name, writable) }
        func main() {
            r := chi.NewRouter()
            crud(r, "/boats", true)
            crud(r, "/winds", false)
        }
    """
    assert labels_of({"main.go": CHI + source}) == ["POST /boats"]


def test_a_helpers_closure_stands_for_the_function_that_it_calls(system_of):
    source = """
        function add(path, answer) { app.get(path, (req, res) => res.json(answer(req))); }
        app.use((req, res, next) => next());
        app.use((req, res, next) => next());
        app.get('/b', h);
        add('/a', h);
    """
    added, plain = system_of({"app.js": EXPRESS + source}).entry_points
    assert (added.handler, added.place.start) == ("app.js::h", 9)
    assert [guard.name for guard in plain.guards] == ["(anonymous at app.js:6)", "(anonymous at app.js:7)"]


def test_an_operators_base_path_is_left_out_and_named(system_of):
    source = """
        app.get(process.env.BASE_PATH + '/a', h);
        app.use(require('path').join(process.env.BASE_PATH, '/v1'), express.Router().get('/b', h));
        app.get(process.env.API_BASE_PATH + '/c', h);
    """
    system = system_of({"app.js": EXPRESS + source})
    assert [each.name for each in system.entry_points] == ["/a", "/v1/b", "/…/c"]
    assert sum("`BASE_PATH`" in gap.reason for gap in system.gaps) == 1


def test_a_type_that_passes_requests_on_stands_for_its_router(labels_of):
    source = """
        type Boats struct { http.Handler }
        func NewBoats() *Boats { b := &Boats{}; b.Handler = b.routes(); return b }
        func (b *Boats) routes() http.Handler { r := chi.NewRouter(); r.Get("/a", h); return r }
        type Docks struct { mux *chi.Mux }
        func (d *Docks) setUp() { d.mux = chi.NewRouter(); d.mux.Get("/b", h) }
        func (d *Docks) ServeHTTP(w http.ResponseWriter, r *http.Request) { d.mux.ServeHTTP(w, r) }
        type Server struct { *chi.Mux }
        func main() {
            s := &Server{chi.NewRouter()}
            s.Mount("/boats", NewBoats())
            s.Mount("/docks", &Docks{})
            http.ListenAndServe(":80", s)
        }
    """
    assert labels_of({"main.go": CHI + source}) == ["GET /boats/a", "GET /docks/b"]


def test_routes_below_one_unknown_prefix_share_a_gap(system_of):
    source = "const r = express.Router().get('/a', h).get('/b', h);\napp.use(process.env.BASE, r);"
    system = system_of({"app.js": EXPRESS + source})
    assert [(each.name, each.complete) for each in system.entry_points] == [("/…/a", False), ("/…/b", False)]
    assert [gap.place.start for gap in system.gaps] == [5]


def test_an_optional_base_path_does_not_double_the_routes(labels_of):
    source = """
        const r = express.Router().get('/a', h);
        if (process.env.BASE) app.use(process.env.BASE, r); else app.use(r);
    """
    assert labels_of({"app.js": EXPRESS + source}) == ["GET /a"]


def test_routers_that_mount_each_other_or_double_at_each_level_end(labels_of):
    doubling = "".join(
        f"const r{n + 1} = express.Router().use('/a', r{n}).use('/b', r{n});\n" for n in range(15)
    )
    source = f"const r0 = express.Router().get('/x', h);\n{doubling}r0.use(r15);\napp.use(r15);"
    assert len(labels_of({"app.js": EXPRESS + source})) == 64


def test_what_only_looks_like_a_router_has_no_routes(system_of):
    source = """
        const axios = require('axios');
        axios.get('/boats', h);
        app.get('db').get('/key', h);
        class Cache { get(key, make) {} }
        new Cache().get('/key', h);
    """
    system = system_of({"app.js": EXPRESS + source})
    assert (system.entry_points, system.gaps) == ((), ())


def test_a_handler_is_found_through_wrappers_and_factories(system_of):
    source = """
        const limit = (f) => (req, res) => f(req, res);
        function size() { return 3; }
        function paged(count) { return (req, res) => count; }
        app.get('/wrapped', limit(h));
        app.get('/made', paged(size()));
    """
    made, wrapped = system_of({"app.js": EXPRESS + source}).entry_points
    assert (wrapped.handler, [guard.id for guard in wrapped.guards]) == ("app.js::h", ["app.js::limit"])
    assert (made.handler, made.body.start, made.guards) == ("app.js::paged", 7, ())
