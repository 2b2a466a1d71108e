# Node's own modules, and the common HTTP and mail clients.
name: Node.js
language: javascript

calls_out:
  - {call: [fetch, node-fetch, undici.request, "{axios,got,ky}{,.create()}{,.get,.post,.put,.patch,.delete}", "{http,https}.{get,request}", "@nestjs/axios.HttpService().{get,post,put,patch,delete}"],
     kind: http, target: {argument: 0, keyword: url}}
  - {call: ["nodemailer.*.sendMail", "@sendgrid/mail.send", "resend.Resend().emails.send", "@nestjs-modules/mailer.*.sendMail"], kind: mail}
  - {call: ["child_process.{exec,execFile,spawn,fork}{,Sync}", "execa{,.execa}"], kind: subprocess, target: {argument: 0}}
  - {call: "{fs,fs/promises,fs.promises,fs-extra}.{readFile,writeFile,appendFile,unlink,rm,rename,copyFile,createReadStream,createWriteStream}{,Sync}", kind: file}
  - {call: ["kafkajs.*roducer().send", "amqplib.*.{sendToQueue,publish}"], kind: queue, target: {keyword: topic}}

background:
  # A browser's timers are no entry points.
  - {call: "{timers.,}setInterval", interval: {argument: 1}, unit: ms,
     started_from: [http, https, net, fs, events, express, fastify, koa, "@hono/node-server", "@nestjs/core"]}

events:
  - {call: "events{,.EventEmitter}().{on,once}", name: {argument: 0}, handler: {argument: 1}}

emits:
  - {call: "events{,.EventEmitter}().emit", target: {argument: 0}}

examples:
  - files:
      app.js: |
        const { writeFile } = require("node:fs/promises");
        require("express")().get("/tides", async () => writeFile("a", await fetch("https://tides.example.org")));
    effects: ["GET /tides: http tides.example.org", "GET /tides: file"]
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
