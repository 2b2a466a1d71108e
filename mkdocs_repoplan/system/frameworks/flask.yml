name: Flask
language: python
imports: [flask, quart, flask_restful, flask_restx, flask_restplus, flask_smorest, apiflask]
path_syntax: angles
not_guards: [doc, response, param, marshal_with, marshal_list_with, swag_from, output, errorhandler]
routers:
  - {new: ["flask.{,app.}Flask", quart.Quart, apiflask.APIFlask], root: always}
  - new: ["flask.{,blueprints.}Blueprint", "{quart,flask_smorest}.Blueprint", apiflask.APIBlueprint]
    prefix: {keyword: url_prefix}
  - {new: "flask_{restful,restx,restplus,smorest}.Api", prefix: {keyword: prefix}, guards: {keyword: decorators}}
  - {new: "flask_{restx,restplus}.Namespace", prefix: {argument: 0, keyword: [path, name]}, guards: {keyword: decorators}}
  - {group: namespace, prefix: {argument: 0, keyword: [path, name]}, guards: {keyword: decorators}}
routes:
  - {call: route, path: {argument: 0, keyword: rule}, more_paths: true, methods: {keyword: methods}, method: GET}
  - {call: [get, post, put, patch, delete], path: {argument: 0, keyword: rule}}
  - {call: websocket, path: {argument: 0, keyword: rule}, method: GET}
  - call: add_url_rule
    path: {argument: 0, keyword: rule}
    handler: {argument: 2, keyword: view_func}
    methods: {keyword: methods}
    method: GET
  - {call: add_resource, handler: {argument: 0}, path: {argument: 1}, more_paths: true, methods: {keyword: methods}}
  - {call: resource, path: {argument: 0}, more_paths: true}
mounts:
  - {call: register_blueprint, child: {argument: 0, keyword: blueprint}, prefix: {keyword: url_prefix}, replaces_prefix: true}
  - {call: add_namespace, child: {argument: 0}, prefix: {argument: 1, keyword: path}, replaces_prefix: true}
  - {call: [Api, init_app], parent: {argument: 0, keyword: app}}
middleware:
  - {call: before_request, guards: {argument: 0}}
access:
  statuses: {400: BadRequest, 401: Unauthorized, 403: Forbidden, 404: NotFound}
  responders: [abort, make_response, Response]
  redirects: redirect
  checks:
    login: [login_required, fresh_login_required, auth_required]
    credentials: jwt_required
    permission: [roles_required, roles_accepted, permissions_required]

examples:
  - files:
      shop/__init__.py: ""
      shop/app.py: |
        from flask import Flask
        from shop import users
        def create(debug):
            '''@app.route("/docstring")'''
            app = Flask(__name__)
            app.register_blueprint(users.bp, url_prefix="/people")
            {}.get("/no", create)
            if debug:
                add_tools(app)
        def add_tools(app):
            app.add_url_rule("/boat", view_func=users.Boat.as_view("boat"))
            app.route("/again")(users.stray)
        if __name__ == "__main__":
            create(True)
      shop/users.py: |
        from flask import Blueprint
        from flask.views import MethodView
        from auth import audit, login, too_late
        bp = Blueprint("users", __name__, url_prefix="/replaced")
        loose = Blueprint("loose", __name__, url_prefix="/loose")
        @bp.before_request
        def load(): ...
        @too_late
        @bp.route("/<int:id>", methods=["GET", "POST"])
        @login
        def user(id): ...
        @loose.get("/x")
        def stray(): ...
        class Boat(MethodView):
            decorators = [audit]
            def get(self): ...
            @login
            def put(self): ...
      tests/test_app.py: "from flask import Flask\napp = Flask('t')\n@app.get('/t')\ndef t(): ..."
    routes:
      - GET /people/{id} -> user [load, login]
      - POST /people/{id} -> user [load, login]
      - GET /…/loose/x -> stray
      - GET /again -> stray if debug
      - GET /boat -> Boat.get [audit] if debug
      - PUT /boat -> Boat.put [audit, login] if debug
    gaps: ["shop/users.py:5"]
  - files:
      app.py: |
        from flask import Blueprint, Flask
        from flask_restx import Api, Namespace, Resource
        app, bp = Flask(__name__), Blueprint("api", __name__, url_prefix="/api")
        api, boats = Api(prefix="/v1"), Namespace("boats")
        @boats.route("/<id>")
        class Boat(Resource):
            @boats.doc("one")
            def delete(self, id): ...
        class Dock(Resource):
            def get(self): ...
        api.add_resource(Dock, "/docks", "/piers")
        api.add_namespace(boats)
        api.init_app(bp)
        app.register_blueprint(bp)
    routes:
      - DELETE /api/v1/boats/{id} -> Boat.delete
      - GET /api/v1/docks -> Dock.get
      - GET /api/v1/piers -> Dock.get
