name: pydantic-settings
language: python
imports: [pydantic, pydantic_settings]

hooks:
  - pydantic.add_settings_classes

examples:
  - files:
      conf.py: |
        from typing import Optional
        from pydantic import BaseSettings, Field, SecretStr
        class Harbour(BaseSettings):
            berths: int = Field(12, env="MOORINGS")
            zone: Optional[str]
            name: str
            login: SecretStr = "opensesame"
            class Config:
                env_prefix = "harbour_"
    settings: [MOORINGS = 12, HARBOUR_ZONE, HARBOUR_NAME required, HARBOUR_LOGIN]
