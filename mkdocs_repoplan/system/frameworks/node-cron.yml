# The packages node-cron, cron, croner, node-schedule, Agenda and pg-boss.
name: node-cron
language: javascript
imports: [node-cron, cron, croner, node-schedule, agenda, pg-boss]

jobs:
  - {call: node-cron.schedule, schedule: {argument: 0}, handler: {argument: 1}}
  - call: ["cron.CronJob", "cron.CronJob.from", cron.job]
    schedule: {argument: 0, keyword: cronTime}
    handler: {argument: 1, keyword: onTick}
  - {call: croner.Cron, schedule: {argument: 0}, handler: {argument: -1}}
  - {call: node-schedule.scheduleJob, schedule: {argument: -2}, handler: {argument: -1}}
  - {call: ["agenda*.define", "pg-boss*.work"], name: {argument: 0}, handler: {argument: -1}}
  - {call: "agenda*.every", schedule: {argument: 0}, handler: {argument: 1}}
  - {call: "pg-boss*.schedule", schedule: {argument: 1}, handler: {argument: 0}}
queues:
  - {call: ["agenda*.now", "pg-boss*.send"], target: {argument: 0}}
  - {call: "agenda*.schedule", target: {argument: 1}}

examples:
  - files:
      plan.js: |
        import cron from 'node-cron'
        import { CronJob } from 'cron'
        function sweep() {}
        function bill() {}
        cron.schedule('* * * * *', () => sweep())
        CronJob.from({ cronTime: '0 3 * * *', onTick: bill })
    jobs: [sweep -> sweep at * * * * *, bill -> bill at 0 3 * * *]
  - files:
      plan.js: |
        const cron = require('node-cron')
        function depth() {}
        function dredge(depth) {}
        cron.schedule('0 3 * * *', () => { console.log('start'); dredge(depth()) })
        const { EventEmitter } = require('events')
        new EventEmitter().on(String(process.pid), depth)
    jobs: [dredge at 0 3 * * *]
    events: []
    gaps: ["plan.js:6"]
