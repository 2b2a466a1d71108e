"""What the installation and development pages tell a newcomer to type."""

import pytest

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.tasks import read_tasks, read_workflows
from mkdocs_repoplan.repo.tasks.ci import Trigger

PYPROJECT = '[build-system]\nrequires = ["hatchling"]\n[project]\nname = "shop"\n'
WORKFLOW = """\
on:
  push:
    tags: ["v*"]
jobs:
  all:
    steps:
      - run: pip install -e .
      - run: |
          echo testing
          pytest \\
            --cov
          pytest ${{ matrix.flags }}
      - run: npm test
        working-directory: web
      - run: |
          cd docs
          make test
      - run: cargo build --release
      - run: pip install twine
      - run: twine upload dist/*
"""


def test_ci_gives_only_the_commands_that_work_as_typed_in_the_root(make_repo):
    [workflow] = read_workflows(take_inventory(make_repo({".github/workflows/all.yml": WORKFLOW})))
    assert workflow.triggers == (Trigger.TAG,)
    assert [(c.goal.name, c.command, c.start, c.end) for c in workflow.tasks] == [
        ("SETUP", "pip install -e .", 7, 7),
        ("TEST", "pytest --cov", 10, 11),
        ("BUILD", "cargo build --release", 18, 18),
        ("RELEASE", "twine upload dist/*", 20, 20),
    ]


@pytest.mark.parametrize("option", ["repository: acme/other", "path: inner"])
def test_a_job_whose_root_is_not_this_repository_gives_no_commands(make_repo, option):
    steps = f"[{{uses: actions/checkout@v4, with: {{{option}}}}}, {{run: uv sync}}]"
    text = f"on: push\njobs:\n  other:\n    steps: {steps}\n  own:\n    steps: [{{run: make ci}}]\n"
    [workflow] = read_workflows(take_inventory(make_repo({".github/workflows/all.yml": text})))
    assert [(task.goal.name, task.command) for task in workflow.tasks] == [("TEST", "make ci")]


def test_development_says_what_ci_builds_before_it_tests(make_repo, build_site):
    workflow = "on: push\njobs:\n  all:\n    steps: [{run: make build-js}, {run: make test}]\n"
    files = {".github/workflows/all.yml": workflow, "shop.py": "def main(): ...\n"}
    assert "CI runs make build-js before make test" in build_site(make_repo(files)).wiki()["development"].text


def test_a_guide_does_not_repeat_the_readmes_command(make_repo, build_site):
    steps = "Type this:\n\n```\npip install shop\n```\n"
    files = {
        "README.md": f"# Shop\n\n## Install\n\n{steps}",
        "docs/user/install.md": f"# Installing\n\nIt is quick.\n\n## With pip\n\n{steps}",
        "pyproject.toml": PYPROJECT,
    }
    assert build_site(make_repo(files)).wiki()["installation"].text.count("pip install shop") == 1


def test_the_word_implementation_is_no_gradle_line(make_repo, build_site):
    readme = "# Shop\n\n## Extras\n\nAn implementation for shop:\n\n```\npip install shop[all]\n```\n"
    files = {"README.md": readme, "pyproject.toml": PYPROJECT}
    assert "pip install shop[all]" in build_site(make_repo(files)).wiki()["installation"].text


def test_gitlab_scripts_are_read_until_they_leave_the_root(make_repo):
    text = "unit:\n  script:\n    - !reference [.setup, script]\n"
    text += "    - go test ./...\n    - cd web\n    - npm test\n"
    [workflow] = read_workflows(take_inventory(make_repo({".gitlab-ci.yml": text})))
    assert [(task.command, task.start) for task in workflow.tasks] == [("go test ./...", 4)]


@pytest.mark.parametrize(
    ("files", "goal", "command"),
    [
        ({"Makefile": "lint := x\r\n.PHONY: test\r\ntest: deps\r\n\tpytest\r\n"}, "TEST", "make test"),
        ({"makefile": "check:\n\truff check\n"}, "LINT", "make check"),
        ({"Justfile": "docs *args:\n  mkdocs build\nbump version:\n  x\n"}, "DOCS", "just docs"),
        ({"Taskfile.yml": "tasks:\n  lint:\n    cmds: [ruff]\n"}, "LINT", "task lint"),
        ({"tox.ini": "[tox]\n[testenv]\ncommands = pytest\n"}, "TEST", "tox"),
        ({"noxfile.py": "@nox.session(python='3')\ndef docs(session): ...\n"}, "DOCS", "nox -s docs"),
        ({"Rakefile": "Rake::TestTask.new(:test)\n"}, "TEST", "rake test"),
        ({"pyproject.toml": '[tool.poe.tasks]\nfmt = "black ."\n'}, "LINT", "poe fmt"),
        (
            {"package.json": '{"scripts": {"pretest": "a", "test": "b"}}', "yarn.lock": "#\n"},
            "TEST",
            "yarn run test",
        ),
        ({"scripts/release.sh": "#!/bin/sh\n"}, "RELEASE", "scripts/release.sh"),
        ({".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: a\n"}, "LINT", "pre-commit run --all-files"),
    ],
)
def test_a_task_is_given_as_its_runner_wants_it(make_repo, files, goal, command):
    assert [(c.goal.name, c.command) for c in read_tasks(take_inventory(make_repo(files)))] == [
        (goal, command)
    ]


def test_the_development_page_selects_commands_and_survives_broken_files(make_repo, build_site):
    files = {
        "go.mod": "module example.com/shop\n",
        "cart.go": "package shop\n",
        "cart_test.go": "package shop\nfunc TestCart() {}\n",
        "Makefile": "".join(f"lint-{n}:\n\tx\n" for n in range(20)) + "lint:\n\tgo vet ./...\n",
        "Taskfile.yml": "tasks: [",
        ".github/workflows/broken.yml": "on: [",
    }
    page = build_site(make_repo(files)).wiki()["development"]
    shown = [code.text for code in page.select("td code")]
    assert {"go test ./...", "make lint", "go vet ./...", "*_test.go"} <= {*shown}
    assert sum(text.startswith("make") for text in shown) == 4


def test_a_package_is_installed_from_a_checkout_unless_its_authors_say_more(make_repo, build_site):
    text = build_site(make_repo({"pyproject.toml": PYPROJECT})).wiki()["installation"].text
    assert "pip install ." in text and "pip install shop" not in text


def test_an_install_command_is_found_under_any_heading(make_repo, build_site):
    readme = "# Shop\n\nSells.\n\n## Usage\n\nGet it:\n\n```sh\nnpm i shop\n```\n\nThen buy.\n"
    text = build_site(make_repo({"README.md": readme})).wiki()["installation"].text
    assert "Get it:" in text and "npm i shop" in text and "Then buy" not in text


def test_the_installation_page_says_so_when_there_are_no_steps(make_repo, build_site):
    assert (
        "No installation steps"
        in build_site(make_repo({"README.md": "# Shop\n"})).wiki()["installation"].text
    )


def test_the_guide_for_one_part_is_not_taken_for_the_projects(make_repo):
    assert not take_inventory(make_repo({"docs/frameworks/vue/installation.md": "# Vue\n"})).documents


def test_development_leaves_out_repeats_and_what_only_shows_results(make_repo, build_site):
    steps = "".join(f"      - run: {line}\n" for line in ("bash script/test", "pytest -q", "pytest -q -x"))
    files = {
        "Makefile": "view-coverage:\n\topen index.html\n",
        "script/test": "#!/bin/sh\n",
        ".github/workflows/all.yml": f"jobs:\n  all:\n    steps:\n{steps}",
        ".github/workflows/greet.yml": "jobs:\n  all:\n    steps:\n      - run: npm ci\n",
    }
    page = build_site(make_repo(files)).wiki()["development"]
    assert [cell.text for cell in page.select("td:first-child")] == [
        "npm ci",
        "script/test",
        "all.yml",
    ]


def test_installation_has_the_projects_own_steps_and_none_for_something_else(make_repo, build_site):
    readme = (
        "# Harbour\n\nRents berths.\n\n## Getting it going\n\n    pip install -r requirements.txt\n"
        "    python harbour.py\n\n## Installing the Acme plug-in\n\n    pip install acme\n\n"
        "## Partners\n\n### Installation\n\nAsk Acme for an account.\n"
    )
    files = {"README.md": readme, "harbour.py": "def main(): ...\n", ".python-version": "3.12\n"}
    text = build_site(make_repo(files)).wiki()["installation"].text
    assert "python harbour.py" in text and ".python-version uses 3.12" in text
    assert "acme" not in text.lower()


def test_each_step_is_shown_once_on_the_page_of_its_readers(make_repo, build_site):
    files = {
        "README.md": "# Shop\n\nSells.\n\n## Development\n\n### Requirements\n\nA kettle.\n\n"
        "### Tests\n\n```sh\nmake test\n```\n",
        "CONTRIBUTING.md": "# Contributing\n\n## Linting\n\nAlways run `make lint` twice.\n",
        "doc/src/content/docs/installation.md": "# Installation\n\nUnpack the crate.\n",
        "Makefile": "test:\n\tpytest\n\n# Opens the doors.\nserve:\n\tshop\nlint: ## Tidies up.\n\truff\n",
        "shop.py": "def main(): ...\n",
    }
    wiki = {slug: page.text for slug, page in build_site(make_repo(files)).wiki().items()}
    homes = {
        "A kettle.": "development",
        "make test": "development",
        "Opens the doors.": "development",
        "Tidies up.": "development",
        "Linting, in Contributing": "development",
        "twice": "contributing",
        "Unpack the crate.": "installation",
    }
    for words, home in homes.items():
        assert {slug: text.count(words) for slug, text in wiki.items() if words in text} == {home: 1}


def test_a_front_end_in_a_folder_has_its_scripts_run_there(make_repo):
    files = {"ui/package.json": '{"scripts": {"start": "vite"}}', "ui/yarn.lock": "#\n"}
    assert [(task.goal.name, task.command) for task in read_tasks(take_inventory(make_repo(files)))] == [
        ("SETUP", "cd ui && yarn install"),
        ("RUN", "cd ui && yarn run start"),
    ]


def test_an_applications_gemfile_gives_what_it_needs_to_run(make_repo):
    text = 'ruby "3.4"\ngem "rails", "~> 8"\ngroup :test do\n  gem "rspec"\nend\n'
    text += 'gem "pry", group: :development\n'
    [manifest] = take_inventory(make_repo({"Gemfile": text})).manifests
    assert (manifest.runtime.value, [each.name for each in manifest.dependencies]) == ("3.4", ["rails"])
    assert not take_inventory(make_repo({"Gemfile": f"gemspec\n{text}"}, name="library")).manifests


@pytest.mark.parametrize(("named", "is_outdated"), [("18.18+", True), ("20+", False), ("22", False)])
def test_installation_says_when_the_readme_names_an_older_runtime_than_is_used(
    make_repo, build_site, named, is_outdated
):
    files = {
        "README.md": f"# Shop\n\n## Install\n\nYou need Node.js version {named}.\n\n```\nnpm install\n```\n",
        "Dockerfile": 'ARG TAG="22-alpine"\nFROM node:${TAG} AS deps\n',
        ".github/workflows/ci.yml": "jobs:\n  all:\n    strategy: {matrix: {node: [24, 20.19]}}\n    steps:\n"
        "      - with: {node-version: '${{ matrix.node }}', python-version: '3.12'}\n",
        "src/shop.js": "export function sell() {}\n",
    }
    text = build_site(make_repo(files)).wiki()["installation"].text
    assert "Node.js: Dockerfile uses 22; .github/workflows/ci.yml uses 20.19 and 24." in text
    assert "Python" not in text
    assert ("older than any of these" in text) is is_outdated


def test_a_script_without_tests_is_no_typical_test(make_repo, build_site):
    files = {
        "pyproject.toml": PYPROJECT,
        "shop.py": "def main(): ...\n",
        "load_test.py": "print('busy')\n",
        "tests/test_shop.py": "def test_main(): ...\n",
    }
    text = build_site(make_repo(files)).wiki()["development"].text
    assert "test_shop.py" in text and "load_test.py" not in text


def test_development_says_how_to_generate_and_to_start_all_parts(make_repo, build_site):
    scripts = "".join(f'"{part}:dev": "vite {part}", ' for part in "abcd")
    scripts += '"parts:dev": "concurrently a b", "prisma:generate": "prisma generate"'
    files = {
        "package.json": f'{{"scripts": {{{scripts}}}}}',
        "compose.yml": "services:\n  db:\n    image: postgres\n",
        "shop.js": "export function main() {}\n",
        "tests/shop.test.js": 'test("runs", () => {});\n',
    }
    text = build_site(make_repo(files)).wiki()["development"].text
    assert "parts:dev" in text and "prisma:generate" in text and "docker compose up" in text


def test_a_recipe_goes_on_after_an_empty_line(make_repo):
    [task] = read_tasks(take_inventory(make_repo({"Makefile": "test:\n\tcreatedb shop\n\n\tpytest\n"})))
    assert task.runs.split() == ["createdb", "shop", "pytest"]


def test_outdated_steps_housekeeping_and_version_notes_are_not_quoted(make_repo, build_site):
    files = {
        "README.md": "# Shop\n\n## Installation\n\n```sh\npip install shop\n```\n\n"
        "### Seeding\n\nThen run `shop/seed.py` to fill it.\n",
        "CHANGELOG.md": "## 1.0\n\n- Fix a typo\n- test: add cases\n- Tests can be paid for\n",
        "shop/__init__.py": "",
        "shop/cart.py": 'class Cart:\n    """Holds goods. It is never shared.\n\n'
        "    Example::\n\n        Cart()\n\n"
        '    .. versionchanged:: 0.9\n        Holds more.\n    """\n',
    }
    wiki = build_site(make_repo(files), {"pages": [{"slug": "selling", "files": ["shop/"]}]}).wiki()
    steps, cart = wiki["installation"].text, wiki["selling"].text
    assert "pip install shop" in steps and "may be out of date" in steps and "to fill it" not in steps
    assert [each.text for each in wiki["changelog"].select("li")] == ["Tests can be paid for"]
    assert "Cart()" in cart and "Example:" not in cart and "Holds more" not in cart
