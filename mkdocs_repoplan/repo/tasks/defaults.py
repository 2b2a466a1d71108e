"""The commands that an ecosystem gives every project, where a file in the root proves that they apply."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.manifests.data_nodes import line_at
from mkdocs_repoplan.repo.model import Inventory
from mkdocs_repoplan.repo.tasks.model import Goal, Task
from mkdocs_repoplan.repo.tasks.runners import has_file, node_manager

_EXTRA = r"^\[project\.optional-dependencies\].*\n(?:(?!\[).*\n)*?{} *="
"""Matches up to the name of an extra, without which the project's tests would not run."""
# A file, what it must hold, and the commands that follow from that.
_DEFAULTS: tuple[tuple[str, str, dict[Goal, str]], ...] = (
    (
        r"Cargo\.toml",
        r"^\[workspace\]",
        {Goal.BUILD: "cargo build --workspace", Goal.TEST: "cargo test --workspace"},
    ),
    (r"Cargo\.toml", r"^\[package\]", {Goal.BUILD: "cargo build", Goal.TEST: "cargo test"}),
    (r"Cargo\.toml", r"^\[(workspace\.)?lints\.clippy", {Goal.LINT: "cargo clippy"}),
    (r"configure\.ac", r"^AC_INIT", {Goal.BUILD: "autoreconf -i && ./configure && make"}),
    (r"meson\.build", r"^project\s*\(", {Goal.BUILD: "meson setup build && meson compile -C build"}),
    (r"go\.mod", r"^module ", {Goal.BUILD: "go build ./...", Goal.TEST: "go test ./..."}),
    (r"pom\.xml", r"<project\b", {Goal.BUILD: "{mvn} package", Goal.TEST: "{mvn} test"}),
    (r"(build|settings)\.gradle(\.kts)?", r"\S", {Goal.BUILD: "{gradle} build", Goal.TEST: "{gradle} check"}),
    (r"[\w.-]+\.slnx?", r"\S", {Goal.BUILD: "dotnet build {path}", Goal.TEST: "dotnet test {path}"}),
    (r"CMakeLists\.txt", r"(?i)^\s*project\s*\(", {Goal.BUILD: "cmake -B build && cmake --build build"}),
    (r"CMakeLists\.txt", r"(?i)\benable_testing\s*\(|include\(CTest", {Goal.TEST: "ctest --test-dir build"}),
    (r"pyproject\.toml", r"^\[tool\.uv[\].]", {Goal.SETUP: "uv sync"}),
    (r"pyproject\.toml", r"^\[tool\.poetry[\].]", {Goal.SETUP: "poetry install"}),
    (r"pyproject\.toml", _EXTRA.format("dev"), {Goal.SETUP: 'pip install -e ".[dev]"'}),
    (r"pyproject\.toml", _EXTRA.format("test"), {Goal.SETUP: 'pip install -e ".[test]"'}),
    (r"pyproject\.toml|setup\.py", r"^\[build-system\]|\bsetup\(", {Goal.SETUP: "pip install -e ."}),
    (r"requirements\.txt", r"^[\w-]", {Goal.SETUP: "pip install -r requirements.txt"}),
    (r"pyproject\.toml|pytest\.ini|setup\.cfg|tox\.ini", r"^\[(tool[.:])?pytest", {Goal.TEST: "pytest"}),
    (r"pyproject\.toml", r"^\[tool\.ruff[\].]", {Goal.LINT: "ruff check"}),
    (r"package\.json", r'"(devD|d)ependencies"', {Goal.SETUP: "{node} install"}),
    (r"manage\.py", r"DJANGO_SETTINGS_MODULE", {Goal.RUN: "python manage.py runserver"}),
    (r"(main|app)\.go", r"^func main\(", {Goal.RUN: "go run ."}),
    (r"artisan", r"^#!.*php", {Goal.RUN: "php artisan serve"}),
    (r"pom\.xml", r"spring-boot-maven-plugin", {Goal.RUN: "{mvn} spring-boot:run"}),
    (r"Gemfile", r"""^gem ["']rails["']""", {Goal.RUN: "bundle exec rails server"}),
    (r"\.rspec", r"\S", {Goal.TEST: "bundle exec rspec"}),
    (r"phpunit\.xml(\.dist)?", r"<phpunit\b", {Goal.TEST: "vendor/bin/phpunit"}),
    (r"Gemfile", r"^(source|gem)", {Goal.SETUP: "bundle install"}),
    (r"composer\.json", r'"require', {Goal.SETUP: "composer install"}),
    (r"\.golangci\.(ya?ml|toml)", r"^\[?linters", {Goal.LINT: "golangci-lint run"}),
    (r"mkdocs\.ya?ml", r"^site_name", {Goal.DOCS: "mkdocs build"}),
)


def default_tasks(inventory: Inventory) -> Iterator[Task]:
    """Yield the standard commands that apply. Each file gives at most one command for a goal."""
    top = [path for path in inventory.files if "/" not in path]
    tools = {
        "mvn": "./mvnw" if has_file(inventory, "mvnw") else "mvn",
        "gradle": "./gradlew" if has_file(inventory, "gradlew") else "gradle",
        "node": node_manager(inventory),
    }
    done = set()
    for name, proof, commands in _DEFAULTS:
        for path in filter(re.compile(name).fullmatch, top):
            text = inventory.text(path)
            found = re.search(proof, text, re.M)
            if not found:
                continue
            line = line_at(text, found.end() - 1)
            for goal, command in commands.items():
                if (path, goal) not in done:
                    done.add((path, goal))
                    yield Task(goal, command.format(path=path, **tools), path, line, line)
