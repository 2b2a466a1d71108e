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


def test_c_reads_the_environment(settings_of):
    assert [*settings_of({"a.c": 'int f() { return getenv("PORT") != 0; }'})] == ["PORT"]
