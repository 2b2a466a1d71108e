"""The settings, which are read from the environment once, at start-up."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SHELFMARK_")

    secret_key: SecretStr = Field(description="Signs members' tokens. A new key makes all of them invalid.")
    database_url: str = Field("sqlite:///shelfmark.db", description="Where books and loans are kept.")
    queue_file: str = Field("queue.db", description="The SQLite file in which jobs wait for the worker.")
    loan_days: int = Field(21, description="How many days a member may keep a book.")
    max_loans: int = Field(3, description="How many books a member may hold at once.")
    smtp_host: str = Field("localhost", description="The mail server that delivers reminders.")


settings = Settings()
