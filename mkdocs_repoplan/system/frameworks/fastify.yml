name: Fastify
language: javascript
imports: [fastify, fastify-plugin]
path_syntax: colons
routers:
  - {new: "fastify{,.default,.fastify,.Fastify}", root: always}
  - {new: fastify.FastifyInstance}
  - {group: register, callback: {argument: 0}, prefix: {keyword: prefix}}
routes:
  - call: [get, post, put, patch, delete, head, options, all]
    path: {argument: 0}
    handler: {argument: -1, keyword: handler}
    guards: &hooks {keyword: [onRequest, preParsing, preValidation, preHandler]}
  - {call: route, methods: {keyword: method}, path: {keyword: [url, path]}, handler: {keyword: handler}, guards: *hooks}
middleware:
  - {call: addHook, when: {0: [onRequest, preParsing, preValidation, preHandler]}, guards: {argument: 1}}
access:
  responders: [code, status]
  redirects: redirect

examples:
  - files:
      app.js: |
        const app = require('fastify')();
        app.register(require('./boats'), { prefix: '/boats' });
        app.register(async (inner) => { inner.get('/free', () => 1) }, { prefix: '/docks' });
      boats.js: |
        const { login, audit, log } = require('auth');
        function show() {}
        module.exports = async function (fastify) {
          fastify.addHook('onRequest', login);
          fastify.addHook('onResponse', log);
          fastify.get('/:id', { preHandler: [audit] }, show);
          fastify.route({ method: ['PUT'], url: '/:id', handler: show });
        };
      loaded.js: "module.exports = async (fastify) => { fastify.get('/unseen', () => 1) };"
    routes: ["GET /boats/{id} -> show [login, audit]", "PUT /boats/{id} -> show [login]", GET /docks/free]
    gaps: ["loaded.js:1"]
