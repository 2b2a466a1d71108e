# Node's own modules, and the common HTTP and mail clients.
name: Node.js
language: javascript

calls_out:
  - {call: ["{,globalThis.,window.}fetch", node-fetch, undici.request, "{axios,got,ky}{,.create()}{,.get,.post,.put,.patch,.delete}", "{http,https}.{get,request}", "@nestjs/axios.HttpService().{get,post,put,patch,delete}"],
     kind: http, target: {argument: 0, keyword: url}}
  - {call: ["nodemailer.*.sendMail", "@sendgrid/mail.send", "resend.Resend().emails.send", "@nestjs-modules/mailer.*.sendMail"], kind: mail}
  - {call: ["child_process.{exec,execFile,spawn,fork}{,Sync}", "execa{,.execa}"], kind: subprocess, target: {argument: 0}}
  - {call: "{fs,fs/promises,fs.promises,fs-extra}.{readFile,writeFile,appendFile,unlink,rm,rename,copyFile,createReadStream,createWriteStream}{,Sync}", kind: file}
  - {call: ["kafkajs.*{P,p}roducer().send", "amqplib.*.{sendToQueue,publish}"], kind: queue, target: {keyword: topic}}

background:
  # A browser's timers are no entry points.
  - {call: "{timers.,}setInterval", interval: {argument: 1}, unit: ms,
     started_from: &server [http, https, net, fs, events, express, fastify, koa, "@hono/node-server", "@nestjs/core"]}
  # Any function that waits in an endless loop, in a program that imports a module for servers.
  - {started_from: [http, https, net, fs, child_process, express, fastify, koa, "@prisma/client", pg, mysql2, mongoose, ioredis]}

timers:
  - {call: "{timers.,}setTimeout", interval: {argument: 1}, unit: ms}
  - {call: timers/promises.setTimeout, unit: ms}

events:
  # A listener that is added later, as for one download, is a step of that work.
  - {call: "events{,.EventEmitter}().{on,once}", name: {argument: 0}, handler: {argument: 1}, started_from: *server}

emits:
  - {call: "events{,.EventEmitter}().emit", target: {argument: 0}}

settings:
  environments: ["{,globalThis.}process.env", import.meta.env, Bun.env]
  reads:
    - {item: ["{,globalThis.}process.env", Bun.env, "$env/dynamic/{private,public}.env"]}
    - {item: import.meta.env, built_in: [BASE_URL, DEV, MODE, PROD, SSR]}
    - {call: Deno.env.get}
  imported: "$env/static/{private,public}"
  conversions: [Number, "parse*", "to*", trim, split]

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
        function download() { new EventEmitter().once('end', ping) }
        setInterval(sweep, 60 * 1000)
        app.get('/stream', (request, response) => { setInterval(ping, 1000) })
      page.js: |
        function tick() {}
        setInterval(tick, 1000)
        document.body.addEventListener('click', tick)
    jobs: [sweep -> sweep at every 60 * 1000 ms]
    events: [swept -> note]
    callers: [swept <- sweep]
  - files:
      store.js: |
        import fs from 'node:fs'
        export function pause(seconds) { return new Promise((done) => setTimeout(done, seconds * 1000)) }
      worker.js: |
        import { pause } from './store.js'
        async function sweep(seconds) { while (true) { if (idle) continue; await pause(seconds) } }
        async function bill() { for (;;) { await new Promise((done) => setTimeout(done, 500)) } }
        async function retry() { while (true) { if (ready()) return; await pause(1) } }
        async function unused() { while (true) { await pause(1) } }
        const PACE = Number(process.env.PACE) || 5
        async function sound(seconds) { while (true) { await pause(seconds) } }
        async function watch(seconds) { await sound(seconds) }
        async function start() { await retry(); sweep(10); bill(); watch(PACE) }
        start()
      page.js: |
        async function blink() { while (true) { await new Promise((done) => setTimeout(done, 500)) } }
        blink()
    jobs: [sweep -> sweep at every 10 s, bill -> bill at every 500 ms, sound -> sound at every PACE s]
  - files:
      conf.ts: |
        const port = Number(process.env.PORT) || 80;
        const { ZONE = "north", TIDE } = process.env;
        const isOn = process.env.LIGHTS || process.env.MODE === "night";
        serve({ depth: process.env.DEPTH ? parseInt(process.env.DEPTH) : 5 });
        process.env.WRITTEN = "1";
        "process.env.TEXT";
        if (!process.env.STORE_URL) throw new Error("No store");
        import.meta.env.VITE_TITLE, import.meta.env.PROD, Deno.env.get("REGION") ?? "eu", Bun.env["CREW"];
    settings: [PORT = 80, ZONE = north, TIDE, DEPTH = 5, LIGHTS, MODE, STORE_URL required, VITE_TITLE, REGION = eu, CREW]
