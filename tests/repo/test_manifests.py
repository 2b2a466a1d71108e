"""What manifests say, and on which line."""

import logging

import pytest

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.model import ManifestEntry

PYTHON = {
    "pyproject.toml": """[project]
name = "shop"
requires-python = ">=3.9"
dependencies = [
  # "httpx>=1" is needed
  "httpx>=1",
]
optional-dependencies.fast = ["a", "b"]
[project.scripts]
"shop" = "shop:main"
""",
    "poetry/pyproject.toml": """[tool.poetry]
name = "shop"
dependencies.python = ">=3.9"
dependencies.a = {version = "1", optional = true}

dependencies.httpx = {version = ">=1"}
[tool.poetry.extras]
fast = ["a", "b"]
[tool.poetry.scripts]
shop = "shop:main"
""",
    "setup.cfg": """[options]

python_requires = >=3.9
install_requires =
    # needed
    httpx>=1
[options.extras_require]
fast = a, b
[options.entry_points]
console_scripts = shop = shop:main
[metadata]
name = shop
""",
    "setup.py": """raise SystemExit("never run")
NAME = "shop"
setuptools.setup(name=NAME, python_requires=">=3.9",
    description=open("README").read(),
    install_requires=[
        "httpx>=1",
    ] + more(),
    extras_require=dict(fast=["a", "b"]),
    entry_points={"console_scripts": [
        "shop = shop:main"]})
""",
}


@pytest.fixture
def read(make_repo):
    return lambda files: take_inventory(make_repo(files, commit=False)).manifests


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
@pytest.mark.parametrize("path", PYTHON)
def test_every_python_format_gives_the_same_facts(read, path, saved):
    (manifest,) = read({path: saved(PYTHON[path])})
    assert (manifest.name, manifest.runtime) == ("shop", ManifestEntry("Python", ">=3.9", 3))
    assert manifest.dependencies == (ManifestEntry("httpx", ">=1", 6),)
    assert manifest.extras == (ManifestEntry("fast", "a, b", 8),)
    assert manifest.programs == (ManifestEntry("shop", "shop:main", 10),)


def test_requirements_count_only_where_nothing_else_lists_dependencies(read):
    pins = "-r base.txt\nflask==3 # web\ngit+https://example.org/a\n"
    files = {
        "pyproject.toml": PYTHON["pyproject.toml"],
        "requirements.txt": pins,
        "app/requirements.txt": pins,
    }
    package, application = read(files)
    assert (package.path, application.dependencies) == ("pyproject.toml", (ManifestEntry("flask", "==3", 2),))


def test_package_json(read):
    text = """{"name": "@o/shop", "private": true, "config": {"scripts": {"test": "}"}},
\t"bin": "cli.js", "engines": {"node": ">=20"},
\t"scripts": {"test": "vitest"},
\t"dependencies": {"test": "^1"}}"""
    (manifest,) = read({"package.json": text})
    assert (manifest.programs, manifest.runtime) == (
        (ManifestEntry("shop", "cli.js", 2),),
        ManifestEntry("Node.js", ">=20", 2),
    )
    assert manifest.tasks + manifest.dependencies == (
        ManifestEntry("test", "vitest", 3),
        ManifestEntry("test", "^1", 4),
    )
    assert manifest.private


def test_go_mod(read):
    text = "module a.org/shop/v2\ngo 1.22\nrequire (\n\ta.org/b v1\n\ta.org/c v1 // indirect\n)\n"
    text += "require a.org/d v2\n"
    (manifest,) = read({"go.mod": text, "main.go": "package main\n", "cmd/lib/main.go": "package lib\n"})
    assert manifest.dependencies == (ManifestEntry("a.org/b", "v1", 4), ManifestEntry("a.org/d", "v2", 7))
    assert (manifest.runtime, manifest.programs) == (
        ManifestEntry("Go", ">=1.22", 2),
        (ManifestEntry("shop", "main.go", 1),),
    )


def test_a_crate_inherits_from_its_workspace(read):
    workspace = '[workspace]\npackage = {description = "Sells.", publish = false}\ndependencies.serde = "1"\n'
    crate = '[package]\nname = "shop"\ndescription.workspace = true\npublish.workspace = true\n'
    crate += "[dependencies.serde]\nworkspace = true\n"
    manifest = read({"Cargo.toml": workspace, "a/Cargo.toml": crate, "a/src/main.rs": ""})[-1]
    assert (manifest.description, manifest.private) == ("Sells.", True)
    assert manifest.dependencies + manifest.programs == (
        ManifestEntry("serde", "1", 5),
        ManifestEntry("shop", "src/main.rs", 2),
    )


def test_a_maven_module_inherits_from_its_parent(read):
    parent = "<project><artifactId>all</artifactId><properties><v>2</v></properties></project>"
    module = """<project xmlns="http://maven.apache.org/POM/4.0.0"><parent><artifactId>all</artifactId></parent>
    <artifactId>shop</artifactId><properties><java.version>17</java.version></properties><dependencies>
    <dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version></dependency>
    <dependency><groupId>g</groupId><artifactId>b</artifactId><scope>test</scope></dependency>
    </dependencies></project>"""
    _, manifest = read({"pom.xml": parent, "a/pom.xml": module})
    assert (manifest.name, manifest.runtime) == ("shop", ManifestEntry("Java", "17", 2))
    assert manifest.dependencies == (ManifestEntry("g:a", "2", 3),)


def test_gradle_with_a_version_catalog(read):
    script = """/* api("old:old:1")
    */ description = "See https://example.org"
    dependencies { implementation("g:a:1"); testImplementation("g:t:1")
      api(libs.my.b) }
    kotlin { jvmToolchain(17) }"""
    catalog = '[versions]\nb = "2"\n[libraries]\nmy-b = {module = "g:b", version.ref = "b"}\n'
    settings = "rootProject.name = 'shop'\n"
    (manifest,) = read(
        {"build.gradle.kts": script, "settings.gradle": settings, "gradle/libs.versions.toml": catalog}
    )
    assert (manifest.name, manifest.description) == ("shop", "See https://example.org")
    assert manifest.dependencies == (ManifestEntry("g:a", "1", 3), ManifestEntry("g:b", "2", 4))
    assert manifest.runtime == ManifestEntry("Java", "17", 5)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", "[project"),
        ("pyproject.toml", "[project]\ndependencies = 1"),
        ("setup.py", "print 'old'"),
        ("package.json", "{,}"),
        ("pom.xml", "<project>"),
    ],
)
def test_a_broken_manifest_is_one_info_line(read, caplog, path, text):
    with caplog.at_level(logging.INFO):
        assert read({path: text}) == ()
    assert [(record.levelname, path in record.message) for record in caplog.records] == [("INFO", True)]


def test_only_the_projects_own_manifests_count(read):
    text = '{"name": "a"}'
    files = dict.fromkeys(
        ["z/package.json", "package.json", "examples/a/package.json", "test/package.json"], text
    )
    manifests = read(files | {"pyproject.toml": "[tool.ruff]\n", "a.js": ""})
    assert [manifest.path for manifest in manifests] == ["package.json", "z/package.json"]


def test_a_module_may_name_its_parents_version(make_repo):
    pom = """<project><parent><version>2.1</version></parent><dependencies><dependency><groupId>a</groupId>
    <artifactId>b</artifactId><version>${project.parent.version}</version></dependency></dependencies></project>"""
    assert take_inventory(make_repo({"pom.xml": pom})).manifests[0].dependencies == (
        ManifestEntry("a:b", "2.1", 2),
    )


@pytest.mark.parametrize(
    ("path", "text", "runtime"),
    [
        (
            "composer.json",
            '{"name": "shop", "description": "Sells.", "require": {\n"php": ">=3",\n"a": "1"}}',
            "PHP",
        ),
        (
            "shop.gemspec",
            "s.summary = %q{Sells.}\ns.required_ruby_version = '>=3'\ns.add_dependency('a', \"1\") # 'b'\n"
            "s.add_development_dependency 'c'\n# s.add_dependency 'd'\ns.name = Shop::NAME",
            "Ruby",
        ),
        (
            "shop.csproj",
            "<Project><PropertyGroup><Description>Sells.</Description><PackageId>$(Name)</PackageId>\n"
            "<TargetFramework>>=3</TargetFramework></PropertyGroup><ItemGroup>\n"
            '<PackageReference Include="a" Version="1"/><PackageReference Include="b" PrivateAssets="All"/>'
            "</ItemGroup></Project>",
            ".NET",
        ),
    ],
)
def test_php_ruby_and_dotnet_give_the_same_facts(read, path, text, runtime):
    (manifest,) = read({path: text})
    assert (manifest.name, manifest.description) == ("shop", "Sells.")
    assert (manifest.runtime, *manifest.dependencies) == (
        ManifestEntry(runtime, ">=3", 2),
        ManifestEntry("a", "1", 3),
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("composer.json", '{"bin": ["exe/shop"]}'),
        ("a.gemspec", "s.executables = %w[shop]\ns.bindir = 'exe'"),
        ("a.gemspec", "s.executables = s.files.grep(/exe/)\ns.bindir = 'exe'"),
    ],
)
def test_programs_of_php_and_ruby(read, path, text):
    assert read({path: text, "exe/shop": ""})[0].programs == (ManifestEntry("shop", "exe/shop", 1),)


@pytest.mark.parametrize(
    "line",
    [
        "api\t'g:a:1'",
        "api(\n\t'g:a:1')",
        "api group: 'g', name: 'a', version: '1'",
        'api(group = "g", name = "a", version = "1")',
    ],
)
def test_each_notation_of_a_gradle_dependency(read, line):
    assert read({"build.gradle": line})[0].dependencies == (ManifestEntry("g:a", "1", 1),)


def test_a_pom_may_hold_the_entities_of_html(read):
    (manifest,) = read({"pom.xml": "<project><description>By S&oslash;ren</description></project>"})
    assert manifest.description == "By Søren"


def test_an_empty_gradle_script_is_cited_by_its_settings_and_keeps_its_rank(read):
    files = {"build.gradle": "", "settings.gradle": "", "settings.gradle.kts": 'rootProject.name = "shop"\n'}
    manifests = read(files | {"package.json": '{"name": "web"}', "api/build.gradle": ""})
    assert [(each.path, each.name) for each in manifests] == [
        ("settings.gradle.kts", "shop"),
        ("package.json", "web"),
    ]
