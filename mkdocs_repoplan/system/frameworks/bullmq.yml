# BullMQ, and Bull before it. A job is named after its queue, unless its processor has a name of its own.
name: BullMQ
language: javascript
imports: [bullmq, bull]

jobs:
  - {call: bullmq.Worker, name: {argument: 0}, handler: {argument: 1}}
  - {call: "bull*.process", name: [{argument: 0}, receiver_name], handler: {argument: -1}}
  - {call: "bullmq.*.upsertJobScheduler", handler: receiver_name, schedule: {keyword: [pattern, every]}}
queues:
  - {call: "bull*.{add,addBulk}", target: [{argument: 0}, receiver_name]}

examples:
  - files:
      queues.js: |
        import { Queue, Worker } from 'bullmq'
        const MAIL = 'mail'
        const queue = new Queue(MAIL)
        function send() {}
        new Worker(MAIL, send)
        queue.upsertJobScheduler('digest', { pattern: '0 3 * * *' })
        function order() { queue.add('welcome', {}); new Set().add('mail') }
    jobs: [mail -> send at 0 3 * * *]
    callers: [mail <- order]
  - files:
      queues.js: |
        const Queue = require('bull')
        const visits = new Queue('visits')
        function count() {}
        visits.process(4, count)
        function visit() { visits.add({}) }
    jobs: [visits -> count]
    callers: [visits <- visit]
