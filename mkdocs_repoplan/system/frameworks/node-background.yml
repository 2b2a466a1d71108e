# A server's timers and its own events. Those of a browser are no entry points.
name: node-background
language: javascript
imports: &server [http, https, net, fs, events, express, fastify, koa, "@hono/node-server", "@nestjs/core"]

background:
  - {call: "{timers.,}setInterval", interval: {argument: 1}, unit: ms, started_from: *server}
events:
  - {call: "events{,.EventEmitter}().{on,once}", name: {argument: 0}, handler: {argument: 1}}
emits:
  - {call: "events{,.EventEmitter}().emit", target: {argument: 0}}

examples:
  - files:
      server.js: |
        const express = require('express')
        const { EventEmitter } = require('node:events')
        const bus = new EventEmitter(), app = express()
        function sweep() { bus.emit('swept') }
        function ping() {}
        function note() {}
        bus.on('swept', note)
        setInterval(sweep, 60 * 1000)
        app.get('/stream', (request, response) => { setInterval(ping, 1000) })
      page.js: |
        function tick() {}
        setInterval(tick, 1000)
        document.body.addEventListener('click', tick)
    jobs: [sweep -> sweep at every 60 * 1000 ms]
    events: [swept -> note]
    callers: [swept <- sweep]
