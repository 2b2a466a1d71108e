name: NestJS
language: javascript
imports: "@nestjs"

path_syntax: colons

controllers:
  - marked_by: "@nestjs/common.Controller"
    prefixes:
      - {annotation: "@nestjs/common.Controller", path: {argument: 0, keyword: path}}
    routes:
      - {annotation: "@nestjs/common.{Get,Post,Put,Patch,Delete,Head,Options,All}", path: {argument: 0}}
      - {annotation: "@nestjs/common.Sse", path: {argument: 0}, method: GET}
    guards:
      - {annotation: "@nestjs/common.UseGuards", guards: {argument: 0}}
      # Such as `@Roles("admin")` and `@Public()`, which tell the guards what to do.
      - annotation: ["@nestjs/common.SetMetadata", "@nestjs/core.Reflector.createDecorator()"]
    overrides_inherit: false
    conventions: nestjs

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

access:
  statuses:
    400: BadRequestException
    401: UnauthorizedException
    403: ForbiddenException
    404: NotFoundException
    409: ConflictException
  checks: {credentials: AuthGuard}

examples:
  - files:
      main.ts: |
        import { NestFactory, RouterModule, APP_GUARD } from "@nestjs/core";
        import { Module, RequestMethod, VersioningType } from "@nestjs/common";
        import { Boats, Health } from "./boats";
        @Module({ controllers: [Boats] })
        class PortModule {
          configure(consumer) {
            consumer.apply(audit).exclude({ path: "port/boats/:key", method: RequestMethod.GET }).forRoutes(Boats);
            consumer.apply(count).forRoutes("health");
          }
        }
        @Module({
          imports: [RouterModule.register([{ path: "port", children: [PortModule] }])],
          controllers: [Health],
          providers: [{ provide: APP_GUARD, useClass: Throttle }],
        })
        class AppModule {}
        const app = await NestFactory.create(AppModule);
        app.setGlobalPrefix("api", { exclude: ["health/(.*)"] });
        app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
      boats.ts: |
        import { applyDecorators, Controller, Get, Post, SetMetadata, UseGuards, Version, VERSION_NEUTRAL } from "@nestjs/common";
        const Crew = (rank) => applyDecorators(UseGuards(Login), SetMetadata("rank", rank));
        class Crud { @Get(":id") one() {} @Get("old") old() {} }
        @Controller("boats")
        export class Boats extends Crud {
          @Post() @Version(["2", "3"]) @Crew("mate") add() {}
          old() {}
        }
        @Controller({ version: VERSION_NEUTRAL })
        export class Health { @Get("health/live/") live() {} }
    routes:
      - GET /api/v1/port/boats/{id} -> Crud.one [Throttle]
      - POST /api/v2/port/boats -> Boats.add [audit, Throttle, Login, Crew(mate)]
      - POST /api/v3/port/boats -> Boats.add [audit, Throttle, Login, Crew(mate)]
      - GET /health/live -> Health.live [count, Throttle]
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
