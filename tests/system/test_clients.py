"""A front end's calls are joined to the routes that they ask for."""

from tests.system.listings import LISTS

SERVER = "const app = require('express')();\napp.get('/api/boats', () => 1).get('/api/docks', () => 1);"


def callers(system_of, front_end):
    return sorted(LISTS["callers"](system_of({"server.js": SERVER, "front.js": front_end})))


def test_a_call_that_chooses_among_written_paths_calls_each(system_of):
    source = "export function load(moored) { return fetch(moored ? '/api/docks' : '/api/boats'); }"
    assert callers(system_of, source) == ["GET /api/boats <- load", "GET /api/docks <- load"]


def test_an_injected_client_is_followed_to_its_callers_but_a_map_is_not(system_of):
    source = """
        function read(client, path) { return client.get(path); }
        function find(nodes, node) { return nodes.get(node.key); }
        export function boats(client) { return read(client, '/api/boats'); }
        export function docks(nodes) { return find(nodes, lookUp('/api/docks')); }
    """
    assert callers(system_of, source) == ["GET /api/boats <- boats"]


def test_a_computed_segment_is_no_parameter_where_it_may_name_routes_that_nothing_else_calls(system_of):
    paths = ("boats/:id", "boats/sunk", "boats/sold", "docks/:id", "docks/free")
    server = SERVER + "".join(f"app.get('/api/{path}', () => 1);\n" for path in paths)
    source = """
        export function boats(kind) { return fetch(`/api/boats/${kind}`); }
        export function dock(id) { return fetch(`/api/docks/${id}`); }
    """
    system = system_of({"server.js": server, "front.js": source})
    assert list(LISTS["callers"](system)) == ["GET /api/docks/{id} <- dock"]
