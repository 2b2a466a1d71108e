"""A small application for the runs that try faults, limits, saved forms and damaged input.

`APPLICATION` has routes, entities, SQL, settings, jobs, processes and a guide. `OTHER_FORMATS` has a file of
each further kind that we parse. Every `NOTE` stands where authors write free text, which a test may replace.
"""

APPLICATION = {
    "web/__init__.py": "",
    "web/settings.py": """\
import os

# Where orders are kept. NOTE
DATABASE_URL = os.environ.get("DATABASE_URL", "postgres://db/shop")
GREETING = os.environ.get("GREETING", '''NOTE''')
BANK_TOKEN = os.environ["BANK_TOKEN"]
""",
    "web/models.py": '''\
from sqlalchemy import Column, Enum, ForeignKey, Integer
from sqlalchemy.orm import declarative_base

Base = declarative_base()


class Customer(Base):
    __tablename__ = "customers"
    id = Column(Integer, primary_key=True)


class Order(Base):
    """What a customer has asked for. NOTE """

    __tablename__ = "orders"
    id = Column(Integer, primary_key=True)
    customer_id = Column(ForeignKey("customers.id"))
    state = Column(Enum("open", "paid"), default="open")
''',
    "web/routes.py": '''\
from fastapi import Depends, FastAPI, HTTPException
from sqlalchemy.orm import Session

from web.jobs import send_receipt
from web.models import Order

app = FastAPI()


def require_login(token: str):
    if not token:
        raise HTTPException(401, """NOTE""")


@app.post("/orders", dependencies=[Depends(require_login)])
def place_order(session: Session):
    """Take an order. NOTE """
    order = Order(state="open")
    session.add(order)
    send_receipt.delay(order.id)


@app.put("/orders/{id}")
def pay_order(id: int, session: Session):
    order = session.get(Order, id)
    if order.state != "open":
        raise HTTPException(409, """NOTE""")
    order.state = "paid"
    # A bank may ask for proof years later, because of the law. NOTE
    session.execute("INSERT INTO payments (order_id) SELECT id FROM orders")
''',
    "web/jobs.py": '''\
import httpx
from celery import Celery

from web.settings import BANK_TOKEN

app = Celery()
app.conf.beat_schedule = {"nightly": {"task": "web.jobs.send_receipt", "schedule": 3600}}


@app.task
def send_receipt(order_id):
    """Tell the bank. NOTE """
    httpx.post("https://bank.example.com/receipts", headers={"Token": BANK_TOKEN})
''',
    "migrations/001_payments.sql": """\
-- NOTE
CREATE TYPE outcome AS ENUM ('sent', 'failed');
CREATE TABLE IF NOT EXISTS public.payments (
    id serial PRIMARY KEY,
    order_id integer NOT NULL REFERENCES orders (id) ON DELETE CASCADE,
    "result" outcome, /* of the bank */
    kind varchar(9) CHECK (kind IN ('card', 'cash')),
    CONSTRAINT once UNIQUE (order_id)
);
ALTER TABLE payments ADD COLUMN cents numeric(9, 2), RENAME COLUMN kind TO way;
CREATE UNIQUE INDEX by_way ON payments (way);
""",
    "compose.yml": """\
x-common: &common
  build: {context: ., target: run}
  environment:
    - DATABASE_URL=${DATABASE_URL:-postgres://db/shop}
services:
  web:
    <<: *common
    ports: ["${PORT:-8000}:8000"]
    depends_on: [db]
  worker:
    <<: *common
    command: >
      celery -A web.jobs worker --hostname 'NOTE'
  db:
    image: postgres:16
    volumes:
      - orders:/var/lib/postgresql/data
""",
    "Dockerfile": """\
ARG VERSION=3.12
FROM python:${VERSION} AS base
WORKDIR /app
COPY --chown=1 . .
RUN <<END
pip install .
END
FROM base AS run
ENV MODULE=web.routes \\
    PORT=8000
EXPOSE 8000/tcp
ENTRYPOINT ["./start.sh"]
CMD ["serve"]
""",
    "start.sh": """\
#!/bin/sh
set -e
prepare() { cd /app && echo "$(date) starts"; }
case "$1" in
  serve) prepare; exec uvicorn "$MODULE:app" \\
    --port "${PORT:-8000}" ;;
  *) if [ -n "$1" ]; then exec "$@"; fi ;;
esac
""",
    ".env.example": "# Signs each request to the bank. NOTE\nBANK_TOKEN=\n\nexport GREETING=Hello\n",
    "guides/architecture.md": """\
# Architecture

`place_order` stores an `Order` and leaves the slow work to `send_receipt`, so that nobody waits. NOTE

```mermaid
flowchart LR
  subgraph shop [The shop]
    web[Web] -->|stores| db[(Orders)]
  end
  web -. queues .-> worker & db
  worker --> bank["NOTE"]
```

## Paying

We chose a queue because the bank is slow, and `pay_order` must answer at once.

```mermaid
sequenceDiagram
  participant W as Web
  W->>+Bank: NOTE
  Note over W: waits
  Bank-->>-W: done
```
""",
}

OTHER_FORMATS = {
    "prisma/schema.prisma": """\
enum Size {
  SMALL
  LARGE @map("large")
}

/// NOTE
model Shelf {
  id    Int    @id @default(autoincrement())
  boxes Box[]
  @@map("shelves")
}

model Box {
  size    Size?
  shelf   Shelf @relation(fields: [shelfId], references: [id], onDelete: Cascade)
  shelfId Int   @unique
}
""",
    "stock/src/main/java/Stock.java": """\
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.*;

@RestController
class Stock {
  @Value("${stock.limit:5}") int limit;
  @GetMapping("/stock/{id:[0-9]+}") int count() { return limit; }
}
""",
    "stock/src/main/resources/application.properties": """\
# NOTE
server.servlet.context-path=/api
stock.limit = ${LIMIT:${MOST:9}}
stock.places: north,\\
  south
#---
spring.config.activate.on-profile=prod
stock.limit=20
""",
    "deploy/supervisord.conf": """\
[program:mailer] ; NOTE
command=sh -c "cd /app && python -m web.jobs"
environment=A="1",
    B="2"
""",
    "deploy/sweep.service": "[Service]\nEnvironment=A=1\nExecStart=-/usr/bin/python \\\n  web/jobs.py\n",
    "deploy/sweep.timer": "[Timer]\nOnCalendar=daily\n",
    "deploy/uwsgi.ini": "[uwsgi]\nmodule = web.routes:app\nhttp = :81\ncron = 5 -1 -1 -1 -1 ./start.sh\n",
    "deploy/crontab": "MAILTO=a\n*/5 * * * * python web/jobs.py >/dev/null 2>&1\n@daily ./start.sh\n",
    "deploy/report.yaml": """\
kind: CronJob
metadata: {name: report}
spec:
  schedule: "0 1 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - {name: report, image: shop, command: [python, web/jobs.py]}
""",
    "Procfile": "clock: env A=1 celery -A web.jobs beat\n",
    "guides/stock.adoc": """\
= Stock
:most: 9

== Counting

`Stock` counts up to {most} *boxes*, as link:architecture.md[the guide] says. NOTE

[source,sh]
----
./start.sh serve
----

* One
** Two

|===
| a | b
|===
""",
}
