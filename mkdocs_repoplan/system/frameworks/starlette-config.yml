name: Starlette's Config
language: python
imports: starlette.config

settings:
  reads:
    - {call: "starlette.config.Config(){,.get}", default: {argument: 2, keyword: default}, required: true}

examples:
  - files:
      conf.py: |
        from starlette.config import Config
        settings = Config(".env")
        settings("HARBOUR", cast=str), settings("BERTHS", int, 12)
    settings: [HARBOUR required, BERTHS = 12]
