from textwrap import dedent

import pytest

from mkdocs_repoplan.graph.build import build_graph
from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.system.model import EntryKind, EntryPoint, Place
from mkdocs_repoplan.system.processes import find_deployment, find_placeholders

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nshopctl = "shop.cli:run"\n',
    "manage.py": "def main(): ...\n",
    "shop/__init__.py": "",
    "shop/__main__.py": "print(1)\n",
    "shop/cli.py": "def run(): ...\n",
    "shop/web.py": "def create(): ...\napp = create()\n",
    "shop/celery.py": "print(1)\n",
    "shop/management/commands/sweep.py": "class Command:\n    def handle(self): ...\n",
}
GO_MAIN = "package main\n\nfunc main() {}\n"
JAVA_MAIN = "class App { public static void main(String[] a) {} }\n"


@pytest.fixture
def inventory_of(make_repo):
    def take(files):
        tidy = {path: dedent(text).removeprefix("\n") for path, text in files.items()}
        return take_inventory(make_repo(tidy, commit=False))

    return take


@pytest.fixture
def deployed(inventory_of):
    def find(files, *routes):
        inventory = inventory_of(files)
        return find_deployment(inventory, build_graph(inventory, inventory.cache), routes)

    return find


def by_name(system):
    return {process.name: process for process in system.processes}


def starts(system):
    return {process.name: process.starts for process in system.processes}


def uses(process):
    return {use.name: use.place.start for use in process.uses}


COMPOSE = {
    "compose.yml": """
        x-base: &base
          build: .
          environment:
            DATABASE_URL: postgres://cache:x@${DB_HOST:-db}/shop
            THEME: cache
        services:
          web:
            <<: *base
            ports: ["${PORT:-80}:8000"]  # ${NOT_USED}

          worker:
            extends: web
            command: [celery, -A, shop, worker]
            ports: !reset []
            depends_on: {cache: {condition: service_started}}
          db:
            image: postgres:${TAG:?choose one}
          cache:
            image: redis
          e2e:
            image: cypress
        """,
    "compose.override.yml": "services:\n  cache:\n    image: valkey\n",
    "compose.dev.yml": "services:\n  mail:\n    image: mailpit\n",
    ".devcontainer/Dockerfile": "FROM python\nCMD sleep infinity\n",
    "Dockerfile": """
        FROM node AS assets
        CMD ["npm", "start"]
        FROM python:3
        ENV HOME_DIR=/srv
        WORKDIR $HOME_DIR
        COPY . .
        COPY docker/entry.sh /usr/local/bin/
        RUN <<EOF
        CMD no
        EOF
        HEALTHCHECK \\
          CMD curl localhost
        EXPOSE 8000
        ENTRYPOINT ["tini", "--", "entry.sh"]
        CMD ["serve"]
        """,
    "docker/entry.sh": """
        #!/bin/sh
        python manage.py migrate
        case "$1" in
          serve)
            exec gunicorn \\
              "${APP:-shop.web:app}" 2>&1 ;;
          shell) exec bash ;;
        esac
        exec "$@"
        """,
    "Procfile": "www: gunicorn shop.web:app\n",
}


def test_a_worker_starts_its_own_object_and_has_none_of_the_images_ports(deployed):
    files = {
        "shop/tasks.py": "huey = make()\n",
        "Dockerfile": "FROM python\nCOPY . .\nEXPOSE 8000\nCMD gunicorn shop.web:app\n",
        "compose.yml": "services:\n  web: {build: .}\n"
        "  worker: {build: ., command: huey_consumer -w 2 shop.tasks.huey}\n",
    }
    web, worker = deployed(SHOP | files).processes
    assert (web.ports, worker.ports, worker.starts) == (("8000",), (), "shop/tasks.py::huey")


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + dedent(text).removeprefix("\n").replace("\n", "\r\n")]
)
def test_compose_is_joined_with_its_dockerfile_and_start_script(deployed, saved):
    system = deployed(SHOP | {path: saved(text) for path, text in COMPOSE.items()})
    assert starts(system) == {
        "web": "shop/web.py::app",
        "worker": "shop/celery.py",
        "db": None,
        "cache": None,
    }
    web, worker, db, cache = system.processes
    assert (web.place, web.command, web.ports) == (
        Place("compose.yml", 7, 9),
        "tini -- entry.sh serve",
        ("80:8000",),
    )
    assert (web.runs.name, web.runs.place) == ("gunicorn shop.web:app", Place("docker/entry.sh", 5, 6))
    assert web.other_places == (Place("Dockerfile", 3, 15), Place("Procfile", 1, 1))
    assert uses(web) == {"db": 4}
    assert uses(worker) == {"cache": 15, "db": 4}
    assert (db.image, cache.image) == ("postgres:${TAG}", "valkey")
    assert not system.gaps


def test_placeholders_have_their_defaults_and_lines(inventory_of):
    found = [(p.name, p.default, p.required, p.place.start) for p in find_placeholders(inventory_of(COMPOSE))]
    assert found == [("DB_HOST", "db", False, 4), ("PORT", "80", False, 9), ("TAG", None, True, 17)]


def test_commands_are_followed_to_code(deployed):
    expected = {
        "uv run uvicorn --factory shop.web:create": "shop/web.py::create",
        "python -u -m shop": "shop/__main__.py",
        "DEBUG=1 /venv/bin/shopctl serve": "shop/cli.py::run",
        "sh -c 'python manage.py migrate && python manage.py sweep | tee log'": (
            "shop/management/commands/sweep.py::Command.handle"
        ),
        "cd ui && npm start": "ui/src/server.ts",
        "go run ./cmd/api": "cmd/api/main.go::main",
        "dotnet Web.dll": "Web/Program.cs",
        "bundle exec puma -C config/puma.rb": "config.ru",
        "gunicorn other.web:app": None,
        "redis-server": None,
        "./either.sh": None,
        "./loop.sh": None,
    }
    files = {
        "Procfile": "".join(f"p{number}: {command}\n" for number, command in enumerate(expected)),
        "ui/package.json": '{"scripts": {"start": "npm run go", "go": "node -r ./hook dist/server.js"}}',
        "ui/src/server.ts": "listen()\n",
        "ui/hook.js": "hook()\n",
        "cmd/api/main.go": GO_MAIN,
        "Web/Web.csproj": "<Project></Project>",
        "Web/Program.cs": "Run();\n",
        "config.ru": "run App\n",
        "either.sh": 'if [ "$A" ]; then exec python -m shop; else exec shopctl; fi\n',
        "loop.sh": "exec ./loop.sh\n",
    }
    assert {p.command: p.starts for p in deployed(SHOP | files).processes} == expected


def test_a_built_binary_leads_to_its_main(deployed):
    go = "FROM golang AS b\nWORKDIR /src\nCOPY . .\nRUN go build -ldflags '-s -w' -o /out/x ./cmd/b\n"
    go += "FROM scratch\n"
    system = deployed(
        {
            "go.mod": "module example.com/shop\n",
            "cmd/a/main.go": GO_MAIN,
            "cmd/b/main.go": GO_MAIN,
            "docker/Dockerfile": go + 'COPY --from=b /out/x /bin/run\nCMD ["/bin/run"]\n',
            "docker/Dockerfile.other": go + 'COPY --from=b /go/bin/tool /tool\nCMD ["/tool"]\n',
            "billing/src/main/java/App.java": JAVA_MAIN,
            "billing/Dockerfile": "FROM temurin\nCOPY target/*.jar app.jar\nCMD java -jar /app.jar\n",
            "tools/Dockerfile": "FROM alpine\nRUN apk add make\n",
        }
    )
    assert starts(system) == {
        "shop": "cmd/b/main.go::main",
        "other": None,
        "billing": "billing/src/main/java/App.java::App.main",
    }


def test_kubernetes_workloads_are_linked_through_services(deployed):
    manifests = """
        kind: CronJob
        metadata: {name: sweep}
        spec:
          schedule: "0 3 * * *"
          jobTemplate:
            spec:
              template:
                spec:
                  containers:
                    - image: ghcr.io/acme/shop:2
                      command: [python, manage.py, sweep]
                      envFrom: [{configMapRef: {name: common}}]
        ---
        kind: ConfigMap
        metadata: {name: common}
        data: {DB_HOST: sql.shop.svc.cluster.local}
        ---
        kind: Service
        metadata: {name: sql}
        spec: {selector: {app: pg}}
        ---
        kind: StatefulSet
        metadata: {name: postgres}
        spec:
          template:
            metadata: {labels: {app: pg}}
            spec: {containers: [{image: postgres, ports: [{containerPort: 5432}]}]}
        """
    chart = "{{- if .Values.on }}\nkind: Deployment\nmetadata:\n  name: {{ .Release.Name }}\n{{- end }}\n"
    files = {
        "k8s/all.yaml": manifests,
        "chart/templates/web.yaml": chart,
        "Dockerfile": "FROM python\nCOPY . .",
    }
    system = deployed(SHOP | files)
    assert uses(by_name(system)["sweep"]) == {"postgres": 16}
    assert by_name(system)["postgres"].ports == ("5432",)
    [job] = system.entry_points
    assert (job.schedule, job.handler) == ("0 3 * * *", "shop/management/commands/sweep.py::Command.handle")
    assert [gap.place for gap in system.gaps] == [Place("chart/templates/web.yaml", 2, 2)]


def test_a_hosts_files_give_processes_and_schedules(deployed):
    files = {
        "ops/web.service": "[Unit]\nAfter=network.target tidy.service\n[Service]\nWorkingDirectory=/srv/x\n"
        "ExecStart=/venv/bin/uwsgi \\\n  --ini uwsgi.ini\n",
        "ops/tidy.service": "[Service]\nExecStart=/usr/bin/python3 -m shop\n",
        "ops/tidy.timer": "[Timer]\nOnCalendar=daily\n",
        "ops/jobs.conf": "[program:beat]\ncommand=celery -A shop beat ; the clock\n"
        "[program:worker]\ncommand=celery -A shop worker\n",
        "uwsgi.ini": "[uwsgi]\nhttp = :9000\nmodule = shop.web:app\ncron = -15 -1 -1 -1 -1 shopctl poll\n",
        "ops/cron.d/shop": "MAILTO=x\n# 1 * * * * root no\n0 4 * * sun shop shopctl prune >/dev/null 2>&1\n",
        "vercel.json": '{"crons": [\n{"path": "/api/digest", "schedule": "0 5 * * *"}]}',
    }
    route = EntryPoint(EntryKind.ROUTE, "/api/digest", Place("api.js", 1, 1), "GET", "api.js::digest")
    system = deployed(SHOP | files, route)
    assert list(by_name(system)) == ["web", "tidy", "beat", "worker"]
    web = by_name(system)["web"]
    assert (web.starts, web.ports, uses(web)) == ("shop/web.py::app", ("9000",), {"tidy": 2})
    assert by_name(system)["beat"].command == "celery -A shop beat"
    assert [(job.name, job.schedule, job.handler, job.place.start) for job in system.entry_points] == [
        ("tidy", "daily", "shop/__main__.py", 1),
        ("shopctl prune", "0 4 * * sun", "shop/cli.py::run", 3),
        ("shopctl poll", "*/15 * * * *", "shop/cli.py::run", 4),
        ("/api/digest", "0 5 * * *", "api.js::digest", 2),
    ]


def test_namesakes_that_are_different_programs_stay_apart(deployed):
    compose = "services:\n  web:\n    image: nginx\n"
    system = deployed(SHOP | {"compose.yml": compose, "Procfile": "web: gunicorn shop.web:app\n"})
    assert starts(system) == {"web": None, "web (Procfile)": "shop/web.py::app"}


def test_broken_files_are_gaps(deployed):
    system = deployed(
        {
            "compose.yml": "services: [",
            "a/compose.yml": "services:\n  a: &a\n    <<: *a\n    extends: a\n    x: *a\n",
            "Dockerfile": 'FROM\nCMD ["x\nCOPY\n\\\n',
            "vercel.json": "{",
            "config/services.yml": "services:\n  mailer:\n    class: Mailer\n",
        }
    )
    assert list(by_name(system)) == ["a"]
    assert [gap.place.path for gap in system.gaps] == ["compose.yml", "a/compose.yml", "vercel.json"]


def test_a_compose_file_has_the_services_that_it_includes(deployed):
    system = deployed(
        {
            "compose.yml": """
                include: [parts/store.yml, {path: [parts/compose.yml]}, absent.yml]
                services: {web: {image: shop, depends_on: [db], environment: [CACHE_URL=redis://cache]}}
            """,
            "parts/store.yml": "{services: {db: {image: postgres}}, include: [../compose.yml]}",
            "parts/compose.yml": "services: {cache: {image: redis}}",
        }
    )
    assert sorted(by_name(system)) == ["cache", "db", "web"]
    assert [each.name for each in by_name(system)["web"].uses] == ["db", "cache"]
    assert [gap.reason for gap in system.gaps] == ["The file that this includes was not found."]


def test_the_long_running_services_of_s6_are_processes(deployed):
    services = "rootfs/etc/s6-overlay/s6-rc.d"
    files = {
        f"{services}/web/run": "#!/bin/sh\nexec s6-setuidgid shop gunicorn shop.web:app\n",
        f"{services}/web/type": "longrun\n",
        f"{services}/web/dependencies.d/cache": "",
        f"{services}/migrate/run": "#!/bin/sh\npython manage.py migrate\n",
        f"{services}/migrate/type": "oneshot\n",
        "rootfs/etc/services.d/cache/run": "#!/usr/bin/execlineb -P\nredis-server\n",
    }
    system = deployed(SHOP | files)
    assert starts(system) == {"cache": None, "web": "shop/web.py::app"}
    uses = [(each.name, each.place.path) for each in by_name(system)["web"].uses]
    assert uses == [("cache", f"{services}/web/run")]


def test_an_empty_file_is_neither_a_route_nor_a_gap(system_of):
    files = {"package.json": '{"dependencies": {"next": "14"}}', "app/route.ts": "export function GET() {}\n"}
    files |= {"app/boats/page.tsx": "", "app/docks/route.ts": "", "etc/services.d/web/run": ""}
    system = system_of(files)
    assert ([each.name for each in system.entry_points], system.gaps) == (["/"], ())


@pytest.mark.parametrize(("own", "arguments"), [("", ""), ('CMD ["--quiet"]', " --quiet")])
def test_an_entry_point_discards_the_command_of_the_stage_before(deployed, own, arguments):
    dockerfile = f"""
        FROM python AS base
        CMD ["bash"]
        FROM base
        {own}
        ENTRYPOINT ["shopctl"]
        """
    processes = deployed({**SHOP, "Dockerfile": dockerfile}).processes
    assert [each.command for each in processes] == [f"shopctl{arguments}"]
