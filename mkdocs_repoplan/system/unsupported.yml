# Well-known frameworks without rules, by the family of their language. Delete a line when its rule file is added.
python:
  - {name: Tornado, declares: route, imports: tornado.web}
  - {name: Sanic, declares: route, imports: sanic}
  - {name: Falcon, declares: route, imports: falcon}
  - {name: Bottle, declares: route, imports: bottle}
  - {name: Pyramid, declares: route, imports: pyramid}
  - {name: Litestar, declares: route, imports: litestar}
  - {name: CherryPy, declares: route, imports: cherrypy}
  - {name: Connexion, declares: route, imports: connexion}
  - {name: Django Ninja, declares: route, imports: ninja}
  - {name: Graphene, declares: route, imports: [graphene, graphene_django]}
  - {name: Strawberry, declares: route, imports: strawberry}
  - {name: Peewee, declares: entity, imports: peewee}
  - {name: Tortoise ORM, declares: entity, imports: tortoise}
  - {name: Pony, declares: entity, imports: pony.orm}
  - {name: MongoEngine, declares: entity, imports: mongoengine}
  - {name: Beanie, declares: entity, imports: beanie}
  - {name: Airflow, declares: job, imports: airflow}
  - {name: Temporal, declares: job, imports: temporalio}
  - {name: arq, declares: job, imports: arq}
  - {name: Fire, declares: command, imports: fire}
  - {name: docopt, declares: command, imports: docopt}
javascript:
  - {name: hapi, declares: route, imports: "@hapi/hapi"}
  - {name: restify, declares: route, imports: restify}
  - {name: AdonisJS, declares: route, imports: "@adonisjs/core"}
  - {name: Elysia, declares: route, imports: elysia}
  - {name: Remix, declares: route, imports: "@remix-run/{node,cloudflare}"}
  - {name: Feathers, declares: route, imports: "@feathersjs/feathers"}
  - {name: LoopBack, declares: route, imports: "@loopback/rest"}
  - {name: tRPC, declares: route, imports: "@trpc/server"}
  - {name: Apollo Server, declares: route, imports: ["@apollo/server", "apollo-server*"]}
  - {name: NestJS GraphQL, declares: route, imports: "@nestjs/graphql"}
  - {name: Mongoose, declares: entity, imports: mongoose}
  - {name: Drizzle, declares: entity, imports: drizzle-orm}
  - {name: MikroORM, declares: entity, imports: "@mikro-orm/*"}
  - {name: pg-boss, declares: job, imports: pg-boss}
  - {name: yargs, declares: command, imports: yargs}
  - {name: oclif, declares: command, imports: "@oclif/*"}
go:
  - {name: Beego, declares: route, imports: "github.com/{beego,astaxie}/beego"}
  - {name: Iris, declares: route, imports: github.com/kataras/iris}
  - {name: httprouter, declares: route, imports: github.com/julienschmidt/httprouter}
  - {name: Buffalo, declares: route, imports: github.com/gobuffalo/buffalo}
  - {name: Huma, declares: route, imports: github.com/danielgtaylor/huma}
  - {name: gRPC-Gateway, declares: route, imports: github.com/grpc-ecosystem/grpc-gateway}
  - {name: gqlgen, declares: route, imports: github.com/99designs/gqlgen}
  - {name: Ent, declares: entity, imports: entgo.io/ent}
  - {name: Bun, declares: entity, imports: github.com/uptrace/bun}
  - {name: XORM, declares: entity, imports: xorm.io/xorm}
  - {name: Kong, declares: command, imports: github.com/alecthomas/kong}
jvm:
  - {name: Micronaut, declares: route, imports: io.micronaut.http.annotation}
  - {name: Ktor, declares: route, imports: io.ktor.server}
  - {name: Spring's functional endpoints, declares: route, imports: ["org.springframework.web.{reactive.function.server,servlet.function}.RouterFunction*"]}
  - {name: Vert.x Web, declares: route, imports: io.vertx.ext.web}
  - {name: Javalin, declares: route, imports: io.javalin}
  - {name: Play, declares: route, imports: play.mvc}
  - {name: MyBatis, declares: entity, imports: [org.apache.ibatis, org.mybatis, com.baomidou.mybatisplus]}
  - {name: Spring Data MongoDB, declares: entity, imports: org.springframework.data.mongodb}
  - {name: picocli, declares: command, imports: picocli}
csharp:
  - {name: ServiceStack, declares: route, imports: ServiceStack}
  - {name: Hot Chocolate, declares: route, imports: HotChocolate}
  - {name: NHibernate, declares: entity, imports: NHibernate}
  - {name: System.CommandLine, declares: command, imports: System.CommandLine}
ruby:
  - {name: Sinatra, declares: route, imports: sinatra}
  - {name: Grape, declares: route, imports: grape}
  - {name: Roda, declares: route, imports: roda}
  - {name: Hanami, declares: route, imports: hanami}
  - {name: Sequel, declares: entity, imports: sequel}
  - {name: Mongoid, declares: entity, imports: mongoid}
  - {name: Thor, declares: command, imports: thor}
php:
  - {name: Slim, declares: route, imports: Slim}
  - {name: CodeIgniter, declares: route, imports: CodeIgniter}
  - {name: CakePHP, declares: route, imports: Cake}
  - {name: Yii, declares: route, imports: yii}
rust:
  - {name: warp, declares: route, imports: warp}
  - {name: Poem, declares: route, imports: poem}
  - {name: Salvo, declares: route, imports: salvo}
  - {name: SeaORM, declares: entity, imports: sea_orm}
