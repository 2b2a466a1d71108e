# Well-known packages that say how a project is built, by their role and the name that people use.
#
# The patterns are matched against the dependencies of the manifests, in lower case. Frameworks for routes,
# entities, jobs and commands are not listed: the system model says which of those the code really uses.

interface:
  React: react
  Vue: [vue, nuxt]
  Angular: "@angular/core"
  Svelte: svelte
  Solid: solid-js
  Preact: preact
  Lit: lit
  htmx: htmx.org
  Alpine.js: alpinejs
  Turbo: ["@hotwired/turbo{,-rails}", turbo-rails]
  Stimulus: ["@hotwired/stimulus", stimulus-rails]
  jQuery: "jquery{,-rails}"
  Electron: electron
  Livewire: livewire/livewire
  Blazor: microsoft.aspnetcore.components.webassembly

# These may render pages, or only mail.
template:
  Thymeleaf: "*:{thymeleaf,spring-boot-starter-thymeleaf}"

database:
  PostgreSQL:
    - "psycopg{,2,2-binary}"
    - "{asyncpg,pg,postgres,tokio-postgres}"
    - "{github.com/lib/pq,github.com/jackc/pgx*,gorm.io/driver/postgres}"
    - "{org.postgresql:postgresql,npgsql*}"
  MySQL:
    - "{mysqlclient,pymysql,aiomysql,mysql,mysql2}"
    - "{github.com/go-sql-driver/mysql,gorm.io/driver/mysql}"
    - "{*:mysql-connector-*,mysqlconnector,pomelo.entityframeworkcore.mysql}"
  SQLite:
    - "{aiosqlite,sqlite3,better-sqlite3,rusqlite,libsqlite3-sys}"
    - "{github.com/mattn/go-sqlite3,modernc.org/sqlite,gorm.io/driver/sqlite}"
    - "{org.xerial:sqlite-jdbc,microsoft.entityframeworkcore.sqlite}"
  SQL Server: [mssql, "*:mssql-jdbc", microsoft.entityframeworkcore.sqlserver]
  H2: com.h2database:h2
  MongoDB: ["{pymongo,mongodb,mongoose,mongoid,mongodb.driver}", "go.mongodb.org/mongo-driver*", "*-data-mongodb"]
  ClickHouse: ["@clickhouse/client", "clickhouse-{driver,connect}", "github.com/clickhouse/clickhouse-go*"]

service:
  Redis:
    - "{redis,ioredis,django-redis,predis/predis,stackexchange.redis}"
    - "{github.com/{redis/go-redis,go-redis/redis}*,*:jedis,*-data-redis}"
  Kafka: ["{kafkajs,kafka-python,confluent-kafka,rdkafka}", "*:{kafka-clients,spring-kafka}"]
  RabbitMQ: ["{pika,amqplib,bunny,rabbitmq.client}", github.com/rabbitmq/amqp091-go]
  Elasticsearch: [elasticsearch, "@elastic/elasticsearch", "*-data-elasticsearch"]
  S3: ["@aws-sdk/client-s3", aws-sdk-s3, awssdk.s3, league/flysystem-aws-s3-v3]

server:
  Gunicorn: gunicorn
  Uvicorn: uvicorn
  uWSGI: uwsgi
  Puma: puma
  Unicorn: unicorn
