name: Express
language: javascript
imports: [express, express-promise-router]
dependencies: express
path_syntax: colons
routers:
  - {new: [express, "express.{default,Express,Application}"], root: always}
  - {new: ["express.{,default.}{Router,IRouter}", "express-promise-router{,.default}"]}
  - {group: route, prefix: {argument: 0}, routes_take_path: false}
routes:
  - call: [get, post, put, patch, delete, head, options, all, "[]"]
    path: {argument: 0}
    handler: {argument: -1}
    guards: {argument: 1}
mounts:
  - {call: use, prefix: {argument: 0}, child: {argument: 0}}
middleware:
  - {call: use, path: {argument: 0}, guards: {argument: 0}, applies_to: later}
access:
  responders: [status, sendStatus]
  redirects: redirect
  # Those of Passport, express-jwt and express-basic-auth.
  checks: {credentials: [passport.authenticate, expressjwt, basicAuth]}

examples:
  - files:
      app.js: |
        const express = require('express');
        const cors = require('cors');
        const { login, late } = require('auth');
        const app = express();
        app.use(cors());
        app.use('/users', login, require('./users'));
        app.get('env');
        new Map().get('/no', 1);
        app.get(['/', '/home'], (req, res) => res.end());
        if (process.env.DEBUG) require('./tools')(app);
        app.use(late);
      tools.js: "function reset() {}\nmodule.exports = (app) => { app.all('/reset', reset) };"
      views.js: "const wrap = require('express-async-handler');\nconst show = wrap(() => 1);\nmodule.exports = { show };"
      users.js: |
        const router = require('express').Router();
        const { check, admin } = require('auth');
        const views = require('./views');
        function drop() {}
        router.route('/:id(\\d+)').get(check('id'), views.show).delete([admin], drop);
        module.exports = router;
    routes:
      - GET / [cors]
      - GET /home [cors]
      - ANY /reset -> reset [cors] if process.env.DEBUG
      - GET /users/{id} -> show [cors, login, check]
      - DELETE /users/{id} -> drop [cors, login, admin]
  - files:
      app.ts: |
        import express, { Router } from 'express';
        class Controller { router = Router(); }
        class Boats extends Controller {
          constructor() { super(); this.router.get('/sail', this.sail.bind(this)); }
          sail() {}
        }
        class Docks extends Controller {
          constructor() { super(); this.router.get('/free', this.free); }
          free = () => {};
        }
        const app = express();
        const table = [{ path: '/boats', to: new Boats() }, { path: '/docks', to: new Docks() }];
        table.forEach((row) => app.use(row.path, row.to.router));
    routes: [GET /boats/sail -> Boats.sail, GET /docks/free -> Docks.free]
