# NestJS' schedules, queues, events and lifecycle hooks.
name: nest-background
language: javascript
imports: "@nestjs"

jobs:
  - {call: "@nestjs/schedule.Cron", schedule: {argument: 0}}
  - {call: "@nestjs/schedule.Interval", interval: {argument: -1}, unit: ms}
  - {call: "@nestjs/bullmq.Processor", runs: process, name: &name [{keyword: name}, {argument: 0}]}
  - {call: "@nestjs/bull.Process", name: *name}
events:
  - call: ["@nestjs/event-emitter.OnEvent", "@nestjs/microservices.{EventPattern,MessagePattern}"]
    name: {argument: 0}
  - {call: "@nestjs/cqrs.EventsHandler", runs: handle, name: {argument: 0}}
  - {extends: "@nestjs/common.OnModuleInit", runs: onModuleInit}
  - {extends: "@nestjs/common.OnApplicationBootstrap", runs: onApplicationBootstrap}
emits:
  - call: ["{@nestjs/event-emitter,eventemitter2,@nestjs/microservices}.*.{emit,emitAsync}", "@nestjs/cqrs.*.publish"]
    target: {argument: 0}

examples:
  - files:
      harbour.ts: |
        import { InjectQueue, Processor } from '@nestjs/bullmq'
        import { OnModuleInit } from '@nestjs/common'
        import { EventEmitter2, OnEvent } from '@nestjs/event-emitter'
        import { Cron, CronExpression } from '@nestjs/schedule'
        import { Queue } from 'bullmq'
        @Processor('mail')
        class Mailer { process() {} }
        class Harbour implements OnModuleInit {
          constructor(@InjectQueue('mail') private mail: Queue, private events: EventEmitter2) {}
          onModuleInit() {}
          @Cron(CronExpression.EVERY_HOUR)
          sweep() { this.events.emit('boat.moored') }
          @OnEvent('boat.moored')
          greet() { this.mail.add('welcome', {}) }
        }
    jobs: [mail -> Mailer.process, Harbour.sweep -> Harbour.sweep at CronExpression.EVERY_HOUR]
    events: [boat.moored -> Harbour.greet, onModuleInit -> Harbour.onModuleInit]
    callers: [boat.moored <- Harbour.sweep, mail <- Harbour.greet]
