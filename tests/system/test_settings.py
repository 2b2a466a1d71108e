"""Settings: what the examples in the rule files do not show."""

import pytest


@pytest.fixture
def settings_of(system_of):
    """Return the settings of `{path: text}` by name."""
    return lambda files: {setting.name: setting for setting in system_of(files).settings}


def defaults(settings):
    return {name: setting.default for name, setting in settings.items()}


def test_a_settings_class_inherits_its_prefix_and_an_alias_replaces_it(settings_of):
    code = """
        from pydantic import AliasChoices, BaseModel, Field
        from pydantic_settings import BaseSettings, SettingsConfigDict
        class Store(BaseModel):
            host: str = "localhost"
        class Shared(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="DOCK_", env_nested_delimiter="__")
            lights: bool = False
        class Dock(Shared):
            port: int = Field(80, description="Where to listen")
            store: Store = Store()
            zone: str = Field("north", validation_alias="REGION")
            berths: int = Field(12, validation_alias=AliasChoices("BERTHS", "MOORINGS"))
        class Bare(BaseSettings):
            height: int = 1
        class Crane(Bare):
            model_config = SettingsConfigDict(env_prefix="CRANE_")
        """
    settings = settings_of({"conf.py": code})
    assert defaults(settings) == {
        "DOCK_LIGHTS": "false",
        "DOCK_PORT": "80",
        "DOCK_STORE__HOST": "localhost",
        "REGION": "north",
        "BERTHS": "12",
        "CRANE_HEIGHT": "1",
    }
    assert settings["BERTHS"].aliases == ("MOORINGS",)
    assert settings["DOCK_PORT"].description == "Where to listen"


def test_a_field_without_a_default_is_required_and_a_number_is_no_secret(system_of):
    code = """
        from fastapi import APIRouter, FastAPI
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            STORE_URL: str
            TOKEN_LIFE_HOURS: int = 48
            STAGE: str | None = None
        settings, app, trial = Settings(), FastAPI(), APIRouter()
        @trial.post("/boats")
        def add(): ...
        if settings.STAGE == "local":
            app.include_router(trial)
        """
    system = system_of({"app.py": code})
    assert [(each.name, each.default, each.required) for each in system.settings] == [
        ("STAGE", None, False),
        ("STORE_URL", None, True),
        ("TOKEN_LIFE_HOURS", "48", False),
    ]
    assert [each.condition for each in system.entry_points] == ['settings.STAGE == "local"']


def test_a_wrapper_is_followed_and_a_default_under_a_condition_is_not_the_real_one(settings_of):
    code = """
        import os
        def is_on(name, otherwise):
            return os.getenv(name, otherwise) == "on"
        LIGHTS = is_on("LIGHTS", "off")
        STORE = os.getenv("STORE", ROOT / "dock.db")
        if os.getenv("ENGINE") == "postgres":
            STORE = os.getenv("STORE", "dock")
        """
    settings = settings_of({"conf.py": code})
    assert defaults(settings) == {"LIGHTS": "off", "STORE": 'ROOT / "dock.db"', "ENGINE": None}
    (other,) = settings["STORE"].other_reads
    assert (other.default, other.condition) == ("dock", 'os.getenv("ENGINE") == "postgres"')


def test_no_secret_is_a_default_and_a_real_env_file_is_not_read(system_of):
    code = """
        import os
        NAME, USUAL = "DB_PASSWORD", "opensesame"
        os.getenv(NAME, USUAL)
        os.getenv("STORE_URL", "postgres://dock:opensesame@db/dock")
        """
    files = {
        "conf.py": code,
        ".env": "PRIVATE=opensesame\n",
        ".env.example": "# Where the boats are moored.\nZONE=opensesame\n\n# CREW=opensesame\n",
    }
    system = system_of(files)
    assert [each.name for each in system.settings] == ["CREW", "DB_PASSWORD", "STORE_URL", "ZONE"]
    assert system.settings[-1].description == "Where the boats are moored."
    assert "opensesame" not in repr(system)


def test_a_test_in_another_function_says_nothing_about_a_read(settings_of):
    code = """
        import os
        def port():
            value = os.getenv("PORT")
            return value
        def zone(value):
            if not value:
                value = "north"
        """
    assert defaults(settings_of({"conf.py": code})) == {"PORT": None}


def test_a_read_that_a_wrapper_or_a_test_guards_is_not_required(settings_of):
    code = """
        import os
        def number(name, default=None):
            if name not in os.environ:
                return default
            return int(os.environ[name])
        number("BERTHS")
        depth = int(os.environ["DEPTH"]) if "DEPTH" in os.environ else 3
        """
    settings = settings_of({"conf.py": code})
    assert defaults(settings) == {"BERTHS": None, "DEPTH": "3"}
    assert not any(setting.required for setting in settings.values())


def test_each_row_of_a_table_has_its_own_default_to_the_letter(settings_of):
    code = """
        import os
        for row in [{"name": "SWEEP", "usual": "0 * * * *"}, {"name": "JOINER", "usual": ", "}]:
            os.getenv(row["name"], row["usual"])
        """
    assert defaults(settings_of({"conf.py": code})) == {"SWEEP": "0 * * * *", "JOINER": ", "}


def test_reads_that_disagree_give_no_default(settings_of):
    settings = settings_of({"a.rb": "ENV.fetch('PORT', 80)", "b.rb": "ENV.fetch('PORT', 81)"})
    assert defaults(settings) == {"PORT": None}


def test_a_wrapper_that_overwrites_a_field_leaves_its_first_value_as_the_default(settings_of):
    code = """
        package main
        import "os"
        type Dock struct { Zone string; Tides []string }
        func readList(target *[]string, name string) { *target = split(os.Getenv(name)) }
        func read(target *string, name string) {
            if value, ok := os.LookupEnv(name); ok { *target = value }
        }
        func main() {
            dock := &Dock{Zone: "north", Tides: []string{"ebb"}}
            readList(&dock.Tides, "TIDES")
            read(&dock.Zone, "ZONE")
        }
        """
    assert defaults(settings_of({"go.mod": "module dock", "main.go": code})) == {
        "ZONE": "north",
        "TIDES": '[]string{"ebb"}',
    }


def test_a_parser_of_the_whole_environment_has_the_keys_of_its_table(settings_of):
    code = """
        package main
        import ("os"; "strings")
        type option struct { Default string }
        var options = map[string]option{
            "DOCK_ZONE": {Default: "north"}, "DOCK_NAME": {}, "MAX_BOATS": {Default: "12"},
        }
        func parse(lines []string) {
            for _, line := range lines {
                key, value, _ := strings.Cut(line, "=")
                apply(options[key], value)
            }
        }
        func main() { parse(os.Environ()) }
        """
    settings = settings_of({"go.mod": "module dock", "main.go": code})
    assert defaults(settings) == {"DOCK_NAME": None, "DOCK_ZONE": "north", "MAX_BOATS": "12"}


@pytest.mark.parametrize("written", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_descriptions_come_from_documents_samples_and_comments(settings_of, written):
    files = {
        "conf.py": "import os\n"
        'os.getenv("ZONE"), os.getenv("CREW")\n\n'
        "# How deep the water is.\n"
        'DEPTH = os.getenv("DEPTH")\n',
        "README.md": "| Name | Description |\n|---|---|\n| `ZONE` | Where boats **moor** |\n\n"
        "## `CREW`\n\nType: number\n\nHow many sail.\n",
        ".env.sample": "# Copy this file first.\nTIDE=low\n\n"
        "# Whether lamps are lit.\n# Type: boolean\nLIGHTS=on\n",
    }
    settings = settings_of({path: written(text) for path, text in files.items()})
    assert {name: setting.description for name, setting in settings.items()} == {
        "CREW": "How many sail.",
        "DEPTH": "How deep the water is.",
        "LIGHTS": "Whether lamps are lit.",
        "TIDE": "",
        "ZONE": "Where boats moor",
    }


def test_what_cannot_be_read_is_a_gap(system_of):
    files = {
        "conf.py": "import os, sys\nos.getenv('DOCK_' + sys.argv[1])\n",
        "Program.cs": "class Program {}",
        "appsettings.json": '{"Dock": [',
    }
    system = system_of(files)
    assert not system.settings
    assert [(gap.place.path, gap.place.start) for gap in system.gaps] == [
        ("appsettings.json", 1),
        ("conf.py", 2),
    ]


def test_a_file_that_the_build_fills_in_keeps_only_the_values_that_ship(settings_of):
    files = {
        "Dock.java": "import org.springframework.stereotype.Service;\nclass Dock {}",
        "application.yml": 'dock.version: ${version}\ndock.home: "\\${DOCK_HOME:/srv}"\n',
        "application.properties": "dock.name=@project.name@\ndock.zone north\n",
    }
    assert defaults(settings_of(files)) == {
        "dock.version": None,
        "dock.home": "${DOCK_HOME:/srv}",
        "DOCK_HOME": "/srv",
        "dock.name": None,
        "dock.zone": "north",
    }


def test_the_environment_is_followed_through_a_proxy_and_a_field_describes_its_setting(settings_of):
    code = """
        import environment from "./environment";
        export class Settings {
          /** How many boats can moor. */
          public BERTHS = toNumber(environment.BERTHS) ?? 12;
        }
        """
    settings = settings_of({"environment.ts": "export default new Proxy(process.env, {});", "conf.ts": code})
    assert defaults(settings) == {"BERTHS": "12"}
    assert settings["BERTHS"].description == "How many boats can moor."


def test_a_default_that_the_standard_library_joins_from_literals_is_its_value(settings_of):
    code = "import os, shlex\nos.getenv('FLAGS', shlex.join(['-n', 'a b']))"
    assert defaults(settings_of({"conf.py": code})) == {"FLAGS": "-n 'a b'"}


def test_a_variable_that_names_a_file_with_the_value_is_an_alias(settings_of):
    code = """
        import os
        def read(name, otherwise):
            if path := os.getenv(name + "_FILE"):
                return open(path).read()
            return os.getenv(name, otherwise)
        ZONE = read("ZONE", "north")
        LOG = os.getenv("LOG_FILE")
        """
    settings = settings_of({"conf.py": code})
    assert {name: each.aliases for name, each in settings.items()} == {"ZONE": ("ZONE_FILE",), "LOG_FILE": ()}


def test_each_profile_keeps_its_value_and_production_overrides_the_fallback(settings_of):
    code = """
        import org.springframework.beans.factory.annotation.Value;
        class Dock { @Value("${dock.size:0}") int size; @Value("${dock.tide:1}") int tide; }
        """
    files = {
        "Dock.java": code,
        "application-dev.yml": "dock: {size: 5, tide: 2, url: here}",
        "application-prod.yml": "dock: {size: 5, url: there}",
    }
    settings = settings_of(files)
    assert defaults(settings) == {"dock.size": "5", "dock.tide": "1", "dock.url": None}
    assert [(each.default, each.condition, each.place.path) for each in settings["dock.url"].other_reads] == [
        ("here", "profile is dev", "application-dev.yml"),
        ("there", "profile is prod", "application-prod.yml"),
    ]


def test_an_unknown_name_is_a_gap_at_the_read_and_not_at_its_callers(system_of):
    code = """
        import os
        def complete(program):
            variable = f"_{program}_COMPLETE"
            return os.environ.get(variable)
        def main(arguments):
            complete(arguments.name)
        """
    assert [gap.place.start for gap in system_of({"app.py": code}).gaps] == [5]


@pytest.mark.parametrize("conversion", ["!!", "Boolean"])
def test_the_alternatives_of_a_truth_value_are_no_defaults(settings_of, conversion):
    code = f"""
        const hasRadio = {conversion}(
          process.env.VHF ||
          process.env.UHF ||
          process.env.SATELLITE
        );
        const port = Number(process.env.PORT || process.env.BERTH);
        """
    found = defaults(settings_of({"conf.js": code}))
    assert found == {"VHF": None, "UHF": None, "SATELLITE": None, "PORT": "process.env.BERTH", "BERTH": None}


def test_a_schema_requires_its_setting_and_code_that_returns_without_one_does_not(settings_of):
    files = {
        "a.js": """
            const KEY = process.env.TILL;
            export function bill() { if (!KEY) return null; }
            export function isLocal() { return process.env.STORE_URL?.startsWith("file"); }
            """,
        "till.js": """
            export function connect() {
              if (!process.env.TILL) throw new Error("No till");
            }
            """,
        "schema.prisma": 'datasource db {\n  url = env("STORE_URL")\n}',
    }
    places = {name: each.place.path for name, each in settings_of(files).items() if each.required}
    assert places == {"STORE_URL": "schema.prisma"}


def test_letters_of_several_bytes_on_a_line_do_not_shift_what_is_read_there(settings_of):
    code = """
        import os
        print("größer"); del os.environ["STALE"]
        größenmaß = os.getenv("SIZE")
        if not größenmaß: raise SystemExit
        """
    assert {name: each.required for name, each in settings_of({"conf.py": code}).items()} == {"SIZE": True}


def test_a_long_ruler_in_a_sample_file_is_no_description(settings_of):
    ruler = "#" * 20_000
    sample = f"{ruler} Mail {ruler}\nMAIL_HOST=\n\n{ruler} The port to listen on\nPORT=\n"
    described = {name: each.description for name, each in settings_of({".env.example": sample}).items()}
    assert described == {"MAIL_HOST": "", "PORT": "The port to listen on"}


def test_a_parser_of_the_environment_does_not_reach_into_a_folder_with_a_longer_name(settings_of):
    files = {
        "go.mod": "module harbour\n",
        "conf/conf.go": """
            package conf
            import ("os"; "harbour/confirm")
            func Load() { for _, line := range os.Environ() { confirm.Ask(line) } }
            """,
        "confirm/ask.go": """
            package confirm
            func Ask(answer string) {
                switch answer {
                case "YES_ALL", "YES_ONCE", "NO_NEVER":
                    println(answer)
                }
            }
            """,
    }
    assert settings_of(files) == {}
