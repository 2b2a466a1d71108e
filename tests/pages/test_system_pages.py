"""The pages on the system model, through real builds."""

from textwrap import dedent

import pytest

from tests.pages.visible_text import rows, words

APPLICATION_PAGES = {"system", "data-model", "jobs", "routes", "configuration", "commands"}
SHOP = {
    "README.md": "# Shop\n\nSells things.\n",
    "compose.yml": """
        services:
          web:
            build: .
            command: uvicorn shop.api:app
            depends_on: [db]
          db:
            image: postgres:16
        """,
    "Dockerfile": "FROM python:3\nCOPY . .\n",
    "shop/__init__.py": "",
    "shop/models.py": '''
        from sqlalchemy import Column, ForeignKey, Integer
        from sqlalchemy.orm import DeclarativeBase
        class Base(DeclarativeBase): ...
        class Customer(Base):
            """The Customer model."""
            __tablename__ = "customers"
            id = Column(Integer, primary_key=True)
        class Order(Base):
            """What a customer has asked for."""
            __tablename__ = "orders"
            id = Column(Integer, primary_key=True)
            customer_id = Column(ForeignKey("customers.id"))
        ''',
    "shop/tasks.py": """
        import os, requests
        from celery import shared_task
        @shared_task
        def send_receipt():
            requests.post("https://mail.example.com/send", timeout=os.getenv("MAIL_TIMEOUT", "30"))
        """,
    "shop/api.py": """
        from fastapi import Depends, FastAPI
        from sqlalchemy.orm import Session
        from shop.models import Order
        from shop.tasks import send_receipt
        app = FastAPI()
        def current_user(): ...
        @app.post("/orders", dependencies=[Depends(current_user)])
        def place_order(session: Session):
            session.add(Order())
            send_receipt.delay()
        @app.get(compute())
        def unknown(): ...
        """,
}


@pytest.fixture
def site_of(make_repo, build_site):
    def build(files, options=None):
        return build_site(make_repo({path: dedent(text) for path, text in files.items()}), options)

    return build


def arrows(page):
    return [words(item).rpartition(", ")[0] for item in page.select(".repoplan-diagram-text li")]


def test_an_application_is_told_from_its_processes_to_its_writes(site_of):
    site = site_of(SHOP)
    wiki = site.wiki()
    assert APPLICATION_PAGES - wiki.keys() == {"commands"}
    assert set(arrows(wiki["system"])) == {
        "web starts The code in this repository (app)",
        "web uses db",
        "The code in this repository uses Stored data",
        "The code in this repository calls mail.example.com",
    }
    assert arrows(wiki["data-model"]) == ["Customer is related to Order (1:N)"]
    entities = words(wiki["data-model"])
    assert "written by POST /orders." in entities and "What a customer has asked for." in entities
    assert "The Customer model" not in entities
    order = ["POST /orders", "Writes Order. Queues send_receipt. Runs place_order, after current_user."]
    assert order in rows(wiki["routes"])
    assert "could not be read" in words(wiki["routes"])
    assert rows(wiki["jobs"]) == [["send_receipt", "Calls mail.example.com. Queued by place_order."]]
    assert rows(wiki["configuration"]) == [["MAIL_TIMEOUT", "30", "Used by send_receipt."]]
    for slug in APPLICATION_PAGES & wiki.keys():
        assert all(each.select(".repoplan-cite") for each in wiki[slug].select("tbody tr, .repoplan-arrow"))
        assert f"wiki/{slug}/index.html.md" in (site.folder / "llms.txt").read_text("utf-8")


def test_a_library_has_no_pages_on_an_application(site_of):
    library = "import requests\ndef download(url):\n    return requests.get(url)\n"
    assert not APPLICATION_PAGES & site_of({"README.md": "# Get\n", "get.py": library}).wiki().keys()


def test_a_large_data_model_is_divided_into_diagrams_that_can_be_read(site_of):
    tables = ["CREATE TABLE owner (id int);"]
    tables += [f"CREATE TABLE part{n} (owner_id int REFERENCES owner (id));" for n in range(30)]
    page = site_of({"schema.sql": "\n".join(tables), "a.py": "x = 1\n"}).wiki()["data-model"]
    diagrams = [diagram.select(".repoplan-box title") for diagram in page.select(".repoplan-diagram")]
    assert max(map(len, diagrams)) <= 15
    assert len({words(box) for boxes in diagrams for box in boxes}) == len(tables)
    assert all(page.find(id=link["href"].partition("#")[2]) for link in page.select_one("table").select("a"))


def test_names_stay_text(site_of):
    hostile = "<img src=x onerror=alert(1)>{{ 7 * 7 }}[a](javascript:x)|*b*"
    routes = "".join(f"@app.get('/{hostile}/{n}')\ndef show{n}(): ...\n" for n in range(13))
    files = {
        "compose.yml": f"services:\n  '{hostile}': {{image: a, depends_on: [db]}}\n  db: {{image: b}}\n",
        "models.py": SHOP["shop/models.py"].replace("orders", hostile),
        "app.py": "import argparse, celery, fastapi, os\napp = fastapi.FastAPI()\n"
        f"{routes}@app.get('/')\ndef home(): ...\n"
        f"@celery.shared_task(name='{hostile}')\ndef job(): os.getenv('MODE', '{hostile}')\n"
        f"argparse.ArgumentParser(prog='shop').add_argument('--x', help='{hostile}')\n",
    }
    wiki = site_of(files).wiki()
    for slug in APPLICATION_PAGES:
        assert "<img src=x onerror=alert(1)>{{ 7 * 7 }}" in words(wiki[slug]), slug
        assert not wiki[slug].select("img, em, a[href^=javascript]"), slug


def test_no_file_of_the_site_has_the_default_of_a_secret(site_of):
    code = """
        import argparse, os
        from pydantic import Field, SecretStr
        from pydantic_settings import BaseSettings
        class Config(BaseSettings):
            model_config = dict(env_prefix="shop_")
            port: int = Field(80, description="Where to listen")
            login: SecretStr = "hunter2"
        os.getenv("DB_PASSWORD", "hunter2")
        os.getenv("DB_URL", "postgres://shop:hunter2@db/shop")
        argparse.ArgumentParser().add_argument("--api-key", default="hunter2")
        """
    compose = "services:\n  cache:\n    image: redis\n    command: redis-server --requirepass hunter2\n"
    site = site_of({"shop.py": code, "compose.yml": compose})
    shown = " ".join(words(site.wiki()[slug]) for slug in ("commands", "configuration", "system"))
    for word in "SHOP_PORT", "Where to listen", "SHOP_LOGIN", "DB_PASSWORD", "--api-key", "redis-server":
        assert word in shown
    assert not [
        file for file in site.folder.rglob("*.*") if file.is_file() and b"hunter2" in file.read_bytes()
    ]


def test_a_page_of_the_user_keeps_a_slug_that_a_standard_page_has_too(site_of):
    own = {"slug": "jobs", "title": "Receipts", "files": ["shop/tasks.py"]}
    page = site_of(SHOP, {"pages": [own]}).wiki()["jobs"]
    assert "Receipts" in words(page) and "Queued by place_order." in words(page)


def test_a_setting_is_described_only_by_what_agrees_with_the_code(site_of):
    sample = """\
        # Copy this to .env and restart the shop, which reads it once.

        # Seconds to wait for the bank. Defaults to 60 seconds.
        WAIT=

        # or without any login:
        MODE=
        """
    code = 'import os\nos.getenv("WAIT", "120")\nos.getenv("MODE")\nos.getenv("DB_PASSWORD", "hunter2")\n'
    page = site_of({".env.example": sample, "shop.py": code}).wiki()["configuration"]
    assert sorted(rows(page)) == [
        ["DB_PASSWORD", "Has one, which is not shown", ""],
        ["WAIT", "120", "Seconds to wait for the bank."],
    ]
    assert "Copy this to .env" in words(page)


def test_alternative_and_separate_compose_files_are_told_apart(site_of):
    files = {
        **SHOP,
        "compose.mysql.yml": """
            services:
              web: {build: ., depends_on: [mysql]}
              # Keeps the orders.
              mysql: {image: mysql, volumes: ["orders:/var/lib/mysql"]}
            """,
        "monitoring/compose.yml": "services:\n  charts: {image: grafana}\n",
    }
    page = site_of(files).wiki()["system"]
    for said in "With compose.yml, it uses db.", "With compose.mysql.yml, it uses mysql.", "Keeps the orders":
        assert said in words(page)
    assert "Mounts /var/lib/mysql." in words(page)
    assert [row[0] for row in rows(page.select("details:has(table)")[0])] == ["charts"]


def test_bare_settings_share_a_line_and_one_that_a_function_needs_is_not_required(make_repo, build_site):
    code = (
        'import os\nKEY = os.environ["KEY"]\nPAGER = os.getenv("PAGER")\nTERM = os.getenv("TERM")\n'
        'SIZE = os.getenv("SIZE", "3")\ndef complete():\n    return os.environ["WORDS"]\n'
    )
    page = build_site(make_repo({"shop.py": code})).wiki()["configuration"]
    defaults = {name: default for name, default, *_ in rows(page)}
    assert defaults == {"KEY": "Required", "SIZE": "3", "WORDS": "Needed by complete"}
    assert "Also: PAGER and TERM." in page.text


def test_spring_profiles_and_schedules_are_told_in_full(make_repo, build_site):
    document = "spring.config.activate.on-profile: {}\nshop.user: anna\nshop.password: hunter2hunter2\n"
    files = {
        "src/main/resources/application-samples.yml": "---\n".join(map(document.format, ("dev", "prod"))),
        "src/main/resources/application.yml": "shop.a: 1\nshop.b: 2\nshop.c: 3\n",
        "src/main/java/Till.java": dedent("""
            import org.springframework.beans.factory.annotation.Value;
            import org.springframework.scheduling.annotation.Scheduled;
            class Till {
                @Value("${shop.a}") String a;
                /** Counts the money. It is fired every day, at 01:00. */
                @Scheduled(cron = "0 0 1 * * ?")
                void close() {}
                @Scheduled(cron = "0 0 8 * * ?")
                void open() {}
                @Scheduled(cron = "0 0 9 * * ?")
                void sweep() {}
            }
            """),
    }
    wiki = build_site(make_repo(files)).wiki()
    text = wiki["configuration"].text
    assert "anna if profile is samples and prod" in text
    assert "A value that is not shown if profile is samples and prod" in text and "hunter2" not in text
    assert "0 0 1 * * ? It is fired every day, at 01:00." in wiki["jobs"].text


def test_what_a_shared_handler_does_for_one_method_is_not_told_of_another(make_repo, build_site):
    app = """\
import os
from flask import Flask, request
app = Flask(__name__)
@app.route("/tills", methods=["GET", "POST"])
def tills():
    if request.method == "POST":
        return count_coins(os.environ.get("TILL_LIMIT", "3"))
@app.get("/coins")
def coins():
    return count_coins(1)
def count_coins(limit):
    return limit
"""
    pages = {"pages": [{"slug": "shop", "files": ["app.py"]}]}
    page = build_site(make_repo({"app.py": app}), pages).wiki()["shop"]
    assert "Used by /tills." in page.find("code", string="TILL_LIMIT").find_parent("tr").text
    assert [row.code.text for row in page.select("tr") if "calls count_coins" in row.text] == ["/coins"]


def test_optional_parameters_sample_values_and_a_scripts_calls_are_told_as_such(site_of):
    files = {
        "package.json": '{"dependencies": {"express": "4"}}',
        ".env.example": "QUEUE=inline\n# MODE=slow\n",
        "app.js": """
            const app = require("express")();
            const queue = process.env.QUEUE || "database";
            const mode = process.env.MODE || "fast";
            app.get("/play/:song/:rate?", () => fetch("https://bank.example.com/pay"));
            app.get("/songs", () => 1);
            app.post("/songs", () => 1);
            """,
        "tables/make.py": """
            import click, requests
            @click.command()
            def make():
                requests.get("https://tables.example.com/all")
            """,
    }
    wiki = site_of(files).wiki()
    assert "/play/{song}/{rate?}" in words(wiki["routes"])
    defaults = {name: default for name, default, *_ in rows(wiki["configuration"])}
    assert defaults == {"QUEUE": "database; set in .env.example", "MODE": "fast"}
    running, _, tools = words(wiki["system"]).rpartition("What only commands and scripts call")
    assert "bank.example.com" in running and "tables.example.com" not in running
    assert "tables.example.com" in tools
